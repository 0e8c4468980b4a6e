// Animations: which are running, what they change, and whether the last action started them.
import { alphaOf } from "./ink.js";

/** @typedef {{ target: Element, moves: boolean, reveals: boolean, endless: boolean, action: number }} Motion */
/**
 * @typedef {object} Origins Asked once, when an animation is first seen.
 * @property {(target: Element) => number} actionBehind
 * @property {(target: Element) => boolean} isRepeated Whether a loop has set it going.
 */

const GEOMETRY_PROPERTIES = [
  "transform", "translate", "scale", "rotate", "top", "left", "right", "bottom", "inset", "offsetD", "margin",
  "padding", "flex", "grid", "gap", "fontSize", "(min|max)?(width|height|blockSize|inlineSize)",
];
const GEOMETRY = new RegExp(`^(${GEOMETRY_PROPERTIES.join("|")})`, "i");
const APPEARANCE = /^(opacity|visibility|display|clip|contentVisibility)/;
// Longer ones are progress bars and slow pans, which nobody waits for.
const LONGEST_AWAITED_MS = 3000;

/** @type {WeakMap<Animation, Motion | null>} */
const known = new WeakMap();
/** @type {WeakMap<EventTarget, number>} The action behind each element's latest animation; -1 for none. */
export const animatedBy = new WeakMap();

/**
 * @param {Animation} animation
 * @param {Origins} origins
 * @returns {Motion | null} Nothing for a change of colour or the like.
 */
function classify(animation, { actionBehind, isRepeated }) {
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return null;
  const keyframes = effect.getKeyframes();
  const properties = keyframes.flatMap(Object.keys);
  const fadesInk = keyframes.some(({ color }) => typeof color === "string" && alphaOf(color) === 0);
  const moves = !effect.pseudoElement && properties.some((name) => GEOMETRY.test(name));
  const reveals = moves || fadesInk || properties.some((name) => APPEARANCE.test(name));
  const { endTime } = effect.getComputedTiming();
  const endless = typeof endTime !== "number" || endTime > LONGEST_AWAITED_MS || isRepeated(effect.target);
  const action = actionBehind(effect.target);
  animatedBy.set(effect.target, action);
  return reveals ? { target: effect.target, moves, reveals, endless, action } : null;
}

/**
 * @param {Iterable<Document | ShadowRoot>} roots
 * @param {Origins} origins
 * @returns {Motion[]}
 */
export function runningMotions(roots, origins) {
  const motions = [];
  for (const root of roots) {
    for (const animation of root.getAnimations()) {
      if (animation.playState !== "running" || animation.timeline !== document.timeline) continue;
      if (!known.has(animation)) known.set(animation, classify(animation, origins));
      const motion = known.get(animation);
      if (motion) motions.push(motion);
    }
  }
  return motions;
}
