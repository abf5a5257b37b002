// The whole match on one axis: the score, each side's events, and fuel against the ceiling.

import { penOf, themed } from "./dom.js";
import { EVENT_KINDS, TEAMS, TEAM_NAMES, compact } from "./words.js";

/** @import { Match } from "./match.js" */

// In CSS pixels. The style sheet gives the chart its height, and puts the playhead's track between the margins.
const [LEFT, RIGHT] = [44, 8];
const SCORE = { top: 6, bottom: 58 };
const LANES = { red: 72, blue: 88 };
const FUEL = { top: 104, bottom: 139 };
/** Rarer kinds are drawn later, so that they show among the rest. @type {EventKind[]} */
const LAYERS = ["tag", "jelly", "recall", "bank"];
/** Marks of one kind that are closer than this would run together into a bar. */
const MARK_SPACING = 7;
const DASHES = { red: [], blue: [5, 2] };

export class Chart {
  /** @param {HTMLCanvasElement} canvas @param {Match} match */
  constructor(canvas, match) {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    this.match = match;
    this.width = Math.max(1, canvas.clientWidth - LEFT - RIGHT);
    this.pen = penOf(canvas);
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, LEFT * devicePixelRatio, 0);
    Object.assign(this.pen, { font: `11px ${getComputedStyle(canvas).fontFamily}`, textBaseline: "middle" });
  }

  /** @param {MatchEvent[]} events @param {Team[]} fuelTeams */
  draw(events, fuelTeams) {
    this.#score();
    for (const team of TEAMS)
      this.#lane(
        team,
        events.filter((event) => event.team === team),
      );
    if (this.match.record) this.#fuel(this.match.record, fuelTeams);
  }

  #score() {
    const { pen, match } = this;
    const scores = match.summary.timeline.scores;
    const last = scores[scores.length - 1][1];
    const most = Math.max(1, last.red, last.blue);
    this.#rule(SCORE.top, String(most));
    this.#rule(SCORE.bottom, "0");
    this.#label((SCORE.top + SCORE.bottom) / 2, "Score");
    for (const team of TEAMS) {
      const line = new Path2D();
      scores.forEach(([tick, score], index) => {
        const y = SCORE.bottom - ((SCORE.bottom - SCORE.top) * score[team]) / most;
        line.lineTo(this.#x(tick), y);
        line.lineTo(this.#x(scores[index + 1]?.[0] ?? match.lastTick), y);
      });
      this.#stroke(line, team, 2);
      line.lineTo(this.width, SCORE.bottom);
      Object.assign(pen, { fillStyle: themed(team), globalAlpha: 0.13 }).fill(line);
      pen.globalAlpha = 1;
    }
  }

  /** @param {Team} team @param {MatchEvent[]} events */
  #lane(team, events) {
    const { pen } = this;
    const y = LANES[team];
    this.#rule(y, TEAM_NAMES[team]);
    Object.assign(pen, { textAlign: "center", strokeStyle: themed("card"), lineWidth: 3 });
    for (const kind of LAYERS) {
      const columns = [];
      for (const event of events) {
        const x = this.#x(event.tick);
        if (event.kind === kind && x >= (columns.at(-1) ?? -Infinity) + MARK_SPACING) columns.push(x);
      }
      pen.fillStyle = themed(kind);
      for (const x of columns) pen.strokeText(EVENT_KINDS[kind].sign, x, y);
      for (const x of columns) pen.fillText(EVENT_KINDS[kind].sign, x, y);
    }
    pen.fillStyle = themed("text");
    pen.fillRect(this.width + 2, y - 3, 6, 6);
  }

  /**
   * The most in each column, on a scale of powers, since most ticks burn a sliver of the ceiling.
   * @param {MatchRecord} record @param {Team[]} teams
   */
  #fuel({ fuel, limits }, teams) {
    const ceiling = Math.log(limits.fuel_per_tick + 1);
    const floor = Math.max(0, ceiling - Math.log(1e4));
    this.#rule(FUEL.top, compact(limits.fuel_per_tick), "gold");
    this.#rule(FUEL.bottom);
    this.#label((FUEL.top + FUEL.bottom) / 2 + 4, "Fuel");
    for (const team of teams) {
      /** @type {Map<number, number>} */
      const peaks = new Map();
      fuel[team].ticks.forEach((burned, tick) => {
        const x = Math.round(this.#x(tick));
        peaks.set(x, Math.max(peaks.get(x) ?? 0, burned));
      });
      const line = new Path2D();
      for (const [x, burned] of peaks) {
        const share = Math.max(0, Math.log(burned + 1) - floor) / (ceiling - floor);
        line.lineTo(x, FUEL.bottom - (FUEL.bottom - FUEL.top) * Math.min(share, 1));
      }
      this.#stroke(line, team, 1.25);
    }
  }

  /** @param {number} tick */
  #x(tick) {
    return (this.width * tick) / Math.max(1, this.match.lastTick);
  }

  /** @param {Path2D} line @param {Team} team @param {number} lineWidth */
  #stroke(line, team, lineWidth) {
    this.pen.setLineDash(DASHES[team]);
    Object.assign(this.pen, { strokeStyle: themed(team), lineWidth, lineJoin: "round" }).stroke(line);
    this.pen.setLineDash([]);
  }

  /** @param {number} y */
  #rule(y, label = "", colour = "line") {
    this.pen.fillStyle = themed(colour);
    this.pen.fillRect(0, y - 0.5, this.width, 1);
    this.#label(y, label);
  }

  /** @param {number} y @param {string} text */
  #label(y, text) {
    Object.assign(this.pen, { fillStyle: themed("dim"), textAlign: "right" }).fillText(text, -10, y, LEFT - 10);
  }
}
