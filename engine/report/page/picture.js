// One of the run's pictures, or a word on why it can't be shown.

import { element } from "#dom";
import { pictureSource } from "#run";

/** @param {string} path @param {string} description Empty for a decorative copy. */
export function picture(path, description) {
  const absent = () => element("span", { class: "absent" }, description && `The picture ${path} is not available.`);
  const source = pictureSource(path);
  if (!source) return absent();
  const image = element("img", { alt: description, draggable: false, onerror: () => image.replaceWith(absent()) });
  image.src = source;
  return image;
}
