// A product's pictures. A finger, a dragging mouse, the arrow keys and the thumbnails all turn them.

import { el, picture } from "../dom.js";
import { t } from "../locale.js";

/** A shorter drag springs back. */
const TURN_PX = 40;

/** @param {import("../api.js").Offer} offer */
export function gallery({ name, pictures }) {
  let current = 0;
  /** @type {number | undefined} */
  let dragStart;

  const slides = pictures.map((src, index) => picture(src, t("{name}, view {n}", { name, n: index + 1 })));
  const track = el("div", { class: "track" }, ...slides);
  const counter = el("p", { class: "counter", "aria-live": "polite" });
  const stage = el("div", { class: "stage", role: "group", "aria-label": t("Gallery"), tabindex: 0 }, track, counter);
  const thumbnails = pictures.map((src, index) =>
    el("button", { "aria-label": t("Picture {n}", { n: index + 1 }), click: () => turnTo(index) }, picture(src)),
  );

  /** @param {number} dragged */
  function place(dragged) {
    track.classList.toggle("dragging", dragStart !== undefined);
    track.style.transform = `translateX(calc(${current * -100}% + ${dragged}px))`;
  }

  /** @param {number} index */
  function turnTo(index) {
    current = Math.max(0, Math.min(pictures.length - 1, index));
    dragStart = undefined;
    place(0);
    counter.textContent = t("{n} of {total}", { n: current + 1, total: pictures.length });
    thumbnails.forEach((button, at) => (button.ariaPressed = String(at === current)));
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    dragStart = event.clientX;
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    if (dragStart !== undefined) place(event.clientX - dragStart);
  });
  stage.addEventListener("pointerup", (event) => {
    const dragged = event.clientX - (dragStart ?? event.clientX);
    turnTo(Math.abs(dragged) < TURN_PX ? current : current - Math.sign(dragged));
  });
  stage.addEventListener("pointercancel", () => turnTo(current));
  stage.addEventListener("keydown", (event) => {
    if (event.key === "ArrowLeft") turnTo(current - 1);
    if (event.key === "ArrowRight") turnTo(current + 1);
  });

  turnTo(0);
  return el("div", { class: "gallery" }, stage, el("div", { class: "thumbnails" }, ...thumbnails));
}
