// Sums over every frame, by cell.

import { Cursor, NOBODY } from "./cursor.js";
import { make, penOf } from "./dom.js";
import { cellKey, Tiles } from "./tiles.js";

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
const HEAT_STEPS = 64;

/** The ramp in steps, after one colour for nothing. */
function heatColours() {
  const canvas = Object.assign(make("canvas"), { width: HEAT_STEPS + 1, height: 1 });
  const pen = penOf(canvas);
  const ramp = pen.createLinearGradient(1, 0, canvas.width, 0);
  for (const [index, colour] of HEAT_RAMP.entries())
    ramp.addColorStop(index / (HEAT_RAMP.length - 1), colour);
  pen.fillStyle = ramp;
  pen.fillRect(1, 0, HEAT_STEPS, 1);
  return new Uint32Array(pen.getImageData(0, 0, canvas.width, 1).data.buffer);
}

/** @type {Record<string, { unit: string, weigh: (cursor: Cursor, slot: number) => number }>} */
const MEASURES = {
  presence: { unit: "ticks spent", weigh: () => 1 },
  pairs: { unit: "pairs", weigh: (cursor, slot) => cursor.setSize[slot] },
  changes: { unit: "enters and leaves", weigh: (cursor, slot) => cursor.changes[slot] },
};

export class Heat extends Tiles {
  /** @type {Map<number, number>} */
  #sums = new Map();
  colours = heatColours();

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
        const key = cellKey(cursor.pos(slot));
        if (weight > 0) this.#sums.set(key, (this.#sums.get(key) ?? 0) + weight);
      }
    }
    this.high = [...this.#sums.values()].reduce((high, sum) => Math.max(high, sum), 0);
    for (const [key, sum] of this.#sums) {
      const at = {
        x: key % 16384,
        y: Math.floor(key / 16384) % 16384,
        layer: Math.floor(key / 16384 ** 2),
      };
      // By the root, or one idle entity would flatten all the rest.
      this.set(at, 1 + Math.floor(Math.sqrt(sum / this.high) * (HEAT_STEPS - 1)));
    }
  }

  /** @param {import("./bytes.js").Pos} at */
  sum(at) {
    return this.#sums.get(cellKey(at)) ?? 0;
  }
}
