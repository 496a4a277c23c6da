// Small helpers for the document. Text only ever goes in as text, never as markup.

/**
 * The element with this id, which must be of this type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
export function byId(id) {
  return typed(id, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * @param {(event: MouseEvent) => void} act
 * @param {(Node | string)[]} children
 */
export function button(act, ...children) {
  const element = make("button", ...children);
  element.addEventListener("click", act);
  return element;
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  return pen;
}

/**
 * Clears a canvas and matches it to its size on the screen. The pen works in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = penOf(canvas);
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * A small picture for a line of text, drawn in the unit square.
 * @param {(pen: CanvasRenderingContext2D) => void} draw
 */
export function swatch(draw) {
  const canvas = Object.assign(make("canvas"), { width: 36, height: 36, className: "swatch" });
  const pen = penOf(canvas);
  pen.scale(canvas.width, canvas.height);
  draw(pen);
  return canvas;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} several
 */
export function counted(count, one, several = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
}

/** @param {import("./bytes.js").Pos} pos */
export function posText({ x, y, layer }) {
  return `[${x}, ${y}, ${layer}]`;
}

/** @param {number} value */
export function rounded(value) {
  return Math.round(value * 100) / 100;
}

/**
 * One of the map's heights, in the world's units where it has any.
 * @param {{ base: number, unit: number }} altitude
 * @param {number} height
 */
export function altitudeText({ base, unit }, height) {
  return String(rounded(base + unit * height));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
