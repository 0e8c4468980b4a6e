import { api } from "../api.js";
import { el, fill, icon, picture } from "../dom.js";
import { itemCount, t } from "../locale.js";
import { sums } from "../parts/goods.js";
import { toastRefusal } from "../parts/toast.js";
import { price, updateSession } from "../session.js";
import { emptyCartPage } from "./notice.js";

/** @typedef {import("../api.js").Bill} Bill */
/** @typedef {(id: number, qty: number) => Promise<void>} SetQuantity */

export const MAX_QUANTITY = 9;

export async function cartPage() {
  const view = el("div");

  /** @param {Bill} bill */
  function show(bill) {
    updateSession({ cart_count: bill.count });
    const focused = view.contains(document.activeElement) && document.activeElement?.id;
    fill(view, ...(bill.count === 0 ? emptyCartPage().content : contents(bill, setQuantity)));
    // The rows are new elements, and a keyboard user must not lose their place.
    if (focused) document.getElementById(focused)?.focus();
  }

  /** @type {SetQuantity} */
  function setQuantity(id, qty) {
    const change = qty === 0 ? api("DELETE", `/cart/${id}`) : api("PUT", `/cart/${id}`, { qty });
    return change.then(show, toastRefusal);
  }

  show(await api("GET", "/cart"));
  return { title: t("Your cart"), content: [view] };
}

/**
 * @param {Bill} bill
 * @param {SetQuantity} setQuantity
 */
function contents(bill, setQuantity) {
  const lines = el("ul", { class: "panel lines" }, ...bill.lines.map((line) => row(line, setQuantity)));
  const summary = el(
    "aside",
    { class: "panel" },
    el("h2", {}, t("Summary")),
    sums(bill),
    el("a", { class: "button", href: "/checkout" }, t("Go to checkout")),
  );
  return [
    el("hgroup", {}, el("h1", {}, t("Your cart")), el("p", {}, itemCount(bill.count))),
    el("div", { class: "columns" }, lines, summary),
  ];
}

/**
 * @param {import("../api.js").Line} line
 * @param {SetQuantity} setQuantity
 */
function row({ product, qty, amount }, setQuantity) {
  /** @type {(symbol: "minus" | "plus", label: string, to: number) => HTMLElement} */
  const stepButton = (symbol, label, to) => {
    const disabled = to < 1 || to > MAX_QUANTITY;
    const click = () => setQuantity(product.id, to);
    return el("button", { id: `${symbol}-${product.id}`, "aria-label": label, disabled, click }, icon(symbol));
  };
  return el(
    "li",
    {},
    picture(product.pictures[0]),
    el(
      "div",
      { class: "what" },
      el("a", { href: `/product/${product.id}` }, product.name),
      el("p", {}, t("{price} each", { price: price(product.price) })),
    ),
    el("p", { class: "amount" }, price(amount)),
    el(
      "div",
      { class: "stepper" },
      stepButton("minus", t("Decrease quantity"), qty - 1),
      el("span", {}, String(qty)),
      stepButton("plus", t("Increase quantity"), qty + 1),
    ),
    el("button", { class: "remove", click: () => setQuantity(product.id, 0) }, t("Remove")),
  );
}
