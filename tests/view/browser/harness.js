// Runs the program named by LAYERSIM, and opens its pages in the browser named by BROWSER.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const LISTS = ["sees", "entered", "left", "watchers"];
const scratch = mkdtempSync(join(tmpdir(), "layersim-viewer-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** @type {Browser | undefined} */
let browser;
let files = 0;

/** @param {string} path From the project's root. */
export function project(path) {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/**
 * A new file in the scratch folder.
 * @param {string} extension
 * @param {string | Uint8Array} contents
 */
export function scratchFile(extension, contents = "") {
  const path = join(scratch, `${++files}.${extension}`);
  writeFileSync(path, contents);
  return path;
}

/**
 * @param {(string | number)[]} args
 * @param {number} code The exit code to expect.
 */
export function layersim(args, code = 0) {
  assert.ok(process.env.LAYERSIM, "set LAYERSIM to the program's path");
  const run = spawnSync(process.env.LAYERSIM, args.map(String), {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  assert.equal(run.status, code, run.stderr ?? String(run.error));
  return run.stdout;
}

/**
 * @param {string} file
 * @param {(string | number)[]} flags
 */
export function view(file, flags = [], code = 0) {
  const page = scratchFile("html");
  layersim(["view", file, "--output", page, ...flags], code);
  return page;
}

/**
 * @typedef {{ id: number, name: string, pos: number[], sees: number[], entered: number[], left: number[] }} Traced
 * @param {string} lines
 * @returns {{ tick: number, entities: Traced[] }[]}
 */
export function parseTrace(lines) {
  return lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** @param {string} scenario */
export function traceOf(scenario) {
  return parseTrace(layersim(["run", scenario, "--trace", "-"]));
}

function launch() {
  const executablePath = process.env.BROWSER;
  assert.ok(executablePath, "set BROWSER to the path of Chromium or Firefox");
  // This channel drives an ordinary Firefox, and not Playwright's own build. Playwright 1.65
  // and later ask it for more than Debian's can do.
  if (/firefox/i.test(basename(executablePath)))
    return firefox.launch({ executablePath, channel: "moz-firefox" });
  // The sandbox does not work for root.
  return chromium.launch({
    executablePath,
    args: FLAGS,
    chromiumSandbox: process.getuid?.() !== 0,
  });
}

/**
 * Opens a page for `use`, and fails if it logs anything, throws or asks for any other file.
 * @param {string} file
 * @param {string} link
 * @param {(page: Page) => Promise<void>} use
 */
export async function visit(file, link, use) {
  browser ??= await launch();
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
  // Only a hang should run out of time, however busy the machine.
  page.setDefaultTimeout(300_000);
  const address = pathToFileURL(file).href;
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(`${message.type()}: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== address) faults.push(`asked for ${request.url()}`);
  });
  try {
    await page.goto(address + link);
    await ready(page);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

export async function closeBrowser() {
  await browser?.close();
}

/** @param {Page} page */
export async function ready(page) {
  await page.waitForSelector("body[data-state]");
}

/**
 * Waits for the drawing that the last action asked for.
 * @param {Page} page
 */
export function drawn(page) {
  return page.evaluate(() => new Promise(requestAnimationFrame));
}

/**
 * @param {Page} page
 * @param {string} link
 */
export function follow(page, link) {
  return page.evaluate(async (link) => {
    history.replaceState(null, "", link);
    dispatchEvent(new HashChangeEvent("hashchange"));
    await new Promise(requestAnimationFrame);
  }, link);
}

/**
 * Key by key, since `fill` does not reach a field for numbers in Firefox.
 * @param {Page} page
 * @param {string} field
 * @param {number} number
 */
export async function typeNumber(page, field, number) {
  await page.locator(field).selectText();
  await page.keyboard.type(String(number));
}

/** @param {Page} page */
export async function tickOf(page) {
  await drawn(page);
  return Number(await page.inputValue("#tick"));
}

/**
 * The ids in the side panel's lists, with long ones opened.
 * @param {Page} page
 * @returns {Promise<Record<string, string[]>>}
 */
export function listsOf(page) {
  return page.evaluate(async (lists) => {
    await new Promise(requestAnimationFrame);
    const ids = (/** @type {string} */ list) => {
      const more = () => document.querySelector(`#${list} button:not([data-id])`);
      while (more()) more().click();
      return [...document.querySelectorAll(`#${list} button`)].map((chip) => chip.dataset.id);
    };
    return Object.fromEntries(lists.map((list) => [list, ids(list)]));
  }, LISTS);
}

/**
 * What those lists should be.
 * @param {Traced[]} entities
 * @param {number} id
 */
export function listsIn(entities, id) {
  const { sees, entered, left } = entities.find((entity) => entity.id === id);
  const watchers = entities.filter((other) => other.sees.includes(id)).map((other) => other.id);
  const lists = Object.entries({ sees, entered, left, watchers });
  return Object.fromEntries(lists.map(([list, ids]) => [list, ids.map(String)]));
}

/**
 * What the page says of the cell that is some pixels from the map's centre.
 * @param {Page} page
 */
export async function hover(page, dx = 0, dy = 0) {
  const { x, y, width, height } = await page.locator("#stage").boundingBox();
  await page.mouse.move(x + width / 2 + dx + 1, y + height / 2 + dy);
  await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy);
  await drawn(page);
  return page.textContent("#hover");
}

/** @param {Page} page */
export async function picture(page) {
  await drawn(page);
  return page.evaluate(() => document.getElementById("stage").toDataURL());
}
