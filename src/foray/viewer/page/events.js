// The engine's events: which kinds are wanted, the list around this tick, and going from one to the next.

import { find, make, write } from "./dom.js";
import { clamp, countBy } from "./numbers.js";
import { playback } from "./playback.js";
import { EVENT_KINDS, TEAM_NAMES, grouped } from "./words.js";

/** @import { Match } from "./match.js" */

const ROWS = 7;
const ROWS_AHEAD = 3;

/** The events in view, of the kinds that are ticked. @type {MatchEvent[]} */
export let wanted = [];

const switches = Object.entries(EVENT_KINDS).map(([kind, { plural, sign }]) => {
  const box = Object.assign(make("input"), { type: "checkbox", checked: true, name: kind });
  const caption = make("span");
  box.onchange = () => playback.describe();
  const symbol = make("span", "sign", sign);
  symbol.style.color = `var(--${kind})`;
  find("#kinds").append(make("label", "", box, symbol, plural, caption));
  return { kind, box, caption };
});

// The rows stay and their text changes, so that one with the keyboard's focus keeps it.
const rows = Array.from({ length: ROWS }, () => {
  const cells = ["when", "sign", "who", "what"].map((name) => make("span", name));
  return { cells, button: find("#events").appendChild(make("button", "", ...cells)) };
});

/** @type {import("./playback.js").View<Match>} */
export const events = {
  load() {
    for (const { box } of switches) box.checked = true;
  },

  describe(match) {
    const all = match.events(playback.fogTeam);
    const kinds = switches.filter(({ box }) => box.checked).map(({ kind }) => kind);
    wanted = all.filter((event) => kinds.includes(event.kind));
    for (const { kind, caption } of switches)
      write(caption, grouped(all.filter((event) => event.kind === kind).length));
  },

  show({ frame }, match) {
    const first = clamp(countBy(wanted, frame.tick) + ROWS_AHEAD - ROWS, 0, wanted.length + 1 - ROWS);
    rows.forEach(({ button, cells }, row) => {
      button.hidden = first + row > wanted.length;
      const { tick, team, kind, words } = entry(first + row, match);
      [grouped(tick), ...words].forEach((text, column) => write(cells[column], text));
      cells[1].style.color = `var(--${kind})`;
      button.className = `${team} ${tick > frame.tick ? "later" : ""}`;
      button.ariaCurrent = String(tick === frame.tick);
      button.onclick = () => playback.goTo(tick);
    });
  },
};

/**
 * After the last event comes the end.
 * @param {number} index
 * @param {Match} match
 */
function entry(index, match) {
  if (index >= wanted.length) return { tick: match.lastTick, team: "", kind: "text", words: ["■", "", "The end"] };
  const { tick, team, kind, ant, amount } = wanted[index];
  const { sign, tell } = EVENT_KINDS[kind];
  return { tick, team, kind, words: [sign, `${TEAM_NAMES[team]} ${ant}`, tell(amount)] };
}

export function nextEvent() {
  playback.goTo(wanted[countBy(wanted, playback.tick)]?.tick ?? Infinity);
}

export function previousEvent() {
  playback.goTo(wanted[countBy(wanted, playback.tick - 1) - 1]?.tick ?? 0);
}
