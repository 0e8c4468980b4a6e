// Building elements. Strings always become text nodes, so no input can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * A function among the attributes listens to the event of that name. False and undefined are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

/**
 * An element that index.html is known to have.
 * @param {string} selector
 */
export function landmark(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

const ICONS = {
  bag: "M5 8h14l1 13H4ZM9 11V7a3 3 0 0 1 6 0v4",
  check: "m5 13 4.5 4.5L19 7",
  minus: "M6 12h12",
  plus: "M6 12h12M12 6v12",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 0 0-14 0Zm12 5 5 5",
  warning: "M12 6v8m0 4v.1",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/**
 * A product picture. It needs no alt text where the product's name stands beside it.
 * @param {string} src
 */
export function picture(src, alt = "") {
  return el("img", { src, alt, width: 400, height: 400, draggable: "false" });
}
