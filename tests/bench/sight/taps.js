// Judges the same taps with the dead-tap check, and by the histograms of the whole screen before and after.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { serveFolder } from "../apps.js";
import { measure } from "../measure.js";
import { markdown } from "../table.js";
import { freshFolder } from "./stage.js";

/** @typedef {{ page: string, on: string, isDead: boolean }} Tap */

const SUITES = join(import.meta.dirname, "../../suites");
const SITES = ["browser", "sight"];
const HEADINGS = ["Method", "Dead taps found", "Live taps passed", "Accuracy"];
/** Whether a higher value of each measure means that the screens are more alike. */
const MEASURES = { correlation: true, chi_square: false, intersection: true };
const BUSY = ["clock", "poller", "scroller", "animation", "pictures", "seconds", "field", "canvas"];

/** @type {(page: string, dead: string[], live: string[]) => Tap[]} */
const tapsOn = (page, dead, live) => [...dead, ...live].map((on) => ({ page, on, isDead: dead.includes(on) }));

const TAPS = [
  ...tapsOn(
    "browser/taps.html",
    ["Nothing", "Ripple", "Press", "Note the pointer", "Beacon", "Redraw", "Tip", "Nowhere", "Wave", "Throw"],
    ["Show hours", "Like", "Darken", "Send", "Copy", "Go to search", "Next slide", "Bookmark", "Draw", "Restyle",
      "Dismiss", "Insert a rule", "Shake", "Select", "Think"],
  ),
  ...BUSY.flatMap((scene) => tapsOn(`browser/busy.html?${scene}`, ["Reserve"], [])),
  ...tapsOn("browser/busy.html?game", [], ["Reserve"]),
  ...["still", "spinner"].flatMap((scene) =>
    tapsOn(`sight/canvas.html?${scene}`, ["Nothing", "Ripple"], ["Add a seat", "Swap", "确认订单", "予約する"]),
  ),
];

/**
 * The pointer is there before the first picture, so that hover styling doesn't count against the histograms.
 * @param {Tap} tap
 * @param {number} at
 */
const caseOf = ({ page, on }, at) => `test("${at}", #{ dead_tap: "warn" }, || {
    open(param("${page.split("/")[0]}") + "/${page.split("/")[1]}");
    hover("${on}");
    wait(300);
    let before = capture();
    tap("${on}");
    wait(1000);
    print(similarity(before, capture()).to_json());
    assert(true);
});\n`;

/** @param {boolean[]} judgedDead */
function score(judgedDead) {
  const right = (/** @type {boolean} */ isDead) =>
    TAPS.filter((tap, at) => tap.isDead === isDead && judgedDead[at] === isDead);
  const [dead, live] = [right(true).length, right(false).length];
  const allDead = TAPS.filter((tap) => tap.isDead).length;
  const accuracy = (dead + live) / TAPS.length;
  const cells = [`${dead} of ${allDead}`, `${live} of ${TAPS.length - allDead}`, `${(100 * accuracy).toFixed(0)}%`];
  return { accuracy, cells };
}

/**
 * With the threshold that does best on these very taps.
 * @param {number[]} likenesses
 */
function bestScore(likenesses) {
  const scores = [...likenesses, Infinity].map((threshold) => score(likenesses.map((it) => it >= threshold)));
  return scores.toSorted((a, b) => b.accuracy - a.accuracy)[0];
}

/**
 * @param {import("./stage.js").Setting} setting
 * @param {AbortSignal} signal
 */
export async function judgeTaps({ truetap, browser }, signal) {
  const folder = freshFolder("taps");
  mkdirSync(join(folder, "cases"));
  writeFileSync(join(folder, "cases/taps.rhai"), TAPS.map(caseOf).join(""));
  const sites = await Promise.all(SITES.map((suite) => serveFolder(join(SUITES, suite, "site"))));
  const params = SITES.flatMap((suite, at) => ["--param", `${suite}=${sites[at].url}`]);
  const settings = { cwd: folder, env: { ...process.env, TRUETAP_BROWSER: browser }, signal };
  await measure([truetap, "run", ...params, "--workers", "2", "--out", "out"], settings).finally(() =>
    sites.forEach((site) => site.stop()),
  );

  /** @type {{ findings: { kind: string }[], printed: string[] }[]} */
  const cases = JSON.parse(readFileSync(join(folder, "out/result.json"), "utf8")).cases;
  const rows = [["Truetap", ...score(cases.map((it) => it.findings.some(({ kind }) => kind === "dead_tap"))).cells]];
  for (const [name, risesWithLikeness] of Object.entries(MEASURES)) {
    const likenesses = cases.map((it) => JSON.parse(it.printed[0])[name] * (risesWithLikeness ? 1 : -1));
    rows.push([`Whole screen, ${name.replace("_", "-")}`, ...bestScore(likenesses).cells]);
  }
  return `${markdown(HEADINGS, rows)}\n\nEach histogram measure has the threshold that does best on these taps.`;
}
