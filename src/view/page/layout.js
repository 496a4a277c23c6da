// Where the layers go on the screen. Every sheet looks through the same camera, so they pan and
// zoom together.

import { clamp } from "./dom.js";

/** @import { Area } from "./replay.js" */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { scale: number }} Camera The cell at the centre, and the pixels of a cell.
 */

const MARGIN = 10;
const CAPTION = 22;
const SQUASH = 0.6;
const LEAN = 0.4;
const MOST_TILTED = 4;
const MOST_SIDE_BY_SIDE = 12;

/** A rectangle that shows some layers, upright or tilted. */
export class Sheet {
  /**
   * @param {number[]} layers
   * @param {Area} box Its top left corner on the screen, and its size before any tilt.
   * @param {boolean} isTilted
   */
  constructor(layers, box, isTilted = false) {
    this.layers = layers;
    this.box = box;
    this.lean = isTilted ? LEAN : 0;
    this.squash = isTilted ? SQUASH : 1;
  }

  /**
   * From the sheet's own pixels to the screen's.
   * @param {number} across
   * @param {number} down
   * @returns {Point}
   */
  place(across, down) {
    return { x: this.box.x + across - down * this.lean, y: this.box.y + down * this.squash };
  }

  /**
   * The centre of a cell on the screen, or null if the sheet does not reach it.
   * @param {Point} cell
   * @param {Camera} camera
   * @param {boolean} isBounded
   */
  project({ x, y }, camera, isBounded = true) {
    const { width, height } = this.box;
    const across = (x + 0.5 - camera.x) * camera.scale + width / 2;
    const down = (y + 0.5 - camera.y) * camera.scale + height / 2;
    const isOff = across < 0 || down < 0 || across > width || down > height;
    return isOff && isBounded ? null : this.place(across, down);
  }

  /**
   * How far a point of the screen is from the sheet's centre, in the sheet's own pixels.
   * @param {Point} point
   * @returns {Point}
   */
  offset({ x, y }) {
    const down = (y - this.box.y) / this.squash;
    return {
      x: x - this.box.x + down * this.lean - this.box.width / 2,
      y: down - this.box.height / 2,
    };
  }

  /** @param {Point} point */
  contains(point) {
    const { x, y } = this.offset(point);
    return Math.abs(x) <= this.box.width / 2 && Math.abs(y) <= this.box.height / 2;
  }
}

/**
 * The camera that shows all of an area.
 * @param {Area} area
 * @param {{ width: number, height: number }} room
 * @returns {Camera}
 */
export function fitted({ x, y, width, height }, room) {
  const scale = Math.min(96, 0.96 * Math.min(room.width / width, room.height / height));
  return { x: x + width / 2, y: y + height / 2, scale: Math.max(scale, 1e-3) };
}

/**
 * The layers that a layout has room for, with the chosen one among them.
 * @param {string} layout
 * @param {number[]} layers
 * @param {number} chosen
 */
export function shownLayers(layout, layers, chosen) {
  if (layout === "stacked") return layers.filter((layer) => layer <= chosen);
  const most = { tilted: MOST_TILTED, side: MOST_SIDE_BY_SIDE }[layout] ?? 1;
  const first = clamp(layers.indexOf(chosen) - (most >> 1), 0, Math.max(0, layers.length - most));
  return layers.slice(first, first + most);
}

/**
 * @param {string} layout
 * @param {number[]} layers
 * @param {Area} area
 * @param {{ width: number, height: number }} screen
 */
export function arrange(layout, layers, area, screen) {
  if (layout === "tilted") return tilted(layers, area, screen);
  if (layout === "side") return sideBySide(layers, area, screen);
  return [new Sheet(layers, { x: 0, y: 0, ...screen })];
}

/**
 * @param {number[]} layers
 * @param {Area} area
 * @param {{ width: number, height: number }} screen
 */
function tilted(layers, area, screen) {
  const room = Math.max(1, screen.width - 2 * MARGIN);
  const tallest = Math.max(1, (screen.height - MARGIN) / layers.length - MARGIN) / SQUASH;
  const height = Math.min(tallest, room / (1 + LEAN));
  const width = Math.min(room - height * LEAN, height * Math.max(2, area.width / area.height));
  const pitch = height * SQUASH + MARGIN;
  const x = (screen.width - width + height * LEAN) / 2;
  const bottom = (screen.height + pitch * layers.length + MARGIN) / 2;
  return layers.map(
    (layer, index) =>
      new Sheet([layer], { x, y: bottom - (index + 1) * pitch, width, height }, true),
  );
}

/**
 * @param {number[]} layers
 * @param {Area} area
 * @param {{ width: number, height: number }} screen
 */
function sideBySide(layers, area, screen) {
  const grids = layers.map((_, index) => {
    const columns = index + 1;
    const width = Math.floor(Math.max(1, (screen.width - MARGIN) / columns - MARGIN));
    const height = Math.floor(
      Math.max(1, (screen.height - MARGIN) / Math.ceil(layers.length / columns) - CAPTION),
    );
    return { columns, width, height, scale: Math.min(width / area.width, height / area.height) };
  });
  const { columns, width, height } = grids.reduce((best, grid) =>
    grid.scale > best.scale ? grid : best,
  );
  return layers.map((layer, index) => {
    const x = MARGIN + (index % columns) * (width + MARGIN);
    const y = CAPTION + Math.floor(index / columns) * (height + CAPTION);
    return new Sheet([layer], { x, y, width, height });
  });
}
