// The page's data: what holds for the whole replay, and an index of its frames.

import { Bytes, unpack } from "./bytes.js";
import { byId } from "./dom.js";

/** @import { Pos } from "./bytes.js" */

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Area
 *
 * @typedef {object} Palette
 * @property {string[]} cells By kind.
 * @property {string[]} floors From the lowest layer up, and then again.
 * @property {string[]} groups
 * @property {Record<"background" | "text" | "quiet" | "light" | "alarm" | "passage", string>} inks
 *
 * @typedef {object} Passage A step that does not follow from the cells.
 * @property {"ramp" | "lift" | "portal" | "barrier"} kind
 * @property {Pos} from
 * @property {Pos} to
 * @property {number} first The first frame that has it.
 * @property {number | null} end The first frame after that which has it no more.
 *
 * @typedef {object} Tables
 * @property {string} title
 * @property {string} why The start of the command that explains a pair.
 * @property {string[]} notes
 * @property {number} tickRate
 * @property {Area} area
 * @property {number[]} layers
 * @property {boolean} isBuilding Whether upper layers hide much of what is under them.
 * @property {Palette} palette
 * @property {string[]} kinds
 * @property {Passage[]} passages
 * @property {string[]} names
 * @property {{ range: number, policies: string[] }[]} settings
 * @property {string[]} ids By slot, which is an entity's number within this page.
 * @property {number[]} slotNames By slot: the name that it first had.
 * @property {(number | null)[]} firstFrames By slot.
 * @property {number[]} watched The slots that `--watch` named.
 * @property {boolean} shadesAll
 *
 * @typedef {object} FrameHead
 * @property {bigint} tick
 * @property {number} key The nearest frame, this or earlier, that needs none before it.
 * @property {boolean} followsGap
 * @property {number} entities
 * @property {number} pairs
 * @property {number} shots
 * @property {number} broadcasts
 * @property {{ place: string, message: string }[]} failures
 * @property {{ at: Pos, before: number, after: number }[]} edits
 * @property {number} body Where its entities and events start.
 *
 * @typedef {Tables & { frames: FrameHead[], bodies: Uint8Array }} Replay
 */

const IS_KEY = 1;
const FOLLOWS_GAP = 2;

/** @param {string} name */
export function section(name) {
  const element = byId(`data-${name}`);
  element.remove();
  return unpack(element.textContent ?? "");
}

/** @returns {Promise<Replay>} */
export async function loadReplay() {
  const [tables, bodies] = await Promise.all([section("tables"), section("frames")]);
  const bytes = new Bytes(bodies);
  /** @type {FrameHead[]} */
  const frames = [];
  for (let key = 0; !bytes.isDone; ) {
    const tick = bytes.big();
    const flags = bytes.byte();
    if (flags & IS_KEY) key = frames.length;
    const head = {
      tick,
      key,
      followsGap: Boolean(flags & FOLLOWS_GAP),
      entities: bytes.number(),
      pairs: bytes.number(),
      shots: bytes.number(),
      broadcasts: bytes.number(),
      failures: bytes.many(() => ({ place: bytes.text(), message: bytes.text() })),
      edits: bytes.many(() => ({ at: bytes.pos(), before: bytes.byte(), after: bytes.byte() })),
    };
    const length = bytes.number();
    frames.push({ ...head, body: bytes.at });
    bytes.at += length;
  }
  return { ...JSON.parse(new TextDecoder().decode(tables)), frames, bodies };
}

/**
 * The first frame at or after a tick, or else the last. Null if the text is no tick.
 * @param {Replay} replay
 * @param {string} text
 */
export function frameOfTick({ frames }, text) {
  if (!/^\s*\d+\s*$/.test(text)) return null;
  const tick = BigInt(text);
  const frame = frames.findIndex((head) => head.tick >= tick);
  return frame < 0 ? frames.length - 1 : frame;
}
