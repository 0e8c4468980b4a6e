// What every page knows about the visitor.

import { money } from "./locale.js";

/** @type {import("./api.js").Session} */
export const session = { region: "US", currency: "USD", account: null, cart_count: 0 };

/** @type {(() => void)[]} */
const watchers = [];

/** @param {Partial<import("./api.js").Session>} changes */
export function updateSession(changes) {
  Object.assign(session, changes);
  watchers.forEach((watcher) => watcher());
}

/** @param {() => void} watcher called now, and after each update */
export function watchSession(watcher) {
  watchers.push(watcher);
  watcher();
}

/** @param {number} amount in the smallest unit of the visitor's currency */
export function price(amount) {
  return money(amount, session.currency);
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  document.cookie = `${name}=${value}; Path=/; Max-Age=31536000; SameSite=Lax`;
}
