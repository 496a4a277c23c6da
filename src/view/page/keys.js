// The keyboard, and the list of its keys.

import { NOBODY } from "./cursor.js";
import { byId, clamp, make, typed } from "./dom.js";
import { HEATS, LAYOUTS, SPEEDS } from "./player.js";

/** @import { Player } from "./player.js" */

const PAN = 80;
export const ZOOM = 1.5;

/**
 * The item some places on, stopping at the ends.
 * @param {number[]} items
 * @param {number} item
 * @param {number} by
 */
function neighbour(items, item, by) {
  return items[clamp(items.indexOf(item) + by, 0, items.length - 1)];
}

/**
 * @param {string[]} items
 * @param {string} item
 */
function cycled(items, item) {
  return items[(items.indexOf(item) + 1) % items.length];
}

/**
 * Each line of the help: the keys as it names them, what they do, and the action of each.
 * @param {Player} player
 * @returns {[string, string, Record<string, (event: KeyboardEvent) => unknown>][]}
 */
function bindings(player) {
  const step = (/** @type {number} */ way) => (/** @type {KeyboardEvent} */ event) =>
    player.step(event.shiftKey ? 10 * way : way);
  const speed = (/** @type {number} */ by) => () =>
    (player.speed = neighbour(SPEEDS, player.speed, by));
  const layer = (/** @type {number} */ by) => () =>
    (player.layer = neighbour(player.replay.layers, player.layer, by));
  const pan = (/** @type {number} */ x, /** @type {number} */ y) => () =>
    player.pan({ x: x * PAN, y: y * PAN });
  const zoom = (/** @type {number} */ factor) => () => player.zoom(factor);
  const visit = (/** @type {1 | -1} */ way) => () => player.visitNext(player.cursor.present, way);
  const { cursor, replay } = player;
  const raise = (/** @type {number} */ way) => () => {
    const highest = (replay.floors?.high ?? 0) + replay.eye + 1;
    player.cutAt(Math.min(player.cut, highest) + way * Math.ceil(replay.eye / 4));
  };
  const lookFromHere = () => {
    const { hover, selected } = player;
    player.lookFrom(hover ?? (cursor.isInside(selected) ? cursor.pos(selected) : null));
  };
  return [
    ["Space", "Play or pause", { " ": () => player.togglePlay() }],
    ["\u2190 \u2192", "Step a tick; with Shift, ten", { arrowleft: step(-1), arrowright: step(1) }],
    ["Home End", "First and last tick", { home: step(-Infinity), end: step(Infinity) }],
    [
      "[ ]",
      "Previous and next failure or, with none, event",
      { "[": () => player.skip(-1), "]": () => player.skip(1) },
    ],
    [", .", "Slower, faster", { ",": speed(-1), ".": speed(1) }],
    ["W A S D", "Pan", { w: pan(0, -1), a: pan(-1, 0), s: pan(0, 1), d: pan(1, 0) }],
    [
      "+ - 0",
      "Zoom in, out, and to fit",
      { "+": zoom(ZOOM), "=": zoom(ZOOM), "-": zoom(1 / ZOOM), 0: () => player.fit() },
    ],
    ["\u2191 \u2193", "A layer up or down", { arrowup: layer(1), arrowdown: layer(-1) }],
    ["C", "Cut at the height of the chosen cell's eye, or not", { c: () => player.toggleCut() }],
    ["PgUp PgDn", "Raise or lower the cut", { pageup: raise(1), pagedown: raise(-1) }],
    ["L", "Next layout", { l: () => player.arrangeAs(cycled(LAYOUTS, player.layout)) }],
    ["H", "Next heat map", { h: () => (player.heat = cycled(HEATS, player.heat)) }],
    ["/", "Find an entity", { "/": () => byId("search").focus() }],
    ["N P", "Select the next or previous entity", { n: visit(1), p: visit(-1) }],
    ["Y", "Ask why it does or does not see someone", { y: () => byId("target").focus() }],
    [
      "V",
      "The view from the cell under the pointer, or the selected entity's",
      { v: lookFromHere },
    ],
    ["F", "Follow the selected entity", { f: () => player.toggleFollow() }],
    ["Esc", "Clear the selection", { escape: () => player.select(NOBODY) }],
    ["?", "This list", { "?": () => typed("help", HTMLDialogElement).showModal() }],
  ];
}

/**
 * Whether the control that has the focus needs this key itself.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (target instanceof HTMLInputElement && target.type !== "range")
    return target.type !== "checkbox" || key === " ";
  if (target instanceof HTMLSelectElement) return [" ", "ArrowUp", "ArrowDown"].includes(key);
  return target instanceof HTMLButtonElement && key === " ";
}

/** @param {Player} player */
export function connectKeys(player) {
  const lines = bindings(player);
  const actions = new Map(lines.flatMap(([, , keys]) => Object.entries(keys)));
  byId("keys").append(
    ...lines.flatMap(([keys, meaning]) => [make("dt", keys), make("dd", meaning)]),
  );
  // A control that was clicked would otherwise keep the space bar for itself.
  let wasClicked = false;
  document.addEventListener("pointerdown", () => (wasClicked = true));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") wasClicked = false;
    const { target } = event;
    const yields =
      wasClicked &&
      event.key === " " &&
      target instanceof HTMLElement &&
      target.matches("button, select, [type=checkbox]") &&
      !target.closest("dialog");
    if (yields) target.blur();
    const action = actions.get(event.key.toLowerCase());
    // Many keyboards need AltGr, which can read as Ctrl and Alt, for the brackets.
    const isShortcut =
      (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key);
    if (
      !action ||
      isShortcut ||
      event.metaKey ||
      (belongsToControl(event) && !yields) ||
      typed("help", HTMLDialogElement).open
    )
      return;
    event.preventDefault();
    action(event);
  });
}
