// Checks a touch again as it lands, and keeps one that misses from the page.
import { reaches } from "./aim.js";
import { beginAction } from "./watch.js";
import { send } from "./wire.js";

export const GUARDED_EVENTS = [
  "pointerdown", "mousedown", "touchstart", "pointerup", "mouseup", "touchend", "click", "dblclick", "contextmenu",
];

/** @type {Element | null} */
let expected = null;
let blocking = false;

/** @param {Element | null} element The one that the next touch is meant for. */
export function expectTouch(element) {
  expected = element;
  blocking = false;
}

/** @param {Event} event */
export function guard(event) {
  if (!event.isTrusted) return;
  if (expected && event instanceof PointerEvent && event.type === "pointerdown") {
    blocking = !expected.isConnected || !reaches(expected, { x: event.clientX, y: event.clientY });
    expected = null;
    if (blocking) send("missed");
    else beginAction(true);
  }
  if (blocking) {
    if (event.type !== "touchstart" && event.type !== "touchend") event.preventDefault();
    event.stopImmediatePropagation();
  }
}
