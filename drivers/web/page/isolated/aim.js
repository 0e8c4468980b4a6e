// Where elements are, and where a touch would reach them.
import { hasArea, overlap, viewportEdges } from "./sight.js";
import { drawnParent, elementAt, holds, idOf, lineage } from "./tree.js";
import { watched } from "./watch.js";

/** @typedef {import("./sight.js").Edges} Edges */
/** @typedef {{ x: number, y: number }} Point */

const CONTROLS = "a[href], button, input, select, textarea, summary, label, [contenteditable], [role=button], " +
  "[role=link], [role=checkbox], [role=radio], [role=switch], [role=tab], [role=option], [role=menuitem], " +
  "[role=combobox]";
/** Where a box is tried, as shares of its width and height. */
const SPOTS = [
  [0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.08, 0.5], [0.92, 0.5], [0.1, 0.1], [0.9, 0.9],
];
const RECENTLY_MS = 50;
const WIDEST_SWITCH = 80;
const NARROWEST_COMBO_BOX = 24;
/** A combo box's input lies within this many wrappers of the box that a person sees. */
const COMBO_BOX_DEPTH = 3;

/** @type {WeakMap<EventTarget, string>} Where each scroller was last known to be. */
export const scrollPlaces = new WeakMap();

/** @param {Element | Document} scroller */
export const scrollPlace = (scroller) =>
  scroller instanceof Element ? `${scroller.scrollLeft} ${scroller.scrollTop}` : `${scrollX} ${scrollY}`;

/** @param {Edges} edges */
export const asBox = ({ left, top, right, bottom }) => [left, top, right - left, bottom - top];

/** @type {(edges: Edges, across?: number, down?: number) => Point} */
const pointIn = ({ left, top, right, bottom }, across = 0.5, down = 0.5) =>
  ({ x: left + (right - left) * across, y: top + (bottom - top) * down });

/** @type {(edges: Edges, point: Point) => boolean} */
const encloses = (edges, { x, y }) => x >= edges.left && x < edges.right && y >= edges.top && y < edges.bottom;

/** @param {Element} element */
function contentsOf(element) {
  const range = new Range();
  range.selectNodeContents(element);
  return range;
}

/**
 * @param {Element} element
 * @returns {Element | undefined} For a combo box's input, the box around it that shows the chosen option.
 */
function comboBoxAround(element) {
  if (!element.matches("input[role=combobox]")) return undefined;
  const box = lineage(drawnParent(element)).take(COMBO_BOX_DEPTH).find((at) => at.textContent?.trim());
  return box?.querySelectorAll("label, input:not([type=hidden])").length === 1 ? box : undefined;
}

/**
 * @param {Element} element
 * @returns {Element} What a person sees in place of a hidden field; else the element.
 */
function faceOf(element) {
  if (!(element instanceof HTMLInputElement)) return element;
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  const reachable = hasArea(box) && box.right > -scrollX && style.visibility === "visible" && style.clip === "auto" &&
    style.clipPath === "none" && style.pointerEvents !== "none";
  const comboBox = (!reachable || box.width < NARROWEST_COMBO_BOX) && comboBoxAround(element);
  if (comboBox) return comboBox;
  if (reachable) return element;
  const wrapper = drawnParent(element);
  const faces = /** @type {Element[]} */ ([...(element.labels ?? [])]);
  if (wrapper && wrapper.getBoundingClientRect().width <= WIDEST_SWITCH) faces.push(wrapper);
  return faces.find((face) => face.checkVisibility({ visibilityProperty: true })) ?? element;
}

/** @param {Element} element */
function wordBoxes(element) {
  return [...element.childNodes].filter((node) => node instanceof Text && node.data.trim()).flatMap((node) => {
    const range = new Range();
    range.selectNode(node);
    return [...range.getClientRects()];
  });
}

/**
 * @param {Element} element
 * @param {Edges} box
 * @returns {Edges}
 */
function inkOf(element, box) {
  const words = element.matches(CONTROLS) && element.localName !== "label" ? [] : wordBoxes(element).filter(hasArea);
  if (!words.length) return box;
  const [left, right] = [Math.min(...words.map((word) => word.left)), Math.max(...words.map((word) => word.right))];
  return { left, right, top: words[0].top, bottom: words[words.length - 1].bottom };
}

