// The part of the address after `#`, which keeps the tick, the selection and the view.

import { NOBODY } from "./cursor.js";
import { altitudeText, clamp } from "./dom.js";
import { HEATS, LAYOUTS } from "./player.js";
import { frameOfTick } from "./replay.js";

/** @import { Player } from "./player.js" */

/** @param {Player} player */
export function linkOf(player) {
  const {
    replay,
    frame,
    selected,
    target,
    lookout,
    aim,
    layout,
    layer,
    cut,
    heat,
    camera,
    follows,
  } = player;
  const fields = [`tick=${replay.frames[frame].tick}`];
  if (selected !== NOBODY) fields.push(`select=${replay.ids[selected]}`);
  if (target !== NOBODY) fields.push(`target=${replay.ids[target]}`);
  if (lookout)
    fields.push(`from=${[lookout.x, lookout.y, lookout.layer]}`, `range=${player.range}`);
  if (aim) fields.push(`to=${[aim.x, aim.y, aim.layer]}`);
  fields.push(`layout=${layout}`, `layer=${layer}`);
  if (cut < Infinity) fields.push(`cut=${altitudeText(replay.altitude, cut)}`);
  if (heat !== "off") fields.push(`heat=${heat}`);
  if (camera)
    fields.push(
      `camera=${[camera.x, camera.y, camera.scale].map((value) => Number(value.toFixed(3)))}`,
    );
  if (follows) fields.push("follow=1");
  return `#${fields.join("&")}`;
}

/**
 * Goes where a link says. Returns a message if the page lacks something that it names.
 * @param {Player} player
 * @param {string} link
 */
export function followLink(player, link) {
  if (link.length <= 1) return "";
  const { replay } = player;
  const fields = new URLSearchParams(link.slice(1));
  const tick = fields.get("tick");
  player.fit();
  player.step((frameOfTick(replay, tick ?? "") ?? 0) - player.frame);
  let lack =
    tick === null || tick === String(replay.frames[player.frame].tick) ? "" : `tick ${tick}`;

  const entity = (/** @type {string} */ field) => {
    const who = fields.get(field);
    if (who === null) return NOBODY;
    const slot = replay.ids.includes(who)
      ? replay.ids.indexOf(who)
      : replay.slotNames.indexOf(replay.names.indexOf(who));
    if (slot === NOBODY) lack ||= `entity ${who}`;
    return slot;
  };
  const cell = (/** @type {string} */ field) => {
    if (!fields.has(field)) return null;
    const [x, y, layer = 1] = (fields.get(field) ?? "").split(",").map(Number);
    const { area, layers } = replay;
    const isWithin = (/** @type {number} */ offset, /** @type {number} */ size) =>
      Number.isInteger(offset) && offset >= 0 && offset < size;
    if (
      isWithin(x - area.x, area.width) &&
      isWithin(y - area.y, area.height) &&
      layers.includes(layer)
    )
      return { x, y, layer };
    lack ||= `cell ${fields.get(field)}`;
    return null;
  };
  player.layout = LAYOUTS.find((layout) => layout === fields.get("layout")) ?? player.layout;
  player.follows = fields.get("follow") === "1";
  player.select(entity("select"));
  player.target = player.selected === NOBODY ? NOBODY : entity("target");
  const lookout = cell("from");
  if (lookout) {
    player.lookFrom(lookout);
    player.aim = cell("to");
    player.range = clamp(Math.round(Number(fields.get("range"))) || player.range, 1, 255);
  }
  player.layer =
    replay.layers.find((layer) => String(layer) === fields.get("layer")) ?? player.layer;
  player.cutAt(
    (Number.parseFloat(fields.get("cut") ?? "") - replay.altitude.base) / replay.altitude.unit,
  );
  player.heat = HEATS.find((heat) => heat === fields.get("heat")) ?? "off";
  const [x, y, scale] = (fields.get("camera") ?? "").split(",").map(Number);
  if ([x, y, scale].every(Number.isFinite) && scale > 0) player.look({ x, y, scale });
  return lack && `This page has no ${lack}.`;
}
