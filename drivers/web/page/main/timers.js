// Carries causes through timers, frames and messages.
import {
  REPEAT_BUDGET_MS, currentCause, endWork, finishWork, follow, hasExpired, isUntracedLoop, resume, startWork,
  unawaitedCause,
} from "./causes.js";
import { wrap, wrapConstructor } from "./wrap.js";

/** @typedef {import("./causes.js").Work} Work */

const LONGEST_AWAITED_TIMER_MS = 1000;
const UNSEEN_END_MS = 500;
const SHORTEST_SLEEP_MS = 50;
const SLOWEST_RENDER_LOOP_MS = 100;
const sourceOf = Function.prototype.toString;

/**
 * @param {Function} callback
 * @param {number} delay
 * @returns {string} Equal for a timer that repeats.
 */
function kindOfTimer(callback, delay) {
  const source = sourceOf.call(callback).slice(0, 120);
  // Every `await sleep(…)` has the same callback, so only the line that sleeps tells a series from a loop.
  const isSleep = delay >= SHORTEST_SLEEP_MS && !callback.name && source.includes("[native code]");
  return (isSleep && /new Promise(.*\n?){3}/.exec(String(new Error().stack))?.[0]) || source;
}

/**
 * @param {string} schedule
 * @param {string} cancel
 * @param {Map<number, Work>} waiting Shared by functions whose ids are interchangeable.
 * @param {number} [period] For work that comes with the next frame, which a hidden document never has.
 */
function followTimer(schedule, cancel, waiting, period) {
  wrap(window, schedule, (call, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return call();
    const delay = period ?? (Number(args[1]) || 0);
    const kind = kindOfTimer(callback, delay);
    // A clock that corrects its drift, or a poll with jitter, never waits the same time twice.
    let cause = isUntracedLoop(kind) ? unawaitedCause() : follow(kind, Math.max(delay, 4), delay);
    const repeats = schedule === "setInterval" || (schedule === "requestAnimationFrame" && cause.repeated > 0);
    const rendering = repeats && delay <= SLOWEST_RENDER_LOOP_MS;
    if (rendering !== Boolean(cause.rendering)) cause = { ...cause, rendering };
    // A quick interval is most often an animation, which is cleared when it is over.
    const isQuickInterval = rendering && schedule === "setInterval";
    const patience = isQuickInterval ? REPEAT_BUDGET_MS : period && UNSEEN_END_MS;
    const work = delay > LONGEST_AWAITED_TIMER_MS ? null : startWork(cause, { patience });
    args[0] = /** @this {unknown} */ function (/** @type {unknown[]} */ ...values) {
      resume(cause);
      if (!isQuickInterval || !work || hasExpired(work)) {
        if (schedule === "setInterval") cause = { ...cause, endless: true };
        if (work && waiting.delete(id)) endWork(work);
      }
      return callback.apply(this, values);
    };
    const id = call();
    if (work) waiting.set(id, work);
    return id;
  });
  wrap(window, cancel, (call, [id]) => {
    const work = waiting.get(id);
    if (work && waiting.delete(id)) endWork(work);
    return call();
  });
}

/** @type {Map<number, Work>} */
const timers = new Map();
followTimer("setTimeout", "clearTimeout", timers);
followTimer("setInterval", "clearInterval", timers);
followTimer("requestAnimationFrame", "cancelAnimationFrame", new Map(), 16);
followTimer("requestIdleCallback", "cancelIdleCallback", new Map(), 50);

/** @type {WeakMap<MessagePort, { peer: MessagePort, inbox: Work[] }>} */
const routes = new WeakMap();
wrapConstructor("MessageChannel", (/** @type {MessageChannel} */ { port1, port2 }) => {
  for (const [port, peer] of [[port1, port2], [port2, port1]]) {
    /** @type {Work[]} */
    const inbox = [];
    routes.set(port, { peer, inbox });
    peer.addEventListener("message", () => {
      const work = inbox.shift();
      if (work) finishWork(work);
    });
  }
});
wrap(MessagePort.prototype, "postMessage", (call, _, port) => {
  const route = routes.get(port);
  // A port with no handler here has most likely been sent to another thread.
  if (route?.peer.onmessage) route.inbox.push(startWork(follow("message", 4), { patience: UNSEEN_END_MS }));
  return call();
});

/** @param {string} type The event that ends a move in the history. */
function awaitHistory(type) {
  const work = startWork(currentCause(), { patience: UNSEEN_END_MS });
  addEventListener(type, () => finishWork(work), { once: true, capture: true });
}

for (const move of ["back", "forward", "go"]) {
  wrap(History.prototype, move, (call) => (awaitHistory("popstate"), call()));
}
const navigations = /** @type {any} */ (window).navigation;
navigations?.addEventListener("navigate", (/** @type {{ hashChange: boolean }} */ event) => {
  if (event.hashChange) awaitHistory("hashchange");
});