/**
 * @param {Element} element
 * @returns {Edges[]} The boxes to aim at. Plain text is touched on its words, not on the empty width of its block.
 */
function targetsOf(element) {
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length && element.matches(CONTROLS) && element.localName !== "label") return own;
  const boxes = own.length ? own : contentsOf(element).getClientRects();
  return [...wordBoxes(element).slice(0, 4), ...boxes].filter(hasArea);
}

/** @param {Element} element */
export function boxOf(element) {
  const face = faceOf(element);
  const box = face.getBoundingClientRect();
  return hasArea(box) ? box : contentsOf(face).getBoundingClientRect();
}

/**
 * @param {Element} element
 * @returns {Edges} The part of the viewport through which the element can show without scrolling.
 */
function windowOn(element) {
  let edges = viewportEdges();
  let escaping = "";
  for (const at of lineage(element)) {
    if (at === document.body || at === document.documentElement) break;
    const style = getComputedStyle(at);
    const skipped = escaping && style.transform === "none" && (escaping === "fixed" || style.position === "static");
    if (skipped) continue;
    if (at !== element && style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) {
      edges = overlap(edges, at.getBoundingClientRect());
    }
    escaping = /absolute|fixed/.test(style.position) ? style.position : "";
  }
  return edges;
}

/**
 * @param {Element} element
 * @param {Point} point
 * @returns {boolean} Whether a touch at this point is a touch on the element.
 */
export function reaches(element, point) {
  const hit = elementAt(point);
  if (!hit) return false;
  const face = faceOf(element);
  if (holds(element, hit) || holds(face, hit)) return true;
  if (hit.closest("label")?.control === element) return true;
  if (face instanceof HTMLLabelElement && face.control === hit) return true;
  const comboBox = comboBoxAround(element);
  if (comboBox && holds(comboBox, hit)) return !hit.closest("a[href], button, [role=button]");
  if (element.matches(CONTROLS)) return false;
  // Plain text is part of the control around it, and lies under whatever unseen thing takes its taps for it.
  const control = lineage(element).find((at) => at.matches(CONTROLS));
  if (control && holds(control, hit)) return true;
  if (holds(hit, element)) return getComputedStyle(element).pointerEvents === "none";
  const stretchedLink = hit instanceof HTMLAnchorElement && !encloses(hit.getBoundingClientRect(), point);
  const clearField = hit instanceof HTMLInputElement && getComputedStyle(hit).opacity === "0";
  return (stretchedLink || clearField) && hit instanceof HTMLElement && holds(hit.offsetParent ?? hit, element);
}

/**
 * @param {Element} element
 * @param {Edges[]} targets
 * @returns {Point | undefined} A point that reaches the element and, if there is one, no other control inside it.
 */
function findPoint(element, targets) {
  const opening = windowOn(faceOf(element));
  let fallback;
  for (const target of targets) {
    const shown = overlap(target, opening);
    if (!hasArea(shown)) continue;
    for (const [across, down] of SPOTS) {
      const point = pointIn(shown, across, down);
      if (!reaches(element, point)) continue;
      const control = lineage(elementAt(point)).find((at) => at === element || at.matches(CONTROLS));
      const isOwn = !control || holds(control, element) || control === faceOf(element) || control.localName === "label";
      if (isOwn) return point;
      fallback ??= point;
    }
  }
  return fallback;
}

/**
 * @param {Element | null} element
 * @param {RegExp} positions
 */
const pinnedAround = (element, positions) =>
  lineage(element).find((at) => positions.test(getComputedStyle(at).position));

/** @param {Element} layer */
function fillsViewport(layer) {
  const { width, height } = layer.getBoundingClientRect();
  return width * height > innerWidth * innerHeight * 0.9;
}

/**
 * @param {Element} element Out of view.
 * @returns {boolean} Whether a backdrop lies over the page that the element is part of.
 */
