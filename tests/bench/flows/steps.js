// The steps that flows are written in. Each says the same thing to both tools, side by side.

/** @typedef {{ words: string, locator: string }} Target */
/** @typedef {{ truetap: string, playwright: string }} Step */
/** @typedef {{ name: string, cases: Step[][] }} Flow */

/** A JSON string is a literal in both Rhai and JavaScript. */
export const quote = JSON.stringify;

/** @type {(role: string, name: string, words?: string) => Target} */
export const byRole = (role, name, words = name) => ({
  words,
  locator: `getByRole(${quote(role)}, { name: ${quote(name)}, exact: true })`,
});

/** @type {(name: string) => Target} */
export const button = (name) => byRole("button", name);

/** @type {(name: string) => Target} */
export const link = (name) => byRole("link", name);

/** @type {(label: string) => Target} */
export const field = (label) => ({ words: label, locator: `getByLabel(${quote(label)}, { exact: true })` });

/** @type {(words: string) => Target} */
export const text = (words) => ({ words, locator: `getByText(${quote(words)}, { exact: true })` });

/** @type {(words: string) => string} */
export const rowLocator = (words) => `getByRole("listitem").filter({ hasText: ${quote(words)} })`;

/** @type {(target: Target, row: string) => Target} */
export const inRow = (target, row) => ({
  words: `${target.words} in the row with ${row}`,
  locator: `${rowLocator(row)}.${target.locator}`,
});

/** @type {(primitive: string, method: string) => (target: Target, ...values: string[]) => Step} */
const action =
  (primitive, method) =>
  ({ words, locator }, ...values) => ({
    truetap: `${primitive}(${[words, ...values].map((value) => quote(value)).join(", ")});`,
    playwright: `await page.${locator}.${method}(${values.map((value) => quote(value)).join(", ")});`,
  });

export const tap = action("tap", "click");
export const doubleTap = action("double_tap", "dblclick");
export const hover = action("hover", "hover");
export const fill = action("fill", "fill");
export const choose = action("choose", "selectOption");
export const tick = action("tick", "check");
export const untick = action("untick", "uncheck");

/** @type {(path: string) => Step} */
export const open = (path) => ({ truetap: `open(${quote(path)});`, playwright: `await page.goto(${quote(path)});` });

/** @type {Step} */
export const reload = { truetap: "reload();", playwright: "await page.reload();" };

/** @type {Step} */
export const pressEnter = { truetap: 'press("Enter");', playwright: 'await page.keyboard.press("Enter");' };

/** @type {(words: string) => Step} */
export const see = (words) => ({
  truetap: `assert(${quote(words)});`,
  playwright: `await expect(page.${text(words).locator}).toBeVisible();`,
});

/** @type {(words: string) => Step} */
export const seeNo = (words) => ({
  truetap: `assert_not(${quote(words)});`,
  playwright: `await expect(page.${text(words).locator}).toBeHidden();`,
});

/** @type {(target: Target, value: string) => Step} */
export const hasValue = ({ words, locator }, value) => ({
  truetap: `assert(${quote(words)}, #{ value: ${quote(value)} });`,
  playwright: `await expect(page.${locator}).toHaveValue(${quote(value)});`,
});

/** @type {(path: string) => Step} */
export const isAt = (path) => ({
  truetap: `assert_url(${quote(path)});`,
  playwright: `await expect(page).toHaveURL(${quote(path)});`,
});
