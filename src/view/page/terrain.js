// The map as it is on one frame.

import { Bytes } from "./bytes.js";
import { Plan } from "./plan.js";
import { Profiles } from "./profiles.js";
import { BLOCK, cellKey, patternOf, pixelsOf, Tiles } from "./tiles.js";

/** @import { Pos } from "./bytes.js" */
/** @import { Profile } from "./profiles.js" */
/** @import { CellState, Replay } from "./replay.js" */

/** @typedef {Profile & { at: Pos, kind: number, blocks: boolean }} Cell */

const MOST_COLUMNS_KEPT = 300_000;

export class Terrain extends Tiles {
  #frame = 0;
  /** @type {Map<number, Cell[]>} */
  #columns = new Map();
  /** @type {Plan | null} */
  #plan = null;
  /** Grows with every change. */
  revision = 0;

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
    this.profiles = new Profiles(bytes, this, replay.kinds);

    /** The kinds of cell that the map ever has. */
    this.kinds = new Set(replay.frames.flatMap(({ edits }) => edits.map((it) => it.after.kind)));
    const isUsed = new Uint8Array(replay.kinds.length);
    for (const { cells } of patterns) for (const kind of cells) isUsed[kind] = 1;
    for (const [kind, used] of isUsed.entries()) if (used) this.kinds.add(kind);

    const { cells, floors, shades } = replay.palette;
    const floor = replay.kinds.indexOf("floor");
    this.colours = floors.map((colour) => pixelsOf([...cells.with(floor, colour), ...shades]));
    this.silhouette = pixelsOf([...cells, ...shades].map(() => "#000000"));
  }

  /** @param {number} frame */
  seek(frame) {
    const { frames } = this.replay;
    while (this.#frame < frame) {
      for (const { at, after } of frames[++this.#frame].edits) this.#put(at, after);
    }
    while (this.#frame > frame) {
      for (const { at, before } of frames[this.#frame--].edits) this.#put(at, before);
    }
  }

  /**
   * @param {Pos} at
   * @param {CellState} state
   */
  #put(at, { kind, profile }) {
    this.set(at, kind);
    this.profiles.set(at, profile);
    this.#plan?.paint(at.x, at.y);
    this.#columns.delete(cellKey({ ...at, layer: 0 }));
    this.revision++;
  }

  /**
   * The cells to draw.
   * @param {number} cut
   * @param {boolean} isStacked
   * @returns {Tiles}
   */
  plan(cut, isStacked) {
    if (!this.replay.floors) return this;
    if (this.#plan?.cut !== cut || this.#plan.isStacked !== isStacked)
      this.#plan = new Plan(this.replay, this.profiles, cut, isStacked);
    return this.#plan;
  }

  /** @param {Pos} at */
  floor(at) {
    return this.profiles.get(at).floor;
  }

  /**
   * The present cells of a column, from the highest layer down.
   * @param {number} x
   * @param {number} y
   */
  column(x, y) {
    const key = cellKey({ x, y, layer: 0 });
    let cells = this.#columns.get(key);
    if (cells) return cells;
    cells = this.replay.layers.toReversed().flatMap((layer) => {
      const [at, kind] = [{ x, y, layer }, this.get(x, y, layer)];
      const blocks = this.replay.blocksSight[kind];
      return kind === 0 ? [] : { at, kind, blocks, ...this.profiles.get(at) };
    });
    if (this.#columns.size > MOST_COLUMNS_KEPT) this.#columns.clear();
    this.#columns.set(key, cells);
    return cells;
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
}
