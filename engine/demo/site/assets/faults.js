// Plants the faults that the page's `data-faults` names. `src/faults.rs` has the same names.

import { el } from "./dom.js";
import { dropOrderButton, redesign } from "./redesign.js";

/** @param {string} rules */
function style(rules) {
  document.head.append(el("style", {}, rules));
}

/** @param {RegExp} path @param {() => void} plant Runs each time that such a page is shown. */
function onPage(path, plant) {
  addEventListener("pageshown", () => path.test(location.pathname) && plant());
}

/** @param {string} selector @param {(found: Element) => void} change */
const changing = (selector, change) => () => document.querySelectorAll(selector).forEach(change);

/** @type {Record<string, () => void>} */
const FAULTS = {
  overlap: () => style(".lazy .card:nth-child(1) p { margin: -24px 0 0 30px; }"),
  clipped: () => style(".about { max-width: 280px; height: 2.2em; overflow: hidden; }"),
  protrusion: () => style(".promises { width: 190px; padding: 10px; border: 1px solid #b9ab98; white-space: nowrap; }"),
  viewport_overflow: () => style("@media (width < 560px) { .lazy .grid { min-width: 540px; } }"),
  misaligned: () => style(`.lazy .card { padding: 10px; background: #fff; border-radius: 22px; }
    .lazy .card:nth-child(3) { translate: 0 18px; }`),
  blank: () => onPage(/^\/coupons/, () => (document.body.style.visibility = "hidden")),
  broken_image: () =>
    onPage(/^\/category/, changing(".card:nth-child(4) img", (it) => it.setAttribute("src", "/art/gone.svg"))),
  raw_text: () => onPage(/^\/product/, changing(".buy", (form) => form.before(el("p", {}, "Ships in undefined days")))),
  low_contrast: () => style(".related h2 { color: #efe8dc; font-size: 22px; }"),
  dead_tap: () =>
    onPage(
      /^\/product/,
      changing(".thumbnails", (row) => row.addEventListener("click", (it) => it.stopPropagation(), true)),
    ),
  inconsistent: () =>
    onPage(/^\/product/, changing(".price", (it) => (it.textContent = it.textContent.replace(/\d/, "9")))),
  js_error: () => onPage(/^\/category/, () => reportError(new TypeError("recommendations is not iterable"))),
  request_failed: () => onPage(/^\/category/, () => void fetch("/api/recommendations")),
  no_order_button: dropOrderButton,
  redesign,
};

/** @param {string} names With spaces between them. */
export function plantFaults(names) {
  for (const name of names.split(" ")) FAULTS[name]();
}
