// Who started the code that is running, and what the last action still has under way.
import { hear, tell } from "./wire.js";

/**
 * @typedef {object} Cause
 * @property {number} action The action that it stems from, counted in this document.
 * @property {{ kind: string, variant: unknown }[]} trail The work that led to it.
 * @property {number} repeated What the repeats on that trail have cost, in milliseconds.
 * @property {boolean} endless It is part of a loop or a stream, so nothing waits for it.
 * @property {boolean} [rendering] It is part of a loop that runs about every frame.
 */
/** @typedef {{ cause: Cause, request?: [string, string], expires?: number }} Work */

// Frameworks send different jobs through one callback, so a few repeats are still taken for progress.
export const REPEAT_BUDGET_MS = 600;
const TRAIL_LENGTH = 16;
// Work that starts again and again from code of unknown cause, for this long, is a loop too.
const UNTRACED_LOOP_MS = 1000;
const MOST_PENDING_TOLD = 50;
const INPUTS = ["pointerdown", "pointerup", "touchstart", "touchend", "click", "keydown", "keyup", "beforeinput"];
/** @type {Cause} */
const AMBIENT = { action: -1, trail: [], repeated: 0, endless: true };

export const now = performance.now.bind(performance);
const resetChannel = new MessageChannel();
const requestReset = resetChannel.port2.postMessage.bind(resetChannel.port2);

/** @type {Set<Work>} */
const underWay = new Set();
/** @type {Map<string, { first: number, last: number, rounds: number }>} By kind, since the last input. */
const untraced = new Map();
/** @type {Cause | null} */
let running = null;
let lastAction = 0;
let resetOwed = false;
let awaited = false;

resetChannel.port1.onmessage = () => {
  resetOwed = false;
  running = null;
};

/** @returns {Cause} The running code's cause. An unknown one is credited to the last action. */
export function currentCause() {
  return running ?? { action: lastAction, trail: [], repeated: 0, endless: false };
}

/** @returns {Cause} The running code's cause, for work that nothing should wait for. */
export const unawaitedCause = () => ({ ...currentCause(), endless: true });

/**
 * A cause outlives its callback, so that the promise continuations which follow share it.
 * @param {Cause | null} cause
 */
export function resume(cause) {
  running = cause;
  if (cause && !resetOwed) {
    resetOwed = true;
    requestReset(0);
  }
}

/**
 * A loop through a message, an observer or an animation's event loses its trail on each round.
 * @param {string} kind
 */
export function isUntracedLoop(kind) {
  if (running) return false;
  const time = now();
  const seen = untraced.get(kind) ?? { first: time, last: time, rounds: 1 };
  if (time - seen.last > 10) seen.rounds += 1;
  untraced.set(kind, { ...seen, last: time });
  return seen.rounds > 3 && time - seen.first > UNTRACED_LOOP_MS;
}

/**
 * @param {string} kind Equal for work that repeats.
 * @param {number} cost How long one round of it takes, roughly.
 * @param {unknown} [variant] Work that differs in this is taken for a repeat only from its third round.
 * @returns {Cause} The cause of work that the running code starts.
 */
export function follow(kind, cost, variant) {
  const parent = currentCause();
  if (parent.endless) return parent;
  const earlier = parent.trail.filter((step) => step.kind === kind);
  if (earlier.length < 2 && earlier.every((step) => step.variant !== variant)) {
    return { ...parent, trail: [...parent.trail.slice(-TRAIL_LENGTH), { kind, variant }] };
  }
  const repeated = parent.repeated + cost;
  return { ...parent, repeated, endless: repeated > REPEAT_BUDGET_MS };
}

/**
 * @param {Cause} cause
 * @param {{ request?: [string, string], patience?: number }} [about] `patience` is for work whose end may go unseen.
 * @returns {Work}
 */
export function startWork(cause, { request, patience } = {}) {
  const work = { cause, request, expires: patience && now() + patience };
  if (cause.action === lastAction && !cause.endless) underWay.add(work);
  return work;
}

/** @param {Work} work */
export const hasExpired = ({ expires }) => expires !== undefined && expires < now();

/** @param {Work} work */
export function endWork(work) {
  if (underWay.delete(work) && awaited) {
    awaited = false;
    tell("progress");
  }
}

/**
 * Ends work, whose cause the code that follows then shares.
 * @param {Work} work
 */
export function finishWork(work) {
  resume(work.cause);
  endWork(work);
}

/**
 * @param {Promise<unknown>} promise
 * @param {Work} work
 * @returns {Promise<unknown>} For the page, in place of `promise`.
 */
export function workUntil(promise, work) {
  return promise.then(
    (value) => (finishWork(work), value),
    (error) => {
      finishWork(work);
      throw error;
    },
  );
}

/**
 * Reports something that the outline won't show, if the last action did it.
 * @param {string} kind
 * @param {[string, string]} [request]
 */
export function tellEffect(kind, request) {
  if (currentCause().action === lastAction) tell("effect", { kind, request });
}

function tellPending() {
  /** @type {([string, string] | null)[]} */
  const pending = [];
  underWay.forEach((work) => {
    if (hasExpired(work)) underWay.delete(work);
    else pending.push(work.request ?? null);
  });
  awaited = pending.length > 0;
  tell("pending", pending.slice(0, MOST_PENDING_TOLD));
}

hear("begin", () => {
  lastAction += 1;
  running = null;
  underWay.clear();
  untraced.clear();
});
hear("ambient", () => resume(AMBIENT));
hear("caused?", (question) => {
  if (running && running.action !== lastAction) question.preventDefault();
});
hear("repeat?", (question) => running?.endless && question.preventDefault());
hear("render loop?", (question) => running?.rendering && question.preventDefault());
hear("pending?", tellPending);

/** @param {Event} event */
function noteInput(event) {
  if (!event.isTrusted) return;
  resume(null);
  untraced.clear();
}

for (const type of INPUTS) addEventListener(type, noteInput, { capture: true, passive: true });
// A film that is playing reports its progress whatever is tapped.
for (const type of ["timeupdate", "progress"]) addEventListener(type, () => resume(AMBIENT), { capture: true });
