// A team's card: its ants, forfeit and fuel. A match record adds the forfeit's detail, each tick's fuel and the prints.

import { find, make, write } from "./dom.js";
import { drawingsShown } from "./drawings.js";
import { countBy } from "./numbers.js";
import { playback } from "./playback.js";
import { drawIcon } from "./sprites.js";
import { TEAM_NAMES, antDetails, compact, counted, grouped } from "./words.js";

/** @import { Match } from "./match.js" */

const ANTS_PER_TEAM = 3;
const PRINTS_SHOWN = 12;

export class Colony {
  /** @type {TickLog[]} */
  #prints = [];
  #printsShown = "";
  #team;
  #card;
  #rows;

  /** @param {Team} team */
  constructor(team) {
    this.#team = team;
    this.#card = find(`#${team}-colony`);
    this.#card.append(find("#colony", HTMLTemplateElement).content.cloneNode(true));
    this.#rows = Array.from({ length: ANTS_PER_TEAM }, () => new AntRow());
    this.#part(".ants").append(...this.#rows.map((row) => row.button));
    const drawings = find(".drawings", HTMLInputElement, this.#card);
    drawings.onchange = () => {
      drawingsShown[team] = drawings.checked;
      playback.refresh();
    };
    this.#part(".previous-print").onclick = () => this.#goToPrint(countBy(this.#prints, playback.tick - 1) - 1);
    this.#part(".next-print").onclick = () => this.#goToPrint(countBy(this.#prints, playback.tick));
  }

  /** @param {Match} match */
  load({ summary, record }) {
    const team = this.#team;
    write(this.#part("h2"), `${TEAM_NAMES[team]} · ${summary.participants[team]}`);
    const forfeit = summary.judgement?.forfeits.find((forfeit) => forfeit.team === team);
    const reason = forfeit?.reason ? ` (${forfeit.reason})` : "";
    const detail = record?.forfeits.find((forfeit) => forfeit.team === team)?.detail;
    Object.assign(this.#part(".forfeit"), {
      hidden: !forfeit,
      textContent: `Forfeited at tick ${grouped(summary.timeline.ticks)}${reason}${detail ? `: ${detail}` : ""}`,
    });
    const total = summary.judgement?.fuel?.[team];
    write(this.#part(".fuel"), total === undefined ? "" : `Total fuel ${grouped(total)}`);
    const log = record?.logs[team];
    this.#prints = log?.ticks.filter((entry) => entry.text) ?? [];
    this.#printsShown = "";
    this.#part(".fuel").hidden = !record && total === undefined;
    this.#part(".log").hidden = !log?.ticks.length;
    write(
      this.#part(".dropped"),
      log?.bytes_dropped ? `${counted(log.bytes_dropped, "byte")} past the cap not kept` : "",
    );
  }

  /** @param {Scene} scene @param {Match} match */
  show({ frame, sight }, { record }) {
    frame.agents.forEach((ant, index) => {
      if (ant.team === this.#team) this.#rows[ant.id].show(ant, index, sight?.readings[index]);
    });
    if (!record) return;
    const { ticks, peak, total } = record.fuel[this.#team];
    const now = frame.tick in ticks ? grouped(ticks[frame.tick]) : "–";
    const ceiling = compact(record.limits.fuel_per_tick);
    write(this.#part(".fuel"), `Fuel ${now} of ${ceiling} · peak ${compact(peak)} · total ${compact(total)}`);
    this.#showPrints(frame.tick);
  }

  /**
   * What was printed in answer to this tick, under the last few prints before it.
   * @param {number} tick
   */
  #showPrints(tick) {
    const count = countBy(this.#prints, tick);
    const shown = `${count} ${this.#prints[count - 1]?.tick === tick}`;
    if (shown === this.#printsShown) return;
    this.#printsShown = shown;
    const lines = this.#prints.slice(Math.max(0, count - PRINTS_SHOWN), count).map((entry) => {
      const text = make("span", "", entry.text.trimEnd());
      return make("p", entry.tick === tick ? "now" : "", make("small", "", String(entry.tick)), text);
    });
    const box = this.#part(".prints");
    box.replaceChildren(...(lines.length ? lines : [make("p", "", "Nothing printed yet")]));
    box.scrollTop = lines.at(-1)?.offsetTop ?? 0;
  }

  /** @param {number} index */
  #goToPrint(index) {
    if (index in this.#prints) playback.goTo(this.#prints[index].tick);
  }

  /** @param {string} selector */
  #part(selector) {
    return find(selector, HTMLElement, this.#card);
  }
}

class AntRow {
  #icon = make("canvas");
  #sprite = "";
  #who = make("span", "who");
  #state = make("span", "state");
  #where = make("span", "where");
  button = make("button", "", this.#icon, this.#who, this.#state, this.#where);

  /** @param {ShownAnt} ant @param {number} index @param {number[] | null} [readings] Given if fog hides the ant. */
  show(ant, index, readings) {
    this.#icon.style.visibility = readings ? "hidden" : "";
    if (readings) this.#showHidden(ant.id, readings);
    else this.#showSeen(ant);
    this.button.ariaPressed = String(index === playback.selected);
    this.button.onclick = () => playback.select(index);
  }

  /** @param {number} id @param {number[]} readings */
  #showHidden(id, readings) {
    write(this.#who, `${id} unseen`);
    write(this.#state, "");
    write(this.#where, `about ${readings.join(", ")} away`);
    this.button.ariaLabel = null;
  }

  /** @param {ShownAnt} ant */
  #showSeen(ant) {
    const sprite = `${ant.role}-${ant.team}-N-0`;
    if (sprite !== this.#sprite) drawIcon(this.#icon, [(this.#sprite = sprite)], 1);
    const state = [ant.load && `load ${ant.load}`, ant.immune_ticks && `immune ${ant.immune_ticks}`];
    write(this.#who, `${ant.id} ${ant.role}`);
    write(this.#state, state.filter(Boolean).join(" · "));
    write(this.#where, `(${ant.x}, ${ant.y})`);
    this.button.ariaLabel = antDetails(ant);
  }
}
