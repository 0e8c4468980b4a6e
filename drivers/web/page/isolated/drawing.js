// Observers, scroll handlers and the events of animations are run only when the next frame is drawn.
import { send } from "./wire.js";

// A hidden document draws no frame.
const FRAME_PATIENCE_MS = 150;

let frameOwedUntil = 0;
let frameAsked = false;

export const isFrameOwed = () => frameOwedUntil > performance.now();

function frameDrawn() {
  if (frameAsked) return;
  frameOwedUntil = 0;
  send("progress");
}

/** Keeps the last action from settling until the next frame is over. */
export function awaitFrame() {
  frameOwedUntil = performance.now() + FRAME_PATIENCE_MS;
  if (frameAsked) return;
  frameAsked = true;
  requestAnimationFrame(() => {
    frameAsked = false;
    setTimeout(frameDrawn);
  });
}
