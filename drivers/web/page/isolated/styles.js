// What the style sheets mention, so that costly questions are asked only of the elements that they may concern.

/**
 * @typedef {object} Mentions
 * @property {Set<string>} styled Each `.class` and `[attribute` that a rule depends on.
 * @property {Set<string>} generating The class, id, attribute or tag by which a rule picks those given generated text,
 *   or `*` for a rule that may pick any.
 * @property {Set<string>} hoverable As `generating`, for those whose hovering may show or hide something.
 * @property {Set<string>} focusable As `hoverable`, for the focus.
 * @property {boolean} siblingsReveal Whether an element's siblings may show or hide it.
 * @property {boolean} unreadable A sheet from another origin may mention anything.
 * @property {boolean} farReaching With `:has()`, a change anywhere may show or hide anything.
 */

const NAME = String.raw`(?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\.)+`;
const MENTION = new RegExp(`[.[]${NAME}`, "gi");
const SUBJECT = new RegExp(`[.#[]${NAME}|^[a-z][\\w-]*`, "gi");
const GENERATED = /::?(?:before|after)/;
const RELATIONAL = /:hover|:focus|:has\(|[+~]|-child|-of-type|:empty/;
const REVEALING_PROPERTIES = [
  "display", "visibility", "opacity", "content", "clip", "overflow", "transform", "translate", "scale", "position",
  "top", "left", "right", "bottom", "inset", "(?:max-)?(?:width|height)", "grid-template", "animation", "font-size",
];
const REVEALING = new RegExp(`(?:^|; )(?:${REVEALING_PROPERTIES.join("|")})`);
const MOMENTARY = /^[^(]*(?<!\\):(?:hover|focus|active)/;
// What a ripple's script leaves in its button's inline style.
const PRESS_STYLE = /(?:^|\s)(?:--[\w-]*(?:ripple|mouse|\b[xy]\b)[\w-]*|outline[\w-]*|position|overflow):[^;]*;?/g;
// Framework classes for hover, focus and ripples stand in for pseudo-classes, and are no more an effect than those.
const PASSING = /hover|focus(?!-?mode)|ripple|waves-|touched|dirty|pristine|whatin(?:put|tent)|using-?(?:mouse|key)/i;
const ALWAYS_SHOWN = new Set([
  "style", "src", "srcset", "href", "d", "fill", "stroke", "transform", "points", "value", "width", "height", "x", "y",
  "cx", "cy", "r", "open", "type", "dir", "poster",
]);

/** @type {WeakMap<CSSStyleSheet, number>} How many rules each sheet had when it was read. */
let sheetsRead = new WeakMap();
/** @type {Mentions} */
export const mentions = {
  styled: new Set(),
  generating: new Set(),
  hoverable: new Set(),
  focusable: new Set(),
  siblingsReveal: false,
  unreadable: false,
  farReaching: false,
};

/** @param {string} name */
function unescaped(name) {
  if (!name.includes("\\")) return name;
  const escapes = /\\([\da-f]{1,6}) ?|\\(.)/gi;
  return name.replace(escapes, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)));
}

/** @param {string} selectors Whether each holds only while the pointer or the focus is there. */
const isMomentary = (selectors) => selectors.includes(":") && selectors.split(",").every((it) => MOMENTARY.test(it));

/**
 * @param {string} selectors
 * @param {RegExp} pseudo
 * @param {Set<string>} keys Gains a class, id, attribute or tag of each compound selector that has `pseudo`.
 */
function noteKeys(selectors, pseudo, keys) {
  const lift = (/** @type {string} */ inside) => (pseudo.test(inside) ? `, *${inside.match(pseudo)},` : "");
  const plain = selectors.replace(/(?<!\\)\([^()]*\)|"[^"]*"/g, lift);
  for (const compound of plain.split(/(?<!\\)[ ,>+~]/)) {
    if (pseudo.test(compound)) keys.add(unescaped(compound.match(SUBJECT)?.at(-1) ?? "*"));
  }
}

