import { api } from "../api.js";
import { el, icon } from "../dom.js";
import { t } from "../locale.js";
import { field } from "../parts/form.js";
import { gallery } from "../parts/gallery.js";
import { card } from "../parts/goods.js";
import { toast, toastRefusal } from "../parts/toast.js";
import { price, updateSession } from "../session.js";
import { MAX_QUANTITY } from "./cart.js";

/** @typedef {import("../api.js").Offer} Offer */

const PROMISES = ["Packed without plastic", "Free returns for 60 days", "Mended free for five years"];

/** @param {string} id */
export async function productPage(id) {
  /** @type {Offer & { related: Offer[] }} */
  const product = await api("GET", `/products/${id}`);
  const details = el(
    "div",
    { class: "details" },
    el("h1", {}, product.name),
    el("p", { class: "price" }, price(product.price)),
    el("p", { class: "about" }, product.about),
    buyForm(product),
    el("ul", { class: "promises" }, ...PROMISES.map((promise) => el("li", {}, icon("check"), t(promise)))),
  );
  const related = el(
    "section",
    { class: "related" },
    el("h2", {}, t("Goes well with")),
    el("ul", { class: "grid" }, ...product.related.map(card)),
  );
  return { title: product.name, content: [el("article", { class: "product" }, gallery(product), details), related] };
}

/** @param {Offer} product */
function buyForm({ id }) {
  const options = Array.from({ length: MAX_QUANTITY }, (_, index) => el("option", {}, String(index + 1)));
  const quantity = el("select", { name: "qty" }, ...options);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      const bill = await api("POST", "/cart", { id, qty: Number(quantity.value) });
      updateSession({ cart_count: bill.count });
      toast(t("Added to cart"));
    } catch (error) {
      toastRefusal(error);
    }
  }

  const button = el("button", { class: "button" }, t("Add to cart"));
  return el("form", { class: "buy", submit }, field(t("Quantity"), quantity), button);
}
