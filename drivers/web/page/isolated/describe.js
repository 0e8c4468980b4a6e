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
 * @property {string} [name]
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
  treeitem: "listitem", spinbutton: "textbox", radiogroup: "group", contentinfo: "footer", document: "generic",
  frame: "generic",
}));
const LABEL_SOURCES = new Map(Object.entries({
  "aria-label": "name", alt: "alt",
  placeholder: "placeholder", "aria-placeholder": "placeholder", "data-placeholder": "placeholder",
  title: "title", "data-original-title": "title", "data-bs-original-title": "title", "data-bs-title": "title",
  "data-tooltip": "title", "data-tip": "title", mattooltip: "title",
}));
const ARIA_STATES = new Map(Object.entries({
  "aria-checked": State.CHECKED, "aria-pressed": State.CHECKED, "aria-selected": State.SELECTED,
  "aria-current": State.SELECTED, "aria-expanded": State.EXPANDED, "aria-disabled": State.DISABLED,
  "aria-readonly": State.READ_ONLY, "aria-live": State.NOTICE,
}));
// These take the focus so that keys can scroll them or move through them, not because a tap does anything.
const FOCUSABLE_BOXES = "dialog, [role=dialog], [role=tabpanel], [role=tablist], [role=region], [role=group], " +
  "[role=radiogroup], [role=menu], [role=grid], [role=heading], h1, h2, h3, h4, h5, h6";
const DEFAULT_CAPTIONS = new Map([["submit", "Submit"], ["reset", "Reset"]]);
const TEST_IDS = new Set(["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"]);
const LONGEST_LABEL = 500;
const LONGEST_ICON = 200;
const LONGEST_ADDRESS = 2000;

/**
 * A field's `labels` would search the document anew for each field.
 * @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>}
 */
const captionIndex = new Map();

export function forgetCaptions() {
  captionIndex.clear();
}

/** @param {Element} field */
function captionsOf(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const index = captionIndex.get(root) ?? Map.groupBy(root.querySelectorAll("label"), (label) => label.control);
  captionIndex.set(root, index);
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
  if (hint) about.icon = `${about.icon ?? ""} ${hint}`.trim().slice(0, LONGEST_ICON);
}

/** @param {string} url */
export const fileStem = (url) =>
  url.includes("data:") ? "" : /([^/#"]+?)(?:\.\w+)?(?:\?[^"]*)?"?\)?$/.exec(url)?.[1];

/** @typedef {(about: Description, value: string, element: Element) => void} AttributeReader */

/** @type {AttributeReader} */
function readRole(about, value) {
  const role = value.trim().toLowerCase().split(" ")[0];
  if (!role || role === "presentation" || role === "none" || about.role === "frame") return;
  if (role === "treeitem") about.state |= State.CLICKABLE;
  about.role = ARIA_ROLES.get(role) ?? role;
}

/** @type {AttributeReader} */
function readLabelledBy(about, ids, element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const parts = ids.split(/\s+/).map((id) => root.getElementById(id));
  addLabel(about, "name", parts.map((part) => part?.ariaLabel ?? part?.textContent).join(" "));
  // A select is often named by its caption and then its value.
  if (parts.length > 1 && parts[0] !== element) addLabel(about, "caption", parts[0]?.textContent);
}

/** @type {AttributeReader} */
function readEditable(about, _, element) {
  if (!(element instanceof HTMLElement && element.isContentEditable)) return;
  if (about.role !== "combobox" && about.role !== "searchbox") about.role = "textbox";
  about.state |= State.EDITABLE;
  about.value = element.innerText.replace(/\n$/, "");
}

/** @type {(applies: (value: string, element: Element) => boolean) => AttributeReader} */
const clickableIf = (applies) => (about, value, element) => {
  if (applies(value, element)) about.state |= State.CLICKABLE;
};

/** @type {Map<string, AttributeReader>} */
const ATTRIBUTE_READERS = new Map([
  ["role", readRole],
  ["aria-labelledby", readLabelledBy],
  ["contenteditable", readEditable],
  ["onclick", clickableIf(() => true)],
  ["tabindex", clickableIf((value, element) => Number(value) >= 0 && !element.matches(FOCUSABLE_BOXES))],
  ["draggable", clickableIf((value) => value === "true")],
  ["id", (about, value) => (about.nativeId = value)],
  ["aria-valuenow", (about, value) => (about.value = value)],
  ["open", (about) => (about.state |= State.EXPANDED)],
  ["icon", addIcon],
  ["data-icon", addIcon],
  ["name", (about, value) => (about.kind.includes("icon") ? addIcon(about, value) : (about.name ??= value))],
  ["value", addFixedValue],
  ["aria-controls", (about, value) => (about.name ??= `controls=${value}`)],
  ["data-action", (about, value) => (about.name ??= `action=${value}`)],
]);

/** @param {Description} about @param {string} value @param {Element} element */
function addFixedValue(about, value, element) {
  if (element.matches("button, [type=radio i], [type=checkbox i]")) {
    about.name = `${element.getAttribute("name") ?? ""}=${value}`;
  }
}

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
  else ATTRIBUTE_READERS.get(name)?.(about, value, element);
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
  field instanceof HTMLSelectElement
    ? [...field.selectedOptions].map((option) => option.index).join()
    : `${"checked" in field && field.checked} ${field.value}`;

/**
 * @param {Field} field
 * @param {Description} about
 */
function readField(field, about) {
  if (field instanceof HTMLSelectElement) {
    about.options = [...field.options].map((option) => option.label);
    about.value = [...field.selectedOptions].map((option) => option.label).join(", ");
    about.children = [about.value];
    if (field.options[0]?.value === "") addLabel(about, "placeholder", field.options[0].label);
    about.state |= State.BLOCK;
    return;
  }
  const role = INPUT_ROLES.get(field.type) ?? "textbox";
  about.role ??= role;
  if (role === "button") {
    if (field.type !== "image") about.children = [` ${field.value || DEFAULT_CAPTIONS.get(field.type) || ""} `];
  } else if (role === "checkbox" || role === "radio") {
    about.state |= State.CHECKABLE | ("checked" in field && field.checked ? State.CHECKED : 0);
  } else if (role === "file") {
    about.value = [...(/** @type {HTMLInputElement} */ (field).files ?? [])].map((file) => file.name).join(", ");
  } else {
    about.value = field.value;
    about.state |= State.EDITABLE;
    if (field.readOnly) about.state |= State.READ_ONLY;
    if (field.type === "password") about.state |= State.PASSWORD;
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
    // Then a handler decides what the link does.
    const leadsNowhere = /^\s*(#[!0]?|javascript:.*|)\s*$/is.test(element.getAttribute("href") ?? "");
    if (!leadsNowhere) about.address = element.href.slice(0, LONGEST_ADDRESS);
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

/** @param {Element} element */
export function roleOf(element) {
  /** @type {Description} */
  const about = { id: 0, kind: "", state: 0, role: TAG_ROLES.get(element.localName) };
  if (element instanceof HTMLInputElement) about.role = INPUT_ROLES.get(element.type) ?? "textbox";
  else if (element instanceof HTMLAnchorElement && element.hasAttribute("href")) about.role = "link";
  // A picture stays one, whatever it stands for; and a box of text doesn't become one.
  if (about.role === "image" || about.role === "canvas") return about.role;
  readRole(about, element.getAttribute("role") ?? "", element);
  return about.role === "image" ? undefined : about.role;
}
