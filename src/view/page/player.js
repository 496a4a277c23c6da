// What the reader has chosen, and every way to change it. It touches no element.

import { Cursor, NOBODY } from "./cursor.js";
import { clamp } from "./dom.js";
import { Heat } from "./heat.js";
import { arrange, fitted, shownLayers } from "./layout.js";
import { Sightline, viewFrom } from "./sightline.js";

/** @import { Pos } from "./bytes.js" */
/** @import { Camera, Point } from "./layout.js" */
/** @import { Replay } from "./replay.js" */

/** @typedef {ReturnType<Player["scene"]>} Scene */

export const LAYOUTS = ["stacked", "tilted", "side", "alone"];
export const HEATS = ["off", "presence", "pairs", "changes"];
export const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

const LARGEST_SCALE = 128;
const LOOKOUT_RANGE = 64;
/** A replay that would be over sooner than this, in seconds, starts at a lower speed. */
const SHORTEST_PLAY = 4;

export class Player {
  /** @type {Map<string, Heat>} */
  #heats = new Map();
  /** The part of a frame that playing has not yet spent. */
  #credit = 0;
  /** @type {{ key: string, runs: import("./views.js").Run[] }} The last that the page worked out. */
  #walkedView = { key: "", runs: [] };

  /**
   * @param {Replay} replay
   * @param {import("./terrain.js").Terrain} terrain
   * @param {import("./views.js").Views} views
   * @param {import("./reasons.js").Reasons} reasons
   */
  constructor(replay, terrain, views, reasons) {
    this.replay = replay;
    this.terrain = terrain;
    this.views = views;
    this.reasons = reasons;
    this.cursor = new Cursor(replay);
    this.lastFrame = replay.frames.length - 1;
    this.screen = { width: 1, height: 1 };
    this.isPlaying = false;
    this.follows = false;
    this.speed =
      SPEEDS.findLast(
        (speed) => speed <= 1 && this.lastFrame >= SHORTEST_PLAY * speed * replay.tickRate,
      ) ?? SPEEDS[0];
    this.layout = replay.isBuilding ? "side" : "stacked";
    this.layer = replay.layers[replay.layers.length - 1];
    /** The height over which nothing is drawn. */
    this.cut = Infinity;
    this.heat = "off";
    /** Whom the selected entity is asked about. */
    this.target = NOBODY;
    /** @type {Pos | null} The cell whose view is shown in place of an entity's. */
    this.lookout = null;
    /** @type {Pos | null} Where the line from the lookout ends. */
    this.aim = null;
    this.range = LOOKOUT_RANGE;
    /** For the reader, until it has been shown. */
    this.message = "";
    /** @type {Camera | null} Null keeps the whole map in view. */
    this.camera = null;
    /** @type {Pos | null} */
    this.hover = null;
    this.cursor.seek(0, replay.watched[0] ?? NOBODY);
  }

  get frame() {
    return this.cursor.frame;
  }

  get selected() {
    return this.cursor.selected;
  }

  /** @param {number} frame */
  seek(frame) {
    const { cursor, selected } = this;
    const before = cursor.layer[selected];
    cursor.seek(clamp(frame, 0, this.lastFrame), selected);
    this.terrain.seek(this.frame);
    if (this.follows || cursor.layer[selected] !== before) this.#reveal();
  }

  /** @param {number} frames */
  step(frames) {
    this.isPlaying = false;
    this.seek(this.frame + frames);
  }

