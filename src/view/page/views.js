// The cells that the engine found visible from each position. The page only looks them up.

import { Bytes } from "./bytes.js";

/** @import { Pos } from "./bytes.js" */

/** @typedef {Pos & { length: number }} Run Cells of one row, from west to east. */

/**
 * @param {Pos} pos
 * @param {number} range
 */
function viewKey({ x, y, layer }, range) {
  return ((range * 256 + layer) * 16384 + y) * 16384 + x;
}

export class Views {
  /**
   * For each position and range: a frame and the mask that holds from then on, again and again.
   * @type {Map<number, number[]>}
   */
  #histories = new Map();

  /**
   * @param {Uint8Array} index
   * @param {Uint8Array} masks
   */
  constructor(index, masks) {
    this.masks = masks;
    /** @type {number[]} */
    this.starts = [];
    for (const bytes = new Bytes(masks); !bytes.isDone; bytes.take(bytes.number())) {
      this.starts.push(bytes.at);
    }
    for (let bytes = new Bytes(index), key = 0; !bytes.isDone; ) {
      key += bytes.number();
      const history = this.#histories.get(key) ?? [];
      history.push(bytes.number(), bytes.number());
      this.#histories.set(key, history);
    }
  }

  /**
   * @param {Pos} from
   * @param {number} range
   * @param {number} frame
   */
  runs(from, range, frame) {
    const history = this.#histories.get(viewKey(from, range)) ?? [];
    const since = history.findLastIndex((value, index) => index % 2 === 0 && value <= frame);
    /** @type {Run[]} */
    const runs = [];
    if (since < 0) return runs;
    const mask = new Bytes(this.masks, this.starts[history[since + 1]]);
    const bytes = new Bytes(mask.take(mask.number()));
    const side = 2 * range + 1;
    for (let cell = 0; !bytes.isDone; ) {
      cell += bytes.number();
      const [row, length] = [Math.floor(cell / side), bytes.number()];
      const [x, y] = [from.x - range + (cell % side), from.y - range + (row % side)];
      runs.push({ x, y, layer: Math.floor(row / side) + 1, length });
      cell += length;
    }
    return runs;
  }
}
