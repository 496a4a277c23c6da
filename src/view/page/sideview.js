// The chosen line from the side, with the spans that it passes, as `src/draw/side_view.rs` has it.

import { byId, clamp, freshPen, typed } from "./dom.js";
import { hindranceText } from "./reasons.js";
import { drawCross } from "./symbols.js";

/** @import { Scene } from "./player.js" */
/** @import { Hindrance, Sightline } from "./sightline.js" */

/** Room beyond the ends of the line, in pixels. */
const OVERHANG = 16;
/** The opacity of a body that sight passes, such as a window. */
const FAINT = 0.35;

/** @param {Scene} scene */
export function showSideView({ line, replay }) {
  byId("side").hidden = !line;
  if (!line) return;
  const finding = line.hindrance ? hindranceText(replay, line.hindrance) : "the line is clear";
  const rule = replay.rule === "ray" ? "" : ` (under ${replay.rule}, where heights do not decide)`;
  byId("finding").textContent = finding + rule;
  new SideView(line.course).draw(line.hindrance);
}

class SideView {
  #canvas = typed("side-view", HTMLCanvasElement);
  #pen = freshPen(this.#canvas);

  /** @param {Sightline} course */
  constructor(course) {
    const { eye } = course.terrain.replay;
    const [low, high] = [Math.min(...course.eyes) - eye, Math.max(...course.eyes)];
    const margin = Math.max(eye, (high - low) / 4);
    this.course = course;
    this.low = low - margin / 2;
    this.high = high + margin;
  }

  /** @param {Hindrance} [hindrance] */
  draw(hindrance) {
    const { from } = this.course;
    // The blocker may be in a column that the line only touches.
    for (const { x, y } of [from, hindrance?.cell?.at ?? from]) this.#drawColumn(x, y);
    this.course.walk((x, y) => this.#drawColumn(x, y));
    this.#drawLine(hindrance);
    if (hindrance) this.#markBlocker(hindrance);
  }

  /** @param {number} along */
  #left(along) {
    return OVERHANG + (along / this.course.length) * (this.#canvas.clientWidth - 2 * OVERHANG);
  }

  /** @param {number} height */
  #top(height) {
    const share = (this.high - height) / (this.high - this.low);
    return Math.round(clamp(share, -0.1, 1.1) * this.#canvas.clientHeight);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {undefined}
   */
  #drawColumn(x, y) {
    const { terrain, length } = this.course;
    const { kinds, palette } = terrain.replay;
    const [enters, leaves] = this.course.within(x, y);
    const left = enters === 0 ? 0 : Math.round(this.#left(enters));
    const right = leaves === length ? this.#canvas.clientWidth : Math.round(this.#left(leaves));
    /** @type {(bottom: number, top: number, colour: string, opacity?: number) => void} */
    const fill = (bottom, top, colour, opacity = 1) => {
      Object.assign(this.#pen, { fillStyle: colour, globalAlpha: opacity });
      const rows = Math.max(1, this.#top(bottom) - this.#top(top));
      this.#pen.fillRect(left, this.#top(top), Math.max(2, right - left), rows);
    };
    for (const { kind, blocks, bottom, floor, top } of terrain.column(x, y).toReversed()) {
      if (bottom < floor) fill(bottom, floor, palette.inks.ground);
      const isSolid = blocks || ["window", "closed door"].includes(kinds[kind]);
      if (isSolid && floor < top) fill(floor, top, palette.cells[kind], blocks ? 1 : FAINT);
      else fill(floor, floor, palette.inks.quiet);
    }
    this.#pen.globalAlpha = 1;
  }

  /** @param {Hindrance} [hindrance] */
  #drawLine(hindrance) {
    const [pen, { eyes, length, terrain }] = [this.#pen, this.course];
    const { eye, palette } = terrain.replay;
    const [start, end] = [0, length].map((along) => this.#left(along));
    pen.lineWidth = 2;
    pen.strokeStyle = hindrance ? palette.inks.alarm : palette.inks.light;
    pen.stroke(new Path2D(`M${start} ${this.#top(eyes[0])}L${end} ${this.#top(eyes[1])}`));
    Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "bottom" });
    for (const [index, x] of [start, end].entries()) {
      const [head, feet] = [this.#top(eyes[index]), this.#top(eyes[index] - eye)];
      pen.fillStyle = index === 0 ? palette.inks.light : palette.inks.text;
      pen.fillRect(x - 1.5, head, 3, feet - head);
      pen.beginPath();
      pen.arc(x, head, 5, 0, 2 * Math.PI);
      pen.fill();
      pen.textAlign = index === 0 ? "left" : "right";
      pen.fillText(`floor at height ${eyes[index] - eye}`, x + (index === 0 ? 10 : -10), feet - 2);
    }
  }

  /** @param {Hindrance} hindrance */
  #markBlocker({ cause, cell, hit }) {
    if (!cell) return;
    const { eyes, length, terrain } = this.course;
    const { eye, palette } = terrain.replay;
    const [enters, leaves] = this.course.within(cell.at.x, cell.at.y);
    const height = hit?.height ?? cell.floor + (cause === "covered" ? 0 : eye);
    const reached =
      eyes[0] === eyes[1] ? enters : ((height - eyes[0]) / (eyes[1] - eyes[0])) * length;
    const along = hit ? clamp(reached, enters, leaves) : (enters + leaves) / 2;
    drawCross(this.#pen, { x: this.#left(along), y: this.#top(height) }, palette);
  }
}
