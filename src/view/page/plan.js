// A map with heights as it is drawn: its floors shaded by height, and nothing over the cut.
// `src/draw/heights.rs` does the same for pictures.

import { clamp } from "./dom.js";
import { BLOCK, blockKey, patternOf, Tiles } from "./tiles.js";

/** @import { Pos } from "./bytes.js" */
/** @import { Profiles } from "./profiles.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Pattern } from "./tiles.js" */

/** Its bytes are the kinds of cell, and after those the shades. */
export class Plan extends Tiles {
  /**
   * @param {Replay} replay
   * @param {Profiles} profiles
   * @param {number} cut
   * @param {boolean} isStacked
   */
  constructor(replay, profiles, cut, isStacked) {
    super();
    this.replay = replay;
    this.profiles = profiles;
    this.cut = cut;
    this.isStacked = isStacked;
    this.low = replay.floors?.low ?? 0;
    this.high = Math.min(replay.floors?.high ?? 0, cut);
    this.floor = replay.kinds.indexOf("floor");
    this.wall = replay.kinds.indexOf("wall");
    for (const layer of replay.layers) this.#shareEvenBlocks(layer);
    for (const { x, y } of profiles.unevenChunks.values()) {
      const layers = replay.layers.filter((it) => profiles.cells.blocks(it).has(blockKey(x, y)));
      for (let index = 0; index < BLOCK * BLOCK; index++)
        this.paint(x + (index % BLOCK), y + Math.floor(index / BLOCK), layers);
    }
  }

  /**
   * Layers are drawn in their order, but a mesh may put a low cell on a high layer. So in a stack,
   * a cell that lies under one of a lower layer is left out.
   * @param {number} x
   * @param {number} y
   */
  paint(x, y, layers = this.replay.layers) {
    let highest = -Infinity;
    for (const layer of layers) {
      const at = { x, y, layer };
      let byte = this.#byteOf(at);
      if (byte && this.isStacked) {
        const { floor } = this.profiles.get(at);
        if (floor < highest) byte = 0;
        highest = Math.max(highest, floor);
      }
      if (byte !== this.get(x, y, layer)) this.set(at, byte);
    }
  }

  /** @param {number} layer */
  #shareEvenBlocks(layer) {
    /** @type {Map<Pattern, Pattern>} */
    const drawn = new Map();
    for (const [key, { x, y, pattern }] of this.profiles.cells.blocks(layer)) {
      if (this.profiles.unevenChunks.has(key)) continue;
      const draw = (/** @type {number} */ _, /** @type {number} */ index) =>
        this.#byteOf({ x: x + (index % BLOCK), y: y + Math.floor(index / BLOCK), layer });
      const own = drawn.get(pattern) ?? patternOf(pattern.cells.map(draw));
      drawn.set(pattern, own);
      this.share({ x, y, layer }, own);
    }
  }

  /** @param {Pos} at */
  #byteOf(at) {
    const { low, high, cut, replay, profiles } = this;
    const kind = profiles.cells.get(at.x, at.y, at.layer);
    if (kind === 0) return 0;
    const { floor, bottom } = profiles.get(at);
    if (floor > cut) return bottom <= cut ? this.wall : 0;
    if (kind !== this.floor || low >= high) return kind;
    const steps = replay.palette.shades.length - 1;
    return (
      replay.kinds.length + Math.floor(((clamp(floor, low, high) - low) * steps) / (high - low))
    );
  }
}
