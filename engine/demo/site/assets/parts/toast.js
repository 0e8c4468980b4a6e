// A short message that goes away by itself.

import { asRefusal } from "../api.js";
import { el, fill, icon, landmark } from "../dom.js";
import { t } from "../locale.js";

const SHOWN_MS = 2500;
const toasts = landmark("#toasts");
let timer = 0;

/**
 * @param {string} text
 * @param {"check" | "warning"} kind
 */
export function toast(text, kind = "check") {
  clearToast();
  fill(toasts, el("p", { class: `toast ${kind}` }, icon(kind), text));
  timer = setTimeout(clearToast, SHOWN_MS);
}

export function clearToast() {
  clearTimeout(timer);
  fill(toasts);
}

/** @param {unknown} error */
export function toastRefusal(error) {
  toast(t(asRefusal(error).message), "warning");
}
