// The rest of a team's card: its forfeit and its fuel. A match record adds the forfeit's detail and the prints.

import { find, make, write } from "./dom.js";
import { teamsInView } from "./match.js";
import { countBy } from "./numbers.js";
import { playback } from "./playback.js";
import { compact, counted, grouped } from "./words.js";

/** @import { Match } from "./match.js" */

const PRINTS_SHOWN = 12;

export class Colony {
  /** The match's record, unless the other team's view hides it. @type {MatchRecord | null} */
  #record = null;
  /** @type {TickLog[]} */
  #prints = [];
  #printsShown = "";
  #team;
  #card;

  /** @param {Team} team */
  constructor(team) {
    this.#team = team;
    this.#card = find(`#${team}-colony`);
    this.#card.append(find("#colony", HTMLTemplateElement).content.cloneNode(true));
    this.#part(".previous-print").onclick = () => this.#goToPrint(countBy(this.#prints, playback.tick - 1) - 1);
    this.#part(".next-print").onclick = () => this.#goToPrint(countBy(this.#prints, playback.tick));
  }

  /** @param {Match} match */
  load(match) {
    const drawings = find(".drawings", HTMLInputElement, this.#card);
    drawings.checked = true;
    drawings.onchange = () => {
      match.drawingsShown[this.#team] = drawings.checked;
      playback.refresh();
    };
  }

  /** @param {Match} match */
  describe(match) {
    const team = this.#team;
    const isInView = teamsInView(playback.fogTeam).includes(team);
    const record = (this.#record = isInView ? match.record : null);
    this.#describeForfeit(match.summary);
    const total = isInView ? match.summary.judgement?.fuel?.[team] : undefined;
    write(this.#part(".fuel"), total === undefined ? "" : `Total fuel ${grouped(total)}`);
    this.#part(".fuel").hidden = !record && total === undefined;
    const log = record?.logs[team];
    this.#prints = log?.ticks.filter((entry) => entry.text) ?? [];
    this.#printsShown = "";
    this.#part(".prints").replaceChildren();
    this.#part(".log").hidden = !log?.ticks.length;
    write(
      this.#part(".dropped"),
      log?.bytes_dropped ? `${counted(log.bytes_dropped, "byte")} past the cap not kept` : "",
    );
  }

  /** @param {Scene} scene */
  show({ frame }) {
    const record = this.#record;
    if (!record) return;
    const { ticks, peak, total } = record.fuel[this.#team];
    const now = frame.tick in ticks ? grouped(ticks[frame.tick]) : "–";
    const ceiling = compact(record.limits.fuel_per_tick);
    write(this.#part(".fuel"), `Fuel ${now} of ${ceiling} · peak ${compact(peak)} · total ${compact(total)}`);
    this.#showPrints(frame.tick);
  }

  /** @param {Summary} summary */
  #describeForfeit({ judgement, timeline }) {
    const box = this.#part(".forfeit");
    const forfeit = judgement?.forfeits.find(({ team }) => team === this.#team);
    const when = `at tick ${grouped(timeline.ticks)}`;
    box.hidden = !forfeit;
    if (!forfeit) return box.replaceChildren();
    if (forfeit.reason === "resigned") return box.replaceChildren(`Resigned ${when}`);
    box.replaceChildren(`Forfeited ${when}${forfeit.reason ? ` (${forfeit.reason})` : ""}`);
    const detail = this.#record?.forfeits.find(({ team }) => team === this.#team)?.detail.trimEnd();
    if (detail) box.append(": ", make("samp", detail.includes("\n") ? "traceback" : "", detail));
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
