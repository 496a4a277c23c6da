// The line rule, for lines too many for the page to hold. It follows `src/sight/line.rs`, and the
// browser tests hold it to the engine under every rule. All its numbers are whole.

import { isSamePos } from "./bytes.js";

/** @import { Pos } from "./bytes.js" */
/** @import { Cell, Terrain } from "./terrain.js" */
/** @import { Run } from "./views.js" */

/**
 * @typedef {object} Hindrance What stops a line first.
 * @property {"blocked" | "covered" | "isolated"} cause
 * @property {Cell} [cell]
 * @property {{ isGround: boolean, bottom: number, top: number, height: number }} [hit] Under `ray`.
 */

export class Sightline {
  /**
   * @param {Terrain} terrain
   * @param {Pos} from
   * @param {Pos} to
   */
  constructor(terrain, from, to) {
    this.terrain = terrain;
    this.from = from;
    this.to = to;
    this.across = Math.abs(to.x - from.x);
    this.down = Math.abs(to.y - from.y);
    /** In units that make every crossing a whole number of them. */
    this.length = 2 * (this.across || 1) * (this.down || 1);
    this.eyes = [from, to].map((at) => terrain.floor(at) + terrain.replay.eye);
  }

  /**
   * Visits the columns after the first until one gives a result. At a corner, `touched` has the
   * two beside it, the one with the lower y first.
   * @template T
   * @param {(x: number, y: number, touched?: number[][]) => T | undefined} visit
   */
  walk(visit) {
    const { from, to, across, down } = this;
    const [east, south] = [Math.sign(to.x - from.x), Math.sign(to.y - from.y)];
    for (let { x, y } = from, lead = across - down; x !== to.x || y !== to.y; ) {
      const touched =
        lead === 0
          ? [
              [x + east, y],
              [x, y + south],
            ]
          : undefined;
      if (south < 0) touched?.reverse();
      const [inX, inY] = [lead >= 0 ? 1 : 0, lead <= 0 ? 1 : 0];
      x += east * inX;
      y += south * inY;
      lead += 2 * (across * inY - down * inX);
      const result = visit(x, y, touched);
      if (result) return result;
    }
  }

  /**
   * How far along it enters and leaves a column.
   * @param {number} x
   * @param {number} y
   */
  within(x, y) {
    const { from, across, down, length } = this;
    const [dx, dy] = [2 * Math.abs(x - from.x), 2 * Math.abs(y - from.y)];
    return [
      Math.max(0, (dx - 1) * (down || 1), (dy - 1) * (across || 1)),
      Math.min(
        across ? (dx + 1) * (down || 1) : length,
        down ? (dy + 1) * (across || 1) : length,
        length,
      ),
    ];
  }

  /** @returns {Hindrance | undefined} */
  hindrance() {
    const { from, to } = this;
    const { rule } = this.terrain.replay;
    if (rule === "isolated" && from.layer !== to.layer) return { cause: "isolated" };
    if (isSamePos(from, to)) return;
    /** @type {(x: number, y: number) => Hindrance | undefined} */
    const blocker = rule === "ray" ? (x, y) => this.#span(x, y) : (x, y) => this.#opaque(x, y);
    const visit = (
      /** @type {number} */ x,
      /** @type {number} */ y,
      /** @type {number[][] | undefined} */ touched,
    ) =>
      (touched && blocker(touched[1][0], touched[1][1]) && blocker(touched[0][0], touched[0][1])) ||
      blocker(x, y);
    return this.#cover(from) ?? blocker(from.x, from.y) ?? this.walk(visit) ?? this.#cover(to);
  }

  /**
   * @param {Pos} end
   * @returns {Hindrance | undefined}
   */
  #cover({ x, y, layer }) {
    if (this.terrain.replay.rule !== "roofed") return;
    const high = Math.max(this.from.layer, this.to.layer);
    const cell = this.terrain
      .column(x, y)
      .findLast(({ at }) => at.layer > layer && at.layer <= high);
    return cell && { cause: "covered", cell };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Hindrance | undefined}
   */
  #opaque(x, y) {
    const { from, to, terrain } = this;
    if ((x === from.x && y === from.y) || (x === to.x && y === to.y)) return;
    for (const cell of terrain.column(x, y)) {
      if ((cell.at.layer - from.layer) * (cell.at.layer - to.layer) > 0) continue;
      if (cell.blocks) return { cause: "blocked", cell };
      if (terrain.replay.rule === "top-down") return;
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Hindrance | undefined}
   */
  #span(x, y) {
    const { from, to, eyes, length } = this;
    const [enters, leaves] = this.within(x, y).map(
      (along) => eyes[0] * length + (eyes[1] - eyes[0]) * along,
    );
    const meets = (/** @type {number} */ bottom, /** @type {number} */ top) =>
      bottom < top &&
      Math.max(enters, leaves) >= bottom * length &&
      Math.min(enters, leaves) <= top * length;
    for (const cell of this.terrain.column(x, y)) {
      const isGround = !(
        cell.blocks &&
        meets(cell.floor, cell.top) &&
        !isSamePos(cell.at, from) &&
        !isSamePos(cell.at, to)
      );
      if (isGround && !meets(cell.bottom, cell.floor)) continue;
      const [bottom, top] = isGround ? [cell.bottom, cell.floor] : [cell.floor, cell.top];
      const height = Math.max(bottom, Math.min(top, Math.floor((enters + length / 2) / length)));
      return { cause: "blocked", cell, hit: { isGround, bottom, top, height } };
    }
  }
}

/**
 * The present cells of the page's area that are in range, with a clear line.
 * @param {Terrain} terrain
 * @param {Pos} from
 * @param {number} range
 * @returns {Run[]}
 */
export function viewFrom(terrain, from, range) {
  const { area } = terrain.replay;
  const runs = [];
  for (
    let y = Math.max(area.y, from.y - range);
    y <= from.y + range && y < area.y + area.height;
    y++
  ) {
    for (
      let x = Math.max(area.x, from.x - range);
      x <= from.x + range && x < area.x + area.width;
      x++
    ) {
      if ((x - from.x) ** 2 + (y - from.y) ** 2 > range ** 2) continue;
      for (const { at } of terrain.column(x, y)) {
        if (!new Sightline(terrain, from, at).hindrance()) runs.push({ ...at, length: 1 });
      }
    }
  }
  return runs;
}
