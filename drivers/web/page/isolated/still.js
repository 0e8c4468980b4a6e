// Stops carets and animations for a picture, and lets them go on afterwards.
import { watched } from "./watch.js";

const FONT_PATIENCE_MS = 3000;
/** @type {(() => void)[]} */
let undoings = [];

/** @param {Animation} animation */
function stop(animation) {
  if (animation.playState !== "running" || animation.timeline !== document.timeline) return;
  if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate) return animation.finish();
  animation.pause();
  animation.currentTime = 0;
  undoings.push(() => animation.play());
}

/** Waits for the fonts and pictures in view too, since half a page is no baseline. */
export async function holdStill() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { caret-color: transparent !important; }");
  for (const root of watched.roots) {
    root.adoptedStyleSheets.push(sheet);
    undoings.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet)));
    root.getAnimations().forEach(stop);
  }
  const coming = [...document.images].filter((image) => !image.complete && (image.loading !== "lazy" || image.getBoundingClientRect().top < innerHeight));
  if (!coming.length && document.fonts.status === "loaded") return;
  const arrived = Promise.allSettled([document.fonts.ready, ...coming.map((image) => image.decode())]);
  await Promise.race([arrived, new Promise((resolve) => setTimeout(resolve, FONT_PATIENCE_MS))]);
}

export function letGo() {
  for (const undo of undoings) undo();
  undoings = [];
}
