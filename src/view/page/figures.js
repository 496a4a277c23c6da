// Draws what stands on the sheets and what passes between them: entities, sight, shots, broadcasts.

import { isSamePos } from "./bytes.js";
import { clamp } from "./dom.js";
import { drawCross, groupColour, traceFigure } from "./symbols.js";

/** @import { Pos } from "./bytes.js" */
/** @import { Point } from "./layout.js" */
/** @import { Scene } from "./player.js" */

/** More than these would hide the map. */
const MOST_LABELS = 24;
const MOST_LINES = 150;
const LONGEST_LABEL = 28;

export class Figures {
  /** @type {{ left: number, right: number, y: number }[]} */
  #labels = [];

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Scene} scene
   */
  constructor(pen, scene) {
    this.pen = pen;
    this.scene = scene;
    this.inks = scene.replay.palette.inks;
    this.radius = clamp(scene.camera.scale * 0.34, 1, 13);
    /** @type {(import("./layout.js").Sheet | undefined)[]} */
    this.sheetOf = [];
    for (const sheet of scene.sheets) for (const layer of sheet.layers) this.sheetOf[layer] = sheet;
    /** @type {Map<number, Point>} Where each entity that is shown stands on the screen. */
    this.points = new Map();
    for (const slot of scene.cursor.present) {
      const at = scene.cursor.pos(slot);
      const point = this.#project(at);
      if (point && scene.isUnderCut(at)) this.points.set(slot, point);
    }
    if (scene.sheets[0].layers.length > 1 && this.radius >= 2.5) this.#partColumns();
  }

  /** Moves those who are right under someone else a little aside, so that both show. */
  #partColumns() {
    const { cursor } = this.scene;
    const column = (/** @type {number} */ slot) => cursor.y[slot] * 16384 + cursor.x[slot];
    /** @type {Map<number, number>} */
    const highest = new Map();
    for (const slot of this.points.keys()) {
      highest.set(column(slot), Math.max(highest.get(column(slot)) ?? 0, cursor.layer[slot]));
    }
    for (const [slot, point] of this.points) {
      if (highest.get(column(slot)) === cursor.layer[slot]) continue;
      point.x -= this.radius * 1.6;
      point.y += this.radius * 1.2;
    }
  }

  draw() {
    this.#drawPortals();
    this.#drawSight();
    this.#drawChosenLine();
    this.#drawEntities();
    this.#drawRelations();
    this.#drawShots();
    this.#drawBroadcasts();
    this.#drawNames();
  }

  /**
   * @param {Pos} pos
   * @param {boolean} isBounded
   */
  #project(pos, isBounded = true) {
    return this.sheetOf[pos.layer]?.project(pos, this.scene.camera, isBounded) ?? null;
  }

  /**
   * @param {Pos} from
   * @param {Pos} to
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  #line(from, to, colour, width, dashes = []) {
    // A line to a place beyond its sheet's edge would seem to end on the next sheet.
    const [start, end] = [from, to].map((pos) => this.#project(pos, this.scene.sheets.length > 1));
    if (!start || !end) return;
    this.pen.beginPath();
    this.pen.moveTo(start.x, start.y);
    this.pen.lineTo(end.x, end.y);
    this.#stroke(colour, width, dashes);
  }

  /**
   * @param {Point | null | undefined} centre
   * @param {number} radius
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  #ring(centre, radius, colour, width, dashes = []) {
    if (!centre) return;
    this.pen.beginPath();
    this.pen.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
    this.#stroke(colour, width, dashes);
  }

  /**
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  #stroke(colour, width, dashes = []) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.setLineDash(dashes);
    this.pen.stroke();
  }

  /** Joins the two ends of whatever leads off the cell under the pointer. */
  #drawPortals() {
    const { passages, hover } = this.scene;
    for (const { kind, from, to } of hover ? passages : []) {
      const isHovered = hover && isSamePos(from, hover);
      if (isHovered && kind !== "barrier") this.#line(from, to, this.inks.passage, 1.5, [5, 4]);
    }
  }

  #drawSight() {
    const {
      cursor,
      relations: { sees, left },
    } = this.scene;
    if (sees.length + left.length > MOST_LINES) return;
    const eye = cursor.pos(cursor.selected);
    for (const slot of sees) this.#line(eye, cursor.pos(slot), `${this.inks.text}90`, 1.25);
    for (const slot of left)
      if (cursor.has(slot)) this.#line(eye, cursor.pos(slot), this.inks.alarm, 1.25, [4, 4]);
  }

  /** On every sheet, since its ends and its blocker may each be on another. */
  #drawChosenLine() {
    const { pen, inks, scene } = this;
    const { line, lookout, camera, sheets, replay } = scene;
    const colour = line?.hindrance ? inks.alarm : inks.light;
    const blocker = line?.hindrance?.cell?.at;
    for (const sheet of line ? sheets : []) {
      const { from, to } = line?.course ?? {};
      const [start, end] = [from, to].map(
        (at) => at && sheet.project(at, camera, sheets.length > 1),
      );
      const isOn = (/** @type {Pos | undefined} */ at) => at && sheet.layers.includes(at.layer);
      if (start && end && (sheets.length === 1 || [from, to, blocker].some(isOn))) {
        pen.beginPath();
        pen.moveTo(start.x, start.y);
        pen.lineTo(end.x, end.y);
        this.#stroke(colour, 2.5);
      }
      const cross =
        blocker && (sheets.length === 1 || isOn(blocker)) && sheet.project(blocker, camera);
      if (cross) drawCross(pen, cross, replay.palette);
    }
    if (!lookout) return;
    this.#ring(this.#project(lookout), this.radius + 3, inks.background, 5);
    this.#ring(this.#project(lookout), this.radius + 3, inks.light, 3);
  }

  #drawEntities() {
    const {
      pen,
      radius,
      scene: { cursor, replay, relations, heat, target },
    } = this;
    const concerned = new Set([cursor.selected, target, ...Object.values(relations).flat()]);
    const dimmed = cursor.has(cursor.selected) || heat ? 0.5 : 1;
    pen.setLineDash([]);
    for (const [slot, point] of this.points) {
      const [name, layer] = [cursor.name[slot], cursor.layer[slot]];
      const layers = this.sheetOf[layer]?.layers ?? [];
      const isCovered = layers.length > 1 && this.scene.isCovered(cursor.pos(slot), layers);
      const colour = groupColour(replay.palette, name);
      pen.globalAlpha = concerned.has(slot) ? 1 : dimmed;
      if (radius < 2) {
        const side = Math.round(2 * radius);
        pen.fillStyle = colour;
        if (isCovered) pen.globalAlpha /= 2;
        pen.fillRect(Math.round(point.x - side / 2), Math.round(point.y - side / 2), side, side);
        continue;
      }
      traceFigure(pen, name, point, radius);
      pen.fillStyle = isCovered ? this.inks.background : colour;
      pen.fill();
      if (!isCovered && radius < 5) continue;
      pen.strokeStyle = isCovered ? colour : this.inks.background;
      pen.lineWidth = isCovered ? Math.max(1, radius / 4) : 1;
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  #drawRelations() {
    const {
      points,
      inks,
      radius,
      scene: { cursor, relations },
    } = this;
    const ring = radius * 1.3 + 1.5;
    for (const slot of relations.sees)
      this.#ring(points.get(slot), ring, inks.text, radius < 4 ? 1 : 1.5);
    if (radius >= 2.5) {
      for (const slot of relations.watchers)
        this.#ring(points.get(slot), ring + 3.5, inks.text, 1.5, [1.5, 3]);
      for (const slot of relations.missed) this.#badge(points.get(slot), "?", inks.quiet);
      for (const slot of relations.entered) this.#badge(points.get(slot), "+", inks.text);
      for (const slot of relations.left) this.#badge(points.get(slot), "\u2212", inks.alarm);
    }
    this.#ring(points.get(cursor.selected), ring + 2, inks.background, 5);
    this.#ring(points.get(cursor.selected), ring + 2, inks.light, 3);
  }

  /**
   * @param {Point | undefined} point
   * @param {string} sign
   * @param {string} colour
   */
  #badge(point, sign, colour) {
    if (!point) return;
    const { pen } = this;
    const size = clamp(this.radius, 5, 7.5);
    const [x, y] = [point.x + this.radius + size / 2, point.y - this.radius - size / 2];
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.fillStyle = colour;
    pen.fill();
    Object.assign(pen, {
      fillStyle: this.inks.background,
      textAlign: "center",
      textBaseline: "middle",
    });
    pen.font = `bold ${size * 1.7}px system-ui, sans-serif`;
    pen.fillText(sign, x, y + 0.5);
  }

  #drawShots() {
    const { pen, inks } = this;
    const size = Math.max(4, this.radius);
    for (const { from, at, outcome } of this.scene.cursor.shots) {
      this.#line(from, at, inks.alarm, 2);
      const end = this.#project(at);
      if (!end) continue;
      if (outcome === "flying") this.#ring(end, 2, inks.alarm, 4);
      else if (outcome === "miss") this.#ring(end, size * 0.7, inks.alarm, 2);
      else {
        // A star for a hit, a cross for a shot that a cell stopped.
        const [rays, inner, outer] = outcome === "hit" ? [8, size, size * 1.9] : [4, 0, size];
        pen.beginPath();
        for (let ray = 0; ray < rays; ray++) {
          const angle = ((ray + 0.5) / rays) * 2 * Math.PI;
          pen.moveTo(end.x + Math.cos(angle) * inner, end.y + Math.sin(angle) * inner);
          pen.lineTo(end.x + Math.cos(angle) * outer, end.y + Math.sin(angle) * outer);
        }
        this.#stroke(inks.alarm, 2.5);
      }
    }
  }

  #drawBroadcasts() {
    const {
      inks,
      radius,
      scene: { cursor },
    } = this;
    const lines = cursor.broadcasts.reduce((sum, { recipients }) => sum + recipients.length, 0);
    for (const { at, message, recipients } of cursor.broadcasts) {
      const point = this.#project(at);
      for (const step of [1, 2, 3])
        this.#ring(point, radius + step * (3 + radius / 3), inks.passage, 2.5 - step * 0.6);
      for (const slot of lines > MOST_LINES ? [] : recipients) {
        if (cursor.has(slot)) this.#line(at, cursor.pos(slot), inks.passage, 1.5, [2, 4]);
      }
      if (point)
        this.#label(`\u201c${message}\u201d`, point.x, point.y - 2 * radius - 20, inks.passage);
    }
  }

  #drawNames() {
    const {
      points,
      radius,
      inks,
      scene: { cursor, replay },
    } = this;
    // The legend names the members of a group.
    const few = points.size <= MOST_LABELS && radius >= 4 ? [...points.keys()] : [];
    const isAlone = (/** @type {number} */ slot) =>
      few.every((other) => other === slot || cursor.name[other] !== cursor.name[slot]);
    for (const slot of new Set([cursor.selected, ...few.filter(isAlone)])) {
      const point = points.get(slot);
      if (!point) continue;
      const name = replay.names[cursor.name[slot]] || cursor.label(slot);
      const colour = slot === cursor.selected ? inks.light : inks.text;
      const away = radius * 1.3 + 16;
      [away, -away].some((down) => this.#label(name, point.x, point.y + down, colour, true));
    }
  }

  /**
   * Writes a label and returns true, unless it would run into an earlier one.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} colour
   * @param {boolean} sparesEntities Whether it must not cover an entity either.
   */
  #label(text, x, y, colour, sparesEntities = false) {
    const { pen } = this;
    if (this.#labels.length > MOST_LABELS) return false;
    const letters = [...text];
    const shown =
      letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL).join("")}\u2026` : text;
    Object.assign(pen, {
      font: "12px system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    const half = pen.measureText(shown).width / 2 + 4;
    const [left, right] = [x - half, x + half];
    const isTaken = this.#labels.some(
      (other) => left < other.right && other.left < right && Math.abs(y - other.y) < 16,
    );
    const isUnder = (/** @type {Point} */ point) =>
      Math.abs(point.x - x) < half + this.radius && Math.abs(point.y - y) < 8 + this.radius;
    if (isTaken || (sparesEntities && [...this.points.values()].some(isUnder))) return false;
    this.#labels.push({ left, right, y });
    pen.fillStyle = `${this.inks.background}c8`;
    pen.fillRect(left, y - 8, 2 * half, 16);
    pen.fillStyle = colour;
    pen.fillText(shown, x, y);
    return true;
  }
}