  togglePlay() {
    this.isPlaying = !this.isPlaying;
    this.#credit = 0;
    if (this.isPlaying && this.frame === this.lastFrame) this.seek(0);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.#credit += seconds * this.replay.tickRate * this.speed;
    const frames = Math.floor(this.#credit);
    this.#credit -= frames;
    this.seek(this.frame + frames);
    if (this.frame === this.lastFrame) this.isPlaying = false;
  }

  /**
   * Goes to the next or the previous failure or, in a replay with none, shot or broadcast.
   * @param {1 | -1} way
   */
  skip(way) {
    const { frames } = this.replay;
    const hasFailures = frames.some(({ failures }) => failures.length > 0);
    for (let frame = this.frame + way; frames[frame]; frame += way) {
      const { failures, shots, broadcasts } = frames[frame];
      if (hasFailures ? failures.length > 0 : shots + broadcasts > 0)
        return this.step(frame - this.frame);
    }
  }

  /** @param {number} slot */
  select(slot) {
    this.cursor.seek(this.frame, slot);
    [this.lookout, this.aim] = [null, null];
    if (slot === NOBODY || slot === this.target) this.target = NOBODY;
    this.#reveal();
  }

  /** @param {Pos | null} cell */
  lookFrom(cell) {
    const { aim } = this;
    this.select(NOBODY);
    if (cell) [this.lookout, this.aim] = [cell, aim];
  }

  /** @param {string} layout */
  arrangeAs(layout) {
    this.layout = layout;
    this.#reveal();
  }

  toggleFollow() {
    this.follows = !this.follows;
    this.#reveal();
  }

  /** @param {number} height */
  cutAt(height) {
    const { floors, eye } = this.replay;
    this.cut =
      floors && height <= floors.high + eye ? Math.max(floors.low, Math.round(height)) : Infinity;
  }

  /** Takes the cut away, or makes one at the height of an eye on the chosen cell. */
  toggleCut() {
    const at = this.#eye()?.at ?? this.hover;
    const floor = at ? this.terrain.floor(at) : (this.replay.floors?.low ?? 0);
    this.cutAt(this.cut === Infinity ? floor + this.replay.eye : Infinity);
  }

  /**
   * Selects an entity and brings it into view, in time as well as on the map.
   * @param {number} slot
   */
  visit(slot) {
    const [first, last] = this.replay.stays[slot] ?? [this.frame, this.frame];
    const frame = clamp(this.frame, first, last);
    if (frame !== this.frame) {
      const event =
        frame > this.frame ? "is not here yet: this is its first" : "has gone: this is its last";
      this.step(frame - this.frame);
      this.message = `${this.cursor.label(slot)} ${event} tick, ${this.replay.frames[frame].tick}.`;
    }
    this.select(slot);
    if (!this.cursor.has(slot)) return;
    const {
      sheets: [sheet],
      camera,
    } = this.#framing();
    const { x, y } = this.cursor.pos(slot);
    const side = Math.min(sheet.box.width, sheet.box.height);
    const scale =
      camera.scale >= 7
        ? camera.scale
        : Math.max(camera.scale, Math.min(20, side / (2.4 * this.cursor.range(slot))));
    if (scale > camera.scale || !sheet.project({ x, y }, camera))
      this.camera = { x: x + 0.5, y: y + 0.5, scale };
  }

  /**
   * Visits the entity after or before the selected one.
   * @param {number[]} slots
   * @param {1 | -1} way
   */
  visitNext(slots, way) {
    const index = slots.indexOf(this.selected);
    const slot = slots.at(index < 0 ? Math.min(way, 0) : (index + way) % slots.length);
    if (slot !== undefined) this.visit(slot);
  }

  /** @param {Point} by In a sheet's pixels. */
  pan(by) {
    const { x, y, scale } = this.#framing().camera;
    this.follows = false;
    this.look({ x: x + by.x / scale, y: y + by.y / scale, scale });
  }

  /**
   * @param {number} factor
   * @param {Point} anchor What stays in place, in pixels from a sheet's centre.
   */
  zoom(factor, anchor = { x: 0, y: 0 }) {
    const {
      sheets: [sheet],
      camera,
    } = this.#framing();
    const scale = clamp(
      camera.scale * factor,
      fitted(this.replay.area, sheet.box).scale / 2,
      LARGEST_SCALE,
    );
    const shift = 1 / camera.scale - 1 / scale;
    this.look({ x: camera.x + anchor.x * shift, y: camera.y + anchor.y * shift, scale });
  }

  /** @param {Camera} camera */
  look({ x, y, scale }) {
    const { area } = this.replay;
    this.camera = {
      x: clamp(x, area.x, area.x + area.width),
      y: clamp(y, area.y, area.y + area.height),
      scale: clamp(scale, 1e-3, LARGEST_SCALE),
    };
  }

  fit() {
    this.camera = null;
    this.follows = false;
  }

  /** @param {number} slot */
  isShaded(slot) {
    return this.replay.shadesAll || this.replay.watched.includes(slot);
  }

  /** Everything that is drawn. */
  scene() {
    const { replay, terrain, cursor, hover, target, lookout, cut } = this;
    if (this.heat !== "off" && !this.#heats.has(this.heat))
      this.#heats.set(this.heat, new Heat(replay, this.heat));
    const [view, plan] = [this.#view(), terrain.plan(cut, this.layout === "stacked")];
    /** Whether a higher cell of these layers hides a position from the reader. */
    const isCovered = (/** @type {Pos} */ at, /** @type {number[]} */ layers) => {
      const layer = plan.top(at.x, at.y, layers);
      return (
        layer > 0 && (terrain.floor({ ...at, layer }) - terrain.floor(at) || layer - at.layer) > 0
      );
    };
    const isUnderCut = (/** @type {Pos} */ at) => cut === Infinity || terrain.floor(at) <= cut;
    const cellsOf = (/** @type {import("./views.js").Run} */ run) =>
      Array.from({ length: run.length }, (_, step) => ({ ...run, x: run.x + step, length: 1 }));
    return {
      replay,
      terrain,
      cursor,
      hover,
      target,
      lookout,
      isUnderCut,
      ...this.#framing(),
      plan,
      isCovered,
      passages: terrain.passages().filter(({ from }) => isUnderCut(from)),
      heat: this.#heats.get(this.heat),
      relations: cursor.relations(),
      eye: this.#eye(),
      line: this.#line(),
      view,
      litCells: replay.floors ? view.flatMap(cellsOf).filter(isUnderCut) : view,
    };
  }

  #eye() {
    const { cursor, selected, lookout, range } = this;
    if (lookout) return { at: lookout, range };
    return cursor.has(selected)
      ? { at: cursor.pos(selected), range: cursor.range(selected) }
      : null;
  }

  #view() {
    const { cursor, selected, lookout, range, terrain } = this;
    if (!lookout) {
      const hasView = cursor.isInside(selected) && this.isShaded(selected);
      return hasView
        ? this.views.runs(cursor.pos(selected), cursor.range(selected), this.frame)
        : [];
    }
    const key = JSON.stringify([lookout, range, terrain.revision]);
    if (this.#walkedView.key !== key)
      this.#walkedView = { key, runs: viewFrom(terrain, lookout, range) };
    return this.#walkedView.runs;
  }

  /** The page has no cells outside its area, so it has no line that ends there. */
  #line() {
    const { cursor, selected, target, lookout, aim } = this;
    const inside = (/** @type {number} */ slot) =>
      cursor.isInside(slot) ? cursor.pos(slot) : null;
    const [from, to] = lookout ? [lookout, aim] : [inside(selected), inside(target)];
    if (!from || !to) return null;
    const course = new Sightline(this.terrain, from, to);
    return { course, hindrance: course.hindrance() };
  }

  #shownLayers() {
    return shownLayers(this.layout, this.replay.layers, this.layer);
  }

  #framing() {
    const {
      replay: { area },
      cursor,
      selected,
    } = this;
    const sheets = arrange(this.layout, this.#shownLayers(), area, this.screen);
    const camera = this.camera ?? fitted(area, sheets[0].box);
    if (!this.follows || !cursor.has(selected)) return { sheets, camera };
    this.camera = { x: cursor.x[selected] + 0.5, y: cursor.y[selected] + 0.5, scale: camera.scale };
    return { sheets, camera: this.camera };
  }

  /** Shows the selected entity's floor. One that is followed has nothing drawn over it. */
  #reveal() {
    const { cursor, selected, follows, replay } = this;
    if (!cursor.isInside(selected)) return;
    const at = cursor.pos(selected);
    const isCutOff = this.terrain.floor(at) > this.cut;
    if (isCutOff || (follows && this.cut < Infinity))
      this.cutAt(this.terrain.floor(at) + replay.eye);
    // The layers of a mesh are no storeys: a cut is what takes its roofs off.
    const isOnTop = follows && !(this.layout === "stacked" && replay.world);
    if (isOnTop || !this.#shownLayers().includes(at.layer)) this.layer = at.layer;
  }
}
