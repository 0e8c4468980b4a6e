// The line to the isolated world, which greets this one with a target that only the two of them know.

// Taken now, as a page may put its own things under these names.
const { stringify } = JSON;
const { CustomEvent, FocusEvent } = window;

/** @type {EventTarget | null} */
let wire = null;
/** @type {[string, (event: Event) => void][]} */
const wireListeners = [];

/**
 * @param {string} type
 * @param {(event: Event) => void} listener
 */
export function hear(type, listener) {
  wireListeners.push([type, listener]);
}

/**
 * Old libraries give arrays a `toJSON` that would make strings of them.
 * @this {any}
 * @param {string} key
 * @param {unknown} value
 */
function keepArrays(key, value) {
  return Array.isArray(this[key]) ? this[key] : value;
}

/**
 * @param {string} type
 * @param {unknown} [detail]
 */
export function tell(type, detail = null) {
  wire?.dispatchEvent(new CustomEvent(type, { detail: stringify(detail, keepArrays) }));
}

/**
 * An event's related target is the one way to pass a node between worlds.
 * @param {string} type
 * @param {unknown} node
 */
export function tellNode(type, node) {
  if (node instanceof EventTarget) wire?.dispatchEvent(new FocusEvent(type, { relatedTarget: node }));
}

/** @param {Event} greeting */
function connect(greeting) {
  wire = /** @type {FocusEvent} */ (greeting).relatedTarget;
  for (const [type, listener] of wireListeners) wire?.addEventListener(type, listener);
}

addEventListener("truetap-wire", connect, { once: true });
