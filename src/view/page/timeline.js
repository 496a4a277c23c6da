// The picture behind the scrubber: the number of pairs, and a mark for each thing that happened.

import { freshPen, typed } from "./dom.js";

/** Half the width of the scrubber's thumb, whose centre stops this short of each end. */
const INSET = 6;
/** How far from its centre a click still counts as on a failure's mark, in pixels. */
const MARK_REACH = 8;

/**
 * @param {number} frame
 * @param {unknown[]} frames
 * @param {number} width
 */
function placeOnTimeline(frame, frames, width) {
  return INSET + (frame / Math.max(1, frames.length - 1)) * (width - 2 * INSET);
}

/**
 * The frame of the failure whose mark is nearest a click. In a long run, a pixel is many ticks.
 * @param {import("./replay.js").Replay} replay
 * @param {MouseEvent} click
 */
export function failureAt({ frames }, { clientX, clientY }) {
  const { left, top, width } = typed("track", HTMLCanvasElement).getBoundingClientRect();
  const away = (/** @type {number} */ frame) =>
    Math.abs(left + placeOnTimeline(frame, frames, width) - clientX);
  if (clientY - top > 2 * MARK_REACH) return;
  const near = [...frames.keys()].filter(
    (frame) => frames[frame].failures.length > 0 && away(frame) <= MARK_REACH,
  );
  return near.sort((a, b) => away(a) - away(b)).at(0);
}

/** @param {import("./replay.js").Replay} replay */
export function drawTimeline({ frames, palette: { inks } }) {
  const canvas = typed("track", HTMLCanvasElement);
  const pen = freshPen(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const place = (/** @type {number} */ frame) => placeOnTimeline(frame, frames, width);
  pen.fillStyle = inks.background;
  pen.fillRect(0, 0, width, height);

  const most = frames.reduce((high, { pairs }) => Math.max(high, pairs), 1);
  pen.beginPath();
  pen.moveTo(INSET, height);
  for (const [frame, { pairs }] of frames.entries()) {
    pen.lineTo(place(frame), height - 1 - (pairs / most) * (height - 16));
  }
  pen.lineTo(place(frames.length - 1), height);
  pen.fillStyle = "#2f3745";
  pen.fill();

  /**
   * @param {(head: import("./replay.js").FrameHead) => unknown} happened
   * @param {string} colour
   * @param {string} outline Round the mark's place on the top edge.
   */
  const mark = (happened, colour, outline) => {
    const path = new Path2D(outline);
    let last = -Infinity;
    pen.fillStyle = colour;
    frames.forEach((head, frame) => {
      const x = place(frame);
      if (!happened(head) || x - last < 2) return;
      last = x;
      pen.translate(x, 0);
      pen.fill(path);
      pen.translate(-x, 0);
    });
  };
  const dashes = [2, 11, 20, 29, 38].map((y) => `M-1 ${y}h2v6h-2Z`).join("");
  mark((head) => head.followsGap, inks.text, dashes);
  mark((head) => head.broadcasts, inks.passage, "M0 35l4 8h-8Z");
  mark((head) => head.shots, inks.text, "M-2.5 26a2.5 2.5 0 1 1 0 .01Z");
  mark(
    (head) => head.failures.length,
    inks.alarm,
    "M-6 4l2-2 4 4 4-4 2 2-4 4 4 4-2 2-4-4-4 4-2-2 4-4Z",
  );
}
