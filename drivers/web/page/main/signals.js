// Tells the isolated world of what it can't see for itself.
import { tell, tellEffect, tellShadowRoot } from "./causes.js";
import { wrap } from "./wrap.js";

wrap(Element.prototype, "attachShadow", (call) => {
  const root = call();
  tellShadowRoot(root);
  return root;
});

for (const edit of ["insertRule", "deleteRule", "replace", "replaceSync"]) {
  wrap(CSSStyleSheet.prototype, edit, (call) => (tell("restyled"), call()));
}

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
