// Scrolling, and whether the last action or the page by itself is behind it.
import { scrollPlace, scrollPlaces } from "./aim.js";
import { lineage } from "./tree.js";
import { mark, watched } from "./watch.js";
import { isCaused, sendEffect } from "./wire.js";

const STILL_SCROLLING_MS = 100;
const BETWEEN_SCROLL_EVENTS_MS = 200;
const FIRST_SCROLL_EVENT_MS = 1000;

/** @type {WeakMap<EventTarget, { action: number, until: number }>} Who is moving each scroller; -1 is the page. */
const movers = new WeakMap();
let scrolledAt = -Infinity;

export const isScrolling = () => performance.now() - scrolledAt < STILL_SCROLLING_MS;

/** @param {Iterable<Element | Document>} scrollers A script is about to move these. */
export function expectScroll(scrollers) {
  const mover = { action: isCaused() ? watched.action : -1, until: performance.now() + FIRST_SCROLL_EVENT_MS };
  for (const scroller of scrollers) movers.set(scroller === document.scrollingElement ? document : scroller, mover);
}

/** @param {Element} element A script is about to bring it into view. */
export const expectReveal = (element) => expectScroll(lineage(element));

/** @param {Event} event */
export function noteScroll({ target }) {
  const scroller = /** @type {Element | Document} */ (target);
  if (scroller instanceof Element && /hidden|clip/.test(getComputedStyle(scroller).overflow)) mark(scroller, false);
  if (scrollPlaces.get(scroller) === scrollPlace(scroller)) return;
  scrollPlaces.set(scroller, scrollPlace(scroller));

  const mover = movers.get(scroller);
  const action = mover && performance.now() < mover.until ? mover.action : watched.action;
  movers.set(scroller, { action, until: performance.now() + BETWEEN_SCROLL_EVENTS_MS });
  if (action !== watched.action) return;
  scrolledAt = performance.now();
  sendEffect("scroll");
}

/** @type {[Element, number, number][]} */
let noted = [];

export function noteScrolls() {
  const elements = [...watched.roots].flatMap((root) => [...root.querySelectorAll("*")]);
  noted = elements.filter((it) => it.scrollTop || it.scrollLeft).map((it) => [it, it.scrollLeft, it.scrollTop]);
}

export function restoreScrolls() {
  for (const [scroller, left, top] of noted.splice(0)) scroller.scrollTo({ left, top, behavior: "instant" });
}
