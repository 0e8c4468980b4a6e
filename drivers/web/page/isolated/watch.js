// Notes what may have changed, and has it read soon enough that a short-lived message is not missed.
import { fieldState } from "./describe.js";
import { awaitFrame } from "./drawing.js";
import { hasLoopAnswered, loopWritten, promptLoops } from "./loops.js";
import { animatedBy, runningMotions } from "./motion.js";
import { entries, fieldStates, sendChanges } from "./outline.js";
import { reportAmbient, reportCaused, sheetOf } from "./resources.js";
import { forgetSheets, mentions, readSheets } from "./styles.js";
import { drawnParent, knownShadows, lineage, shadowOf } from "./tree.js";
import { isCaused, isRenderLoop, isRepeat, say, send, sendEffect } from "./wire.js";

const STREAM_DELAY_MS = 20;
const MOTION_SAMPLE_MS = 60;
// Reading a page may take a third of its time at most.
const REST_PER_READING = 2;
// A script that goes on moving something for longer than this is taken to do so for ever.
const LONGEST_SCRIPTED_MOTION_MS = 1500;
const BETWEEN_SCRIPTED_FRAMES_MS = 100;
const LARGEST_PAGE_READ_WHOLE = 3000;
// Not every change gives a sign, so a whole reading is trusted only for this long.
const WHOLE_READING_KEEPS_MS = 400;

export const watched = {
  /** The number of actions that have begun in this document. */
  action: 0,
  actedAt: 0,
  started: false,
  /** @type {Set<Document | ShadowRoot>} */
  roots: new Set([document]),
  /** @type {import("./motion.js").Motion[]} */
  motions: [],
  /** When a script last set an inline style, which is how scripts move things. */
  restyledAt: -Infinity,
  /** @type {(() => void)[]} */
  beforeReading: [],
  /** @type {(root: ShadowRoot) => void} */
  onNewRoot: () => {},
};

/** @type {Map<Node, boolean>} */
let marks = new Map();
/** @type {Set<Node>} Those of the marked nodes whose whole contents may have changed. */
let deep = new Set();
/** Until when the last whole reading holds. A change or an action ends it. */
let wholeUntil = 0;
/** When the tree last changed, if it has since the last reading. */
let mutatedAt = NaN;
let scheduled = 0;
let restUntil = 0;
let scriptAnimatedAt = -Infinity;
/** @type {Set<Node>} What the last action's loops have changed since the last reading. */
const repeated = new Set();
const observer = new MutationObserver((records) => {
  const caused = isCaused();
  noteMutations(records, caused);
  noteLoop(records, caused);
});

/**
 * For a change that leaves the blocks inside a node as they were.
 * @param {Node | null} node
 * @param {boolean} caused
 */
export function markItself(node, caused) {
  const holder = node instanceof Element || node === document ? node : node && drawnParent(node);
  if (holder) marks.set(holder, caused || marks.get(holder) === true);
  readSoon(STREAM_DELAY_MS);
  return holder;
}

/**
 * @param {Node | null} node
 * @param {boolean} caused
 */
export function mark(node, caused) {
  const holder = markItself(node, caused);
  if (holder) deep.add(holder);
}

/**
 * For a change that selectors can carry to an element's siblings.
 * @param {Element} element
 * @param {boolean} caused
 */
export function markAround(element, caused) {
  mark(element, caused);
  if (mentions.farReaching && entries.size < LARGEST_PAGE_READ_WHOLE) mark(document, caused);
  else if (mentions.siblingsReveal) mark(drawnParent(element), caused);
}

/**
 * @param {MutationRecord[]} records
 * @param {boolean} caused
 */
function noteMutations(records, caused) {
  if (records.length) mutatedAt = performance.now();
  for (const record of records) {
    const { type, target, attributeName, addedNodes } = record;
    const sheet = sheetOf(record);
    if (caused) reportCaused(record, sheet);
    else reportAmbient(record);
    if (attributeName === "style") watched.restyledAt = performance.now();

    if (sheet) mark(document, caused);
    else if (type === "attributes" && attributeName !== "style") markAround(/** @type {Element} */ (target), caused);
    else if (document.head?.contains(target)) continue;
    else if (type === "attributes" || mentions.siblingsReveal) mark(target, caused);
    // A host's children show wherever its slots are.
    else if (target instanceof Element && shadowOf(target)) mark(target, caused);
    else {
      markItself(target, caused);
      for (const node of addedNodes) if (node instanceof Element) mark(node, caused);
    }
  }
}

/**
 * Keeps what a loop has written, if that is what has just run.
 * @param {MutationRecord[]} records
 * @param {boolean} caused
 */
function noteLoop(records, caused) {
  const rendering = isRenderLoop();
  if (caused && rendering && records.some((it) => it.attributeName === "style")) scriptAnimatedAt = performance.now();
  const written = caused ? isRepeat() && repeated : rendering && loopWritten;
  if (!written) return;
  for (const { target } of records) written.add((target instanceof Text && drawnParent(target)) || target);
}

