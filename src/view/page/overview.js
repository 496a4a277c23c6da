// The side panel's fixed parts: notes, the search, failed expectations and the legends.

import { button, byId, make, swatch, typed } from "./dom.js";
import { signInk } from "./ground.js";
import { chip, figureSwatch } from "./inspector.js";
import { CELL_SIGNS, drawPassage, traceFigure } from "./symbols.js";

/** @import { Player } from "./player.js" */

const MOST_MATCHES = 20;
const MOST_GROUPS = 40;
const MOST_FAILURES = 500;

/** @param {Player} player */
export function showOverview(player) {
  const { title, notes } = player.replay;
  document.title = `${title} \u00b7 layersim`;
  byId("title").textContent = title;
  byId("notes").append(...notes.map((note) => make("li", note)));
  connectSearch(player, "search", (slot) => player.visit(slot));
  if (player.replay.ids.length === 0)
    byId("invitation").textContent = "Click a cell to see what it overlooks.";
  showFailures(player);
  showGroups(player);
  showLegend(player);
}

/**
 * The entities that answer to a text: exact matches first, then those that are here now.
 * @param {Player} player
 * @param {string} text
 */
function matching({ replay: { ids, names }, cursor }, text) {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return [];
  const isExact = (/** @type {number} */ slot) =>
    names[cursor.name[slot]].toLowerCase() === wanted || ids[slot] === wanted.replace(/^#/, "");
  const rank = (/** @type {number} */ slot) => (isExact(slot) ? 0 : 2) + (cursor.has(slot) ? 0 : 1);
  const slots = [...ids.keys()].filter((slot) => cursor.label(slot).toLowerCase().includes(wanted));
  return slots.sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {Player} player
 * @param {string} id Of the field.
 * @param {(slot: number) => void} choose
 */
export function connectSearch(player, id, choose) {
  const [search, matches] = [typed(id, HTMLInputElement), byId(`${id}-matches`)];
  const close = () => {
    search.value = "";
    search.blur();
    matches.replaceChildren();
  };
  search.addEventListener("input", () => {
    const slots = matching(player, search.value);
    matches.replaceChildren(
      ...slots.slice(0, MOST_MATCHES).map((slot) => chip(player, slot, choose)),
    );
    if (slots.length > MOST_MATCHES) matches.append(`and ${slots.length - MOST_MATCHES} more`);
    if (slots.length === 0 && search.value.trim()) matches.append("Nobody has that name or id.");
  });
  search.addEventListener("keydown", ({ key }) => {
    const [first] = key === "Enter" ? matching(player, search.value) : [];
    if (first !== undefined) choose(first);
    if (first !== undefined || key === "Escape") close();
  });
  matches.addEventListener("click", close);
}

/** @param {Player} player */
function showFailures(player) {
  const all = player.replay.frames.flatMap(({ tick, failures }, frame) =>
    failures.map((failure) => ({ tick, frame, ...failure })),
  );
  const items = all.slice(0, MOST_FAILURES).map(({ tick, frame, place, message }) => {
    const where = Object.assign(make("div", place), { className: "quiet" });
    return make(
      "li",
      button(() => player.step(frame - player.frame), make("b", `Tick ${tick}: `), message, where),
    );
  });
  if (all.length > MOST_FAILURES) items.push(make("li", "The rest are on the timeline."));
  byId("failures-section").hidden = all.length === 0;
  byId("failures-count").textContent = `(${all.length})`;
  byId("failures").append(...items);
}

/** @param {Player} player */
function showGroups(player) {
  const { names, slotNames, stays, palette } = player.replay;
  /** @type {number[][]} */
  const members = names.map(() => []);
  for (const [slot, name] of slotNames.entries()) {
    if (stays[slot]) members[name].push(slot);
  }
  const groups = [...members.entries()].filter(([, slots]) => slots.length > 0);
  for (const [name, slots] of groups.slice(0, MOST_GROUPS)) {
    const visit = () => {
      const here = slots.filter((slot) => player.cursor.has(slot));
      player.visitNext(here.length > 0 ? here : slots, 1);
    };
    const count = slots.length > 1 ? ` \u00d7${slots.length.toLocaleString("en")}` : "";
    byId("groups").append(
      button(visit, figureSwatch(palette, name), (names[name] || "no name") + count),
    );
  }
  if (groups.length > MOST_GROUPS)
    byId("groups").append(`and ${groups.length - MOST_GROUPS} more names`);
  if (groups.length === 0) byId("groups").append("None.");
}

/** @param {Player} player */
function showLegend({ replay, terrain }) {
  const { kinds, palette, passages, layers } = replay;
  const { cells, floors, inks } = palette;
  /**
   * @param {string} text
   * @param {string} ground
   * @param {(pen: CanvasRenderingContext2D) => void} [draw]
   */
  const add = (text, ground, draw) => {
    const picture = swatch((pen) => {
      pen.fillStyle = ground;
      pen.fillRect(0, 0, 1, 1);
      draw?.(pen);
    });
    byId("legend").append(make("li", picture, text));
  };
  const isShaded = replay.floors && replay.floors.low < replay.floors.high;
  const used = new Set([...terrain.kinds].map((index) => kinds[index]));
  for (const kind of new Set(kinds)) {
    if (kind === "void" || !used.has(kind) || (kind === "floor" && isShaded)) continue;
    add(kind, cells[kinds.indexOf(kind)], (pen) => {
      pen.fillStyle = signInk(kind);
      pen.fill(CELL_SIGNS.get(kind) ?? new Path2D());
    });
  }
  if (isShaded) {
    add("lowest floor", palette.shades[0]);
    add("highest floor", palette.shades[palette.shades.length - 1]);
  } else if (layers.length > 1) add("higher floor", floors[1]);
  const [from, to] = [
    { x: 0, y: 0, layer: 1 },
    { x: 1, y: 0, layer: 2 },
  ];
  for (const kind of new Set(passages.map((passage) => passage.kind))) {
    const text = {
      ramp: "ramp",
      lift: "portal up, down",
      portal: "portal",
      barrier: "no step here",
    }[kind];
    add(text, floors[0], (pen) => drawPassage(pen, { kind, from, to }, palette));
  }
  add("in view", floors[0], (pen) => {
    pen.fillStyle = `${inks.light}4d`;
    pen.fillRect(0, 0, 1, 1);
  });
  if (layers.length === 1) return;
  add("in view, below", floors[1], (pen) => {
    pen.fillStyle = inks.light;
    pen.fillRect(0.39, 0.39, 0.22, 0.22);
  });
  add("entity below", floors[1], (pen) => {
    traceFigure(pen, 0, { x: 0.5, y: 0.5 }, 0.3);
    Object.assign(pen, {
      fillStyle: inks.background,
      strokeStyle: palette.groups[0],
      lineWidth: 0.1,
    });
    pen.fill();
    pen.stroke();
  });
}
