// Five flows through TodoMVC, each with six lists of todos.

import { byRole, doubleTap, fill, hasValue, hover, inRow, link, open, pressEnter, reload } from "./steps.js";
import { rowLocator, see, seeNo, tap, text, tick, untick } from "./steps.js";

/** @typedef {import("./steps.js").Target} Target */
/** @typedef {(titles: string[]) => import("./steps.js").Step[]} TodoFlow */

const TITLES = ["Water the ferns", "Post the parcel", "Bake bread", "Mend the gate", "Book a table", "Oil the hinges"];

const newTodo = byRole("textbox", "What needs to be done?");
const clearCompleted = { words: "Clear completed", locator: 'getByRole("button", { name: "Clear completed" })' };
const editor = { words: "the focused field", locator: 'getByRole("listitem").getByRole("textbox")' };

/** @type {(title: string) => Target} */
const checkbox = (title) => ({
  words: `the checkbox next to ${title}`,
  locator: `${rowLocator(title)}.getByRole("checkbox")`,
});
/** @param {string[]} titles */
const add = (...titles) => titles.flatMap((title) => [fill(newTodo, title), pressEnter]);
/** @type {(title: string, newTitle: string) => import("./steps.js").Step[]} */
const rename = (title, newTitle) => [doubleTap(text(title)), fill(editor, newTitle), pressEnter];
/** @param {string} title */
const remove = (title) => [hover(text(title)), tap(inRow({ words: "Delete", locator: 'getByRole("button")' }, title))];

/** @type {TodoFlow} */
const todosAreKept = ([a, b, c, d, e]) => [
  open("/"),
  ...add(a),
  see("1 item left"),
  hasValue(newTodo, ""),
  ...add(b, c),
  see("3 items left"),
  see(c),
  ...add(d, e),
  see("5 items left"),
  reload,
  see(a),
  see(e),
  see("5 items left"),
];

/** @type {TodoFlow} */
const todosAreFiltered = ([a, b, c]) => [
  open("/"),
  ...add(a, b, c),
  see("3 items left"),
  tick(checkbox(b)),
  see("2 items left"),
  tap(link("Active")),
  seeNo(b),
  see(a),
  tap(link("Completed")),
  see(b),
  seeNo(a),
  seeNo(c),
  tap(link("All")),
  see(a),
  see(c),
];

/** @type {TodoFlow} */
const todosAreCleared = ([a, b, c]) => [
  open("/"),
  ...add(a, b, c),
  tick(checkbox(a)),
  see("2 items left"),
  tick(checkbox(b)),
  see("1 item left"),
  tick(checkbox(c)),
  see("0 items left"),
  untick(checkbox(b)),
  see("1 item left"),
  tap(clearCompleted),
  seeNo(a),
  seeNo(c),
  see(b),
  see("1 item left"),
];

/** @type {TodoFlow} */
const todosAreRenamed = ([a, b, c, d]) => [
  open("/"),
  ...add(a, b),
  see("2 items left"),
  ...rename(a, c),
  see(c),
  seeNo(a),
  ...rename(b, d),
  see(d),
  seeNo(b),
  reload,
  see(c),
  see(d),
  see("2 items left"),
];

/** @type {TodoFlow} */
const todosAreDeleted = ([a, b, c, d]) => [
  open("/"),
  ...add(a, b, c, d),
  see("4 items left"),
  ...remove(b),
  seeNo(b),
  see("3 items left"),
  ...remove(d),
  seeNo(d),
  see("2 items left"),
  see(a),
  see(c),
];

/** @type {Record<string, TodoFlow>} */
const FLOWS = {
  "todos are kept": todosAreKept,
  "todos are filtered": todosAreFiltered,
  "todos are cleared": todosAreCleared,
  "todos are renamed": todosAreRenamed,
  "todos are deleted": todosAreDeleted,
};

/** @type {import("./steps.js").Flow[]} */
export const TODOMVC_FLOWS = Object.entries(FLOWS).map(([name, flow]) => ({
  name,
  cases: TITLES.map((_, start) => flow([...TITLES.slice(start), ...TITLES.slice(0, start)])),
}));
