// Pages and panels that have only something to say.

import { el, icon } from "../dom.js";
import { t } from "../locale.js";

/**
 * @param {"h1" | "h2"} level
 * @param {import("../dom.js").IconName} symbol
 * @param {string} heading
 * @param {string} advice
 * @param {HTMLElement} action
 */
export function notice(level, symbol, heading, advice, action = browseLink()) {
  const emblem = el("span", { class: "emblem" }, icon(symbol));
  return el("section", { class: "notice" }, emblem, el(level, {}, heading), el("p", {}, advice), action);
}

/** @returns {HTMLElement} */
export function browseLink() {
  return el("a", { class: "button", href: "/" }, t("Keep shopping"));
}

export function missingPage() {
  const title = t("Page not found");
  return { title, content: [notice("h1", "search", title, t("We looked on every shelf."))] };
}

export function emptyCartPage() {
  const title = t("Your cart is empty");
  return { title, content: [notice("h1", "bag", title, t("A mug is a good place to start."))] };
}

/**
 * @param {string} message in English
 * @param {() => unknown} retry
 */
export function errorPage(message, retry) {
  const title = t("This page didn't load");
  const button = el("button", { class: "button", click: retry }, t("Try again"));
  return { title, content: [notice("h1", "warning", title, t(message), button)] };
}
