// Times the matching and loading of recordings, and what interception costs a case.

import { execFileSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";

import { APPS } from "./apps.js";
import { measure } from "./measure.js";
import { TARGET } from "./options.js";
import { markdown, median } from "./table.js";

const FOLDER = join(TARGET, "bench/sandbox");
const TIMER = join(TARGET, "release/examples/time_replay");
const MATCHED_ENTRIES = 10_000;
const LOADED_MEGABYTES = [50, 100, 200];
const REQUESTS = 300;

/** @typedef {{ url: string, body?: object, text?: string }} Exchange */

/** @type {Record<string, (index: number) => Exchange>} */
const TRAFFIC = {
  "Each to its own address": (index) => ({ url: `/items/${index}?_=1741082404${index % 1000}` }),
  "All to one address": () => ({ url: "/job" }),
  "Reads and writes in turn": (index) => ({ url: "/cart", body: index % 2 ? { sku: index } : undefined }),
  "GraphQL, with a reading of the clock": (index) => ({
    url: "/graphql?since=1741082404123",
    body: { query: "query Item($id: ID) { item(id: $id) { name } }", variables: { id: index } },
  }),
};

/** @type {Record<string, (index: number) => Exchange>} */
const CONTENTS = {
  "Small replies": (index) => ({ url: `/items/${index}` }),
  "100 kB replies": (index) => ({ url: `/items/${index}`, text: 'a "quoted" line\n'.repeat(6250) }),
};

/**
 * Returns the results as Markdown tables.
 * @param {{ truetap: string, browser: string, rounds: number }} options
 * @param {AbortSignal} signal
 */
export async function timeSandbox(options, signal) {
  mkdirSync(FOLDER, { recursive: true });
  try {
    return [timeMatching(), await timeLoading(signal), await timeInterception(options, signal)].join("\n\n");
  } finally {
    rmSync(FOLDER, { recursive: true });
  }
}

/**
 * Returns the file's size.
 * @param {(index: number) => Exchange} exchange
 * @param {(entries: number, bytes: number) => boolean} isFull
 */
function writeHar(exchange, isFull) {
  const headers = (/** @type {number} */ count) =>
    Array.from({ length: count }, (_, at) => ({ name: `x-header-${at}`, value: "an ordinary value" }));
  const file = openSync(join(FOLDER, "timed.har"), "w");
  let bytes = writeSync(file, '{"log":{"entries":[');
  for (let index = 0; !isFull(index, bytes); index++) {
    const { url, body, text = `{"number":${index}}` } = exchange(index);
    const postData = body && { mimeType: "application/json", text: JSON.stringify(body) };
    const entry = {
      startedDateTime: new Date(1741082404000 + index * 10).toISOString(),
      time: 5,
      request: { method: body ? "POST" : "GET", url: `http://shop.test/api${url}`, headers: headers(6), postData },
      response: { status: 200, headers: headers(6), content: { mimeType: "application/json", text } },
    };
    bytes += writeSync(file, (index ? "," : "") + JSON.stringify(entry));
  }
  writeSync(file, "]}}");
  closeSync(file);
  return statSync(join(FOLDER, "timed.har")).size;
}

function timeMatching() {
  const rows = Object.entries(TRAFFIC).map(([name, exchange]) => {
    writeHar(exchange, (entries) => entries === MATCHED_ENTRIES);
    /** @type {number[]} */
    const times = JSON.parse(execFileSync(TIMER, [FOLDER, "timed.har"], { encoding: "utf8" })).match_ms;
    const slow = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)];
    return [name, `${median(times).toFixed(3)} ms`, `${slow.toFixed(3)} ms`];
  });
  return markdown([`${MATCHED_ENTRIES} requests`, "Median match", "99th percentile"], rows);
}

/** @param {AbortSignal} signal */
async function timeLoading(signal) {
  const rows = [];
  for (const [name, exchange] of Object.entries(CONTENTS)) {
    for (const megabytes of LOADED_MEGABYTES) {
      const size = writeHar(exchange, (_, bytes) => bytes >= megabytes * 1e6);
      const { seconds, peakBytes } = await measure([TIMER, FOLDER, "timed.har", "--load-only"], { signal });
      const speed = `${(size / 1e6 / seconds).toFixed(0)} MB/s`;
      rows.push([name, `${megabytes} MB`, `${seconds.toFixed(2)} s`, speed, `${(peakBytes / size).toFixed(2)}×`]);
    }
  }
  return markdown(["Recording", "Size", "Load and index", "Speed", "Peak memory to size"], rows);
}

/**
 * @param {{ truetap: string, browser: string, rounds: number }} options
 * @param {AbortSignal} signal
 */
async function timeInterception({ truetap, browser, rounds }, signal) {
  const fetching = `(async () => { for (let n = 0; n < ${REQUESTS}; n++) await (await fetch("/api/cart")).text(); return 1 })()`;
  const rules = { "No rule": "", "A rule that never matches": 'mock("/none", #{ optional: true });' };
  const shop = await APPS.shop.serve(truetap);
  /** @type {number[][]} */
  const seconds = [[], []];
  try {
    for (let round = 0; round < rounds; round++) {
      for (const [at, rule] of Object.values(rules).entries()) {
        writeFileSync(join(FOLDER, "timed.rhai"), `test("timed", || { ${rule} open("/"); assert_eq(js(\`${fetching}\`), 1); });`);
        const settings = { cwd: FOLDER, env: { ...process.env, TRUETAP_BROWSER: browser }, signal };
        const flags = ["--base-url", shop.url, "--out", "out", "--timeout-ms", "60000"];
        seconds[at].push((await measure([truetap, "run", "timed.rhai", ...flags], settings)).seconds);
      }
    }
  } finally {
    shop.stop();
  }
  const times = seconds.map(median);
  const rows = Object.keys(rules).map((name, at) => [name, `${times[at].toFixed(2)} s`, `${(times[at] / times[0]).toFixed(2)}×`]);
  return markdown([`A case of ${REQUESTS} requests`, "Whole process", "Ratio"], rows);
}
