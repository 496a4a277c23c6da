// How high each cell is, as `src/view/cells.rs` writes it.

import { BLOCK, blockKey, cellKey } from "./tiles.js";

/** @import { Bytes, Pos } from "./bytes.js" */
/** @import { Tiles } from "./tiles.js" */

/**
 * @typedef {object} Profile A span that is missing starts and ends at the floor.
 * @property {number} floor
 * @property {number} bottom Of the ground under the floor.
 * @property {number} top Of the body on the floor.
 */

export const ENDLESS = -(2 ** 20);

/**
 * @param {Bytes} bytes
 * @returns {Profile}
 */
export function readProfile(bytes, lastFloor = 0) {
  const [step, depth, height] = [bytes.number(), bytes.number(), bytes.number()];
  const floor = lastFloor + (step & 1 ? -(step >> 1) : step >> 1);
  const bottom = depth === 1 ? ENDLESS : floor - Math.max(0, depth - 1);
  return { floor, bottom, top: floor + height };
}

export class Profiles {
  /** @type {Map<number, Int32Array>[]} By layer, the blocks with heights of their own. */
  #blocks = [];
  /** @type {Map<number, Profile>} */
  #edited = new Map();
  /** @type {Map<number, Pos>} The corners of the chunks with any other than default heights. */
  unevenChunks = new Map();

  /**
   * @param {Bytes} bytes
   * @param {Tiles} cells
   * @param {unknown[]} kinds
   */
  constructor(bytes, cells, kinds) {
    this.cells = cells;
    this.defaults = bytes.many(() => kinds.map(() => readProfile(bytes)));
    bytes.many(() => {
      const { x, y, layer } = bytes.pos();
      const numbers = new Int32Array(3 * BLOCK * BLOCK);
      let floor = 0;
      for (const [index, kind] of cells
        .blocks(layer)
        .get(blockKey(x, y))
        ?.pattern.cells.entries() ?? []) {
        if (kind === 0) continue;
        const profile = readProfile(bytes, floor);
        floor = profile.floor;
        numbers.set([floor, profile.bottom, profile.top], 3 * index);
      }
      this.unevenChunks.set(blockKey(x, y), { x, y, layer });
      this.#blocks[layer] ??= new Map();
      this.#blocks[layer].set(blockKey(x, y), numbers);
    });
  }

  /**
   * @param {Pos} at
   * @returns {Profile}
   */
  get(at) {
    const { x, y, layer } = at;
    const edited = this.#edited.size > 0 && this.#edited.get(cellKey(at));
    if (edited) return edited;
    const [kind, numbers] = [this.cells.get(x, y, layer), this.#blocks[layer]?.get(blockKey(x, y))];
    if (kind === 0 || !numbers) return this.defaults[layer - 1][kind];
    const index = 3 * ((y % BLOCK) * BLOCK + (x % BLOCK));
    return { floor: numbers[index], bottom: numbers[index + 1], top: numbers[index + 2] };
  }

  /**
   * @param {Pos} at
   * @param {Profile} profile
   */
  set(at, profile) {
    this.#edited.set(cellKey(at), profile);
    const corner = { x: at.x - (at.x % BLOCK), y: at.y - (at.y % BLOCK), layer: at.layer };
    this.unevenChunks.set(blockKey(at.x, at.y), corner);
  }
}
