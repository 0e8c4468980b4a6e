// Which boxes a person can see, now or by scrolling.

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

export const FAINTEST = 0.05;
// Text for screen readers is kept in a box of one pixel.
export const SLIVER = 1.5;
/** @type {Edges} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
/** As `pageView` last found it: whether the page can't be scrolled down, and whether its body keeps its overflow. */
const page = { locked: false, bodyClips: false };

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
  const styles = [document.documentElement, document.body].flatMap((it) => (it ? [getComputedStyle(it)] : []));
  // The viewport takes the root's overflow, or else the body's.
  const overflowing = styles.find((style) => style.overflow !== "visible");
  const spare = !root || /hidden|clip/.test(overflowing?.overflowX ?? "") ? 0 : root.scrollWidth - innerWidth;
  const left = -scrollX - (styles.at(-1)?.direction === "rtl" ? Math.max(0, spare) : 0);
  const clip = { left, top: -scrollY, right: left + innerWidth + Math.max(0, spare), bottom: Infinity };
  page.locked = /hidden|clip/.test(overflowing?.overflowY ?? "");
  page.bodyClips = overflowing === styles[0];
  return { outer: null, style: null, clip, opacity: 1, box: viewportEdges(), seen: true, pinned: false };
}

/** @param {CSSStyleDeclaration} style */
export function holdsFixed(style) {
  const isMoved = style.transform !== "none" || style.translate !== "none" || style.filter !== "none";
  return isMoved || /paint|layout|strict|content/.test(style.contain);
}

/**
 * A positioned element escapes the clips between it and its containing block.
 * @param {View} outer
 * @param {string} position
 * @param {Edges} box
 */
function clipAround(outer, position, box) {
  let view = outer;
  for (; view.outer && view.style; view = view.outer) {
    if (view.style.display === "contents") continue;
    if ((position === "absolute" && view.style.position !== "static") || holdsFixed(view.style)) break;
  }
  if (!view.outer && position === "fixed") return viewportEdges();
  // On a page that never scrolls, this is how a toast or a sheet waits its turn.
  const isParkedBelow = page.locked && view.clip.bottom === Infinity && box.top >= innerHeight - 1;
  return isParkedBelow && view.box.bottom <= innerHeight + 1 ? NOWHERE : view.clip;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {Edges} box
 * @param {boolean} positioned
 * @returns {Edges | null} What `clip` or `clip-path` leaves of a box.
 */
function cutOut(style, box, positioned) {
  const rect = positioned && /^rect\((.*)\)$/.exec(style.clip);
  const path = style.clipPath;
  if (!rect && path === "none") return null;
  /** @type {(length: string, whole: number) => number} Not a number for `auto` or `calc()`. */
  const pixels = (length, whole) => parseFloat(length) * (length.endsWith("%") ? whole / 100 : 1);
  const across = (/** @type {string} */ length) => pixels(length, box.right - box.left);
  const down = (/** @type {string} */ length) => pixels(length, box.bottom - box.top);
  if (rect) {
    const [top, right, bottom, left] = rect[1].split(",").map(parseFloat);
    return {
      left: box.left + (left || 0),
      top: box.top + (top || 0),
      right: isNaN(right) ? box.right : box.left + right,
      bottom: isNaN(bottom) ? box.bottom : box.top + bottom,
    };
  }
  if (/^(circle|ellipse)\(0(px|%)[ )]/.test(path)) return NOWHERE;
  const corners = /^polygon\(([^a-o()]*)\)/.exec(path)?.[1].split(", ").map((corner) => corner.split(" "));
  if (corners) {
    const [xs, ys] = [corners.map(([x]) => box.left + across(x)), corners.map(([, y]) => box.top + down(y))];
    return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  }
  const inset = /^inset\(([^r()]*)/.exec(path);
  if (!inset) return null;
  const [top, right = top, bottom = top, left = right] = inset[1].trim().split(" ");
  return {
    left: box.left + (across(left) || 0),
    top: box.top + (down(top) || 0),
    right: box.right - (across(right) || 0),
    bottom: box.bottom - (down(bottom) || 0),
  };
}

/**
 * @param {number} spare How far a box can scroll along one axis.
 * @param {number} scrolled Negative where scrolling starts from the far end.
 * @param {boolean} fromFarEnd
 * @returns {[number, number]} How far it can still go back, and on.
 */
function scrollRoom(spare, scrolled, fromFarEnd) {
  const back = scrolled < 0 || (scrolled === 0 && fromFarEnd) ? spare + scrolled : scrolled;
  return [back, spare - back];
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Edges} box
 * @param {Edges} clip
 * @returns {Edges} The clip for the contents of a box that hides or scrolls its overflow.
 */
function clipInside(element, style, box, clip) {
  const { overflowX, overflowY } = style;
  const both = overlap(clip, box);
  const { left, right } = overflowX === "visible" ? clip : both;
  const { top, bottom } = overflowY === "visible" ? clip : both;
  const inside = { left, top, right, bottom };
  if (!hasArea(inside)) return NOWHERE;
  if (/auto|scroll/.test(overflowX)) {
    const fromRight = (style.direction === "rtl") !== (style.flexDirection === "row-reverse");
    const [back, on] = scrollRoom(element.scrollWidth - element.clientWidth, element.scrollLeft, fromRight);
    [inside.left, inside.right] = [left - back, right + on];
  }
  if (/auto|scroll/.test(overflowY)) {
    const fromBottom = style.flexDirection === "column-reverse";
    const [back, on] = scrollRoom(element.scrollHeight - element.clientHeight, element.scrollTop, fromBottom);
    [inside.top, inside.bottom] = [top - back, bottom + on];
  }
  return inside;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {View} outer
 * @returns {boolean} Whether it is the side of a card that is turned away.
 */
function facesAway(style, outer) {
  if (style.backfaceVisibility !== "hidden") return false;
  let turn = new DOMMatrix(style.transform);
  for (let at = outer; at.outer && at.style?.transformStyle === "preserve-3d"; at = at.outer) {
    turn = new DOMMatrix(at.style.transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/** @param {CSSStyleDeclaration} style */
function opacityOf({ opacity, filter }) {
  return Number(opacity) * (filter === "none" ? 1 : Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1));
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {View} outer
 * @returns {View}
 */
export function viewOf(element, style, display, outer) {
  if (display === "contents") {
    return { ...outer, outer, style, pinned: false, seen: outer.seen && style.visibility === "visible" };
  }
  const box = element.getBoundingClientRect();
  const { position } = style;
  const positioned = position === "absolute" || position === "fixed";
  const onTop = positioned && element.matches(":modal, :popover-open");
  const opacity = positioned && facesAway(style, outer) ? 0 : (onTop ? 1 : outer.opacity) * opacityOf(style);
  let clip = outer.clip;
  if (positioned) clip = onTop && position === "fixed" ? viewportEdges() : clipAround(outer, position, box);
  const cut = cutOut(style, box, positioned);
  if (cut) clip = overlap(clip, cut);
  const seen = opacity > FAINTEST && style.visibility === "visible" && hasArea(overlap(box, clip));
  const keepsOverflow = outer.outer && (element !== document.body || page.bodyClips);
  if (keepsOverflow && style.overflow !== "visible" && display !== "inline") {
    clip = clipInside(element, style, box, clip);
  } else if (display !== "inline" && /paint|strict|content/.test(style.contain)) clip = overlap(clip, box);
  return { outer, style, clip, opacity, box, seen, pinned: position === "fixed" };
}
