// Times a save under `truetap run --watch`: until it is applied, and until the rerun's verdict.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { APPS } from "./apps.js";
import { measure } from "./measure.js";
import { TARGET } from "./options.js";
import { markdown, median } from "./table.js";

const EXAMPLE = join(import.meta.dirname, "../../scripts");
const SAVES = 10;
const HEADINGS = ["Saved by", "Save to applied", "Save to verdict", "Against a new process"];
const CASE = 'test("timed", || { go_to("timed"); tap("Add to cart"); assert("Added to cart"); });\n';

/** @type {Record<string, (adapt: string, text: string) => () => void>} Each prepares a save and returns its end. */
const WAYS = {
  "Writing in place": (adapt, text) => () => writeFileSync(join(adapt, "timed.rhai"), text),
  "Renaming over": (adapt, text) => {
    writeFileSync(join(adapt, ".draft"), text);
    return () => renameSync(join(adapt, ".draft"), join(adapt, "timed.rhai"));
  },
  "Replacing the folder": (adapt, text) => {
    const [fresh, old] = [join(adapt, "../.fresh"), join(adapt, "../.old")];
    rmSync(old, { recursive: true, force: true });
    cpSync(adapt, fresh, { recursive: true });
    writeFileSync(join(fresh, "timed.rhai"), text);
    return () => (renameSync(adapt, old), renameSync(fresh, adapt));
  },
};

/** @param {number} save */
const entry = (save) => `entry("timed", || open("/product/${1 + (save % 2)}"));\n`;

/**
 * Returns the results as a Markdown table.
 * @param {{ truetap: string, browser: string }} options
 * @param {AbortSignal} signal
 */
export async function timeReloads({ truetap, browser }, signal) {
  const folder = join(TARGET, "bench/reload");
  rmSync(folder, { recursive: true, force: true });
  cpSync(EXAMPLE, folder, { recursive: true });
  writeFileSync(join(folder, "cases/timed.rhai"), CASE);
  writeFileSync(join(folder, "adapt/timed.rhai"), entry(0));
  const shop = await APPS.shop.serve(truetap);
  const flags = ["run", "--base-url", shop.url, "--out", "out"];
  const settings = { cwd: folder, env: { ...process.env, TRUETAP_BROWSER: browser }, signal };
  try {
    const cold = [];
    for (let run = 0; run < SAVES; run++) {
      cold.push((await measure([truetap, ...flags, "--grep", "timed"], settings)).seconds);
    }
    const watcher = spawn(truetap, [...flags, "--watch"], { ...settings, stdio: ["ignore", "pipe", "inherit"] });
    const ended = once(watcher, "exit");
    try {
      const table = markdown(HEADINGS, await timeSaves(folder, watcher.stdout, median(cold) * 1000));
      return `${table}\n\nMedian (least–most) of ${SAVES} saves, in the example project; one case is rerun.`;
    } finally {
      watcher.kill();
      await ended;
    }
  } finally {
    shop.stop();
  }
}

/**
 * @param {string} folder
 * @param {import("node:stream").Readable} output
 * @param {number} coldMs
 */
async function timeSaves(folder, output, coldMs) {
  const lines = createInterface({ input: output })[Symbol.asyncIterator]();
  /** @param {RegExp} pattern */
  async function timeOf(pattern) {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (pattern.test(line.value)) return performance.now();
    }
    throw new Error(`\`truetap run --watch\` ended without printing ${pattern}`);
  }

  await timeOf(/^Watching/);
  const rows = [];
  let saves = 0;
  for (const [way, prepare] of Object.entries(WAYS)) {
    const [applied, judged] = [[], []].map((times) => /** @type {number[]} */ (times));
    for (let turn = 0; turn < SAVES; turn++) {
      const save = prepare(join(folder, "adapt"), entry(++saves));
      const began = performance.now();
      save();
      applied.push((await timeOf(/^Reloaded adapt\/timed/)) - began);
      judged.push((await timeOf(/^. timed /)) - began);
      await timeOf(/^Watching/);
      const { counts } = JSON.parse(readFileSync(join(folder, "out/result.json"), "utf8"));
      if (counts.total !== 1 || counts.passed !== 1) throw new Error(`a rerun gave ${JSON.stringify(counts)}`);
    }
    rows.push([way, spread(applied), spread(judged), `${(coldMs / median(judged)).toFixed(2)}×`]);
  }
  return rows;
}

/** @param {number[]} times */
function spread(times) {
  return `${median(times).toFixed(0)} ms (${Math.min(...times).toFixed(0)}–${Math.max(...times).toFixed(0)})`;
}
