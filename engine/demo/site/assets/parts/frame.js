// The header and footer around every page.

import { api } from "../api.js";
import { el, fill, icon, landmark } from "../dom.js";
import { t } from "../locale.js";
import { CATEGORIES } from "../pages/listing.js";
import { go } from "../router.js";
import { remember, session, updateSession, watchSession } from "../session.js";
import { toast, toastRefusal } from "./toast.js";

const REGIONS = { US: "United States", JP: "日本", CN: "中国" };

export function showFrame() {
  fill(
    landmark("header"),
    el("div", { class: "strip" }, el("div", { class: "wrap" }, regionPicker(), accountCorner())),
    el("div", { class: "bar wrap" }, logo(), menu(), searchForm(), cartLink()),
  );
  const smallPrint = t("A made-up shop for trying Truetap. Nothing is sold or sent.");
  fill(landmark("footer"), el("p", { class: "wrap" }, smallPrint));
}

/** @param {() => void} refresh called now, and each time a page is shown */
function onEachPage(refresh) {
  addEventListener("pageshown", refresh);
  refresh();
}

function logo() {
  const mark = el("img", { src: "/assets/icon.svg", alt: "", width: 32, height: 32 });
  return el("a", { class: "logo", href: "/" }, mark, "Kiln & Fern");
}

function menu() {
  const links = [
    ...Object.entries(CATEGORIES).map(([key, { name }]) => el("a", { href: `/category/${key}` }, t(name))),
    el("a", { href: "/coupons" }, t("Coupons")),
    el("a", { href: "/orders" }, t("Orders")),
  ];
  onEachPage(() => {
    for (const link of links) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  });
  return el("nav", {}, ...links);
}

function searchForm() {
  const box = el("input", { type: "search", name: "q", "aria-label": t("Search"), placeholder: t("Search") });
  onEachPage(() => (box.value = new URLSearchParams(location.search).get("q") ?? ""));
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    return go(`/search?${new URLSearchParams({ q: box.value.trim() })}`);
  };
  return el("form", { class: "search", role: "search", submit }, icon("search"), box);
}

function cartLink() {
  const badge = el("span", { id: "cart-count", class: "badge" });
  watchSession(() => {
    badge.textContent = String(session.cart_count);
    badge.hidden = session.cart_count === 0;
  });
  const attributes = { class: "cart-link", href: "/cart", "aria-label": t("Cart"), "aria-describedby": badge.id };
  return el("a", attributes, icon("bag"), badge);
}

function regionPicker() {
  const change = () => {
    remember("region", picker.value);
    location.reload();
  };
  const options = Object.entries(REGIONS).map(([value, name]) =>
    el("option", { value, selected: value === session.region }, name),
  );
  const picker = el("select", { "aria-label": t("Region"), change }, ...options);
  return picker;
}

function accountCorner() {
  const corner = el("div", { class: "account" });
  const refresh = () => {
    if (session.account) {
      fill(corner, el("span", {}, session.account.name), el("button", { click: signOut }, t("Sign out")));
    } else {
      // A page that has the form needs no link to it.
      fill(corner, !document.getElementById("sign-in") && el("a", { href: "/login" }, t("Sign in")));
    }
  };
  watchSession(refresh);
  onEachPage(refresh);
  return corner;
}

async function signOut() {
  try {
    updateSession(await api("POST", "/logout"));
    await go("/");
    toast(t("You are signed out"));
  } catch (error) {
    toastRefusal(error);
  }
}
