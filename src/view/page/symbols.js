// The signs for entities, cells and passages. Shape tells them apart as well as colour does.

/** @import { Palette, Passage } from "./replay.js" */

/** Corners round a centre, in the order of `src/draw/palette.rs`. No corners make a disc. */
const SHAPES = [
  [],
  [
    [0, -1.25],
    [1.25, 0],
    [0, 1.25],
    [-1.25, 0],
  ],
  [
    [-0.88, -0.88],
    [0.88, -0.88],
    [0.88, 0.88],
    [-0.88, 0.88],
  ],
  [
    [0, -1.2],
    [1.15, 0.85],
    [-1.15, 0.85],
  ],
];

/**
 * @param {Palette} palette
 * @param {number} name
 */
export function groupColour({ groups }, name) {
  return groups[name % groups.length];
}

/**
 * Starts a path with the outline of an entity of this name.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} name
 * @param {import("./layout.js").Point} centre
 * @param {number} radius
 */
export function traceFigure(pen, name, { x, y }, radius) {
  const corners = SHAPES[name % SHAPES.length];
  pen.beginPath();
  if (corners.length === 0) pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [across, down] of corners) pen.lineTo(x + across * radius, y + down * radius);
  pen.closePath();
}

const UP = "M.2 .72L.5 .24L.8 .72Z";
const DOWN = "M.2 .28L.5 .76L.8 .28Z";

/** Filled shapes in the unit square, by kind of cell. */
export const CELL_SIGNS = new Map(
  Object.entries({
    "stairs up": UP,
    "stairs down": DOWN,
    "open door": "M.2 .2H.8V.8H.2Z",
    "closed door": "M.18 .42H.82V.58H.18Z",
    window: "M.12 .12H.44V.44H.12ZM.56 .56H.88V.88H.56Z",
    water: "M.2 .5Q.35 .32 .5 .47T.8 .44V.52Q.65 .7 .5 .55T.2 .58Z",
    bush: "M.2 .3h.16v.16h-.16ZM.62 .22h.16v.16h-.16ZM.44 .62h.16v.16h-.16Z",
  }).map(([kind, path]) => [kind, new Path2D(path)]),
);

// Those with a direction point east.
const PASSAGE_SIGNS = {
  ramp: new Path2D("M.5 .2L.85 .5L.5 .8V.64L.66 .5L.5 .36ZM.2 .2L.55 .5L.2 .8V.64L.36 .5L.2 .36Z"),
  barrier: new Path2D("M.88 .06H1V.94H.88Z"),
  portal: new Path2D("M.12 .5a.38 .38 0 1 1 0 .001ZM.26 .5a.24 .24 0 1 0 0-.001Z"),
  up: new Path2D(UP),
  down: new Path2D(DOWN),
};

/**
 * Marks the unit square as the start of a passage.
 * @param {CanvasRenderingContext2D} pen
 * @param {Pick<Passage, "kind" | "from" | "to">} passage
 * @param {Palette} palette
 */
export function drawPassage(pen, { kind, from, to }, { inks }) {
  if (kind === "ramp" || kind === "barrier") {
    pen.translate(0.5, 0.5);
    pen.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    if (kind === "ramp") pen.scale(0.75, 0.75);
    pen.translate(-0.5, -0.5);
  }
  pen.fillStyle = kind === "barrier" ? inks.quiet : inks.passage;
  const vertical = to.layer > from.layer ? "up" : "down";
  pen.fill(PASSAGE_SIGNS[kind === "lift" ? vertical : kind]);
}

/**
 * Marks what blocks a sight line.
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./layout.js").Point} centre
 * @param {Palette} palette
 */
export function drawCross(pen, { x, y }, { inks }) {
  const cross = new Path2D(`M${x - 6} ${y - 6}l12 12m0-12l-12 12`);
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: inks.background, lineWidth: 6 }).stroke(cross);
  Object.assign(pen, { strokeStyle: inks.alarm, lineWidth: 2.5 }).stroke(cross);
}
