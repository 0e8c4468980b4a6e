// What a person can see, now or by scrolling.

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Edges */
/**
 * @typedef {object} View How an element's contents are shown.
 * @property {View | null} outer
 * @property {CSSStyleDeclaration | null} style
 * @property {Edges} clip Nothing outside this can be brought into sight.
 * @property {number} opacity
 * @property {Edges} box The element's own box.
 * @property {boolean} seen
 * @property {boolean} pinned It is fixed to the viewport.
 */

const FAINTEST = 0.05;
// Text for screen readers is kept in a box of one pixel.
const SLIVER = 1.5;
const LONGEST_TEXT_CUT_BY_WORD = 5000;
/** @type {Edges} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
const ruler = new Range();

/**
 * @param {Edges} a
 * @param {Edges} b
 * @returns {Edges}
 */
export function overlap(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/** @param {Edges} edges */
export const hasArea = (edges) => edges.right - edges.left > SLIVER && edges.bottom - edges.top > SLIVER;

/** @returns {Edges} */
export const viewportEdges = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** @returns {View} The page's height is in reach even while a dialog locks its scrolling. */
export function pageView() {
  const root = document.scrollingElement ?? document.documentElement;
  const styles = [document.documentElement, document.body].flatMap((element) => (element ? [getComputedStyle(element)] : []));
  const locked = styles.some((style) => /hidden|clip/.test(style.overflowX));
  const spare = locked || !root ? 0 : Math.max(0, root.scrollWidth - innerWidth);
  const left = -scrollX - (styles.at(-1)?.direction === "rtl" ? spare : 0);
  const clip = { left, top: -scrollY, right: left + innerWidth + spare, bottom: Infinity };
  return { outer: null, style: null, clip, opacity: 1, box: clip, seen: true, pinned: false };
}

/** @param {CSSStyleDeclaration} style */
const holdsFixed = (style) =>
  style.transform !== "none" || style.translate !== "none" || style.filter !== "none" || /paint|layout|strict|content/.test(style.contain);

/**
 * A positioned element escapes the clips between it and its containing block.
 * @param {View} outer
 * @param {string} position
 */
function clipAround(outer, position) {
  let view = outer;
  for (; view.outer && view.style; view = view.outer) {
    if ((position === "absolute" && view.style.position !== "static") || holdsFixed(view.style)) return view.clip;
  }
  return position === "fixed" ? viewportEdges() : view.clip;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {Edges} box
 * @param {boolean} positioned
 * @returns {Edges | null} What `clip` or `clip-path` leaves of a box.
 */
function cutOut(style, box, positioned) {
  const rect = positioned && /^rect\((.*)\)$/.exec(style.clip);
  if (rect) {
    const [top, right, bottom, left] = rect[1].split(",").map(parseFloat);
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    return {
      left: box.left + (left || 0),
      top: box.top + (top || 0),
      right: box.left + (isNaN(right) ? width : right),
      bottom: box.top + (isNaN(bottom) ? height : bottom),
    };
  }
  const path = style.clipPath;
  if (path === "none") return null;
  if (/^circle\(0(px|%)[ )]|^polygon\((0px 0px(, )?)+\)/.test(path)) return NOWHERE;
  const inset = /^inset\(([^r()]*)/.exec(path);
  if (!inset) return null;
  const [top, right = top, bottom = top, left = right] = inset[1].trim().split(" ");
  /** @type {(length: string, whole: number) => number} */
  const pixels = (length, whole) => (parseFloat(length) || 0) * (length.endsWith("%") ? whole / 100 : 1);
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  return {
    left: box.left + pixels(left, width),
    top: box.top + pixels(top, height),
    right: box.right - pixels(right, width),
    bottom: box.bottom - pixels(bottom, height),
  };
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Edges} box
 * @param {Edges} clip
 * @returns {Edges} The clip for the contents of a box that hides or scrolls its overflow.
 */
function clipInside(element, style, box, clip) {
  const inside = { ...clip };
  const [acrossX, acrossY] = [style.overflowX, style.overflowY];
  if (acrossX !== "visible") [inside.left, inside.right] = [Math.max(clip.left, box.left), Math.min(clip.right, box.right)];
  if (acrossY !== "visible") [inside.top, inside.bottom] = [Math.max(clip.top, box.top), Math.min(clip.bottom, box.bottom)];
  if (!hasArea(inside)) return NOWHERE;
  if (/auto|scroll/.test(acrossX)) {
    const spare = element.scrollWidth - element.clientWidth;
    [inside.left, inside.right] = [inside.left - spare, inside.right + spare];
  }
  if (/auto|scroll/.test(acrossY)) {
    const spare = element.scrollHeight - element.clientHeight;
    [inside.top, inside.bottom] = [inside.top - spare, inside.bottom + spare];
  }
  return inside;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {View} outer
 * @returns {View}
 */
export function viewOf(element, style, display, outer) {
  if (display === "contents") return { ...outer, outer, style, pinned: false, seen: outer.seen && style.visibility === "visible" };
  const box = element.getBoundingClientRect();
  const { position } = style;
  const positioned = position === "absolute" || position === "fixed";
  const onTop = positioned && element.matches(":modal, :popover-open");
  const opacity = (onTop ? 1 : outer.opacity) * Number(style.opacity);
  let clip = onTop && position === "fixed" ? viewportEdges() : positioned ? clipAround(outer, position) : outer.clip;
  const cut = cutOut(style, box, positioned);
  if (cut) clip = overlap(clip, cut);
  const seen = opacity > FAINTEST && style.visibility === "visible" && hasArea(overlap(box, clip));
  // The root's and the body's overflow belong to the viewport.
  const clips = style.overflow !== "visible" && display !== "inline" && element !== document.body && outer.outer;
  if (clips) clip = clipInside(element, style, box, clip);
  return { outer, style, clip, opacity, box, seen, pinned: position === "fixed" };
}

/**
 * @param {View} view
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether text in this style leaves any ink.
 */
export function hasInk(view, style) {
  if (view.opacity <= FAINTEST || style.visibility !== "visible") return false;
  const colour = style.webkitTextFillColor;
  const alpha = colour.startsWith("rgb(") ? undefined : /(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1];
  if (alpha === undefined || Number(alpha) * view.opacity > FAINTEST) return true;
  for (let at = /** @type {View | null} */ (view); at?.style; at = at.outer) if (at.style.backgroundClip === "text") return true;
  return parseFloat(style.webkitTextStrokeWidth) > 0;
}

/**
 * @param {Text} node
 * @param {number} start
 * @param {number} end
 */
function boxOfText(node, start, end) {
  ruler.setStart(node, start);
  ruler.setEnd(node, end);
  return ruler.getBoundingClientRect();
}

/**
 * @param {DOMRect} box
 * @param {Edges} clip
 * @returns {boolean} Whether enough of a word is left to read it.
 */
function isLegible(box, clip) {
  const left = overlap(box, clip);
  return hasArea(left) && left.right - left.left >= box.width * 0.8 && left.bottom - left.top >= box.height * 0.45;
}

/**
 * @param {Text} node
 * @param {Edges} clip
 * @returns {string} The node's text, with an ellipsis in place of words that are cut off.
 */
export function textInSight(node, clip) {
  const text = node.data;
  const box = boxOfText(node, 0, text.length);
  if (box.width <= 0 || box.height <= SLIVER || !hasArea(overlap({ left: box.left - 1, top: box.top, right: box.right + 1, bottom: box.bottom }, clip))) return "";
  const whole = box.left >= clip.left - 2 && box.right <= clip.right + 2 && box.top >= clip.top - 4 && box.bottom <= clip.bottom + 4;
  if (whole) return text;
  const kept = text.slice(0, LONGEST_TEXT_CUT_BY_WORD).replace(/[\u2e80-\ud7af]|[^\s\u2e80-\ud7af]+/g, (word, start) =>
    isLegible(boxOfText(node, start, start + word.length), clip) ? word : "\0",
  );
  return /[^\s\0]/.test(kept) ? kept.replace(/\0[\s\0]*/g, " … ") : "";
}

/**
 * Markup with no space in it may still be drawn with one, by margins or padding.
 * @param {Text} before
 * @param {Text} after
 */
export function standApart(before, after) {
  const [last, first] = [boxOfText(before, Math.max(0, before.length - 2), before.length), boxOfText(after, 0, Math.min(2, after.length))];
  const height = Math.min(last.height, first.height);
  const gap = Math.max(first.left - last.right, last.left - first.right);
  return gap > height * 0.18 || Math.max(first.top, last.top) > Math.min(first.bottom, last.bottom) - height / 2;
}
