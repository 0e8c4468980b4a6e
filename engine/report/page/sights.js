// What the chosen step saw besides its frame: a tap's tiles, differences, and the old site.

import { badge, card, element, fill } from "#dom";
import { table } from "#evidence";
import { picture } from "#picture";
import { framed, outline } from "#viewer";

/** @import { Child } from "#dom" */
/** @import { Against, Case, Difference, Measures, Tap } from "#run" */

/** @type {Record<string, string>} */
const TONES = { added: "passed", removed: "failed", text: "uncertain", moved: "target", style: "broken" };

/** @param {Case} testCase */
export function sights({ steps }) {
  const holder = element("div", { class: "stack sights" });
  return {
    element: holder,
    /** @param {number} index */
    show(index) {
      const { tap, diff, against, card: capture } = steps[index];
      fill(
        holder,
        tap && tapCard(tap),
        diff?.changes && card("What changed", null, differences(diff.changes)),
        against && againstCard(against),
        capture &&
          card("The card", null, element("div", { class: "stage cut" }, picture(capture, "The captured card"))),
      );
    },
  };
}

/** @param {[caption: string, content: Child][]} sides */
function sideBySide(...sides) {
  const figures = sides.map(
    ([name, content]) => content && element("figure", {}, element("figcaption", {}, name), content),
  );
  return element("div", { class: "stage pair" }, figures);
}

/** @param {Measures} measures */
function figures({ correlation, chi_square, intersection }) {
  return [correlation, chi_square, intersection].map((value) => value.toFixed(value < 100 ? 4 : 0));
}

/** @param {Tap} tap */
function tapCard({ before, after, viewport, whole_screen, tiles }) {
  const frame = { path: after, viewport };
  const marks = tiles.map(({ box, discounted }) =>
    outline(box, frame, discounted ? "tile uncertain" : "tile passed", discounted ?? "An effect"),
  );
  const rows = tiles.map((tile) => [
    `${tile.box[0]}, ${tile.box[1]}`,
    tile.discounted ?? badge("effect", "passed"),
    ...figures(tile),
    `${(100 * tile.position).toFixed(1)}%`,
  ]);
  const whole = ["Whole screen", tiles.length ? "" : "no tile differs", ...figures(whole_screen), ""];
  const headings = ["Tile", "Judged", "Correlation", "Chi-square", "Intersection", "Pixels changed"];
  return card(
    "The tap's pixels",
    null,
    sideBySide(
      ["Before", framed({ path: before, viewport }, "Before the tap", [])],
      ["After", framed(frame, "After the tap", marks)],
    ),
    table("Tiles", headings, [whole, ...rows]),
  );
}

/** @param {Difference[]} changes */
function differences(changes) {
  const rows = changes.map(({ kind, before, after }) => [
    badge(kind, TONES[kind]),
    element("span", {}, before !== null && element("del", {}, before), after !== null && element("ins", {}, after)),
  ]);
  return rows.length > 0 && table("Differences", ["Kind", "Before and after"], rows);
}

/** @param {Against} against */
function againstCard({ outcome, frame, new_frame, changes, requests }) {
  const rows = requests.map((sentence) => [badge("request"), sentence]);
  return card(
    "Against the old site",
    null,
    outcome && element("p", { class: "caption evidence" }, `On the old site, ${outcome}`),
    frame &&
      sideBySide(
        ["Old", framed(frame, "The old site", [])],
        ["New", new_frame && framed(new_frame, "The new site", [])],
      ),
    differences(changes),
    rows.length > 0 && table("Differing requests", ["Kind", "Difference"], rows),
  );
}
