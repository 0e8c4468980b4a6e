// Records what each tap reached: the names in `data-is`, from the outside in.
const reached = [];
addEventListener("click", (event) => {
  const names = event.composedPath().flatMap((node) => node.dataset?.is ?? []);
  if (event.isTrusted) reached.push(names.reverse().join(" "));
  if (event.target.closest("a")) event.preventDefault();
}, true);

globalThis.lastReached = () => reached.splice(0).at(-1) ?? "nothing";

/** Writes the markup for each item where the calling script stands. */
globalThis.repeat = (items, markup) =>
  document.currentScript.insertAdjacentHTML("beforebegin", items.map(markup).join(""));

globalThis.icon = (classes) => `<svg class="${classes}" width="16" height="16"><circle cx="8" cy="8" r="7"/></svg>`;
