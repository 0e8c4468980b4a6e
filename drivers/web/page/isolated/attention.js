// Where the pointer and the focus are, since style sheets show and hide things by them.
import { hasKey, mentions } from "./styles.js";
import { elementAt, focusedElement, holds, lineage } from "./tree.js";
import { markAround, markItself } from "./watch.js";

/** @type {Element | null} */
let hovered = null;
/** @type {Element | null} */
let focused = null;

/**
 * Marks the elements that a move has left or entered, where a rule may care.
 * @param {Element | null} from
 * @param {Element | null} to
 * @param {Set<string>} keys
 * @param {{ caused: boolean, levels: number }} how `levels` is how far out a rule that may pick anything is followed.
 */
function markMove(from, to, keys, { caused, levels }) {
  if (!keys.size) return;
  for (const [end, other] of [[from, to], [to, from]]) {
    let unkeyed = keys.has("*") ? levels : 0;
    for (const element of lineage(end)) {
      if (holds(element, other)) break;
      if (unkeyed-- > 0 || hasKey(element, keys)) markAround(element, caused);
    }
  }
}

/** @param {Event} event */
export function noteHover(event) {
  const left = hovered;
  hovered = event instanceof MouseEvent ? elementAt({ x: event.clientX, y: event.clientY }) : null;
  markMove(left, hovered, mentions.hoverable, { caused: false, levels: Infinity });
}

/** @param {Element} element Whether it lies in, or around, the control that the pointer is on. */
export function isUnderPointer(element) {
  const control = lineage(hovered).find((at) => at.matches("a, button, [role=button]")) ?? hovered;
  return holds(element, hovered) || (control !== null && holds(control, element));
}

export function noteFocus() {
  const left = focused;
  focused = focusedElement();
  if (focused === document.body) focused = null;
  if (focused === left) return;
  for (const element of [left, focused]) if (element) markItself(element, true);
  markMove(left, focused, mentions.focusable, { caused: true, levels: 2 });
}
