// The front page, a category and search results: each a list that grows as it is scrolled.

import { api, asRefusal } from "../api.js";
import { el, fill, picture } from "../dom.js";
import { t } from "../locale.js";
import { card } from "../parts/goods.js";
import { notice } from "./notice.js";

/** @typedef {import("../api.js").Listing} Listing */

/** @type {Record<string, { name: string, motto: string }>} */
export const CATEGORIES = {
  kitchen: { name: "Kitchen", motto: "For slow breakfasts and long lunches." },
  home: { name: "Living", motto: "Warm light and quiet company." },
  garden: { name: "Garden", motto: "For a windowsill or an acre." },
};

/** @type {Record<string, string>} */
const SORTS = { featured: "Featured", cheapest: "Lowest price", dearest: "Highest price", name: "A to Z" };

export async function frontPage() {
  const title = t("All products");
  return { title, content: [hero(), await shelf(el("h2", {}, title), {})] };
}

/** @param {string} category */
export async function categoryPage(category) {
  const { name, motto } = CATEGORIES[category];
  const heading = el("hgroup", {}, el("h1", {}, t(name)), el("p", {}, t(motto)));
  return { title: t(name), content: [await shelf(heading, { category })] };
}

export async function searchPage() {
  const q = new URLSearchParams(location.search).get("q") ?? "";
  const title = q ? t("Results for “{q}”", { q }) : t("All products");
  return { title, content: [await shelf(el("h1", {}, title), { q })] };
}

function hero() {
  return el(
    "section",
    { class: "hero" },
    el(
      "div",
      {},
      el("h1", {}, t("Good things for every day")),
      el("p", {}, t("Stoneware, lamplight and garden tools, in six cheerful glazes.")),
      el("a", { class: "button", href: "/coupons" }, t("Get 10% off")),
    ),
    el("div", { class: "arches" }, ...[9, 17, 15].map((id) => picture(`/art/${id}/studio.svg`))),
  );
}

/**
 * @param {HTMLElement} heading
 * @param {Record<string, string>} filter
 */
async function shelf(heading, filter) {
  const asked = new URLSearchParams(location.search).get("sort") ?? "";
  const sort = Object.hasOwn(SORTS, asked) ? asked : "featured";
  const first = await fetchProducts({ ...filter, sort }, 0);
  if (first.total === 0) {
    const nothing = notice("h2", "search", t("Nothing found"), t("Try a colour, or a shorter word."));
    return el("section", {}, heading, nothing);
  }

  const options = Object.entries(SORTS).map(([value, name]) =>
    el("option", { value, selected: value === sort }, t(name)),
  );
  const picker = el("select", { id: "sort", change: resort }, ...options);
  const list = el("div", {}, lazyList({ ...filter, sort }, first));

  function resort() {
    const address = new URL(location.href);
    address.searchParams.set("sort", picker.value);
    history.replaceState(null, "", address);
    fill(list, lazyList({ ...filter, sort: picker.value }));
  }

  const count = el("p", {}, first.total === 1 ? t("1 product") : t("{n} products", { n: first.total }));
  const tools = el("div", { class: "tools" }, count, el("label", { for: picker.id }, t("Sort by")), picker);
  return el("section", {}, el("div", { class: "heading" }, heading, tools), list);
}

/**
 * @param {Record<string, string>} search
 * @param {number} offset
 * @returns {Promise<Listing>}
 */
function fetchProducts(search, offset) {
  return api("GET", `/products?${new URLSearchParams({ ...search, offset: String(offset) })}`);
}

/**
 * @param {Record<string, string>} search
 * @param {Listing} [first] the first batch, if it is already here
 */
function lazyList(search, first) {
  const grid = el("ul", { class: "grid" });
  const end = el("div", { class: "list-end" });
  const endInView = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && loadMore());

  /** @param {Listing} batch */
  function append({ items, total }) {
    grid.append(...items.map(card));
    const isComplete = items.length === 0 || grid.childElementCount >= total;
    fill(end, isComplete && t("You have seen everything"));
    if (!isComplete) endInView.observe(end);
  }

  async function loadMore() {
    endInView.disconnect();
    fill(end, t("Loading…"));
    try {
      append(await fetchProducts(search, grid.childElementCount));
    } catch (error) {
      const retry = el("button", { class: "button quiet", click: loadMore }, t("Try again"));
      fill(end, el("p", { role: "alert" }, t(asRefusal(error).message)), retry);
    }
  }

  if (first) append(first);
  else void loadMore();
  return el("div", { class: "lazy" }, grid, end);
}
