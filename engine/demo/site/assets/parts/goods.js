// Products as several pages show them: as a card, and as the lines and sums of a bill.

import { el, picture } from "../dom.js";
import { money, t } from "../locale.js";
import { price } from "../session.js";

/** @typedef {import("../api.js").Bill} Bill */

/** @param {import("../api.js").Offer} offer */
export function card(offer) {
  return el(
    "li",
    { class: "card" },
    el("a", { href: `/product/${offer.id}` }, picture(offer.pictures[0]), el("h3", {}, offer.name)),
    el("p", {}, price(offer.price)),
  );
}

/** @param {Bill} bill */
export function billedLines({ lines, currency }) {
  const rows = lines.map(({ product, qty, amount }) =>
    el(
      "li",
      {},
      picture(product.pictures[0]),
      el("p", {}, product.name, el("small", {}, `× ${qty}`)),
      el("p", {}, money(amount, currency)),
    ),
  );
  return el("ul", { class: "billed" }, ...rows);
}

/** @param {Bill} bill */
export function sums(bill) {
  /** @type {(kind: string, name: string, amount: number) => HTMLElement} */
  const row = (kind, name, amount) =>
    el("div", { class: kind }, el("dt", {}, name), el("dd", {}, money(amount, bill.currency)));
  return el(
    "dl",
    { class: "sums" },
    row("subtotal", t("Subtotal"), bill.subtotal),
    bill.coupon !== null && row("discount", t("Coupon {code}", { code: bill.coupon }), -bill.discount),
    row("shipping", t("Shipping"), bill.delivery),
    row("total", t("Total"), bill.total),
  );
}
