// The bars above and below the map.

import { NOBODY } from "./cursor.js";
import { altitudeText, byId, counted, typed } from "./dom.js";
import { HEAT_RAMP } from "./heat.js";
import { ZOOM } from "./keys.js";
import { shownLayers } from "./layout.js";
import { linkOf } from "./link.js";
import { SPEEDS } from "./player.js";
import { frameOfTick } from "./replay.js";
import { failureAt } from "./timeline.js";

/** @import { Player, Scene } from "./player.js" */

let statusTimer = 0;

/**
 * Shows a message over the map for a few seconds.
 * @param {string} message
 */
export function announce(message) {
  byId("status").textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => (byId("status").textContent = ""), 4000);
}

/** @param {Player} player */
async function copyLink(player) {
  history.replaceState(null, "", linkOf(player));
  try {
    await navigator.clipboard.writeText(location.href);
    announce("The link is copied.");
  } catch {
    announce("Copy the link from the address bar.");
  }
}

/** @param {Player} player */
export function connectControls(player) {
  const { replay } = player;
  const clicks = {
    play: () => player.togglePlay(),
    back: () => player.step(-1),
    forward: () => player.step(1),
    fit: () => player.fit(),
    "zoom-in": () => player.zoom(ZOOM),
    "zoom-out": () => player.zoom(1 / ZOOM),
    deselect: () => player.select(NOBODY),
    follow: () => player.toggleFollow(),
    copy: () => copyLink(player),
    "help-button": () => typed("help", HTMLDialogElement).showModal(),
  };
  for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);

  byId("layer").append(
    ...replay.layers.map((layer) => new Option(`layer ${layer}`, String(layer))),
  );
  byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}\u00d7`, String(speed))));
  /** @type {Record<string, (value: string) => unknown>} */
  const choices = {
    layout: (value) => player.arrangeAs(value),
    layer: (value) => (player.layer = Number(value)),
    heat: (value) => (player.heat = value),
    speed: (value) => (player.speed = Number(value)),
  };
  for (const [id, choose] of Object.entries(choices)) {
    const menu = typed(id, HTMLSelectElement);
    menu.addEventListener("input", () => choose(menu.value));
  }

  const [scrub, tick] = [typed("scrub", HTMLInputElement), typed("tick", HTMLInputElement)];
  scrub.max = String(player.lastFrame);
  scrub.addEventListener("input", () => player.step(scrub.valueAsNumber - player.frame));
  scrub.addEventListener("click", (event) => {
    const frame = failureAt(replay, event);
    if (frame !== undefined) player.step(frame - player.frame);
  });
  tick.addEventListener("change", () => {
    player.step((frameOfTick(replay, tick.value) ?? player.frame) - player.frame);
    tick.blur();
  });
  const cut = typed("cut", HTMLInputElement);
  byId("cut-control").hidden = !replay.floors;
  // Its last step is past the highest cut, and means none.
  if (replay.floors)
    Object.assign(cut, { min: replay.floors.low, max: replay.floors.high + replay.eye + 1 });
  cut.addEventListener("input", () => player.cutAt(cut.valueAsNumber));
  byId("last").textContent = `of ${replay.frames[player.lastFrame].tick}`;
  byId("heat-ramp").style.background = `linear-gradient(to right, ${HEAT_RAMP})`;
}

/**
 * @param {Player} player
 * @param {Scene} scene
 */
export function showControls(player, { heat }) {
  const { layout, layer, speed, frame, replay } = player;
  for (const [id, value] of Object.entries({ layout, layer, speed, heat: player.heat })) {
    const menu = typed(id, HTMLSelectElement);
    if (menu.value !== String(value)) menu.value = String(value);
  }
  const showsAll =
    layout !== "stacked" &&
    shownLayers(layout, replay.layers, layer).length === replay.layers.length;
  typed("layer", HTMLSelectElement).disabled = showsAll || replay.layers.length === 1;
  setText("layer-role", { stacked: "Up to", alone: "Only" }[layout] ?? "Around");
  const [cut, isCut] = [typed("cut", HTMLInputElement), player.cut < Infinity];
  cut.value = isCut ? String(player.cut) : cut.max;
  setText("cut-text", isCut ? altitudeText(replay.altitude, player.cut) : "none");
  setText("play", player.isPlaying ? "Pause" : "Play");
  typed("follow", HTMLInputElement).checked = player.follows;

  const { tick, entities, pairs } = replay.frames[frame];
  const [scrub, field] = [typed("scrub", HTMLInputElement), typed("tick", HTMLInputElement)];
  scrub.value = String(frame);
  scrub.setAttribute("aria-valuetext", `tick ${tick}`);
  if (document.activeElement !== field) field.value = String(tick);
  setText("counts", `${counted(entities, "entity", "entities")}, ${counted(pairs, "pair")}`);

  byId("heat-key").hidden = !heat;
  setText("heat-low", heat ? `${heat.unit} on a cell: 0` : "");
  setText(
    "heat-high",
    heat ? `${heat.high.toLocaleString("en")}, and a quarter of that midway` : "",
  );
}

/**
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
