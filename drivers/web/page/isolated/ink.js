// Which words of a text a person can read.
import { FAINTEST, SLIVER, hasArea, overlap } from "./sight.js";

/** @typedef {import("./sight.js").Edges} Edges */
/** @typedef {import("./sight.js").View} View */

const FAR_LEFT = -2000;
const LONGEST_TEXT_CUT_BY_WORD = 5000;
// In scripts written without spaces, each character is a word.
const WORDS = /[\u2e80-\ud7af]|[^\s\u2e80-\ud7af]+/g;
const ruler = new Range();

/** @param {string} colour A computed one. */
export function alphaOf(colour) {
  if (colour.startsWith("rgb(")) return 1;
  return colour === "none" ? 0 : Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

/** @param {CSSStyleDeclaration} style Of text in a drawing, which takes no notice of `color`. */
export function hasPaint(style) {
  return alphaOf(style.fill) * Number(style.fillOpacity) > FAINTEST || style.stroke !== "none";
}

/**
 * @param {View} view
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether text in this style leaves any ink.
 */
export function hasInk(view, style) {
  if (view.opacity <= FAINTEST || style.visibility !== "visible") return false;
  if (alphaOf(style.webkitTextFillColor) * view.opacity > FAINTEST) return true;
  for (let at = /** @type {View | null} */ (view); at?.style; at = at.outer) {
    if (at.style.backgroundClip === "text") return true;
  }
  return parseFloat(style.webkitTextStrokeWidth) > 0;
}

/**
 * Generated text has no box to measure, so the usual ways of hiding it are looked for instead.
 * @param {View} view
 * @param {CSSStyleDeclaration} style Of the pseudo-element.
 */
export function showsGenerated(view, style) {
  const isShrunk = style.fontSize === "0px" || style.scale === "0" || style.transform.startsWith("matrix(0, 0, 0, 0,");
  const isAway = style.display === "none" || (style.position !== "static" && parseFloat(style.left) < FAR_LEFT);
  return !isShrunk && !isAway && Number(style.opacity) > FAINTEST && hasInk(view, style);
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
  // A lone "i" is narrower than a sliver.
  const widened = { left: box.left - 1, top: box.top, right: box.right + 1, bottom: box.bottom };
  if (box.width <= 0 || box.height <= SLIVER || !hasArea(overlap(widened, clip))) return "";
  const fitsAcross = box.left >= clip.left - 2 && box.right <= clip.right + 2;
  if (fitsAcross && box.top >= clip.top - 4 && box.bottom <= clip.bottom + 4) return text;
  const kept = text
    .slice(0, LONGEST_TEXT_CUT_BY_WORD)
    .replace(WORDS, (word, start) => (isLegible(boxOfText(node, start, start + word.length), clip) ? word : "\0"));
  return /[^\s\0]/.test(kept) ? kept.replace(/\0[\s\0]*/g, " … ") : "";
}

/**
 * Markup with no space in it may still be drawn with one, by margins or padding.
 * @param {Text} before
 * @param {Text} after
 */
export function standApart(before, after) {
  const last = boxOfText(before, Math.max(0, before.length - 2), before.length);
  const first = boxOfText(after, 0, Math.min(2, after.length));
  const height = Math.min(last.height, first.height);
  const gap = Math.max(first.left - last.right, last.left - first.right);
  return gap > height * 0.18 || Math.max(first.top, last.top) > Math.min(first.bottom, last.bottom) - height / 2;
}
