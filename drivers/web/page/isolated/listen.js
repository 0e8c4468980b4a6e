// The events that change a page without a mutation, or that are effects of their own.
import { scrollPlace, scrollPlaces } from "./aim.js";
import { isField } from "./describe.js";
import { GUARDED_EVENTS, guard } from "./guard.js";
import { hasKey, mentions } from "./styles.js";
import { drawnParent, elementAt, focusedElement, holds, lineage } from "./tree.js";
import { adoptShadow, mark, markAround, markItself, noteAnimationEvent, noteRestyled, read, start, watched } from "./watch.js";
import { encode, hear, isCaused, send, sendEffect, wire } from "./wire.js";

// A page is looked at once it has loaded, but a slow picture or script doesn't hold that up for long.
const AFTER_PARSING_MS = 500;
const AFTER_FIRST_BYTE_MS = 10000;
const FRAME_PATIENCE_MS = 150;
const STILL_SCROLLING_MS = 100;

/** @type {Element | null} */
let hovered = null;
/** @type {Element | null} */
let focused = null;
/** @type {Event[]} */
let complaints = [];
let checkingQuietly = false;
let frameOwedUntil = 0;
/** @type {WeakMap<EventTarget, { at: number, action: number }>} */
const scrolls = new WeakMap();
let scrolledAt = -Infinity;

/** Observers and scroll handlers answer an input only in the frame after it. */
export function awaitFrame() {
  const waiting = frameOwedUntil > performance.now();
  frameOwedUntil = performance.now() + FRAME_PATIENCE_MS;
  if (waiting) return;
  requestAnimationFrame(() => setTimeout(() => {
    frameOwedUntil = 0;
    send("progress");
  }));
}

export const isDrawing = () => frameOwedUntil > performance.now() || performance.now() - scrolledAt < STILL_SCROLLING_MS;

/** @param {Event} event */
function noteHover(event) {
  const left = hovered;
  hovered = event instanceof MouseEvent ? elementAt({ x: event.clientX, y: event.clientY }) : null;
  if (!mentions.hoverable.size) return;
  for (const [end, other] of [[left, hovered], [hovered, left]]) {
    for (const element of lineage(end)) {
      if (holds(element, other)) break;
      if (hasKey(element, mentions.hoverable)) markAround(element, false);
    }
  }
}

function noteFocus() {
  const now = focusedElement();
  if (now === focused) return;
  for (const element of [focused, now]) {
    if (!element || element === document.body) continue;
    if (mentions.focusReveals) markAround(drawnParent(element) ?? element, true);
    else markItself(element, true);
  }
  focused = now;
}

/** @param {Event} event */
function noteScroll({ target }) {
  const scroller = /** @type {Element | Document} */ (target);
  if (scroller instanceof Element && /hidden|clip/.test(getComputedStyle(scroller).overflow)) mark(scroller, false);
  if (scrollPlaces.get(scroller) === scrollPlace(scroller)) return;
  scrollPlaces.set(scroller, scrollPlace(scroller));
  const last = scrolls.get(scroller);
  const continues = last && performance.now() - last.at < STILL_SCROLLING_MS * 2;
  const action = continues ? last.action : watched.action;
  scrolls.set(scroller, { at: performance.now(), action });
  if (action !== watched.action) return;
  scrolledAt = performance.now();
  if (!continues) sendEffect("scroll");
}

/** The browser shows a bubble on the first invalid field, which it focuses. */
function sendBubbles() {
  for (const { target, defaultPrevented } of complaints) {
    const field = /** @type {Element} */ (target);
    if (!defaultPrevented && field === focusedElement() && isField(field)) send("notice", encode(field.validationMessage));
  }
  complaints = [];
}

/** @type {[string[], (event: Event) => void][]} */
const LISTENERS = [
  [GUARDED_EVENTS, guard],
  [["click", "keyup", "input", "wheel", "touchend", "pointerup"], awaitFrame],
  [["pointerover"], noteHover],
  [["scroll"], noteScroll],
  [["transitionrun", "transitionend", "animationstart", "animationend", "animationiteration"], noteAnimationEvent],
  [["change", "toggle"], ({ target }) => target instanceof Element && markAround(target, isCaused())],
  [["resize", "hashchange"], () => mark(document, true)],
  [["copy", "cut"], () => isCaused() && sendEffect("clipboard")],
  [["focusin"], () => {
    const element = focusedElement();
    const takesText = element?.matches(":read-write, select, input[readonly]");
    if (takesText && isCaused()) sendEffect("focus");
  }],
  [["invalid"], (event) => {
    if (!checkingQuietly) complaints.push(event);
    mark(/** @type {Element} */ (event.target), true);
  }],
  [["pagehide"], () => watched.started && read()],
];

/** @param {Event} event A picture or a sheet that arrives may change what is clipped or shown. */
function noteLoad({ target }) {
  if (target instanceof HTMLLinkElement) mark(document, true);
  else if (target instanceof Element) mark(target, false);
}

/** `document.open()` drops every listener, so this may be called again. */
export function listen() {
  for (const [types, listener] of LISTENERS) {
    for (const type of types) addEventListener(type, listener, { capture: true, passive: /^(touch|wheel)/.test(type) });
  }
  document.addEventListener("load", noteLoad, true);
}

export function listenFromTheStart() {
  listen();
  watched.beforeReading.push(noteFocus, sendBubbles);
  hear("progress", () => send("progress"));
  hear("effect", (effect) => send("effect", encode(effect)));
  hear("checking", (checking) => (checkingQuietly = checking));
  hear("restyled", noteRestyled);
  wire.addEventListener("shadow", (event) => adoptShadow(/** @type {ShadowRoot} */ (/** @type {FocusEvent} */ (event).relatedTarget), isCaused()));

  // What a page says just before it leaves has been said.
  /** @type {any} */ (window).navigation?.addEventListener("navigate", (/** @type {any} */ { destination }) => {
    if (watched.started && !destination.sameDocument) read();
  });

  addEventListener("pageshow", start);
  addEventListener("DOMContentLoaded", () => setTimeout(start, AFTER_PARSING_MS));
}

export function greet() {
  send("hello", encode(location.href));
  setTimeout(start, { complete: 0, interactive: AFTER_PARSING_MS, loading: AFTER_FIRST_BYTE_MS }[document.readyState]);
}
