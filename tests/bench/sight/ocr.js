// Reads the same screenshots with `truetap ocr` and with RapidOCR, on the same threads and the same weights.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { measure } from "../measure.js";
import { TARGET } from "../options.js";
import { markdown, median } from "../table.js";
import { draw, freshFolder } from "./stage.js";
import { SCREENS } from "./strings.js";

/** @typedef {{ seconds: number, lines: string[] }} Reading */

const THREADS = 2;
const PACKAGES = ["rapidocr==3.10.0", "onnxruntime==1.32.0", "opencv-python-headless"];
const HEADINGS = ["Engine", "English", "Chinese", "Japanese", "Exact", "Start", "A screenshot", "Ratio"];
// Its first reading only warms it up, and it is spared the classifier of turned text.
const RAPID = `
import json, sys, time
from rapidocr import RapidOCR
read = RapidOCR(params={"Global.use_cls": False, "Global.log_level": "error",
                        "EngineConfig.onnxruntime.intra_op_num_threads": ${THREADS}})
for path in [sys.argv[1], *sys.argv[1:]]:
    began = time.perf_counter()
    lines = read(path).txts
    print(json.dumps({"seconds": time.perf_counter() - began, "lines": lines}))
`;

function installRapid() {
  const folder = join(TARGET, "bench/rapidocr");
  if (!existsSync(join(folder, "rapidocr"))) {
    const args = ["-m", "pip", "install", "--quiet", "--upgrade", "--target", folder, ...PACKAGES];
    execFileSync("python3", args, { stdio: "inherit" });
  }
  return folder;
}

/**
 * Chinese and Japanese have no spaces of their own, so none counts there.
 * @param {string} language
 * @param {Reading[]} readings
 */
function exactIn(language, readings) {
  const plain = (/** @type {string} */ text) => (language === "en" ? text : text.replaceAll(" ", ""));
  return SCREENS.flatMap((screen, at) =>
    screen.language === language ? screen.strings.map((text) => readings[at].lines.map(plain).includes(text)) : [],
  );
}

/**
 * @param {import("./stage.js").Setting} setting
 * @param {AbortSignal} signal
 */
export async function compareOcr({ truetap, browser, rounds }, signal) {
  const folder = freshFolder("ocr");
  const paths = SCREENS.map((_, at) => join(folder, `${at}.png`));
  const blank = { path: join(folder, "blank.png"), html: "", width: 32, height: 32 };
  await draw(browser, [blank, ...SCREENS.map(({ html }, at) => ({ path: paths[at], html, width: 1280, height: 720 }))]);
  const env = { ...process.env, PYTHONPATH: installRapid(), RTEN_NUM_THREADS: String(THREADS) };

  /** @type {Record<string, Reading[]>} */
  const readings = { Truetap: [], RapidOCR: [] };
  /** @type {Record<string, number[]>} */
  const starts = { Truetap: [], RapidOCR: [] };
  for (let round = 0; round < rounds; round++) {
    for (const path of paths) {
      const start = await measure([truetap, "ocr", blank.path], { env, signal });
      const { seconds, printed } = await measure([truetap, "ocr", path, "--json"], { env, signal });
      const lines = JSON.parse(printed).map((/** @type {{ text: string }} */ it) => it.text);
      readings.Truetap.push({ seconds: seconds - start.seconds, lines });
      starts.Truetap.push(start.seconds);
    }
    const { seconds, printed } = await measure(["python3", "-c", RAPID, ...paths], { env, signal });
    const read = printed.split("\n").filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
    readings.RapidOCR.push(...read.slice(1));
    starts.RapidOCR.push(read.reduce((left, reading) => left - reading.seconds, seconds));
  }

  const timeOf = (/** @type {Reading[]} */ all) => median(all.map((reading) => reading.seconds));
  const rows = Object.entries(readings).map(([engine, all]) => {
    const marks = ["en", "zh", "ja"].map((language) => exactIn(language, all));
    const [each, exact] = [marks.map((it) => it.filter(Boolean).length), marks.flat().filter(Boolean).length];
    return [
      ...[engine, ...each.map((count, at) => `${count} of ${marks[at].length}`)],
      `${((100 * exact) / marks.flat().length).toFixed(1)}%`,
      `${median(starts[engine]).toFixed(2)} s`,
      `${timeOf(all).toFixed(2)} s`,
      `${(timeOf(readings.RapidOCR) / timeOf(all)).toFixed(2)}×`,
    ];
  });
  const method = `Median of ${rounds} round(s) of ${paths.length} screenshots, on ${THREADS} threads.`;
  return `${markdown(HEADINGS, rows)}\n\n${method}`;
}
