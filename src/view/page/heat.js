// Sums over every frame, by cell.

import { Cursor, NOBODY } from "./cursor.js";
import { pixelsOf, Tiles } from "./tiles.js";

/** @import { Replay } from "./replay.js" */

/** Brightness alone carries the order, so it reads the same with any colour vision. */
export const HEAT_RAMP = [
  "#3b1c6b",
  "#641f80",
  "#8f2c80",
  "#bb3b76",
  "#e35560",
  "#f88152",
  "#fdb863",
  "#fcf3a8",
];
export const HEAT_COLOURS = pixelsOf(["#000000", ...HEAT_RAMP]);

/** @type {Record<string, { unit: string, weigh: (cursor: Cursor, slot: number) => number }>} */
const MEASURES = {
  presence: { unit: "ticks spent", weigh: () => 1 },
  pairs: { unit: "pairs", weigh: (cursor, slot) => cursor.setSize[slot] },
  changes: { unit: "enters and leaves", weigh: (cursor, slot) => cursor.changes[slot] },
};

/**
 * @param {number} x
 * @param {number} y
 * @param {number} layer
 */
function heatKey(x, y, layer) {
  return (layer * 16384 + y) * 16384 + x;
}

export class Heat extends Tiles {
  /** @type {Map<number, number>} */
  #sums = new Map();

  /**
   * @param {Replay} replay
   * @param {string} measure
   */
  constructor(replay, measure) {
    super();
    const { unit, weigh } = MEASURES[measure];
    this.unit = unit;
    const cursor = new Cursor(replay);
    for (let frame = 0; frame < replay.frames.length; frame++) {
      cursor.seek(frame, NOBODY);
      for (const slot of cursor.present) {
        const weight = cursor.isOutside[slot] ? 0 : weigh(cursor, slot);
        const key = heatKey(cursor.x[slot], cursor.y[slot], cursor.layer[slot]);
        if (weight > 0) this.#sums.set(key, (this.#sums.get(key) ?? 0) + weight);
      }
    }
    // The scale ends short of the hottest cells, or one idle entity would flatten all the rest.
    const sorted = Float64Array.from(this.#sums.values()).sort();
    this.high = sorted[Math.floor(sorted.length * 0.98)] ?? 0;
    for (const [key, sum] of this.#sums) {
      const at = {
        x: key % 16384,
        y: Math.floor(key / 16384) % 16384,
        layer: Math.floor(key / 16384 ** 2),
      };
      this.set(at, Math.ceil(Math.min(1, sum / this.high) * HEAT_RAMP.length));
    }
  }

  /** @param {import("./bytes.js").Pos} at */
  sum({ x, y, layer }) {
    return this.#sums.get(heatKey(x, y, layer)) ?? 0;
  }
}
