// What an element shows that is in none of its text nodes.
import { hash } from "./styles.js";

/** @type {OffscreenCanvasRenderingContext2D | null} */
let letterRuler = null;

/** @param {HTMLImageElement} picture */
function shownByPicture(picture) {
  const isBroken = picture.complete && !picture.naturalWidth && picture.matches("[src], [srcset]");
  const address = picture.currentSrc || picture.getAttribute("src") || "";
  // A drawing with no size of its own has loaded all the same, and a lazy loader has yet to ask.
  const isWaiting = !address && picture.getAttributeNames().some((name) => name.startsWith("data-"));
  return { text: picture.alt, address, isBroken: isBroken && !isWaiting && !picture.naturalHeight };
}

/** @param {SVGSVGElement} drawing Its shapes stand for an address. */
function shownByDrawing(drawing) {
  const shapes = [...drawing.querySelectorAll("*")].slice(0, 200);
  const names = ["d", "points", "href", "xlink:href", "r", "width", "height"];
  const geometry = shapes.map((shape) => shape.localName + names.map((name) => shape.getAttribute(name)));
  return { text: drawing.textContent?.trim(), address: `data:,${hash(geometry.join())}` };
}

/**
 * @param {Element} element
 * @returns {{ text?: string, address?: string, isBroken?: boolean, isWritten?: boolean }} `isWritten` is set if the
 *   text is drawn on one line, in the element's own font.
 */
export function shownBy(element) {
  if (element instanceof HTMLImageElement) return shownByPicture(element);
  if (element instanceof SVGSVGElement) return shownByDrawing(element);
  if (element instanceof HTMLAnchorElement) return { address: element.href };
  if (element instanceof HTMLSelectElement) {
    return { text: element.selectedOptions[0]?.label, isWritten: !element.multiple && element.size <= 1 };
  }
  if (element instanceof HTMLTextAreaElement) return { text: element.value || element.placeholder };
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return { text: `${element.value} of ${element.max}` };
  }
  if (element instanceof HTMLInputElement) {
    const { type, value, placeholder, checked } = element;
    if (type === "checkbox" || type === "radio") return { text: checked ? "a tick" : "no tick" };
    const isWritten = Boolean(value) && /^(text|search|email|url|tel|number|submit|button|reset)$/.test(type);
    return { text: (type !== "password" && value) || placeholder, isWritten };
  }
  return element.ariaChecked ? { text: element.ariaChecked === "false" ? "no tick" : "a tick" } : {};
}

/**
 * The browser gives no box for a control's text, so it is worked out from the font.
 * @param {Element} control
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 */
export function lineWithin(control, text, style) {
  const box = control.getBoundingClientRect();
  letterRuler ??= new OffscreenCanvas(1, 1).getContext("2d");
  if (!letterRuler) return null;
  letterRuler.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = letterRuler.measureText(text);
  const [top, right, bottom, left] = ["top", "right", "bottom", "left"].map((side) =>
    parseFloat(style.getPropertyValue(`padding-${side}`)) + parseFloat(style.getPropertyValue(`border-${side}-width`)),
  );
  const [height, spare] = [fontBoundingBoxAscent + fontBoundingBoxDescent, box.width - left - right - width];
  const isAtRight = /right|end/.test(style.textAlign) || (style.direction === "rtl" && style.textAlign === "start");
  const indent = (parseFloat(style.textIndent) || 0) +
    (style.textAlign === "center" ? Math.max(spare, 0) / 2 : isAtRight ? spare : 0);
  const above = (box.height - top - bottom - height) / 2;
  // What is too tall for a select hangs from its top.
  const hangs = control instanceof HTMLSelectElement && above < 0;
  return new DOMRect(box.x + left + indent, box.y + top + (hangs ? 0 : above), width, height);
}
