// The side panel's changing parts: the selected entity, and the events of the tick.

import { NOBODY } from "./cursor.js";
import { button, byId, counted, make, posText, swatch } from "./dom.js";
import { groupColour, traceFigure } from "./symbols.js";

/** @import { Player, Scene } from "./player.js" */

/** Longer lists start cut to this, so that all of them fit and playing stays smooth. */
const MOST_LISTED = 12;
const MOST_EVENTS = 40;

/**
 * @param {import("./replay.js").Palette} palette
 * @param {number} name
 */
export function figureSwatch(palette, name) {
  return swatch((pen) => {
    traceFigure(pen, name, { x: 0.5, y: 0.5 }, 0.36);
    pen.fillStyle = groupColour(palette, name);
    pen.fill();
  });
}

/**
 * A button that chooses an entity: with Shift, as the target.
 * @param {Player} player
 * @param {number} slot
 * @param {(slot: number) => void} choose
 */
export function chip(player, slot, choose = () => player.visit(slot)) {
  const act = (/** @type {MouseEvent} */ { shiftKey }) => {
    if (shiftKey && player.selected !== NOBODY) player.target = slot;
    else choose(slot);
  };
  const element = button(act, player.cursor.label(slot));
  element.dataset.id = player.replay.ids[slot];
  element.style.borderLeft = `4px solid ${groupColour(player.replay.palette, player.cursor.name[slot])}`;
  return element;
}

export class Inspector {
  #shown = "";
  /** @type {Map<string, number>} How far the reader has opened each list. */
  #lengths = new Map();

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
  }

  /** @param {Scene} scene */
  show({ relations }) {
    const { frame, selected, cursor, replay } = this.player;
    if (this.#shown === `${frame} ${selected}`) return;
    if (!this.#shown.endsWith(` ${selected}`)) this.#lengths.clear();
    this.#shown = `${frame} ${selected}`;
    this.#showEvents();
    byId("inspector").hidden = selected === NOBODY;
    if (selected === NOBODY) return;

    byId("who").replaceChildren(
      figureSwatch(replay.palette, cursor.name[selected]),
      cursor.label(selected),
    );
    const { range, policies } = replay.settings[cursor.settings[selected]] ?? {
      range: 0,
      policies: [],
    };
    const facts = [`At ${posText(cursor.pos(selected))}`, `range ${range}`, ...policies];
    byId("facts").textContent = cursor.has(selected) ? facts.join(", ") : "Not here on this tick.";
    byId("caveat").textContent = cursor.has(selected) ? this.#caveat(policies) : "";
    byId("relations").hidden = !cursor.has(selected);
    const { ids } = replay;
    // Ids are decimal texts, as they may be too large for a number.
    const byNumber = (/** @type {number} */ a, /** @type {number} */ b) =>
      ids[a].length - ids[b].length || (ids[a] < ids[b] ? -1 : 1);
    for (const [list, slots] of Object.entries(relations))
      this.#list(list, slots.toSorted(byNumber));
  }

  /** @param {string[]} policies */
  #caveat(policies) {
    const { cursor, selected } = this.player;
    if (cursor.isOutside[selected])
      return "Outside the page's area: of those it sees and is seen by, only the ones inside are sure to be listed.";
    if (!this.player.isShaded(selected))
      return "Its view is not shaded in this page: name it with --watch, or press V.";
    return policies.length > 0 ? "The shading is plain sight. The lists follow the policies." : "";
  }

  /**
   * @param {string} list
   * @param {number[]} slots
   */
  #list(list, slots) {
    const most = this.#lengths.get(list) ?? MOST_LISTED;
    const chips = slots.slice(0, most).map((slot) => chip(this.player, slot));
    const open = () => {
      this.#lengths.set(list, most * 10);
      this.#list(list, slots);
    };
    if (slots.length > most) chips.push(button(open, `${slots.length - most} more`));
    byId(`${list}-count`).textContent = String(slots.length);
    byId(list).replaceChildren(...chips);
  }

  #showEvents() {
    const { cursor, replay, frame } = this.player;
    const { followsGap, failures } = replay.frames[frame];
    const lines = [
      ...(followsGap ? ["The ticks just before this one are missing."] : []),
      ...failures.map(({ message }) => `Failed: ${message}`),
      ...cursor.broadcasts.map(({ sender, message, channel, recipients }) => {
        const reached = channel
          ? `${counted(recipients.length, "entity", "entities")} by ${channel}`
          : counted(recipients.length, "watcher");
        return `${cursor.label(sender)} says \u201c${message}\u201d to ${reached}`;
      }),
      ...cursor.shots.map(({ shooter, at, outcome, victim }) => {
        const fate = {
          flying: "is in flight",
          hit: `hits ${cursor.label(victim)}`,
          miss: "misses",
          blocked: "is blocked",
        }[outcome];
        return `A shot by ${cursor.label(shooter)} ${fate} at ${posText(at)}`;
      }),
    ];
    const rest = lines.splice(MOST_EVENTS).length;
    if (rest > 0) lines.push(`and ${rest} more`);
    byId("events-section").hidden = lines.length === 0;
    byId("events").replaceChildren(...lines.map((line) => make("li", line)));
  }
}
