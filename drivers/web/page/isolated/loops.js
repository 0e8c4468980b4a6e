// A render loop that was already running may draw what a tap did, though no cause leads from the one to the other.
// Such a change is told from a clock's by its timing: it comes right after the tap, out of rest, and then stops.
import { lineage } from "./tree.js";

const PROMPT_MS = 400;
const REST_BEFORE_MS = 500;
const LONGEST_ANSWER_MS = 1000;
// A little under the time that a tap is given to have an effect.
const SURE_AFTER_MS = 1900;
const STYLING = /"look":\d+|"classes":"[^"]*"/g;

/** @type {Set<Node>} What such a loop has written since the last reading. */
export const loopWritten = new Set();
/** @type {WeakMap<Element, number>} */
const changedAt = new WeakMap();
/** @type {WeakSet<Element>} These have changed with no action just before. */
const restless = new WeakSet();
/** @type {Element[]} */
let answers = [];
let promptedAt = -Infinity;

export function promptLoops() {
  promptedAt = performance.now();
  answers = [];
}

/**
 * @param {Element} element
 * @param {string} before Its description, as JSON.
 * @param {string} after
 */
export function noteAmbientChange(element, before, after) {
  if (!loopWritten.size || !lineage(element).some((at) => loopWritten.has(at))) return;
  // Styling alone may only be following the pointer.
  if (before.replace(STYLING, "") === after.replace(STYLING, "")) return;
  const [time, last] = [performance.now(), changedAt.get(element) ?? -Infinity];
  changedAt.set(element, time);
  if (time - promptedAt > LONGEST_ANSWER_MS) restless.add(element);
  else if (time - promptedAt < PROMPT_MS && last < promptedAt - REST_BEFORE_MS) answers.push(element);
}

/** @returns {boolean} True once at most for each action. */
export function hasLoopAnswered() {
  return performance.now() - promptedAt > SURE_AFTER_MS && answers.splice(0).some((it) => !restless.has(it));
}
