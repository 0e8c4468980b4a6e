import { api } from "../api.js";
import { el, icon } from "../dom.js";
import { t } from "../locale.js";
import { toast, toastRefusal } from "../parts/toast.js";
import { price } from "../session.js";
import { notice } from "./notice.js";

/** @typedef {import("../api.js").Coupon} Coupon */

export async function couponsPage() {
  /** @type {Coupon[]} */
  const coupons = await api("GET", "/coupons");
  const title = t("A little off");
  const heading = el("hgroup", {}, el("h1", {}, title), el("p", {}, t("Your best coupon is applied by itself.")));
  const list =
    coupons.length > 0
      ? el("ul", { class: "tickets" }, ...coupons.map(ticket))
      : notice("h2", "search", t("No coupons today"), t("Look in again tomorrow."));
  return { title, content: [heading, list] };
}

/** @param {Coupon} coupon */
function ticket({ code, percent, minimum, state }) {
  async function claim() {
    try {
      element.replaceWith(ticket(await api("POST", `/coupons/${encodeURIComponent(code)}/claim`)));
      toast(t("Coupon claimed"));
    } catch (error) {
      toastRefusal(error);
    }
  }

  const terms = minimum > 0 ? t("When you spend {price} or more", { price: price(minimum) }) : t("No minimum spend");
  const action =
    state === "available"
      ? el("button", { class: "button", click: claim }, t("Claim"))
      : el("p", { class: "pill" }, icon("check"), state === "claimed" ? t("Ready to use") : t("Used"));
  /** @type {HTMLElement} */
  const element = el(
    "li",
    { class: `ticket ${state}` },
    el("p", { class: "stub" }, t("{n}% off", { n: percent })),
    el("div", {}, el("h2", {}, code), el("p", {}, terms), action),
  );
  return element;
}
