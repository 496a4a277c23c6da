// The map's canvas: draws a scene, and turns the pointer into panning, zooming and selecting.

import { NOBODY } from "./cursor.js";
import { byId, freshPen, typed } from "./dom.js";
import { Figures } from "./figures.js";
import { Ground } from "./ground.js";
import { describeHover } from "./hover.js";

/** @import { Point } from "./layout.js" */
/** @import { Player, Scene } from "./player.js" */

/** How far, in pixels, a click may slip or miss. */
const SLACK = 5;

export class Stage {
  #canvas = typed("stage", HTMLCanvasElement);
  /** @type {Figures | null} */
  #figures = null;
  /** @type {Map<number, Point>} The fingers or buttons that are down. */
  #pointers = new Map();
  #dragged = 0;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      if (this.#pointers.size === 0) this.#dragged = 0;
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, pointOf(event));
    });
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("lostpointercapture", (event) =>
      this.#pointers.delete(event.pointerId),
    );
    canvas.addEventListener("pointerleave", () => (player.hover = null));
    canvas.addEventListener("click", (event) => {
      if (this.#dragged <= SLACK) this.#pick(pointOf(event), event.shiftKey);
    });
    canvas.addEventListener("dblclick", (event) => {
      const point = pointOf(event);
      if (!event.shiftKey && this.#entitiesAt(point).length === 0)
        player.lookFrom(this.#cellAt(point));
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
        player.zoom(Math.exp(-pixels / 400), this.#sheetAt(pointOf(event))?.offset(pointOf(event)));
      },
      { passive: false },
    );
  }

  measure() {
    this.player.screen = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
  }

  /** @param {Scene} scene */
  draw(scene) {
    const pen = freshPen(this.#canvas);
    for (const sheet of scene.sheets) new Ground(pen, scene, sheet).draw();
    Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
    pen.fillStyle = scene.replay.palette.inks.quiet;
    for (const sheet of scene.sheets.length > 1 ? scene.sheets : []) {
      const { x, y } = sheet.place(0, 0);
      pen.textAlign = sheet.lean ? "right" : "left";
      pen.fillText(`Layer ${sheet.layers[0]}`, sheet.lean ? x - 14 : x, sheet.lean ? y + 8 : y - 9);
    }
    this.#figures = new Figures(pen, scene);
    this.#figures.draw();
    byId("hover").textContent = describeHover(scene);
  }

  /** @param {Point} point */
  #sheetAt(point) {
    return this.#figures?.scene.sheets.find((sheet) => sheet.contains(point));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [point, before] = [pointOf(event), this.#pointers.get(event.pointerId)];
    this.player.hover = before ? null : this.#cellAt(point);
    const sheet = this.#sheetAt(point) ?? this.#figures?.scene.sheets[0];
    if (!before || !sheet) return;
    this.#dragged += distance(point, before);
    this.#pointers.set(event.pointerId, point);
    if (this.#dragged <= SLACK) return;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      this.player.zoom(
        (distance(point, other) + 1) / (distance(before, other) + 1),
        sheet.offset(other),
      );
    } else {
      const [from, to] = [sheet.offset(before), sheet.offset(point)];
      this.player.pan({ x: from.x - to.x, y: from.y - to.y });
    }
  }

  /** @param {Point} point */
  #cellAt(point) {
    const [sheet, scene] = [this.#sheetAt(point), this.#figures?.scene];
    if (!sheet || !scene) return null;
    const [
      offset,
      {
        camera,
        replay: { area },
      },
    ] = [sheet.offset(point), scene];
    const [x, y] = [
      Math.floor(camera.x + offset.x / camera.scale),
      Math.floor(camera.y + offset.y / camera.scale),
    ];
    if (x < area.x || y < area.y || x >= area.x + area.width || y >= area.y + area.height)
      return null;
    return { x, y, layer: scene.plan.top(x, y, sheet.layers) || sheet.layers[0] };
  }

  /**
   * Chooses the start of a line, or its end. Where entities share a spot, each click takes the next.
   * @param {Point} point
   * @param {boolean} isEnd
   */
  #pick(point, isEnd) {
    const { player } = this;
    const slots = this.#entitiesAt(point);
    const after = (/** @type {number} */ slot) =>
      slots[(slots.indexOf(slot) + 1) % slots.length] ?? NOBODY;
    if (isEnd && player.lookout)
      player.aim = slots.length > 0 ? player.cursor.pos(slots[0]) : this.#cellAt(point);
    else if (isEnd && player.selected !== NOBODY) player.target = after(player.target);
    else if (slots.length === 0 && (player.lookout || player.replay.ids.length === 0))
      player.lookFrom(this.#cellAt(point));
    else player.select(after(player.selected));
  }

  /**
   * The nearest ones, if they are near enough.
   * @param {Point} point
   */
  #entitiesAt(point) {
    if (!this.#figures) return [];
    let nearest = this.#figures.radius * 1.3 + SLACK;
    /** @type {number[]} */
    let slots = [];
    for (const [slot, centre] of this.#figures.points) {
      const away = distance(point, centre);
      if (away < nearest) [nearest, slots] = [away, [slot]];
      else if (away === nearest) slots.push(slot);
    }
    return slots;
  }
}

/** @param {MouseEvent} event */
function pointOf({ offsetX, offsetY }) {
  return { x: offsetX, y: offsetY };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