/**
 * @param {CSSStyleRule} rule
 * @param {string} selectors
 */
function readRule(rule, selectors) {
  // Pages note how they are being used, as in `.using-mouse :focus`, on any press at all.
  if (!isMomentary(selectors)) {
    for (const name of selectors.match(MENTION) ?? []) mentions.styled.add(unescaped(name));
  }
  if (GENERATED.test(selectors) && !/^(|""|" "|none|normal)$/.test(rule.style.content)) {
    noteKeys(selectors, GENERATED, mentions.generating);
  }
  // A rule with others nested in it may do anything.
  if (!RELATIONAL.test(selectors) || !(REVEALING.test(rule.style.cssText) || rule.cssRules.length)) return;
  noteKeys(selectors, /(?<!\\):hover/, mentions.hoverable);
  noteKeys(selectors, /(?<!\\):focus/, mentions.focusable);
  mentions.siblingsReveal ||= /[+~]|-child|-of-type|:empty/.test(selectors);
  mentions.farReaching ||= selectors.includes(":has(");
}

/** @param {CSSRuleList} rules */
function readRules(rules) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) readRule(rule, rule.selectorText);
    if (rule instanceof CSSImportRule && rule.styleSheet) readSheet(rule.styleSheet);
    else if ("cssRules" in rule) readRules(/** @type {CSSRuleList} */ (rule.cssRules));
  }
}

/** @param {CSSStyleSheet} sheet */
function readSheet(sheet) {
  try {
    if (sheetsRead.get(sheet) === sheet.cssRules.length) return;
    sheetsRead.set(sheet, sheet.cssRules.length);
    readRules(sheet.cssRules);
  } catch {
    Object.assign(mentions, { unreadable: true, siblingsReveal: true });
    mentions.hoverable.add("*");
    mentions.focusable.add("*");
  }
}

/** @param {Document | ShadowRoot} root */
export function readSheets(root) {
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) readSheet(sheet);
}

export function forgetSheets() {
  sheetsRead = new WeakMap();
}

/**
 * @param {Element} element
 * @param {Set<string>} keys
 * @param {string[]} [classes]
 */
export function hasKey(element, keys, classes = [...element.classList]) {
  if (!keys.size) return false;
  if (keys.has(element.localName) || keys.has(`#${element.id}`)) return true;
  if (classes.some((name) => keys.has(`.${name}`))) return true;
  return element.getAttributeNames().some((name) => keys.has(`[${name}`));
}

/**
 * @param {Element} element
 * @param {string[]} classes
 */
export function mayGenerateText(element, classes) {
  const { unreadable, generating } = mentions;
  return (unreadable && !element.firstElementChild) || generating.has("*") || hasKey(element, generating, classes);
}

/**
 * @param {string} text
 * @param {number} [seed]
 */
export function hash(text, seed = 0) {
  let sum = seed;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 16777619);
  return sum >>> 0;
}

/**
 * @param {Element} element
 * @param {string[]} attributes
 * @param {string[]} classes
 * @returns {number} A number that changes with whatever may change how the element looks.
 */
export function lookOf(element, attributes, classes) {
  const { styled, unreadable } = mentions;
  let look = 0;
  for (const name of classes) {
    const shows = unreadable || styled.has(`.${name}`) || styled.has("[class");
    if (shows && !PASSING.test(name)) look ^= hash(name, 1);
  }
  for (const name of attributes) {
    const shows = ALWAYS_SHOWN.has(name) || styled.has(`[${name}`) || (unreadable && name.startsWith("data-"));
    if (!shows || name === "class" || PASSING.test(name)) continue;
    const written = element.getAttribute(name) ?? "";
    const value = name === "style" ? written.replace(PRESS_STYLE, "").replace(/[\s;]/g, "") : written;
    if (value || name !== "style") look ^= hash(value.slice(-2000), hash(name, value.length));
  }
  return look >>> 0;
}
