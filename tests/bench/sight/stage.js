// A folder for one part of the benchmark, and pictures of markup to put in it.

import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";

import { TARGET } from "../options.js";

/** @typedef {{ truetap: string, browser: string, rounds: number }} Setting */

/** @param {string} name */
export function freshFolder(name) {
  const folder = join(TARGET, "bench", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

/**
 * @param {string} executablePath The browser.
 * @param {{ path: string, html: string, width: number, height: number }[]} pictures
 */
export async function draw(executablePath, pictures) {
  // It is installed only once the benchmark has started.
  const { chromium } = await import("@playwright/test");
  const browser = await chromium.launch({ executablePath });
  try {
    for (const { path, html, width, height } of pictures) {
      const page = await browser.newPage({ viewport: { width, height } });
      await page.setContent(html);
      await page.screenshot({ path });
      await page.close();
    }
  } finally {
    await browser.close();
  }
}
