// Times `truetap inspect --widths 320..1400` beside an inspection at one width.

import { APPS } from "../apps.js";
import { measure } from "../measure.js";
import { markdown, median } from "../table.js";
import { freshFolder } from "./stage.js";

const PAGES = [["shop", "/"], ["shop", "/product/1"], ["todomvc", "/"]];
const HEADINGS = ["Page", "Findings", "One width", "320..1400", "Ratio"];

/**
 * @param {import("./stage.js").Setting} setting
 * @param {AbortSignal} signal
 */
export async function timeSweeps({ truetap, browser, rounds }, signal) {
  const settings = { cwd: freshFolder("sweep"), env: { ...process.env, TRUETAP_BROWSER: browser }, signal };
  const rows = [];
  for (const [app, path] of PAGES) {
    const { url, stop } = await APPS[app].serve(truetap);
    /** @param {string[]} flags */
    const inspect = async (...flags) => {
      const runs = [];
      for (let round = 0; round < rounds; round++) {
        runs.push(await measure([truetap, "inspect", url + path, "--json", ...flags], settings, [0, 1]));
      }
      return { seconds: median(runs.map((run) => run.seconds)), findings: JSON.parse(runs[0].printed).findings.length };
    };
    try {
      const [one, all] = [await inspect(), await inspect("--widths", "320..1400")];
      const times = [one, all].map(({ seconds }) => `${seconds.toFixed(1)} s`);
      rows.push([`${app} ${path}`, String(all.findings), ...times, `${(all.seconds / one.seconds).toFixed(1)}×`]);
    } finally {
      stop();
    }
  }
  return `${markdown(HEADINGS, rows)}\n\nMedian of ${rounds} round(s), as whole processes.`;
}
