// Compares the same pairs of pictures with `truetap diff` and with odiff, as whole processes.

import { createRequire } from "node:module";
import { join } from "node:path";

import { measure } from "../measure.js";
import { markdown, median } from "../table.js";
import { draw, freshFolder } from "./stage.js";

const SIZES = [[1280, 720], [5000, 6000]];
const TURNS_A_ROUND = 7;
const HEADINGS = ["Pair", "Truetap", "odiff", "Ratio"];
/** The statuses with which they say that two pictures differ. */
const DIFFERENT = { truetap: [1], odiff: [22] };

/**
 * A listing that fills any screen.
 * @param {number} firstPrice
 */
function listing(firstPrice) {
  const card = (/** @type {number} */ at) =>
    `<div><div style="height: 110px; background: linear-gradient(${at}deg, hsl(${at * 47} 50% 70%), #fff)"></div>
     <b>Walnut board no. ${at}</b><br>$${at ? 10 + (at % 89) : firstPrice}.00</div>`;
  const cards = Array.from({ length: 900 }, (_, at) => card(at)).join("");
  return `<body style="display: grid; grid: auto-flow 170px / repeat(auto-fill, 220px); gap: 16px">${cards}`;
}

/**
 * @param {import("./stage.js").Setting} setting
 * @param {AbortSignal} signal
 */
export async function compareDiffs({ truetap, browser, rounds }, signal) {
  // Its own binary, without the Node.js script that would start it.
  const odiff = createRequire(import.meta.url).resolve(`@odiff/${process.platform}-${process.arch}/odiff`);
  const folder = freshFolder("diff");
  const rows = [];
  for (const [width, height] of SIZES) {
    const pathOf = (/** @type {number} */ price) => join(folder, `${width}-${price}.png`);
    const pair = [48, 43].map((price) => ({ path: pathOf(price), html: listing(price), width, height }));
    await draw(browser, pair);
    const paths = pair.map(({ path }) => path);
    const [ours, theirs] = [[], []].map((times) => /** @type {number[]} */ (times));
    for (let turn = 0; turn < TURNS_A_ROUND * rounds; turn++) {
      ours.push((await measure([truetap, "diff", ...paths], { signal }, DIFFERENT.truetap)).seconds);
      theirs.push((await measure([odiff, ...paths], { signal }, DIFFERENT.odiff)).seconds);
    }
    const times = [ours, theirs].map((seconds) => `${(1000 * median(seconds)).toFixed(0)} ms`);
    rows.push([`${width}x${height}`, ...times, `${(median(theirs) / median(ours)).toFixed(2)}×`]);
  }
  const method = `Median of ${TURNS_A_ROUND * rounds} runs each, on pairs that differ in one digit.`;
  return `${markdown(HEADINGS, rows)}\n\n${method}`;
}
