// Who started the code that is running, and what the last action still has under way.

/**
 * @typedef {object} Cause
 * @property {number} action The action that it stems from, counted in this document.
 * @property {string[]} trail The kinds of work that led to it.
 * @property {number} repeated What the repeats on that trail have cost, in milliseconds.
 * @property {boolean} endless It is part of a loop or a stream, so nothing waits for it.
 */
/** @typedef {{ cause: Cause, request?: [string, string], expires?: number }} Work */

// Frameworks send different jobs through one callback, so a few repeats are still taken for progress.
const REPEAT_BUDGET_MS = 600;
const TRAIL_LENGTH = 16;

const { stringify } = JSON;
const { CustomEvent, FocusEvent } = window;
const now = performance.now.bind(performance);
const resetChannel = new MessageChannel();
const requestReset = resetChannel.port2.postMessage.bind(resetChannel.port2);

/** @type {Set<Work>} */
const underWay = new Set();
/** @type {Cause | null} */
let running = null;
/** @type {EventTarget | null} */
let wire = null;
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
 * @param {string} kind Equal for work that repeats.
 * @param {number} cost How long one round of it takes, roughly.
 * @returns {Cause} The cause of work that the running code starts.
 */
export function follow(kind, cost) {
  const parent = currentCause();
  if (parent.endless) return parent;
  if (!parent.trail.includes(kind)) return { ...parent, trail: [...parent.trail.slice(-TRAIL_LENGTH), kind] };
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
export function endWork(work) {
  if (underWay.delete(work) && awaited) {
    awaited = false;
    tell("progress");
  }
}

/**
 * @param {string} type
 * @param {unknown} [detail]
 */
export function tell(type, detail = null) {
  wire?.dispatchEvent(new CustomEvent(type, { detail: stringify(detail) }));
}

/** @param {ShadowRoot} root */
export function tellShadowRoot(root) {
  wire?.dispatchEvent(new FocusEvent("shadow", { relatedTarget: root }));
}

/**
 * Reports something that the outline won't show, if the last action did it.
 * @param {string} kind
 * @param {[string, string]} [request]
 */
export function tellEffect(kind, request) {
  if (currentCause().action === lastAction) tell("effect", { kind, request });
}

/** @param {Event} event The isolated world's greeting, which carries a target that only the two worlds know. */
function connect(event) {
  wire = /** @type {FocusEvent} */ (event).relatedTarget;
  wire?.addEventListener("begin", () => {
    lastAction += 1;
    running = null;
    underWay.clear();
  });
  wire?.addEventListener("ambient", () => resume({ action: -1, trail: [], repeated: 0, endless: true }));
  wire?.addEventListener("caused?", (question) => {
    if (running && running.action !== lastAction) question.preventDefault();
  });
  wire?.addEventListener("pending?", () => {
    /** @type {([string, string] | null)[]} */
    const pending = [];
    underWay.forEach((work) => {
      if (work.expires && work.expires < now()) underWay.delete(work);
      else pending.push(work.request ?? null);
    });
    awaited = pending.length > 0;
    tell("pending", pending.slice(0, 50));
  });
}

addEventListener("truetap-wire", connect, { once: true });
for (const type of ["pointerdown", "pointerup", "touchstart", "touchend", "click", "keydown", "keyup", "beforeinput"]) {
  addEventListener(type, (event) => void (event.isTrusted && resume(null)), { capture: true, passive: true });
}
