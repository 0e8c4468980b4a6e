// Carries causes through the browser's other jobs: storage, files, ciphers, scheduled tasks and animations.
import { currentCause, finishWork, follow, resume, startWork, workUntil } from "./causes.js";
import { tellNode } from "./wire.js";
import { wrap } from "./wrap.js";

const JOB_PATIENCE_MS = 3000;
const JOB_COST_MS = 20;

/** @param {string} name */
const startJob = (name) => startWork(follow(name, JOB_COST_MS), { patience: JOB_PATIENCE_MS });

/**
 * @param {any} owner
 * @param {string} name
 * @param {string[]} endings The events that end the job: of what the call returns, or else of its receiver.
 */
function followEvents(owner, name, endings) {
  wrap(owner, name, (call, _, self) => {
    const job = call();
    const work = startJob(name);
    for (const type of endings) (job ?? self).addEventListener(type, () => finishWork(work), { once: true });
    return job;
  });
}

/**
 * @param {any} owner
 * @param {string} name Of a function that returns a promise.
 */
function followPromise(owner, name) {
  wrap(owner, name, (call) => workUntil(call(), startJob(name)));
}

/**
 * @param {any} owner
 * @param {string} name Of a function that calls its first argument soon.
 */
function followCallback(owner, name) {
  wrap(owner, name, (call, args) => {
    const [callback, options] = args;
    if (typeof callback !== "function") return call();
    const work = options?.delay ? { cause: currentCause() } : startJob(name);
    args[0] = () => (finishWork(work), callback());
    return call();
  });
}

followEvents(IDBFactory.prototype, "open", ["success", "error"]);
followEvents(IDBDatabase.prototype, "transaction", ["complete", "abort"]);
for (const read of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) {
  followEvents(FileReader.prototype, read, ["loadend"]);
}
for (const read of ["text", "arrayBuffer", "bytes"]) followPromise(Blob.prototype, read);
for (const job of ["digest", "encrypt", "decrypt", "sign", "verify", "importKey", "deriveBits", "deriveKey"]) {
  followPromise(window.SubtleCrypto?.prototype, job);
}

const schedulers = /** @type {any} */ (window).Scheduler?.prototype;
followPromise(schedulers, "yield");
followCallback(schedulers, "postTask");
followCallback(Document.prototype, "startViewTransition");

// Such an animation begins with no mutation and fires no event at its element.
wrap(Element.prototype, "animate", (call, _, element) => {
  const animation = call();
  const cause = currentCause();
  const goOn = () => resume(cause);
  animation.finished.then(() => (goOn(), tellNode("changed", element)), goOn);
  animation.addEventListener("finish", goOn);
  tellNode("animated", element);
  return animation;
});
