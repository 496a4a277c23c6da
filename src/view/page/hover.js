// What the page says of the cell under the pointer.

import { isSamePos } from "./bytes.js";
import { posText, rounded } from "./dom.js";
import { ENDLESS } from "./profiles.js";

/** @import { Pos } from "./bytes.js" */
/** @import { Scene } from "./player.js" */
/** @import { Terrain } from "./terrain.js" */

const MOST_NAMED = 4;
const PASSAGE_WORDS = { barrier: "no step", lift: "portal", portal: "portal", ramp: "ramp" };

/** @param {Scene} scene */
export function describeHover({ hover, terrain, cursor, passages, heat }) {
  if (!hover) return "";
  const { x, y, layer } = hover;
  const parts = describeCell(terrain, hover);
  for (const { kind, from, to } of passages) {
    if (isSamePos(from, hover)) parts.push(`${PASSAGE_WORDS[kind]} to ${posText(to)}`);
  }
  if (heat) parts.push(`${heat.unit}: ${heat.sum(hover)}`);
  const here = cursor.present.filter((slot) => cursor.x[slot] === x && cursor.y[slot] === y);
  for (const slot of here.slice(0, MOST_NAMED)) {
    parts.push(
      cursor.label(slot) + (cursor.layer[slot] === layer ? "" : ` on layer ${cursor.layer[slot]}`),
    );
  }
  if (here.length > MOST_NAMED) parts.push(`${here.length - MOST_NAMED} more`);
  return parts.join(" \u00b7 ");
}

/**
 * Its position and kind and, where the map has them, its heights and its point in the world.
 * @param {Terrain} terrain
 * @param {Pos} at
 */
export function describeCell(terrain, at) {
  const { kinds, blocksSight, hasHeights, world } = terrain.replay;
  const [kind, { floor, bottom, top }] = [
    terrain.get(at.x, at.y, at.layer),
    terrain.profiles.get(at),
  ];
  const parts = [`${posText(at)} ${kinds[kind]}`];
  if (kind === 0) return parts;
  if (hasHeights) {
    const spans = [`height ${floor}`];
    if (bottom < floor) spans.push(`ground ${bottom === ENDLESS ? "up" : bottom} to ${floor}`);
    if (floor < top && (blocksSight[kind] || kinds[kind] === "window"))
      spans.push(`body ${floor} to ${top}`);
    parts.push(spans.join(", "));
  }
  if (world) {
    const [origin, ...steps] = world;
    const along = (/** @type {number} */ start, /** @type {number} */ axis) =>
      [at.x + 0.5, at.y + 0.5, floor].reduce(
        (sum, count, step) => sum + count * (steps[step][axis] - start),
        start,
      );
    parts.push(`@${origin.map(along).map(rounded)}`);
  }
  return parts;
}
