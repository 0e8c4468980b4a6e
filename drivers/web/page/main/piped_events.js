// Replies that keep coming from the driver. An intercepted request can only be answered whole, so its answer names a
// pipe: in its content type for `fetch`, and in its only event for `EventSource`.
import { bytesOf, listenTo, sayTo } from "./pipes.js";
import { wrap, wrapConstructor } from "./wrap.js";

const PIPE_IN_TYPE = /; truetap=(\d+)$/;

/**
 * @param {Response} answer
 * @param {AbortSignal | null | undefined} signal
 */
function withPipedBody(answer, signal) {
  const type = answer.headers.get("content-type") ?? "";
  const pipe = PIPE_IN_TYPE.exec(type)?.[1];
  if (!pipe) return answer;
  const hangUp = () => sayTo(pipe, { close: 1000 });
  const body = new ReadableStream({
    start(stream) {
      listenTo(pipe, {}, (message) => (message.close ? stream.close() : stream.enqueue(bytesOf(message))));
      signal?.addEventListener("abort", () => (hangUp(), stream.error(signal.reason)));
    },
    cancel: hangUp,
  });
  const reply = new Response(body, answer);
  reply.headers.set("content-type", type.replace(PIPE_IN_TYPE, ""));
  return Object.defineProperties(reply, { url: { value: answer.url }, type: { value: answer.type } });
}

/**
 * @param {EventSource} source
 * @returns {(piece: Uint8Array) => void} Takes the pieces of an event stream, and fires its events.
 */
function eventReader(source) {
  const [decoder, origin] = [new TextDecoder(), new URL(source.url).origin];
  let [unread, type, lastEventId] = ["", "", ""];
  /** @type {string[]} */
  let data = [];
  return (piece) => {
    const lines = (unread + decoder.decode(piece, { stream: true })).split(/\r\n|\n|\r(?!$)/);
    unread = lines.pop() ?? "";
    for (const line of lines) {
      const [, field, value] = /^([^:]*):? ?(.*)$/s.exec(line) ?? [];
      if (field === "data") data.push(value);
      else if (field === "event") type = value;
      else if (field === "id") lastEventId = value;
      if (line) continue;
      const event = new MessageEvent(type || "message", { data: data.join("\n"), lastEventId, origin });
      if (data.length > 0 && source.readyState === source.OPEN) source.dispatchEvent(event);
      [type, data] = ["", []];
    }
  };
}

/**
 * @param {EventSource} source
 * @param {string} pipe
 */
function feedFrom(source, pipe) {
  // Left open, it would find its answer ended, and ask again.
  source.close();
  /** @type {number} */
  let state = source.OPEN;
  const close = () => ((state = source.CLOSED), sayTo(pipe, { close: 1000 }));
  Object.defineProperties(source, { readyState: { get: () => state }, close: { value: close } });
  const read = eventReader(source);
  listenTo(pipe, {}, (message) => {
    if (!message.close) return read(bytesOf(message));
    state = source.CONNECTING;
    source.dispatchEvent(new Event("error"));
  });
}

export function pipeEvents() {
  wrap(globalThis, "fetch", (call, [input, options]) =>
    call().then((/** @type {Response} */ answer) => withPipedBody(answer, options?.signal ?? input?.signal)),
  );
  if (!globalThis.EventSource) return;
  wrapConstructor("EventSource", (/** @type {EventSource} */ source) => {
    source.addEventListener("truetap", ({ data: pipe }) => source.readyState === source.OPEN && feedFrom(source, pipe));
  });
}
