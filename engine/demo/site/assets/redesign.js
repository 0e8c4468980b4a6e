// The shop after a redesign that its scripts have not heard of. `src/faults.rs` has the same names.

/** @type {Record<string, (string | undefined)[]>} For a text: in English, Japanese and Chinese, where it changes. */
export const REWORDED = {
  "Place order": ["Send my order", "注文を確定", undefined],
  Address: ["Street and number", undefined, undefined],
  Claim: ["Take it", undefined, undefined],
};

/** Gives the order's button a bar of its own. */
export function redesign() {
  addEventListener("pageshown", () => {
    const button = document.querySelector(".checkout > .button");
    const bar = Object.assign(document.createElement("div"), { className: "order-bar" });
    button?.replaceWith(bar);
    bar.append(button ?? "");
  });
}

/** A mistake that no healing may hide. */
export function dropOrderButton() {
  addEventListener("pageshown", () => document.querySelector(".checkout .button")?.remove());
}
