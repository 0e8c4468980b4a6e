// The list of an account's orders, and one order.

import { api } from "../api.js";
import { el, icon, picture } from "../dom.js";
import { day, itemCount, money, t } from "../locale.js";
import { billedLines, sums } from "../parts/goods.js";
import { session } from "../session.js";
import { loginPage } from "./login.js";
import { browseLink, notice } from "./notice.js";

/** @typedef {import("../api.js").Order} Order */

export async function ordersPage() {
  if (!session.account) return loginPage();
  /** @type {Order[]} */
  const orders = await api("GET", "/orders");
  const title = t("Your orders");
  const list =
    orders.length > 0
      ? el("ul", { class: "panel orders" }, ...orders.map(row))
      : notice("h2", "bag", t("No orders yet"), t("A mug is a good place to start."));
  return { title, content: [el("hgroup", {}, el("h1", {}, title), el("p", {}, session.account.email)), list] };
}

/** @param {Order} order */
function row(order) {
  const { number, bill } = order;
  return el(
    "li",
    {},
    el(
      "div",
      { class: "what" },
      el("a", { href: `/orders/${number}` }, t("Order {number}", { number })),
      el("p", {}, `${day(order.placed_at)} · ${itemCount(bill.count)}`),
    ),
    el("div", { class: "peek" }, ...bill.lines.slice(0, 3).map(({ product }) => picture(product.pictures[0]))),
    status(order),
    el("p", { class: "amount" }, money(bill.total, bill.currency)),
  );
}

/** @param {Order} order */
function status({ paid }) {
  return el("p", { class: paid ? "pill" : "pill waiting" }, paid ? t("Paid") : t("Pay on arrival"));
}

/** @param {string} number */
export async function orderPage(number) {
  /** @type {Order} */
  const order = await api("GET", `/orders/${number}`);
  const { name, address, postcode, gift_wrap } = order.recipient;
  const title = t("Thank you");
  const receipt = el(
    "section",
    { class: "panel receipt" },
    el("span", { class: "emblem" }, icon("check")),
    el("h1", {}, title),
    el("output", { "aria-label": t("Order number"), title: t("Order number") }, `#${order.number}`),
    el("address", {}, ...[name, address, postcode].map((line) => el("p", {}, line))),
    el("div", { class: "pills" }, status(order), gift_wrap && el("p", { class: "pill" }, t("Wrapped as a gift"))),
    browseLink(),
  );
  const { bill } = order;
  const summary = el("aside", { class: "panel" }, el("h2", {}, t("Summary")), billedLines(bill), sums(bill));
  return { title, content: [el("div", { class: "columns" }, receipt, summary)] };
}
