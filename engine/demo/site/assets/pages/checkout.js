import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { t } from "../locale.js";
import { field, form } from "../parts/form.js";
import { billedLines, sums } from "../parts/goods.js";
import { toastRefusal } from "../parts/toast.js";
import { go } from "../router.js";
import { session, updateSession } from "../session.js";
import { emptyCartPage } from "./notice.js";

/** @typedef {import("../api.js").Bill} Bill */

export async function checkoutPage() {
  /** @type {Bill} */
  const standardBill = await api("GET", "/cart");
  if (standardBill.count === 0) return emptyCartPage();

  const summary = el("aside", { class: "panel" });
  /** @param {Bill} bill */
  const showBill = (bill) => fill(summary, el("h2", {}, t("Summary")), billedLines(bill), sums(bill));
  showBill(standardBill);

  const delivery = el(
    "select",
    { name: "delivery", change: () => requote().catch(toastRefusal) },
    el("option", { value: "standard" }, t("Standard")),
    el("option", { value: "express" }, t("Express")),
  );
  async function requote() {
    const chosen = delivery.value;
    const bill = await api("GET", `/cart?delivery=${chosen}`);
    if (delivery.value === chosen) showBill(bill);
  }

  const { account } = session;
  const fields = [
    field(t("Name"), el("input", { name: "name", autocomplete: "name", value: account?.name })),
    field(t("Email"), el("input", { name: "email", type: "email", autocomplete: "email", value: account?.email })),
    field(t("Address"), el("input", { name: "address", autocomplete: "street-address" })),
    field(t("Postcode"), el("input", { name: "postcode", autocomplete: "postal-code" })),
    field(t("Delivery"), delivery),
    el("label", { class: "tick" }, el("input", { name: "gift_wrap", type: "checkbox" }), t("Gift wrap")),
  ];
  const title = t("Checkout");
  const heading = el("hgroup", {}, el("h1", {}, title), el("p", {}, t("You pay when the parcel arrives.")));
  const address = form({ class: "panel checkout" }, fields, t("Place order"), placeOrder);
  return { title, content: [heading, el("div", { class: "columns" }, address, summary)] };
}

/** @param {Record<string, FormDataEntryValue>} values */
async function placeOrder(values) {
  const order = await api("POST", "/orders", { ...values, gift_wrap: "gift_wrap" in values });
  updateSession({ cart_count: 0 });
  await go(`/orders/${order.number}`);
}
