// The page's data: what holds for the whole replay, and an index of its frames.

import { Bytes, unpack } from "./bytes.js";
import { byId } from "./dom.js";
import { readProfile } from "./profiles.js";

/** @import { Pos } from "./bytes.js" */

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Area
 *
 * @typedef {object} Palette
 * @property {string[]} cells By kind.
 * @property {string[]} floors From the lowest layer up, and then again.
 * @property {string[]} shades From the lowest floor to the highest.
 * @property {string[]} groups
 * @property {Record<"background" | "text" | "quiet" | "light" | "alarm" | "passage" | "ground", string>} inks
 *
 * @typedef {object} Passage A step that does not follow from the cells.
 * @property {"ramp" | "lift" | "portal" | "barrier"} kind
 * @property {Pos} from
 * @property {Pos} to
 * @property {number} first The first frame that has it.
 * @property {number | null} end The first frame after that which has it no more.
 *
 * @typedef {object} Settings
 * @property {number} range
 * @property {string[]} policies In words.
 * @property {boolean} hidden
 * @property {number} prominence In hundredths.
 * @property {string} phases Bits, as a decimal number.
 * @property {string} seesInto Likewise.
 *
 * @typedef {{ kind: number, profile: import("./profiles.js").Profile }} CellState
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
 * @property {string[]} kinds The name of each kind of cell. Two may share one.
 * @property {string[]} nouns By kind: its name in a reason.
 * @property {boolean[]} blocksSight By kind.
 * @property {"top-down" | "roofed" | "isolated" | "ray"} rule
 * @property {number} eye
 * @property {boolean} hasHeights
 * @property {{ low: number, high: number } | null} floors The walkable ones, if it has heights.
 * @property {{ base: number, unit: number }} altitude
 * @property {number[][] | null} world The map's corner, and the points a step east, south and up.
 * @property {Passage[]} passages
 * @property {string[]} names
 * @property {Settings[]} settings
 * @property {string[]} ids By slot, which is an entity's number within this page.
 * @property {number[]} slotNames By slot: the name that it first had.
 * @property {([number, number] | null)[]} stays By slot: its first frame and its last.
 * @property {number[]} watched The slots that `--watch` named.
 * @property {boolean} shadesAll
 * @property {"everyone" | "watched" | "nobody"} explains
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
 * @property {{ at: Pos, before: CellState, after: CellState }[]} edits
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
  const cellState = () => ({ kind: bytes.byte(), profile: readProfile(bytes) });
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
      edits: bytes.many(() => ({ at: bytes.pos(), before: cellState(), after: cellState() })),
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