/** @param {number} delay */
function readSoon(delay) {
  if (scheduled || !watched.started) return;
  scheduled = setTimeout(read, Math.max(delay, restUntil - performance.now()));
}

/** @param {ShadowRoot | Document} root */
function watchRoot(root) {
  readSheets(root);
  if (root !== document && watched.roots.has(root)) return;
  watched.roots.add(root);
  if (root instanceof ShadowRoot) watched.onNewRoot(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/**
 * @param {ShadowRoot} root
 * @param {boolean} caused
 */
export function adoptShadow(root, caused) {
  knownShadows.set(root.host, root);
  mark(root.host, caused);
}

/** @param {Element} target */
function nearestMark(target) {
  for (const element of lineage(target)) if (marks.has(element)) return marks.get(element);
}

/** @param {Element} target */
const actionBehind = (target) => (nearestMark(target) === false ? -1 : watched.action);

/** @param {Element} target */
const isRepeated = (target) => repeated.size > 0 && lineage(target).some((element) => repeated.has(element));

/** @param {import("./motion.js").Motion} motion */
const isAwaited = (motion) => !motion.endless && motion.action === watched.action;

/** Whether the last action has set something moving, by a style sheet or by a script's own loop. */
export function isAnimating() {
  const time = performance.now();
  const isEarly = watched.action > 0 && time - watched.actedAt < LONGEST_SCRIPTED_MOTION_MS;
  return watched.motions.some(isAwaited) || (isEarly && time - scriptAnimatedAt < BETWEEN_SCRIPTED_FRAMES_MS);
}

/** Marks what is moving, and what was at the last reading. */
function markMotions() {
  const earlier = watched.motions;
  watched.motions = runningMotions(watched.roots, { actionBehind, isRepeated });
  for (const { target, action } of [...earlier, ...watched.motions]) mark(target, action === watched.action);
  // The page hears of an animation's end a frame after it has stopped running.
  if (earlier.some(isAwaited) && !watched.motions.some(isAwaited)) awaitFrame();
}

/** @param {{ whole?: boolean, discovered?: boolean }} [how] */
export function read({ whole = false, discovered = false } = {}) {
  clearTimeout(scheduled);
  scheduled = -1;
  const began = performance.now();
  noteMutations(observer.takeRecords(), true);
  for (const task of watched.beforeReading) task();
  for (const [field, state] of fieldStates) {
    if (fieldState(field) !== state) markAround(field, marks.get(field) ?? true);
  }
  for (const root of watched.roots) if (!root.isConnected) watched.roots.delete(root);
  markMotions();
  // What only a whole reading finds may date from before the last action, so it is not taken for its effect.
  if (whole && (marks.size || began > wholeUntil)) mark(document, false);

  if (marks.size) {
    const taken = { marks, deep };
    [marks, deep] = [new Map(), new Set()];
    wholeUntil = taken.deep.has(document) ? performance.now() + WHOLE_READING_KEEPS_MS : 0;
    sendChanges(taken, watchRoot, { discovered, changedAt: mutatedAt || began });
  }
  mutatedAt = NaN;
  repeated.clear();
  loopWritten.clear();
  if (hasLoopAnswered()) sendEffect("drawing");
  scheduled = 0;
  restUntil = performance.now() + (performance.now() - began) * REST_PER_READING;
  if (watched.motions.length) readSoon(MOTION_SAMPLE_MS * (watched.motions.every((it) => it.endless) ? 4 : 1));
}

/** For when the page may have changed with no sign of it. */
export function doubtWholeReading() {
  wholeUntil = 0;
}

/** Sends the whole outline. Until then the page is taken to be loading. */
export function start() {
  if (watched.started) return;
  watched.started = true;
  watchRoot(document);
  mark(document, true);
  read();
}

/** Forgets the document that was read, for another in the same window. */
export function forgetDocument() {
  clearTimeout(scheduled);
  scheduled = 0;
  Object.assign(watched, { started: false, roots: new Set([document]), motions: [] });
  marks.clear();
  deep.clear();
  entries.clear();
  fieldStates.clear();
}

/** @param {boolean} announce Whether this document is the one that tells the driver. */
export function beginAction(announce) {
  if (watched.started) read();
  watched.action += 1;
  watched.actedAt = performance.now();
  doubtWholeReading();
  promptLoops();
  say("begin");
  if (announce) send("began");
}

export function noteRestyled() {
  forgetSheets();
  mark(document, isCaused());
}

/** @param {Event} event What a page does at the end of its own animation is its own doing too. */
export function noteAnimationEvent({ target }) {
  if (!(target instanceof Element)) return;
  const caused = nearestMark(target) ?? (animatedBy.get(target) ?? watched.action) === watched.action;
  if (!caused) say("ambient");
  mark(target, caused);
}
