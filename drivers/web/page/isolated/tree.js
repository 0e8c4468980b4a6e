// The tree as it is drawn, through shadow roots and slots, and a number for each node.

/** @type {WeakMap<Element, ShadowRoot>} */
export const knownShadows = new WeakMap();
/** @type {WeakMap<Node, HTMLSlotElement>} Closed roots hide `assignedSlot`. */
const slots = new WeakMap();
/** @type {WeakMap<Node, number>} */
const ids = new WeakMap();
let lastId = 0;

/** @param {Node} node */
export function idOf(node) {
  let id = node === document ? 0 : ids.get(node);
  if (id === undefined) ids.set(node, (id = ++lastId));
  return id;
}

/** @param {Element} element */
export const shadowOf = (element) => element.shadowRoot ?? knownShadows.get(element);

/**
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function drawnChildren(element) {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    for (const node of assigned) slots.set(node, element);
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function drawnParent(node) {
  const parent = node instanceof ShadowRoot ? node : node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  return (shadowOf(parent) && slots.get(node)) || parent;
}

/**
 * @param {Element | null} element
 * @returns {Generator<Element>} The element, then each one around it.
 */
export function* lineage(element) {
  for (let at = element; at; at = drawnParent(at)) yield at;
}

/**
 * @param {Element} outer
 * @param {Element | null} inner
 */
export function holds(outer, inner) {
  for (let at = inner; at; at = drawnParent(at)) if (at === outer) return true;
  return false;
}

/** @param {{ x: number, y: number }} point */
export function elementAt({ x, y }) {
  let found = document.elementFromPoint(x, y);
  for (;;) {
    const inner = found && shadowOf(found)?.elementFromPoint(x, y);
    if (!inner || inner === found || holds(inner, found)) return found;
    found = inner;
  }
}

export function focusedElement() {
  let found = document.activeElement;
  for (let inner; found && (inner = shadowOf(found)?.activeElement); ) found = inner;
  return found;
}
