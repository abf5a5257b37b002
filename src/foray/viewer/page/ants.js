// Each team's name and its list of ants.

import { find, make, write } from "./dom.js";
import { playback } from "./playback.js";
import { drawIcon } from "./sprites.js";
import { ANTS_PER_TEAM, TEAMS, TEAM_NAMES, antDetails } from "./words.js";

class AntRow {
  #icon = make("canvas");
  #sprite = "";
  #who = make("span", "who");
  #state = make("span", "state");
  #where = make("span", "where");
  #button = make("button", "", this.#icon, this.#who, this.#state, this.#where);
  #index;

  /** @param {Element} list @param {number} index The ant's place among all six. */
  constructor(list, index) {
    this.#index = index;
    this.#button.onclick = () => playback.mode.pickAnt(index);
    list.append(this.#button);
  }

  /** @param {Scene} scene */
  show({ frame, sight }) {
    const ant = antAt(frame, this.#index);
    this.#icon.style.visibility = ant ? "" : "hidden";
    if (ant) this.#showSeen(ant);
    else this.#showHidden(sight?.readings[this.#index] ?? []);
    this.#button.ariaPressed = String(this.#index === playback.selected);
  }

  /** @param {number[]} readings */
  #showHidden(readings) {
    write(this.#who, `${this.#index % ANTS_PER_TEAM} unseen`);
    write(this.#state, "");
    write(this.#where, `about ${readings.join(", ")} away`);
    this.#button.ariaLabel = null;
  }

  /** @param {ShownAnt} ant */
  #showSeen(ant) {
    const sprite = `${ant.role}-${ant.team}-N-0`;
    if (sprite !== this.#sprite) drawIcon(this.#icon, [(this.#sprite = sprite)], 1);
    const state = [ant.load && `load ${ant.load}`, ant.immune_ticks && `immune ${ant.immune_ticks}`];
    write(this.#who, `${ant.id} ${ant.role}`);
    write(this.#state, state.filter(Boolean).join(" · "));
    write(this.#where, `(${ant.x}, ${ant.y})`);
    this.#button.ariaLabel = antDetails(ant);
  }
}

const rows = TEAMS.flatMap((team, side) =>
  Array.from(
    { length: ANTS_PER_TEAM },
    (_, id) => new AntRow(find(`#${team}-colony .ants`), side * ANTS_PER_TEAM + id),
  ),
);

/** @type {import("./playback.js").View} */
export const ants = {
  load({ heading }) {
    for (const team of TEAMS) write(find(`#${team}-colony h2`), `${TEAM_NAMES[team]} · ${heading.participants[team]}`);
  },

  show(scene) {
    for (const row of rows) row.show(scene);
  },
};

/**
 * An ant by its place among all six, unless fog hides it.
 * @param {Frame} frame @param {number} index
 */
export function antAt(frame, index) {
  return frame.agents.find((ant) => TEAMS.indexOf(ant.team) * ANTS_PER_TEAM + ant.id === index);
}
