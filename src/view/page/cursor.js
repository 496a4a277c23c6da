// The entities on one frame. Of all the sets, it keeps only what concerns the selected entity,
// so a frame costs no more than reading it.

import { Bytes } from "./bytes.js";

/** @import { Pos } from "./bytes.js" */
/** @import { Replay } from "./replay.js" */

/**
 * @typedef {object} Shot
 * @property {number} shooter
 * @property {Pos} from
 * @property {Pos} at
 * @property {"flying" | "hit" | "miss" | "blocked"} outcome
 * @property {number} victim
 *
 * @typedef {{ sender: number, at: Pos, message: string, channel: string, recipients: number[] }} Broadcast
 */

export const NOBODY = -1;

// The first byte of an entity's record, as in `src/view/frames.rs`.
const MOVE = 15;
const JUMP = 9;
const HAS_PROFILE = 16;
const HAS_SET = 32;
const HAS_CHANGES = 64;
const IS_OUTSIDE = 128;

/** @type {Shot["outcome"][]} */
const OUTCOMES = ["flying", "hit", "miss", "blocked"];

export class Cursor {
  /** @param {Replay} replay */
  constructor(replay) {
    const slots = replay.ids.length;
    this.replay = replay;
    this.frame = -1;
    this.selected = NOBODY;
    /** @type {number[]} */
    this.present = [];
    this.x = new Uint16Array(slots);
    this.y = new Uint16Array(slots);
    this.layer = new Uint8Array(slots);
    this.name = Uint32Array.from(replay.slotNames);
    this.settings = new Uint32Array(slots);
    this.isOutside = new Uint8Array(slots);
    this.setSize = new Uint32Array(slots);
    this.changes = new Uint32Array(slots);
    this.seesSelected = new Uint8Array(slots);
    this.lastFrame = new Int32Array(slots).fill(-1);
    /** @type {Set<number>} */
    this.sees = new Set();
    /** @type {number[]} */
    this.entered = [];
    /** @type {number[]} */
    this.left = [];
    /** @type {Shot[]} */
    this.shots = [];
    /** @type {Broadcast[]} */
    this.broadcasts = [];
  }

  /**
   * @param {number} frame
   * @param {number} selected
   */
  seek(frame, selected) {
    const { key } = this.replay.frames[frame];
    const canGoOn = selected === this.selected && key <= this.frame && this.frame <= frame;
    this.selected = selected;
    for (let next = canGoOn ? this.frame + 1 : key; next <= frame; next++) this.#read(next);
  }

  /** @param {number} slot */
  has(slot) {
    return this.lastFrame[slot] === this.frame;
  }

  /**
   * Whether it is here, and within the area of the page.
   * @param {number} slot
   */
  isInside(slot) {
    return this.has(slot) && !this.isOutside[slot];
  }

  /**
   * @param {number} slot
   * @returns {Pos}
   */
  pos(slot) {
    return { x: this.x[slot], y: this.y[slot], layer: this.layer[slot] };
  }

  /** @param {number} slot */
  range(slot) {
    return this.replay.settings[this.settings[slot]].range;
  }

  /** @param {number} slot */
  label(slot) {
    return `${this.replay.names[this.name[slot]]} #${this.replay.ids[slot]}`.trimStart();
  }

  /** The selected entity's lists, which are empty while it is absent. */
  relations() {
    const { selected, x, y, sees, entered, left } = this;
    if (!this.has(selected)) return { sees: [], entered: [], left: [], watchers: [], missed: [] };
    const reach = this.range(selected) ** 2;
    const isMissed = (/** @type {number} */ slot) =>
      (x[slot] - x[selected]) ** 2 + (y[slot] - y[selected]) ** 2 <= reach &&
      slot !== selected &&
      !sees.has(slot);
    const watchers = this.present.filter((slot) => this.seesSelected[slot]);
    const missed = reach > 0 && !this.isOutside[selected] ? this.present.filter(isMissed) : [];
    return { sees: [...sees], entered, left, watchers, missed };
  }

  /** @param {number} frame */
  #read(frame) {
    const bytes = new Bytes(this.replay.bodies, this.replay.frames[frame].body);
    this.frame = frame;
    this.present.length = 0;
    for (let count = bytes.number(), slot = 0; count > 0; count--) {
      slot += bytes.number();
      this.present.push(slot);
      this.lastFrame[slot] = frame;
      this.#readEntity(bytes, slot);
    }
    this.shots = bytes.many(() => ({
      shooter: bytes.number(),
      from: bytes.pos(),
      at: bytes.pos(),
      outcome: OUTCOMES[bytes.byte()],
      victim: bytes.number(),
    }));
    this.broadcasts = bytes.many(() => ({
      sender: bytes.number(),
      at: bytes.pos(),
      message: bytes.text(),
      channel: bytes.text(),
      recipients: bytes.ascending(),
    }));
  }

  /**
   * @param {Bytes} bytes
   * @param {number} slot
   */
  #readEntity(bytes, slot) {
    const head = bytes.byte();
    const move = head & MOVE;
    this.x[slot] = move === JUMP ? bytes.number() : this.x[slot] + (move % 3) - 1;
    this.y[slot] = move === JUMP ? bytes.number() : this.y[slot] + Math.floor(move / 3) - 1;
    if (move === JUMP) this.layer[slot] = bytes.byte();
    if (head & HAS_PROFILE) {
      this.name[slot] = bytes.number();
      this.settings[slot] = bytes.number();
    }
    this.isOutside[slot] = head & IS_OUTSIDE;
    const isSelected = slot === this.selected;
    this.changes[slot] = 0;
    if (isSelected) [this.left, this.entered] = [[], []];
    if (head & HAS_CHANGES) {
      const left = this.#readList(bytes, slot, 0, isSelected ? this.left : null);
      const entered = this.#readList(bytes, slot, 1, isSelected ? this.entered : null);
      this.setSize[slot] += entered - left;
      this.changes[slot] = entered + left;
    }
    if (head & HAS_SET) {
      if (isSelected) this.sees.clear();
      this.seesSelected[slot] = 0;
      this.setSize[slot] = this.#readList(bytes, slot, 1, isSelected ? [] : null);
    }
  }

  /**
   * Puts a list's members into a watcher's set or takes them out, and returns their number.
   * @param {Bytes} bytes
   * @param {number} watcher
   * @param {0 | 1} isIn
   * @param {number[] | null} members Collects them, for the selected entity.
   */
  #readList(bytes, watcher, isIn, members) {
    const length = bytes.number();
    for (let index = 0, slot = 0; index < length; index++) {
      slot += bytes.number();
      if (slot === this.selected) this.seesSelected[watcher] = isIn;
      if (!members) continue;
      members.push(slot);
      if (isIn) this.sees.add(slot);
      else this.sees.delete(slot);
    }
    return length;
  }
}
