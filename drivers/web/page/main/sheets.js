// Edits to style sheets, which make no mutation.
import { currentCause, tellEffect } from "./causes.js";
import { tell, tellNode } from "./wire.js";
import { wrap, wrapGetter, wrapSetter } from "./wrap.js";

const soon = queueMicrotask.bind(window);

function tellRestyling() {
  tell("restyled");
  tellEffect("a style sheet");
}

/**
 * Libraries insert the rules of what they are about to draw, a ripple too, which is no change to what is there.
 * @param {CSSRule | undefined} rule
 */
function stylesWhatIsThere(rule) {
  try {
    return rule instanceof CSSStyleRule && document.querySelector(rule.selectorText) !== null;
  } catch {
    return false;
  }
}

wrap(CSSStyleSheet.prototype, "insertRule", (call, _, sheet) => {
  const index = call();
  if (currentCause().action > 0 && stylesWhatIsThere(sheet.cssRules[index])) tellRestyling();
  else tell("restyled");
  return index;
});
for (const edit of ["deleteRule", "replace", "replaceSync"]) {
  wrap(CSSStyleSheet.prototype, edit, (call, _, sheet) => {
    if (document.adoptedStyleSheets.includes(sheet)) tellRestyling();
    else tell("restyled");
    return call();
  });
}
wrapSetter(StyleSheet.prototype, "disabled", tellRestyling);
wrapSetter(Document.prototype, "adoptedStyleSheets", tellRestyling);
wrapSetter(ShadowRoot.prototype, "adoptedStyleSheets", (root) => tellNode("changed", root.host));

// A declaration's properties are too many to wrap, so one that a script takes hold of is compared afterwards.
wrapGetter(CSSStyleRule.prototype, "style", (/** @type {CSSStyleDeclaration} */ style) => {
  if (currentCause().action <= 0) return;
  const before = style.cssText;
  soon(() => style.cssText !== before && tellRestyling());
});
