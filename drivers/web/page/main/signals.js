// Tells the isolated world of what it can't see for itself.
import { tellEffect } from "./causes.js";
import { tell, tellNode } from "./wire.js";
import { wrap, wrapSetter } from "./wrap.js";

wrap(Element.prototype, "attachShadow", (call) => {
  const root = call();
  tellNode("shadow", root);
  return root;
});

for (const kind of [HTMLInputElement, HTMLTextAreaElement]) {
  wrapSetter(kind.prototype, "value", (field) => tellNode("changed", field));
}

// A scroll event comes a frame later, when its cause is no longer known.
for (const move of ["scroll", "scrollTo", "scrollBy"]) {
  wrap(window, move, (call) => (tellNode("scrolling", document), call()));
  wrap(Element.prototype, move, (call, _, element) => (tellNode("scrolling", element), call()));
}
for (const place of ["scrollLeft", "scrollTop"]) {
  wrapSetter(Element.prototype, place, (element) => tellNode("scrolling", element));
}
wrap(Element.prototype, "scrollIntoView", (call, _, element) => (tellNode("revealing", element), call()));

// These fire `invalid` as a submit does, but show no bubble.
for (const kind of [HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
  wrap(kind.prototype, "checkValidity", (call) => {
    tell("checking", true);
    const valid = call();
    tell("checking", false);
    return valid;
  });
}

/** @type {[unknown, string, string][]} */
const unseenEffects = [
  [window.Clipboard?.prototype, "write", "clipboard"],
  [window.Clipboard?.prototype, "writeText", "clipboard"],
  [window, "print", "printing"],
  [Navigator.prototype, "share", "sharing"],
  [Element.prototype, "requestFullscreen", "full screen"],
  [HTMLMediaElement.prototype, "play", "media"],
  [HTMLMediaElement.prototype, "pause", "media"],
  [HTMLInputElement.prototype, "showPicker", "a picker"],
];
for (const [owner, name, effect] of unseenEffects) wrap(owner, name, (call) => (tellEffect(effect), call()));
