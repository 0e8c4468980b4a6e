// A WebSocket that asks the driver who its server is. The DevTools protocol can't intercept a real one.
import { asBinary, bytesOf, listenTo, newPipeName, sayTo } from "./pipes.js";

/** @typedef {import("./pipes.js").PipeMessage} PipeMessage */

const SOCKET_STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const SOCKET_EVENTS = ["open", "message", "error", "close"];
const DROPPED = 1006;
const { WebSocket: RealSocket, URL: Address } = globalThis;
const causes = Reflect.get(globalThis, Symbol.for("truetap.streams"));

class PipedSocket extends EventTarget {
  #pipe = newPipeName();
  /** @type {WebSocket | null} */
  #real = null;
  /** A blob takes time to read, and what follows it must not overtake it. */
  #sending = Promise.resolve();
  readyState = SOCKET_STATES.CONNECTING;
  binaryType = "blob";
  protocol = "";
  extensions = "";

  /**
   * @param {string | URL} address
   * @param {string | string[]} protocols
   */
  constructor(address, protocols = []) {
    super();
    const url = Address.parse(address, globalThis.document?.baseURI ?? location.href);
    this.url = url?.href.replace(/^http/, "ws") ?? "";
    if (!/^wss?:/.test(this.url)) throw new DOMException(`The URL '${address}' is invalid.`, "SyntaxError");
    causes?.noteOpening(this);
    listenTo(this.#pipe, { socket: this.url, protocols: [protocols].flat().join(", ") }, (message) => {
      if (message.pass) this.#connect(protocols);
      else this.#hear(message);
    });
  }

  get bufferedAmount() {
    return this.#real?.bufferedAmount ?? 0;
  }

  /** @param {any} data */
  send(data) {
    if (this.readyState === SOCKET_STATES.CONNECTING) throw new DOMException("Still connecting.", "InvalidStateError");
    if (this.readyState !== SOCKET_STATES.OPEN) return;
    causes?.noteSending(this);
    if (this.#real) return this.#real.send(data);
    const isBinary = data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
    const content = isBinary ? new Blob([/** @type {BlobPart} */ (data)]) : String(data).toWellFormed();
    this.#inTurn(async () =>
      typeof content === "string" ? { text: content } : asBinary(new Uint8Array(await content.arrayBuffer())),
    );
  }

  /**
   * @param {number} [code]
   * @param {string} [reason]
   */
  close(code, reason) {
    if (this.readyState >= SOCKET_STATES.CLOSING) return;
    this.#real?.close(code, reason);
    this.readyState = SOCKET_STATES.CLOSING;
    if (this.#real) return;
    this.#inTurn(async () => ({ close: code ?? 1000 }));
    this.#sending.then(() => setTimeout(() => this.#hear({ close: code ?? 1005 })));
  }

  /** @param {() => Promise<PipeMessage>} make */
  #inTurn(make) {
    this.#sending = this.#sending.then(make).then((message) => sayTo(this.#pipe, message));
  }

  /** @param {string | string[]} protocols */
  #connect(protocols) {
    if (this.readyState !== SOCKET_STATES.CONNECTING) return;
    try {
      this.#real = new RealSocket(this.url, protocols);
    } catch {
      return this.#hear({ close: DROPPED });
    }
    const real = this.#real;
    real.binaryType = "arraybuffer";
    real.onopen = () => ((this.extensions = real.extensions), this.#hear({ open: real.protocol }));
    real.onmessage = ({ data }) => this.#receive(data);
    real.onclose = ({ code, reason }) => this.#hear({ close: code }, reason);
  }

  /** @param {PipeMessage} message */
  #hear(message, reason = "") {
    const { open, text, close: code } = message;
    if (this.readyState === SOCKET_STATES.CLOSED) return;
    if (code) {
      this.readyState = SOCKET_STATES.CLOSED;
      if (code === DROPPED) this.dispatchEvent(new Event("error"));
      this.dispatchEvent(new CloseEvent("close", { code, reason, wasClean: code !== DROPPED }));
    } else if (open === undefined) {
      this.#receive(text ?? bytesOf(message).buffer);
    } else if (this.readyState === SOCKET_STATES.CONNECTING) {
      [this.readyState, this.protocol] = [SOCKET_STATES.OPEN, open];
      this.dispatchEvent(new Event("open"));
    }
  }

  /** @param {string | ArrayBuffer} content */
  #receive(content) {
    if (this.readyState !== SOCKET_STATES.OPEN) return;
    const data = typeof content === "string" || this.binaryType !== "blob" ? content : new Blob([content]);
    this.dispatchEvent(new MessageEvent("message", { data, origin: new Address(this.url).origin }));
  }
}

/** @param {string} type */
function addHandlerProperty(type) {
  /** @type {WeakMap<EventTarget, Function | null>} */
  const handlers = new WeakMap();
  Object.defineProperty(PipedSocket.prototype, `on${type}`, {
    configurable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      if (!handlers.has(this)) this.addEventListener(type, (/** @type {Event} */ event) => this[`on${type}`]?.(event));
      handlers.set(this, typeof handler === "function" ? handler : null);
    },
  });
}

export function pipeSockets() {
  SOCKET_EVENTS.forEach(addHandlerProperty);
  Object.assign(PipedSocket, SOCKET_STATES);
  Object.assign(PipedSocket.prototype, SOCKET_STATES);
  Object.defineProperty(PipedSocket, "name", { value: "WebSocket" });
  Reflect.set(globalThis, "WebSocket", PipedSocket);
  // It would pass the driver by, and pages fall back on WebSocket.
  Reflect.deleteProperty(globalThis, "WebSocketStream");
}
