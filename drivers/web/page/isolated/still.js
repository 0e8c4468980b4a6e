// Stops carets and animations for a picture, and lets them go on afterwards.
import { watched } from "./watch.js";

const FONT_PATIENCE_MS = 3000;
/** @type {(() => void)[]} */
let undoings = [];

/** @param {Animation} animation */
function stop(animation) {
  if (animation.playState !== "running" || animation.timeline !== document.timeline) return;
  const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate;
  if (ends) return animation.finish();
  animation.pause();
  animation.currentTime = 0;
  undoings.push(() => animation.play());
}

/** @param {SVGSVGElement | null} drawing One that moves by its own markup, which `getAnimations` leaves out. */
function stopDrawing(drawing) {
  if (!drawing || drawing.animationsPaused()) return;
  drawing.pauseAnimations();
  drawing.setCurrentTime(0);
  undoings.push(() => drawing.unpauseAnimations());
}

/** @param {HTMLImageElement} image */
function isComing(image) {
  return !image.complete && (image.loading !== "lazy" || image.getBoundingClientRect().top < innerHeight);
}

/** Waits for the fonts and pictures in view too, since half a page is no baseline. */
export async function holdStill() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { caret-color: transparent !important; }");
  for (const root of watched.roots) {
    root.adoptedStyleSheets.push(sheet);
    undoings.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet)));
    root.getAnimations().forEach(stop);
    for (const loop of root.querySelectorAll("[repeatCount=indefinite]")) stopDrawing(loop.closest("svg"));
  }
  const coming = [...document.images].filter(isComing);
  if (!coming.length && document.fonts.status === "loaded") return;
  const arrived = Promise.allSettled([document.fonts.ready, ...coming.map((image) => image.decode())]);
  await Promise.race([arrived, new Promise((resolve) => setTimeout(resolve, FONT_PATIENCE_MS))]);
}

/** What slides to its new place when the window is resized is there at once. */
export function finishTransitions() {
  const animations = [...watched.roots].flatMap((root) => root.getAnimations());
  animations.filter((animation) => animation instanceof CSSTransition).forEach(stop);
}

export function letGo() {
  for (const undo of undoings) undo();
  undoings = [];
}
