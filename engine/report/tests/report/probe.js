// What a test's script may call in the report's page.

/** @param {string} selector */
export const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {string} selector */
export const texts = (selector) => all(selector).map((found) => found.innerText.replace(/\s+/g, " ").trim());

/** @param {Element} control */
export const nameOf = (control) => control.ariaLabel ?? control.textContent?.trim();

/** @param {string} name */
export function control(name) {
  const found = all("a, button, input").find((candidate) => nameOf(candidate) === name);
  if (!found) throw new Error(`no control is named ${name}`);
  return found;
}

/** @param {string} name @param {string} value */
export function enter(name, value) {
  Object.assign(control(name), { value }).dispatchEvent(new Event("input"));
}

/** @param {string} key */
export function press(key) {
  document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
}

/** Does something that changes the address, and waits for the page to follow. @param {() => void} action */
export function navigate(action) {
  return new Promise((resolve) => {
    addEventListener("hashchange", resolve, { once: true });
    action();
  });
}

/** The pictures that match, once each has loaded or failed to. @param {string} selector */
export async function pictures(selector) {
  const images = /** @type {HTMLImageElement[]} */ (all(selector));
  const settled = (/** @type {HTMLImageElement} */ image) =>
    image.complete || new Promise((resolve) => (image.onload = image.onerror = resolve));
  await Promise.all(images.map(settled));
  return images.map(({ alt, naturalWidth }) => `${alt}: ${naturalWidth}`);
}

/** @param {() => Promise<unknown>} script */
export async function answer(script) {
  /** @type {string[]} */
  const errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => errors.push(`blocked ${blockedURI}`));
  const value = await script().catch((error) => errors.push(String(error)));
  const output = Object.assign(document.createElement("script"), { type: "application/json", id: "answer" });
  output.textContent = JSON.stringify({ value, errors }).replaceAll("<", "\\u003c");
  document.body.append(output);
}
