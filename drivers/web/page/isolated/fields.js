// The parts of filling a form that input events can't do.
import { focusedElement, holds } from "./tree.js";

// These take no typed text in any one format.
const SET_WHOLE = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);

/** @param {Element} field */
function announce(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * @param {HTMLElement} field
 * @param {string} text
 * @returns {"type" | "done" | "unfocused"} What is left to do; typing must not go to another field.
 */
export function prepareToReplace(field, text) {
  field.focus();
  if (field instanceof HTMLInputElement && SET_WHOLE.has(field.type)) {
    field.value = text;
    announce(field);
    return "done";
  }
  const focused = focusedElement();
  if (!focused || !(holds(field, focused) || (field.isContentEditable && holds(focused, field)))) return "unfocused";
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.select();
    return text || field.value ? "type" : "done";
  }
  getSelection()?.selectAllChildren(field);
  return "type";
}

/**
 * @param {HTMLSelectElement} select
 * @param {number} index
 * @returns {boolean} Whether a person could have picked it.
 */
export function pick(select, index) {
  const option = select.options[index];
  if (!option || option.matches(":disabled")) return false;
  select.focus();
  if (select.multiple) option.selected = true;
  else select.selectedIndex = index;
  announce(select);
  return true;
}
