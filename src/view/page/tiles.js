// A byte for each cell, in blocks as the engine has them, and each block as a small picture.

import { make, penOf } from "./dom.js";

/** @import { Pos } from "./bytes.js" */

export const BLOCK = 128;

/**
 * @typedef {object} Pattern The cells of a block. Many blocks may share one.
 * @property {Uint8Array} cells
 * @property {Map<Uint32Array, HTMLCanvasElement>} pictures By the colours that they are in.
 *
 * @typedef {{ x: number, y: number, pattern: Pattern, isShared: boolean }} Block
 */

/**
 * @param {Uint8Array} cells
 * @returns {Pattern}
 */
export function patternOf(cells) {
  return { cells, pictures: new Map() };
}

/**
 * @param {number} x
 * @param {number} y
 */
export function blockKey(x, y) {
  return (y >> 7) * BLOCK + (x >> 7);
}

/** @param {Pos} at */
export function cellKey({ x, y, layer }) {
  return (layer * 16384 + y) * 16384 + x;
}

export class Tiles {
  /** @type {Map<number, Block>[]} */
  #layers = [];

  /** @param {number} layer */
  blocks(layer) {
    this.#layers[layer] ??= new Map();
    return this.#layers[layer];
  }

  /**
   * @param {Pos} corner
   * @param {Pattern} pattern
   */
  share({ x, y, layer }, pattern) {
    const block = { x, y, pattern, isShared: true };
    this.blocks(layer).set(blockKey(x, y), block);
    return block;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} layer
   */
  get(x, y, layer) {
    const block = this.#layers[layer]?.get(blockKey(x, y));
    return block ? block.pattern.cells[(y % BLOCK) * BLOCK + (x % BLOCK)] : 0;
  }

  /**
   * The highest of these layers that has a cell in a column, or 0.
   * @param {number} x
   * @param {number} y
   * @param {number[]} layers
   */
  top(x, y, layers) {
    return layers.findLast((layer) => this.get(x, y, layer) !== 0) ?? 0;
  }

  /**
   * @param {Pos} at
   * @param {number} value
   */
  set({ x, y, layer }, value) {
    const corner = { x: x - (x % BLOCK), y: y - (y % BLOCK), layer };
    const block =
      this.blocks(layer).get(blockKey(x, y)) ??
      this.share(corner, patternOf(new Uint8Array(BLOCK * BLOCK)));
    if (block.isShared) block.pattern = patternOf(block.pattern.cells.slice());
    block.isShared = false;
    block.pattern.cells[(y % BLOCK) * BLOCK + (x % BLOCK)] = value;
    block.pattern.pictures.clear();
  }
}

/**
 * A pixel for each cell.
 * @param {Pattern} pattern
 * @param {Uint32Array} colours
 */
export function pictureOf({ cells, pictures }, colours) {
  let canvas = pictures.get(colours);
  if (!canvas) {
    canvas = Object.assign(make("canvas"), { width: BLOCK, height: BLOCK });
    const image = new ImageData(BLOCK, BLOCK);
    const pixels = new Uint32Array(image.data.buffer);
    for (let index = 0; index < pixels.length; index++) pixels[index] = colours[cells[index]];
    penOf(canvas).putImageData(image, 0, 0);
    pictures.set(colours, canvas);
  }
  return canvas;
}

/**
 * Pixel values for `#rrggbb` colours. The first stands for nothing, and is transparent.
 * @param {string[]} colours
 */
export function pixelsOf(colours) {
  const channels = colours.flatMap((colour, index) => [
    ...[1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16)),
    index === 0 ? 0 : 255,
  ]);
  return new Uint32Array(Uint8Array.from(channels).buffer);
}
