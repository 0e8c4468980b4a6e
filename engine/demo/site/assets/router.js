// Shows the page for the address, and follows the shop's own links without a reload.

import { Refusal } from "./api.js";
import { fill, landmark } from "./dom.js";
import { errorPage, missingPage } from "./pages/notice.js";
import { clearToast } from "./parts/toast.js";

/** @typedef {{ title: string, content: import("./dom.js").Child[] }} Page */
/** @typedef {[pattern: RegExp, build: (segment: string) => Page | Promise<Page>]} Route */

const main = landmark("main");
/** @type {Route[]} */
let routes = [];
let latestVisit = 0;

/** @param {Route[]} table */
export function startRouter(table) {
  routes = table;
  addEventListener("popstate", show);
  document.addEventListener("click", followLink);
  return show();
}

/** @param {string} address */
export async function go(address) {
  const isHere = new URL(address, location.href).href === location.href;
  history[isHere ? "replaceState" : "pushState"](null, "", address);
  if (await show()) {
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || link.origin !== location.origin || wantsNewTab) return;
  event.preventDefault();
  void go(link.href);
}

/** Resolves to false if a later visit overtook this one. */
async function show() {
  const visit = ++latestVisit;
  clearToast();
  const page = await pageFor(location.pathname);
  if (visit !== latestVisit) return false;
  document.title = `${page.title} · Kiln & Fern`;
  fill(main, ...page.content);
  dispatchEvent(new Event("pageshown"));
  return true;
}

/** @param {string} path */
async function pageFor(path) {
  try {
    for (const [pattern, build] of routes) {
      const match = pattern.exec(path);
      if (match) return await build(match[1]);
    }
    return missingPage();
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return missingPage();
    if (!(error instanceof Refusal)) reportError(error);
    return errorPage(error instanceof Refusal ? error.message : "Something went wrong", show);
  }
}
