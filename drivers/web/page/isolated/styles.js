// What the style sheets mention, so that costly questions are asked only of the elements that they may concern.

/**
 * @typedef {object} Mentions
 * @property {Set<string>} styled Each `.class` and `[attribute` that a rule depends on.
 * @property {Set<string>} generating The class, id, attribute or tag by which a rule picks those given generated text.
 * @property {boolean} unreadable A sheet from another origin may mention anything.
 * @property {boolean} farReaching With `:has()`, a change anywhere may restyle anything.
 */

const NAME = String.raw`(?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\.)+`;
const MENTION = new RegExp(`[.[]${NAME}`, "gi");
const SUBJECT = new RegExp(`[.#[]${NAME}|^[a-z][\\w-]*`, "gi");
const GENERATED = /::?(?:before|after)/;
// Framework classes for hover, focus and ripples stand in for pseudo-classes, and are no more an effect than those.
const PASSING = /hover|focus|ripple|waves-|touched|dirty|pristine/i;
const ALWAYS_SHOWN = new Set(["style", "src", "srcset", "href", "d", "fill", "stroke", "transform", "points", "value",
  "width", "height", "x", "y", "cx", "cy", "r", "open", "type", "dir", "poster"]);

/** @type {WeakMap<CSSStyleSheet, number>} How many rules each sheet had when it was read. */
let sheetsRead = new WeakMap();
/** @type {Mentions} */
export const mentions = { styled: new Set(), generating: new Set(), unreadable: false, farReaching: false };

/** @param {string} name */
const unescaped = (name) =>
  name.replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)));

/** @param {string} selectors */
function noteGenerating(selectors) {
  for (const selector of selectors.replace(/(?<!\\)\([^()]*\)|"[^"]*"/g, "").split(/(?<!\\),/)) {
    if (!GENERATED.test(selector)) continue;
    const subject = selector.trim().split(/(?<!\\)[ >+~]/).at(-1) ?? "";
    mentions.generating.add(unescaped(subject.match(SUBJECT)?.at(-1) ?? "*"));
  }
}

/** @param {CSSRuleList} rules */
function readRules(rules) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const selectors = rule.selectorText;
      for (const name of selectors.match(MENTION) ?? []) mentions.styled.add(name.includes("\\") ? unescaped(name) : name);
      if (selectors.includes(":has(")) mentions.farReaching = true;
      if (GENERATED.test(selectors) && !/^(|""|" "|none|normal)$/.test(rule.style.content)) noteGenerating(selectors);
    }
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
    mentions.unreadable = true;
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
 * @param {string[]} classes
 */
export function mayGenerateText(element, classes) {
  const { generating, unreadable } = mentions;
  if (unreadable && !element.firstElementChild) return true;
  if (!generating.size) return false;
  if (generating.has("*") || generating.has(element.localName) || generating.has(`#${element.id}`)) return true;
  return classes.some((name) => generating.has(`.${name}`)) || element.getAttributeNames().some((name) => generating.has(`[${name}`));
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
    if ((unreadable || styled.has(`.${name}`) || styled.has("[class")) && !PASSING.test(name)) look ^= hash(name, 1);
  }
  for (const name of attributes) {
    const shows = ALWAYS_SHOWN.has(name) || styled.has(`[${name}`) || (unreadable && name.startsWith("data-"));
    if (!shows || name === "class" || PASSING.test(name)) continue;
    const value = element.getAttribute(name) ?? "";
    if (value || name !== "style") look ^= hash(value.slice(-2000), hash(name, value.length));
  }
  return look >>> 0;
}
