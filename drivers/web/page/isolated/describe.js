// One element in the outline's terms: role, state, labels and the like. The driver's `wire.rs` reads these.
import { idOf } from "./tree.js";

/**
 * @typedef {object} Description
 * @property {number} id
 * @property {string} kind
 * @property {number} state
 * @property {string} [role]
 * @property {(string | number)[]} [children] Text, and the ids of elements.
 * @property {[string, string][]} [labels] Each with its source.
 * @property {string} [value]
 * @property {string[]} [options]
 * @property {string} [testId]
 * @property {string} [nativeId]
 * @property {string} [classes]
 * @property {string} [icon]
 * @property {string} [address]
 * @property {number} [captions]
 * @property {number} [look]
 */

export const State = {
  BLOCK: 1, UNSEEN: 2, CLICKABLE: 4, DISABLED: 8, READ_ONLY: 16, CHECKED: 32, SELECTED: 64, EXPANDED: 128,
  FOCUSED: 256, PASSWORD: 512, NOTICE: 1024, CHECKABLE: 2048, EDITABLE: 4096,
};

const TAG_ROLES = new Map(Object.entries({
  button: "button", summary: "button", textarea: "textbox", select: "combobox", img: "image", svg: "image",
  canvas: "canvas", video: "canvas", iframe: "frame", frame: "frame", dialog: "dialog", table: "table", tr: "row",
  td: "cell", th: "cell", ul: "list", ol: "list", li: "listitem", article: "article", form: "form", fieldset: "group",
  nav: "navigation", header: "banner", footer: "footer", main: "main", h1: "heading", h2: "heading", h3: "heading",
  h4: "heading", h5: "heading", h6: "heading",
}));
const INPUT_ROLES = new Map(Object.entries({
  button: "button", submit: "button", reset: "button", image: "button", checkbox: "checkbox", radio: "radio",
  range: "slider", file: "file", search: "searchbox",
}));
const ARIA_ROLES = new Map(Object.entries({
  alertdialog: "dialog", status: "alert", img: "image", grid: "table", treegrid: "table", gridcell: "cell",
  columnheader: "cell", rowheader: "cell", menuitemcheckbox: "menuitem", menuitemradio: "menuitem", menubar: "menu",
  treeitem: "option", spinbutton: "textbox", radiogroup: "group", contentinfo: "footer", document: "generic", frame: "generic",
}));
const LABEL_SOURCES = new Map(Object.entries({
  "aria-label": "name", placeholder: "placeholder", "aria-placeholder": "placeholder", "data-placeholder": "placeholder",
  title: "title", "data-original-title": "title", "data-bs-original-title": "title", alt: "alt",
}));
const ARIA_STATES = new Map(Object.entries({
  "aria-checked": State.CHECKED, "aria-pressed": State.CHECKED, "aria-selected": State.SELECTED, "aria-current": State.SELECTED,
  "aria-expanded": State.EXPANDED, "aria-disabled": State.DISABLED, "aria-readonly": State.READ_ONLY, "aria-live": State.NOTICE,
}));
const TEST_IDS = new Set(["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"]);
const LONGEST_LABEL = 500;

/** @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} `labels` would search the document anew for each field. */
const captionIndex = new Map();

export function forgetCaptions() {
  captionIndex.clear();
}

/** @param {Element} field */
function captionsOf(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  let index = captionIndex.get(root);
  if (!index) captionIndex.set(root, (index = Map.groupBy(root.querySelectorAll("label"), (label) => label.control)));
  return index.get(field) ?? [];
}

/**
 * @param {Node} node
 * @returns {string} A caption's words, without those of any field inside it.
 */
function wordsOf(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches("select, textarea, button, script, style, svg, [hidden]")) return "";
  const words = node.getAttribute("alt") ?? [...node.childNodes].map(wordsOf).join("");
  return node.matches("div, p, br, small") ? ` ${words} ` : words;
}

/**
 * @param {Description} about
 * @param {string} source
 * @param {string | null | undefined} text
 */
export function addLabel(about, source, text) {
  const label = text?.replace(/\s+/g, " ").trim().slice(0, LONGEST_LABEL);
  if (label) (about.labels ??= []).push([source, label]);
}

/**
 * @param {Description} about
 * @param {string | null | undefined} hint
 */
export function addIcon(about, hint) {
  if (hint) about.icon = `${about.icon ?? ""} ${hint}`.trim().slice(0, 200);
}

