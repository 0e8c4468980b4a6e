// The cookie banner. It stays until it is answered.

import { el } from "../dom.js";
import { t } from "../locale.js";
import { remember } from "../session.js";

export function askAboutCookies() {
  if (/(^|; )consent=/.test(document.cookie)) return;

  /** @param {string} choice */
  const answer = (choice) => () => {
    remember("consent", choice);
    banner.remove();
  };
  const banner = el(
    "section",
    { class: "consent", "aria-labelledby": "consent-title" },
    el("h2", { id: "consent-title" }, t("We use cookies")),
    el("p", {}, t("They remember your picks and your country. Nothing here tracks you.")),
    el("button", { class: "button quiet", click: answer("essential") }, t("Reject all")),
    el("button", { class: "button", click: answer("all") }, t("Accept all")),
  );
  document.body.append(banner);
}
