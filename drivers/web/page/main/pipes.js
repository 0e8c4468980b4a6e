// Conversations between a page or a worker and the driver, which stands in for a server.

/**
 * One of its keys is set. `pass` sends a socket to the real server after all.
 * @typedef {{ open?: string, text?: string, binary?: string, close?: number, pass?: boolean }} PipeMessage
 */

const DELIVER = Symbol.for("truetap.deliver");
const scope = /** @type {any} */ (globalThis);
const { stringify: written } = JSON;
/** @type {Map<string, (message: PipeMessage) => void>} */
const hearers = new Map();
/** @type {(payload: string) => void} */
let tellDriver;
let pipesMade = 0;

/** Returns false if they are open already. */
export function openPipes() {
  if (DELIVER in scope || !scope.truetapPipe) return false;
  tellDriver = scope.truetapPipe;
  delete scope.truetapPipe;
  /** @type {(pipe: string, message: PipeMessage) => boolean} */
  const value = (pipe, message) => (hearers.get(pipe)?.(message), hearers.has(pipe));
  return Reflect.defineProperty(scope, DELIVER, { value });
}

/** Distinct from those of any other document. */
export const newPipeName = () => `${performance.timeOrigin}-${crypto.getRandomValues(new Uint32Array(1))}-${++pipesMade}`;

/**
 * @param {string} pipe
 * @param {{ socket?: string, protocols?: string }} opening With no socket, it is a stream that the driver has begun.
 * @param {(message: PipeMessage) => void} hearer
 */
export function listenTo(pipe, opening, hearer) {
  hearers.set(pipe, hearer);
  tellDriver(written({ pipe, opening }));
}

/**
 * @param {string} pipe
 * @param {PipeMessage} message
 */
export function sayTo(pipe, message) {
  if (message.close) hearers.delete(pipe);
  tellDriver(written({ pipe, message }));
}

/** @param {PipeMessage} message */
export const bytesOf = ({ text, binary = "" }) =>
  text === undefined ? Uint8Array.from(atob(binary), (byte) => byte.charCodeAt(0)) : new TextEncoder().encode(text);

/** @param {Uint8Array} bytes */
export const asBinary = (bytes) => ({ binary: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
