// The part of the address after `#`, which keeps the tick, the selection and the view.

import { NOBODY } from "./cursor.js";
import { HEATS, LAYOUTS } from "./player.js";
import { frameOfTick } from "./replay.js";

/** @import { Player } from "./player.js" */

/** @param {Player} player */
export function linkOf({ replay, frame, selected, layout, layer, heat, camera, follows }) {
  const fields = [`tick=${replay.frames[frame].tick}`];
  if (selected !== NOBODY) fields.push(`select=${replay.ids[selected]}`);
  fields.push(`layout=${layout}`, `layer=${layer}`);
  if (heat !== "off") fields.push(`heat=${heat}`);
  if (camera)
    fields.push(
      `camera=${[camera.x, camera.y, camera.scale].map((value) => Number(value.toFixed(3)))}`,
    );
  if (follows) fields.push("follow=1");
  return `#${fields.join("&")}`;
}

/**
 * Goes where a link says. Returns a message if the page lacks its tick or its entity.
 * @param {Player} player
 * @param {string} link
 */
export function followLink(player, link) {
  if (link.length <= 1) return "";
  const { replay } = player;
  const fields = new URLSearchParams(link.slice(1));
  const [tick, who] = [fields.get("tick"), fields.get("select")];
  player.step((frameOfTick(replay, tick ?? "") ?? 0) - player.frame);

  const slot = replay.ids.indexOf(who ?? "");
  const named = replay.slotNames.indexOf(who === null ? -1 : replay.names.indexOf(who));
  player.layout = LAYOUTS.find((layout) => layout === fields.get("layout")) ?? player.layout;
  player.select(slot === NOBODY ? named : slot);
  player.layer =
    replay.layers.find((layer) => String(layer) === fields.get("layer")) ?? player.layer;
  player.heat = HEATS.find((heat) => heat === fields.get("heat")) ?? "off";
  player.fit();
  const [x, y, scale] = (fields.get("camera") ?? "").split(",").map(Number);
  if ([x, y, scale].every(Number.isFinite) && scale > 0) player.look({ x, y, scale });
  player.follows = fields.has("follow");

  if (tick !== null && tick !== String(replay.frames[player.frame].tick))
    return `This page has no tick ${tick}.`;
  return who !== null && player.selected === NOBODY ? `This page has no entity ${who}.` : "";
}
