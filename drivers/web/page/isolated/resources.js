// Mutations of scripts, style sheets and frames, which do more than the outline shows.
import { send, sendEffect } from "./wire.js";

// Libraries bring the styles of their press feedback with the first press.
const FEEDBACK_STYLES = /ripple|wave|@keyframes|:focus/i;

/** @param {Node | null} node */
const isSheet = (node) => node instanceof HTMLStyleElement || node instanceof HTMLLinkElement;

/**
 * @param {MutationRecord} record
 * @returns {Node | undefined} The `style` or `link` element that it concerns.
 */
export function sheetOf({ target, addedNodes, removedNodes }) {
  return [target, target.parentNode, ...addedNodes, ...removedNodes].find(isSheet) ?? undefined;
}

/**
 * @param {MutationRecord} record
 * @param {Node | undefined} sheet
 */
export function reportCaused({ addedNodes }, sheet) {
  for (const node of addedNodes) {
    if (node instanceof HTMLScriptElement && node.src) sendEffect("request", ["GET", node.src]);
  }
  const restyles =
    sheet instanceof HTMLLinkElement
      ? sheet.relList.contains("stylesheet")
      : sheet?.textContent && !FEEDBACK_STYLES.test(sheet.textContent);
  if (restyles) sendEffect("a style sheet");
}

/** @param {MutationRecord} record */
export function reportAmbient({ target, attributeName }) {
  if (attributeName === "src" && target instanceof HTMLIFrameElement) send("unasked");
}
