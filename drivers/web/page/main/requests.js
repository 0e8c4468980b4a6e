// Carries causes through requests, streams and storage.
import { currentCause, endWork, follow, resume, startWork, tellEffect } from "./causes.js";
import { wrap, wrapConstructor } from "./wrap.js";

/** @typedef {import("./causes.js").Cause} Cause */
/** @typedef {import("./causes.js").Work} Work */

const REPEATED_REQUEST_COST_MS = 300;
const STORAGE_PATIENCE_MS = 3000;

/**
 * @param {unknown} method
 * @param {unknown} address
 * @returns {Work}
 */
function startRequest(method, address) {
  const url = URL.parse(String(address), document.baseURI)?.href ?? String(address);
  /** @type {[string, string]} */
  const request = [String(method).toUpperCase(), url.slice(0, 2000)];
  tellEffect("request", request);
  return startWork(follow(`${request[0]} ${url.split("?")[0]}`, REPEATED_REQUEST_COST_MS), { request });
}

/**
 * @param {Promise<unknown>} promise
 * @param {Work} work
 * @returns {Promise<unknown>}
 */
function until(promise, work) {
  const finish = () => (resume(work.cause), endWork(work));
  return promise.then(
    (value) => (finish(), value),
    (error) => {
      finish();
      throw error;
    },
  );
}

wrap(window, "fetch", (call, [input, options]) => {
  const given = input instanceof Request ? input : { method: "GET", url: input };
  return until(call(), startRequest(options?.method ?? given.method, given.url));
});
for (const read of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
  wrap(Response.prototype, read, (call, _, response) =>
    until(call(), startWork(currentCause(), { request: ["", response.url] })),
  );
  wrap(Blob.prototype, read, (call) => until(call(), startWork(currentCause())));
}
wrap(ReadableStreamDefaultReader.prototype, "read", (call) => until(call(), { cause: { ...currentCause(), endless: true } }));

/** @type {WeakMap<XMLHttpRequest, { opened: unknown[], work?: Work }>} */
const exchanges = new WeakMap();
wrapConstructor("XMLHttpRequest", (/** @type {XMLHttpRequest} */ request) => {
  request.addEventListener("readystatechange", () => {
    const work = exchanges.get(request)?.work;
    if (!work) return;
    resume(work.cause);
    if (request.readyState === request.DONE) endWork(work);
  });
});
wrap(XMLHttpRequest.prototype, "open", (call, opened, request) => {
  const dropped = exchanges.get(request)?.work;
  if (dropped) endWork(dropped);
  exchanges.set(request, { opened });
  return call();
});
wrap(XMLHttpRequest.prototype, "send", (call, _, request) => {
  const exchange = exchanges.get(request);
  if (exchange && !exchange.work) exchange.work = startRequest(exchange.opened[0], exchange.opened[1]);
  return call();
});

// What a stream brings is credited to whoever last spoke to it, and is never waited for.
/** @type {WeakMap<EventTarget, Cause>} */
const speakers = new WeakMap();
const speakTo = (/** @type {EventTarget} */ stream) => speakers.set(stream, { ...currentCause(), endless: true });
for (const name of ["WebSocket", "EventSource", "Worker"]) {
  wrapConstructor(name, (/** @type {EventTarget} */ stream) => {
    speakTo(stream);
    stream.addEventListener("message", () => resume(speakers.get(stream) ?? null));
  });
}
wrap(Worker.prototype, "postMessage", (call, _, worker) => (speakTo(worker), call()));
wrap(WebSocket.prototype, "send", (call, _, socket) => {
  speakTo(socket);
  tellEffect("request", ["SEND", socket.url]);
  return call();
});

/**
 * @param {any} owner
 * @param {string} name
 * @param {string[]} endings The events that end the job: of what the call returns, or else of its receiver.
 */
function followJob(owner, name, endings) {
  wrap(owner, name, (call, _, self) => {
    const job = call();
    const work = startWork(follow(name, 20), { patience: STORAGE_PATIENCE_MS });
    for (const type of endings) (job ?? self).addEventListener(type, () => (resume(work.cause), endWork(work)), { once: true });
    return job;
  });
}

followJob(IDBFactory.prototype, "open", ["success", "error"]);
followJob(IDBDatabase.prototype, "transaction", ["complete", "abort"]);
for (const read of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) followJob(FileReader.prototype, read, ["loadend"]);
