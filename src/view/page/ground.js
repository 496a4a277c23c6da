// Draws one sheet's cells, with the heat map and the selected entity's view over them.

import { CELL_SIGNS, drawPassage } from "./symbols.js";
import { BLOCK, pictureOf } from "./tiles.js";

/** @import { Sheet } from "./layout.js" */
/** @import { Scene } from "./player.js" */
/** @import { Tiles } from "./tiles.js" */

/** The pixels of a cell from which signs, and then grid lines, can be made out. */
const SIGN_SCALE = 5;
const GRID_SCALE = 14;

export class Ground {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Scene} scene
   * @param {Sheet} sheet
   */
  constructor(pen, scene, sheet) {
    this.pen = pen;
    this.scene = scene;
    this.sheet = sheet;
    const {
      camera,
      replay: { area },
    } = scene;
    const [across, down] = [
      sheet.box.width / 2 / camera.scale,
      sheet.box.height / 2 / camera.scale,
    ];
    this.west = Math.max(area.x, Math.floor(camera.x - across));
    this.north = Math.max(area.y, Math.floor(camera.y - down));
    this.east = Math.min(area.x + area.width, Math.ceil(camera.x + across));
    this.south = Math.min(area.y + area.height, Math.ceil(camera.y + down));
  }

  draw() {
    const { pen, sheet, scene } = this;
    const { terrain, plan, heat, camera, replay } = scene;
    pen.save();
    pen.lineWidth = 1;
    pen.setLineDash([]);
    pen.transform(1, 0, -sheet.lean, sheet.squash, sheet.box.x, sheet.box.y);
    pen.beginPath();
    pen.rect(0, 0, sheet.box.width, sheet.box.height);
    if (scene.sheets.length > 1) {
      pen.strokeStyle = "#39414f";
      pen.stroke();
      pen.clip();
    }
    // A faint lowest layer shows where the cells of a sparse one lie.
    const lowest = replay.layers[0];
    if (sheet.layers[0] !== lowest) this.#drawTiles(plan, lowest, terrain.coloursOf(lowest), 0.16);
    for (const [index, layer] of sheet.layers.entries()) {
      const drop = Math.min(6, Math.ceil(camera.scale / 4));
      if (index > 0 && !replay.floors) this.#drawTiles(plan, layer, terrain.silhouette, 0.4, drop);
      this.#drawTiles(plan, layer, terrain.coloursOf(layer), 1);
      if (heat) this.#drawTiles(heat, layer, heat.colours, 0.9);
      if (camera.scale >= SIGN_SCALE) this.#drawSigns(layer);
      this.#drawView(layer);
      this.#drawPassages(layer);
    }
    if (camera.scale >= GRID_SCALE) this.#drawGrid();
    this.#drawCoveredView();
    this.#drawRange();
    pen.restore();
  }

  /**
   * Edges fall on whole pixels, so that neighbours leave no seam.
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @returns {[number, number, number, number]}
   */
  #box(x, y, width, height) {
    const { camera } = this.scene;
    const snap = (/** @type {number} */ cells, /** @type {number} */ side) =>
      Math.round((cells * camera.scale + side / 2) * devicePixelRatio) / devicePixelRatio;
    const { width: across, height: down } = this.sheet.box;
    const [left, top] = [snap(x - camera.x, across), snap(y - camera.y, down)];
    return [
      left,
      top,
      snap(x + width - camera.x, across) - left,
      snap(y + height - camera.y, down) - top,
    ];
  }

  /**
   * @param {Tiles} tiles
   * @param {number} layer
   * @param {Uint32Array} colours
   * @param {number} opacity
   * @param {number} drop Pixels to the south-east, for a shadow.
   */
  #drawTiles(tiles, layer, colours, opacity, drop = 0) {
    const { pen } = this;
    pen.globalAlpha = opacity;
    pen.imageSmoothingEnabled = this.scene.camera.scale < 1.5;
    for (const block of tiles.blocks(layer).values()) {
      const [x, y] = [Math.max(block.x, this.west), Math.max(block.y, this.north)];
      const width = Math.min(block.x + BLOCK, this.east) - x;
      const height = Math.min(block.y + BLOCK, this.south) - y;
      if (width <= 0 || height <= 0) continue;
      const [left, top, across, down] = this.#box(x, y, width, height);
      const picture = pictureOf(block.pattern, colours);
      pen.drawImage(
        picture,
        x - block.x,
        y - block.y,
        width,
        height,
        left + drop,
        top + drop,
        across,
        down,
      );
    }
    pen.globalAlpha = 1;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {() => void} draw Draws in the unit square.
   */
  #inCell(x, y, draw) {
    const [left, top, width, height] = this.#box(x, y, 1, 1);
    this.pen.save();
    this.pen.transform(width, 0, 0, height, left, top);
    draw();
    this.pen.restore();
  }

  /** @param {number} layer */
  #drawSigns(layer) {
    const { plan, replay, camera } = this.scene;
    const isFine = (/** @type {string} */ kind) => kind === "water" || kind === "bush";
    const signs = replay.kinds.map((kind) =>
      isFine(kind) && camera.scale < GRID_SCALE ? undefined : CELL_SIGNS.get(kind),
    );
    for (let y = this.north; y < this.south; y++) {
      for (let x = this.west; x < this.east; x++) {
        const kind = plan.get(x, y, layer);
        const sign = signs[kind];
        if (!sign) continue;
        this.pen.fillStyle = signInk(replay.kinds[kind]);
        this.#inCell(x, y, () => this.pen.fill(sign));
      }
    }
  }

  /** @param {number} layer */
  #drawPassages(layer) {
    const { pen, scene } = this;
    const { palette } = scene.replay;
    for (const passage of scene.passages) {
      const { x, y } = passage.from;
      const isShown = x >= this.west && x < this.east && y >= this.north && y < this.south;
      if (passage.from.layer !== layer || !isShown || !scene.plan.get(x, y, layer)) continue;
      if (scene.camera.scale >= SIGN_SCALE) {
        this.#inCell(x, y, () => drawPassage(pen, passage, palette));
      } else if (passage.kind !== "barrier") {
        pen.fillStyle = palette.inks.passage;
        pen.fillRect(...this.#box(x, y, 1, 1));
      }
    }
  }

  /** @param {number} layer */
  #drawView(layer) {
    const { pen, scene } = this;
    pen.fillStyle = `${scene.replay.palette.inks.light}4d`;
    for (const run of scene.litCells) {
      if (run.layer === layer && scene.plan.get(run.x, run.y, layer))
        pen.fillRect(...this.#box(run.x, run.y, run.length, 1));
    }
  }

  /** A dot stands for each visible cell that a higher layer hides from the page's reader. */
  #drawCoveredView() {
    const { pen, scene, sheet } = this;
    if (sheet.layers.length === 1 || scene.camera.scale < 4) return;
    pen.fillStyle = scene.replay.palette.inks.light;
    for (const { x: start, y, layer, length } of scene.litCells) {
      if (y < this.north || y >= this.south) continue;
      for (let x = start; x < start + length; x++) {
        if (scene.isCovered({ x, y, layer }, sheet.layers))
          pen.fillRect(...this.#box(x + 0.42, y + 0.42, 0.16, 0.16));
      }
    }
  }

  #drawGrid() {
    const [left, top, width, height] = this.#box(
      this.west,
      this.north,
      this.east - this.west,
      this.south - this.north,
    );
    this.pen.fillStyle = `${this.scene.replay.palette.inks.background}40`;
    for (let x = this.west; x < this.east; x++)
      this.pen.fillRect(this.#box(x, 0, 1, 1)[0], top, 1, height);
    for (let y = this.north; y < this.south; y++)
      this.pen.fillRect(left, this.#box(0, y, 1, 1)[1], width, 1);
  }

  #drawRange() {
    const {
      pen,
      scene: { eye, camera, replay },
    } = this;
    if (!eye) return;
    const [left, top, width, height] = this.#box(eye.at.x, eye.at.y, 1, 1);
    pen.beginPath();
    pen.arc(left + width / 2, top + height / 2, eye.range * camera.scale, 0, 2 * Math.PI);
    pen.strokeStyle = `${replay.palette.inks.light}70`;
    pen.stroke();
  }
}

/** @param {string} kind */
export function signInk(kind) {
  return kind === "water" || kind === "bush" ? "#ffffff38" : "#12151bd0";
}
