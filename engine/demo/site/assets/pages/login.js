import { api } from "../api.js";
import { el, picture } from "../dom.js";
import { t } from "../locale.js";
import { field, form } from "../parts/form.js";
import { go } from "../router.js";
import { updateSession } from "../session.js";

/** `src/accounts.rs` has the same ones. */
const DEMO_ACCOUNTS = ["member@example.com", "newcomer@example.com", "locked@example.com"];

export function loginPage() {
  const title = t("Welcome back");
  const fields = [
    el("h1", {}, title),
    field(t("Email"), el("input", { name: "email", type: "email", autocomplete: "username" })),
    field(t("Password"), el("input", { name: "password", type: "password", autocomplete: "current-password" })),
  ];
  const hint = el(
    "div",
    { class: "hint" },
    el("p", {}, t("Try one of these, with {password}:", { password: "demo-password" })),
    el("ul", {}, ...DEMO_ACCOUNTS.map((email) => el("li", {}, email))),
  );
  const side = el("div", {}, form({ id: "sign-in" }, fields, t("Sign in"), signIn), hint);
  return { title, content: [el("section", { class: "panel login" }, picture("/art/16/shelf.svg"), side)] };
}

/** @param {Record<string, FormDataEntryValue>} credentials */
async function signIn(credentials) {
  updateSession(await api("POST", "/login", credentials));
  await go("/orders");
}
