// Why one entity is or is not in another's set, in the words of `src/interest/api/reason.rs`.
// Those that a policy decides are the engine's own, which `src/view/reasons.rs` writes.

import { Bytes } from "./bytes.js";
import { posText } from "./dom.js";
import { ENDLESS } from "./profiles.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Hindrance } from "./sightline.js" */

const IN_SIGHT = "in range, with a clear line";

export class Reasons {
  /** @type {Map<bigint, Uint8Array>} */
  #byTick = new Map();
  /** @type {Uint8Array[]} */
  #wordings = [];

  /**
   * @param {Uint8Array} ticks
   * @param {Uint8Array} wordings
   */
  constructor(ticks, wordings) {
    for (const bytes = new Bytes(ticks); !bytes.isDone; )
      this.#byTick.set(bytes.big(), bytes.take(bytes.number()));
    for (const bytes = new Bytes(wordings); !bytes.isDone; )
      this.#wordings.push(bytes.take(bytes.number()));
  }

  /**
   * For the selected entity. Null if the page cannot tell.
   * @param {Cursor} cursor
   * @param {number} target
   * @param {{ hindrance?: Hindrance } | null} line Null if it leaves the page's area.
   */
  find(cursor, target, line) {
    const { replay, selected, frame } = cursor;
    const isExplained =
      replay.explains === "everyone" ||
      (replay.explains === "watched" && replay.watched.includes(selected));
    if (!isExplained || cursor.isOutside[selected]) return null;
    const stored = this.#stored(replay.frames[frame].tick, selected, target);
    if (stored) return stored;
    const plain =
      withoutLine(cursor, target) ??
      (line && (line.hindrance ? hindranceText(replay, line.hindrance) : IN_SIGHT));
    // Sets that were recorded under flawed rules may have no reason.
    return (plain === IN_SIGHT) === cursor.sees.has(target) ? plain : null;
  }

  /**
   * @param {bigint} tick
   * @param {number} watcher
   * @param {number} target
   */
  #stored(tick, watcher, target) {
    const bytes = new Bytes(this.#byTick.get(tick) ?? new Uint8Array());
    while (!bytes.isDone) {
      const isWatcher = bytes.number() === watcher;
      for (let count = bytes.number(); count > 0; count--) {
        const [slot, wording] = [bytes.number(), bytes.number()];
        if (isWatcher && slot === target) return new TextDecoder().decode(this.#wordings[wording]);
      }
    }
  }
}

/**
 * What keeps a target out of direct sight, whatever the line.
 * @param {Cursor} cursor
 * @param {number} target
 */
function withoutLine({ replay, selected, settings, x, y }, target) {
  const [own, its] = [selected, target].map((slot) => replay.settings[settings[slot]]);
  if (target === selected) return "nobody is in their own set";
  if (own.range === 0) return "the watcher has range 0, and watches nothing";
  if (its.hidden) return "it is hidden";
  if (!(BigInt(own.seesInto) & BigInt(its.phases)))
    return "it is in no phase that the watcher sees into";
  const range = Math.min(255, Math.floor((own.range * its.prominence) / 100));
  const squared = (x[target] - x[selected]) ** 2 + (y[target] - y[selected]) ** 2;
  if (squared <= range ** 2) return;
  return squared <= own.range ** 2
    ? `out of range: its prominence shows it from only ${range} cells away`
    : `out of range: the watcher sees ${Math.max(range, own.range)} cells far`;
}

/**
 * @param {Replay} replay
 * @param {Hindrance} hindrance
 */
export function hindranceText({ nouns }, { cause, cell, hit }) {
  if (!cell) return "they are on different layers, and layers are isolated";
  if (cause === "covered") return `the floor at ${posText(cell.at)} covers the lower of the two`;
  const blocked = `the line is blocked by the ${hit?.isGround ? "ground" : nouns[cell.kind]} at ${posText(cell.at)}`;
  if (!hit) return blocked;
  const span =
    hit.bottom === ENDLESS
      ? `reaches up to height ${hit.top}`
      : `spans heights ${hit.bottom} to ${hit.top}`;
  return `${blocked}: it ${span}, and the line is at ${hit.height} there`;
}
