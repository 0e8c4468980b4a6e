// The page's whole state lives in the address, so every view has a link: #show=failed&q=cart&case=3&step=5

/** @typedef {{ show: string, q: string, case: number, step: number }} Route Numbers are from 1; 0 is none. */

/** @returns {Route} */
export function currentRoute() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name */
  const number = (name) => Math.max(0, Number.parseInt(fields.get(name) ?? "", 10) || 0);
  return { show: fields.get("show") ?? "", q: fields.get("q") ?? "", case: number("case"), step: number("step") };
}

/** @param {Partial<Route>} changes */
export function linkTo(changes) {
  const fields = Object.entries({ ...currentRoute(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields.map(([name, value]) => [name, String(value)]))}`;
}

/** Goes to another view, as a link would. @param {Partial<Route>} changes */
export function visit(changes) {
  history.pushState(null, "", linkTo(changes));
  dispatchEvent(new Event("hashchange"));
}

/** Changes this view, leaving nothing for Back to walk through. @param {Partial<Route>} changes */
export function adjust(changes) {
  history.replaceState(null, "", linkTo(changes));
  dispatchEvent(new Event("hashchange"));
}