function isBehindBackdrop(element) {
  const modal = document.querySelector(":modal");
  if (modal) return !holds(modal, element);
  return [0.1, 0.5, 0.9].some((along) => {
    const { x, y } = pointIn(viewportEdges(), along, along);
    const stack = document.elementsFromPoint(x, y);
    const index = stack.findIndex((layer) => fillsViewport(layer) && pinnedAround(layer, /fixed/));
    const backdrop = pinnedAround(stack[index] ?? null, /fixed/);
    if (!backdrop || holds(backdrop, element) || pinnedAround(element, /fixed/)) return false;
    return stack.slice(index).some((below) => !holds(backdrop, below) && !below.matches("html, body"));
  });
}

/** @param {Element} element */
export function measure(element) {
  const [box, face] = [boxOf(element), faceOf(element)];
  const rightToLeft = getComputedStyle(element).direction === "rtl";
  const centre = pointIn(box);
  let covered = false;
  if (element.closest("[inert]")) covered = true;
  else if (!encloses(windowOn(face), centre)) covered = isBehindBackdrop(element);
  else if (!findPoint(element, targetsOf(face))) {
    const cover = elementAt(centre);
    const bar = pinnedAround(cover, /fixed|sticky/);
    const clears = bar && !holds(bar, element) && !fillsViewport(bar) && !pinnedAround(element, /fixed/);
    const ignoresPointer = getComputedStyle(element).pointerEvents === "none";
    const passedOver = cover && holds(cover, element) && ignoresPointer && !document.querySelector(":modal");
    covered = clears || passedOver ? isBehindBackdrop(element) : true;
  }
  return { rect: asBox(box), ink: asBox(inkOf(element, box)), covered, rightToLeft };
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 * @returns {boolean} Whether anything moved.
 */
export function scrollTo(element, block) {
  const before = boxOf(element);
  faceOf(element).scrollIntoView({ block, inline: block === "center" ? "center" : "nearest", behavior: "instant" });
  for (const scroller of [...lineage(element), document]) scrollPlaces.set(scroller, scrollPlace(scroller));
  const after = boxOf(element);
  return before.top !== after.top || before.left !== after.left;
}

/**
 * @param {Element} frame
 * @returns {{ x: number, y: number, scale: number }} Where the frame's document begins.
 */
export function frameOrigin(frame) {
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth || 1;
  const left = frame.clientLeft + parseFloat(style.paddingLeft);
  const top = frame.clientTop + parseFloat(style.paddingTop);
  return { x: box.left + left * scale, y: box.top + top * scale, scale };
}

/**
 * @param {Element} element
 * @param {[number, number] | null} inner For a frame: the point in its document that must be reached.
 */
export function aim(element, inner) {
  const face = faceOf(element);
  const targets = () => {
    if (!inner) return targetsOf(face);
    const { x, y, scale } = frameOrigin(element);
    const [left, top] = [x + inner[0] * scale - 1, y + inner[1] * scale - 1];
    return [{ left, top, right: left + 2, bottom: top + 2 }];
  };
  const moving = watched.motions.filter((motion) => motion.moves);
  if (moving.some((motion) => !motion.endless && holds(motion.target, face) && !motion.target.matches(":hover"))) {
    return { rect: asBox(boxOf(element)), moving: true };
  }
  const restless = moving.some((motion) => !motion.endless || holds(motion.target, face)) ||
    performance.now() - watched.restyledAt < RECENTLY_MS;

  const first = targets()[0];
  const inView = first && encloses(windowOn(face), pointIn(first));
  let point = inView ? findPoint(element, targets()) : undefined;
  let cover = inView ? elementAt(pointIn(first)) : null;
  let scrolled = false;
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (point) break;
    if (scrollTo(element, block) && (point = findPoint(element, targets()))) scrolled = true;
    else if (block === "center" && !inView) point = findPoint(element, targets());
    const target = targets()[0];
    cover ??= target && encloses(windowOn(face), pointIn(target)) ? elementAt(pointIn(target)) : null;
  }
  if (!point) scrollTo(element, "center");
  return {
    rect: asBox(boxOf(element)),
    point: point && [point.x, point.y],
    cover: point || !cover ? undefined : idOf(cover),
    unsteady: scrolled || restless,
    origin: inner ? frameOrigin(element) : undefined,
  };
}
