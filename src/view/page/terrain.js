// The map as it is on one frame.

import { Bytes } from "./bytes.js";
import { BLOCK, patternOf, pixelsOf, Tiles } from "./tiles.js";

/** @import { Replay } from "./replay.js" */

export class Terrain extends Tiles {
  #frame = 0;

  /**
   * @param {Replay} replay
   * @param {Uint8Array} data
   */
  constructor(replay, data) {
    super();
    this.replay = replay;
    const bytes = new Bytes(data);
    const patterns = bytes.many(() => patternOf(bytes.take(BLOCK * BLOCK)));
    bytes.many(() => this.share(bytes.pos(), patterns[bytes.number()]));

    /** The kinds of cell that the map ever has. */
    this.kinds = new Set(replay.frames.flatMap(({ edits }) => edits.map(({ after }) => after)));
    const isUsed = new Uint8Array(replay.kinds.length);
    for (const { cells } of patterns) for (const kind of cells) isUsed[kind] = 1;
    for (const [kind, used] of isUsed.entries()) if (used) this.kinds.add(kind);

    const { cells, floors } = replay.palette;
    const floor = replay.kinds.indexOf("floor");
    this.colours = floors.map((colour) => pixelsOf(cells.with(floor, colour)));
    this.silhouette = pixelsOf(cells.map(() => "#000000"));
  }

  /** @param {number} frame */
  seek(frame) {
    const { frames } = this.replay;
    while (this.#frame < frame) {
      for (const { at, after } of frames[++this.#frame].edits) this.set(at, after);
    }
    while (this.#frame > frame) {
      for (const { at, before } of frames[this.#frame--].edits) this.set(at, before);
    }
  }

  /** @param {number} layer */
  coloursOf(layer) {
    return this.colours[(layer - 1) % this.colours.length];
  }

  passages() {
    const frame = this.#frame;
    return this.replay.passages.filter(
      ({ first, end }) => first <= frame && frame < (end ?? Infinity),
    );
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
}
