// Words, prices and dates for the visitor's region, which the server puts in <html lang>.

const locale = document.documentElement.lang;
const column = ["ja-JP", "zh-CN"].indexOf(locale);
const translations = new Map(column < 0 ? [] : Object.entries((await import("./words.js")).WORDS));
const isRedesigned = document.documentElement.dataset.faults?.split(" ").includes("redesign");
const reworded = isRedesigned ? (await import("./redesign.js")).REWORDED : {};

/**
 * Translates an English text, then fills in its `{name}` gaps.
 * @param {string} english
 * @param {Record<string, string | number>} values
 */
export function t(english, values = {}) {
  const text = reworded[english]?.[column + 1] ?? translations.get(english)?.[column] ?? english;
  return text.replace(/\{(\w+)\}/g, (gap, name) => String(values[name] ?? gap));
}

/** @param {number} n */
export function itemCount(n) {
  return n === 1 ? t("1 item") : t("{n} items", { n });
}

/** @type {Record<string, Intl.NumberFormat>} */
const priceFormats = {};

/**
 * @param {number} amount in the currency's smallest unit
 * @param {string} currency
 */
export function money(amount, currency) {
  const format = (priceFormats[currency] ??= new Intl.NumberFormat(locale, { style: "currency", currency }));
  return format.format(amount / 10 ** (format.resolvedOptions().maximumFractionDigits ?? 0));
}

/** @param {number} seconds since 1970 */
export function day(seconds) {
  return new Date(seconds * 1000).toLocaleDateString(locale, { dateStyle: "long" });
}
