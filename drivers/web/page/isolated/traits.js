// What a style says about how an element is drawn, in the terms of the driver's `Traits` and `Look`.
import { alphaOf } from "./ink.js";
import { hash } from "./styles.js";

export const Trait = {
  INLINE: 1, PLACED: 2, PINNED: 4, DISTORTED: 8, CLIPS_X: 16, CLIPS_Y: 32, SCROLLS_X: 64, SCROLLS_Y: 128,
  ELLIPSIS: 256, FRAMED: 512, PATTERNED: 1024, CODE: 2048, DISABLED: 4096, DECORATIVE: 8192, FADED: 16384,
  STRUCK: 32768, BROKEN: 65536, PULLED: 131072, RIGHT_TO_LEFT: 262144, ANIMATED: 524288,
  FLOATING: 1048576, MODAL: 2097152, WRAPPED: 4194304, IN_CONTROL: 8388608,
};
/** Those that hold for all that is within an element too. */
export const HANDED_DOWN = Trait.CODE | Trait.DISABLED | Trait.DECORATIVE | Trait.FADED | Trait.STRUCK | Trait.ANIMATED;
const CODE_TAGS = new Set(["code", "pre", "kbd", "samp", "tt", "var", "textarea"]);
const FLOATERS = ":popover-open, dialog, [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [role=alert]";
const FLOATING_CLASS = /tooltip|pop-?(over|up|per)|drop-?down|flyout|toast|snackbar|modal|drawer|suggest/i;
const MERE_SHIFT = /^(none|matrix\(1, 0, 0, 1,.*)$/;

/** @type {Map<string, number[]>} */
const colours = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;

/** @param {string} colour A computed one, in any colour space. */
export function channelsOf(colour) {
  let channels = colours.get(colour);
  if (channels) return channels;
  palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!palette) return [0, 0, 0, 0];
  palette.clearRect(0, 0, 1, 1);
  palette.fillStyle = colour;
  palette.fillRect(0, 0, 1, 1);
  colours.set(colour, (channels = [...palette.getImageData(0, 0, 1, 1).data]));
  return channels;
}

/** @param {CSSStyleDeclaration} style */
export function overflowTraits({ overflow, contain }) {
  const contained = /paint|strict|content/.test(contain) ? "clip" : "visible";
  if (overflow === "visible" && contained === "visible") return 0;
  const [across, down = across] = overflow.split(" ").map((it) => (it === "visible" ? contained : it));
  /** @type {(value: string, clips: number, scrolls: number) => number} */
  const along = (value, clips, scrolls) => (value === "visible" ? 0 : /auto|scroll/.test(value) ? scrolls : clips);
  return along(across, Trait.CLIPS_X, Trait.SCROLLS_X) | along(down, Trait.CLIPS_Y, Trait.SCROLLS_Y);
}

/** @param {CSSStyleDeclaration} style */
function isFramed(style) {
  const { borderWidth } = style;
  if (borderWidth === "0px") return style.boxShadow !== "none";
  return !borderWidth.split(" ").includes("0px") && alphaOf(style.borderTopColor) > 0;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
function placeTraits(style, position) {
  const { transform } = style;
  const isNudged = position === "relative" && style.inset !== "0px";
  const isPlaced = position === "absolute" || position === "fixed";
  const isDistorted = !MERE_SHIFT.test(transform) || style.rotate !== "none" || style.scale !== "none";
  return (isPlaced ? Trait.PLACED : 0) |
    (position === "fixed" || position === "sticky" ? Trait.PINNED : 0) |
    (isDistorted || style.clipPath !== "none" ? Trait.DISTORTED : 0) |
    (isNudged || transform !== "none" || style.translate !== "none" || style.margin.includes("-") ? Trait.PULLED : 0);
}

/**
 * @param {Element} element One that is outside the flow.
 * @param {CSSStyleDeclaration} style
 */
function floatingTraits(element, style) {
  if (element.matches(":modal, [aria-modal=true]")) return Trait.FLOATING | Trait.MODAL;
  const saysSo = element.matches(FLOATERS) || FLOATING_CLASS.test(element.getAttribute("class") ?? "");
  return saysSo || style.boxShadow !== "none" ? Trait.FLOATING : 0;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 */
export function traitsOf(element, style, display) {
  const isEdited = element instanceof HTMLElement && element.isContentEditable;
  const isDisabled = element.matches(":disabled, [aria-disabled=true], [inert], .disabled");
  const showsCut = style.textOverflow !== "clip" || style.webkitLineClamp !== "none" || style.maskImage !== "none";
  const place = placeTraits(style, style.position);
  return place | (place & Trait.PLACED ? floatingTraits(element, style) : 0) |
    (/^(inline|ruby)/.test(display) ? Trait.INLINE : 0) |
    (showsCut ? Trait.ELLIPSIS : 0) |
    (isFramed(style) ? Trait.FRAMED : 0) |
    (style.backgroundImage === "none" ? 0 : Trait.PATTERNED) |
    (isEdited || CODE_TAGS.has(element.localName) || style.fontFamily.includes("monospace") ? Trait.CODE : 0) |
    (isDisabled ? Trait.DISABLED : 0) |
    (element.ariaHidden === "true" ? Trait.DECORATIVE : 0) |
    (style.textDecorationLine.includes("line-through") ? Trait.STRUCK : 0) |
    (style.direction === "rtl" ? Trait.RIGHT_TO_LEFT : 0);
}

/** @param {CSSStyleDeclaration} style */
export function styleOfText(style) {
  const { color, fontSize, fontFamily, fontWeight, fontStyle, textDecorationLine, textTransform } = style;
  return hash([color, fontSize, fontFamily, fontWeight, fontStyle, textDecorationLine, textTransform].join(), 1);
}

/**
 * @param {CSSStyleDeclaration} style
 * @returns {number} Zero for a box that draws nothing itself.
 */
export function styleOfBox(style) {
  const { backgroundColor, backgroundImage, borderWidth, boxShadow } = style;
  const border = borderWidth === "0px" ? "" : `${borderWidth} ${style.borderStyle} ${style.borderColor}`;
  if (!border && !alphaOf(backgroundColor) && backgroundImage === "none" && boxShadow === "none") return 0;
  // The same picture may come from another host.
  const picture = backgroundImage.replace(/url\("\w+:\/\/[^/]*/g, "").slice(-2000);
  return hash([backgroundColor, picture, border, boxShadow, style.borderRadius].join(), 1) || 1;
}
