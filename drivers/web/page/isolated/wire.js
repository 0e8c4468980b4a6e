// The two lines out of the isolated world: to the driver, and to the script in the page's own world.

/** @type {(message: string) => void} The empty document of a tab with no opener lacks the binding. */
const toDriver = (message) => /** @type {any} */ (globalThis).truetapSend?.(message);
const wire = new EventTarget();

/** @param {unknown} _ @param {unknown} value A lone surrogate would make the whole message unreadable. */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

/**
 * @param {unknown} value
 * @returns {string}
 */
export function encode(value) {
  const json = JSON.stringify(value);
  return json.includes("\\ud") ? JSON.stringify(value, wellFormed) : json;
}

/**
 * @param {string} type
 * @param {string} [json]
 */
export function send(type, json) {
  toDriver(json === undefined ? `"${type}"` : `{"${type}":${json}}`);
}

/**
 * @param {string} type
 * @param {(detail: any) => void} listener
 */
export function hear(type, listener) {
  wire.addEventListener(type, (event) => listener(JSON.parse(/** @type {CustomEvent} */ (event).detail)));
}

/**
 * @param {string} type
 * @param {(node: any) => void} listener
 */
export function hearNode(type, listener) {
  wire.addEventListener(type, (event) => listener(/** @type {FocusEvent} */ (event).relatedTarget));
}

/** @param {string} type */
export function say(type) {
  return wire.dispatchEvent(new Event(type, { cancelable: true }));
}

/** @returns {boolean} Whether the code that has just run may stem from the last action. */
export const isCaused = () => say("caused?");

/** @returns {boolean} Whether it is part of a loop or a stream. */
export const isRepeat = () => !say("repeat?");

/** @returns {boolean} Whether it is part of a loop that runs about every frame. */
export const isRenderLoop = () => !say("render loop?");

/**
 * @param {string} kind
 * @param {[string, string]} [request] Its method and URL.
 */
export const sendEffect = (kind, request) => send("effect", encode({ kind, request }));

dispatchEvent(new FocusEvent("truetap-wire", { relatedTarget: wire }));