/** @param {string} url */
export const fileStem = (url) => (url.includes("data:") ? "" : /([^/#"]+?)(?:\.\w+)?(?:\?[^"]*)?"?\)?$/.exec(url)?.[1]);

/**
 * @param {Element} element
 * @param {string} name
 * @param {Description} about
 */
function readAttribute(element, name, about) {
  const value = element.getAttribute(name) ?? "";
  const [source, state] = [LABEL_SOURCES.get(name), ARIA_STATES.get(name)];
  if (source) addLabel(about, source, value);
  else if (state) {
    if (state === State.CHECKED) about.state |= State.CHECKABLE;
    if (!["", "false", "off", "mixed"].includes(value)) about.state |= state;
  } else if (TEST_IDS.has(name)) about.testId ??= value;
  else if (name === "id") about.nativeId = value;
  else if (name === "role") {
    const role = value.trim().toLowerCase().split(" ")[0];
    if (role && role !== "presentation" && role !== "none" && about.role !== "frame") about.role = ARIA_ROLES.get(role) ?? role;
  } else if (name === "aria-labelledby") {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const parts = value.split(/\s+/).map((id) => root.getElementById(id));
    addLabel(about, "name", parts.map((part) => part?.ariaLabel ?? part?.textContent).join(" "));
    if (parts.length > 1 && parts[0] !== element) addLabel(about, "caption", parts[0]?.textContent);
  } else if (name === "onclick" || (name === "tabindex" && Number(value) >= 0) || (name === "draggable" && value === "true")) {
    about.state |= State.CLICKABLE;
  } else if (name === "contenteditable" && element instanceof HTMLElement && element.isContentEditable) {
    about.role = about.role === "combobox" || about.role === "searchbox" ? about.role : "textbox";
    about.state |= State.EDITABLE;
    about.value = element.innerText.replace(/\n$/, "");
  } else if (name === "data-icon" || name === "icon" || (name === "name" && about.kind.includes("icon"))) addIcon(about, value);
  else if (name === "aria-valuenow") about.value = value;
  else if (name === "open") about.state |= State.EXPANDED;
}

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/**
 * @param {Element} element
 * @returns {element is Field}
 */
export const isField = (element) =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;

/**
 * @param {Field} field
 * @returns {string} What a script can change in a field without any mutation.
 */
export const fieldState = (field) =>
  field instanceof HTMLSelectElement ? [...field.selectedOptions].map((option) => option.index).join() : `${"checked" in field && field.checked} ${field.value}`;

/**
 * @param {Field} field
 * @param {Description} about
 */
function readField(field, about) {
  if (field instanceof HTMLSelectElement) {
    about.options = [...field.options].map((option) => option.label);
    about.value = [...field.selectedOptions].map((option) => option.label).join(", ");
    about.children = [about.value];
    about.state |= State.BLOCK;
    return;
  }
  const role = INPUT_ROLES.get(field.type) ?? "textbox";
  about.role ??= role;
  if (role === "button") {
    if (field.type !== "image") about.children = [` ${field.value || { submit: "Submit", reset: "Reset" }[field.type] || ""} `];
  } else if (role === "checkbox" || role === "radio") {
    about.state |= State.CHECKABLE | ("checked" in field && field.checked ? State.CHECKED : 0);
  } else if (role === "file") {
    about.value = [...(/** @type {HTMLInputElement} */ (field).files ?? [])].map((file) => file.name).join(", ");
  } else {
    about.value = field.value;
    about.state |= State.EDITABLE | (field.readOnly ? State.READ_ONLY : 0) | (field.type === "password" ? State.PASSWORD : 0);
    addIcon(about, field.name);
  }
}

/**
 * @param {Element} element
 * @param {string[]} attributes
 * @returns {Description} All that the element's markup says of it.
 */
export function describe(element, attributes) {
  const kind = element.localName;
  /** @type {Description} */
  const about = { id: idOf(element), kind, state: 0, role: TAG_ROLES.get(kind) };
  if (element instanceof HTMLAnchorElement && element.hasAttribute("href")) {
    about.role = "link";
    // These lead nowhere: a handler decides what the link does.
    if (!/^\s*(#!?|javascript:.*|)\s*$/is.test(element.getAttribute("href") ?? "")) about.address = element.href.slice(0, 2000);
  }
  for (const name of attributes) if (name !== "class" && name !== "style") readAttribute(element, name, about);

  if (isField(element) || kind === "button") {
    if (isField(element)) readField(element, about);
    if (element.matches(":disabled")) about.state |= State.DISABLED;
    for (const caption of captionsOf(element)) addLabel(about, "caption", wordsOf(caption));
  } else if (element instanceof HTMLLabelElement) {
    if (element.control) about.captions = idOf(element.control);
  } else if (element instanceof HTMLImageElement) addIcon(about, fileStem(element.src));
  else if (kind === "svg") {
    addLabel(about, "title", element.querySelector(":scope > title")?.textContent);
    addIcon(about, fileStem(element.querySelector("use")?.href.baseVal ?? ""));
  } else if (kind === "fieldset" || kind === "table") {
    addLabel(about, "caption", element.querySelector(":scope > :is(legend, caption)")?.textContent);
  }
  if (about.role === "alert") about.state |= State.NOTICE;
  return about;
}
