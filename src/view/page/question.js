// The side panel's answers: why the selected entity sees its target or not, and what a cell sees.

import { NOBODY } from "./cursor.js";
import { byId, clamp, counted, make, typed } from "./dom.js";
import { describeCell } from "./hover.js";
import { connectSearch } from "./overview.js";

/** @import { Player, Scene } from "./player.js" */

/** @param {Player} player */
export function connectQuestions(player) {
  connectSearch(player, "target", (slot) => (player.target = slot));
  byId("close-lookout").addEventListener("click", () => player.lookFrom(null));
  const range = typed("range", HTMLInputElement);
  range.addEventListener("input", () => {
    if (range.value) player.range = clamp(Math.round(range.valueAsNumber), 1, 255);
  });
}

/**
 * @param {Player} player
 * @param {Scene} scene
 */
export function showAnswers(player, scene) {
  const { lookout, terrain, range, selected, target, cursor } = player;
  byId("invitation").hidden = selected !== NOBODY || lookout !== null;
  byId("lookout").hidden = !lookout;
  const cells = counted(
    scene.view.reduce((sum, run) => sum + run.length, 0),
    "cell",
  );
  byId("own-view").textContent = scene.view.length > 0 ? `${cells} in view.` : "";
  if (lookout) {
    byId("lookout-facts").textContent = describeCell(terrain, lookout).join(" \u00b7 ");
    byId("lookout-view").textContent = `${cells} in view.`;
    const field = typed("range", HTMLInputElement);
    if (document.activeElement !== field) field.value = String(range);
  }
  const isAsked = target !== NOBODY && cursor.has(selected);
  byId("why").replaceChildren(...(isAsked ? answer(player, scene) : []));
}

/**
 * @param {Player} player
 * @param {Scene} scene
 */
function answer({ cursor, selected, target, reasons, replay, frame }, { line }) {
  if (!cursor.has(target)) return [`${cursor.label(target)} is not here on this tick.`];
  const verb = cursor.sees.has(target) ? "sees" : "does not see";
  const verdict = `${cursor.label(selected)} ${verb} ${cursor.label(target)}`;
  const reason = reasons.find(cursor, target, line);
  if (reason) return [`${verdict}: ${reason}`];
  // A line must not break within a flag.
  const flags = [
    `--tick ${replay.frames[frame].tick}`,
    `--watcher ${replay.ids[selected]}`,
    `--target ${replay.ids[target]}`,
  ].flatMap((flag) => [" ", make("span", flag)]);
  return [`${verdict}. For the reason, run`, make("code", replay.why, ...flags)];
}
