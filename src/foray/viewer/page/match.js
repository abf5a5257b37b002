// A replay in the engine.

import { unpacked } from "./assets.js";
import { Engine } from "./engine.js";
import { countBy } from "./numbers.js";
import { TEAMS } from "./words.js";

const decoder = new TextDecoder();

export class Match {
  /** @type {MatchRecord | null} */
  record = null;
  drawingsShown = { red: true, blue: true };
  #engine;

  /**
   * A replay that does not verify still opens.
   * @param {Uint8Array} text
   */
  static async ofReplay(text) {
    return new Match(await Engine.start(), "replay_load", text);
  }

  /** @param {string} packed */
  static async ofPacked(packed) {
    const text = await unpacked(packed);
    const match = new Match(await Engine.start(), "replay_load_packed", text);
    match.record = JSON.parse(decoder.decode(text)).record;
    return match;
  }

  /**
   * @param {Engine} engine
   * @param {"replay_load" | "replay_load_packed"} load
   * @param {Uint8Array} text
   */
  constructor(engine, load, text) {
    this.#engine = engine;
    engine.give(load, text);
    const board = engine.exports.replay_board();
    if (!board) throw new Error(engine.read(engine.exports.replay_error()));
    /** @type {Scenery} */
    this.scenery = engine.read(board);
    /** @type {Summary} */
    this.summary = engine.read(engine.exports.replay_summary());
  }

  /**
   * Add a match record. The engine refuses one that is not this replay's own.
   * @param {Uint8Array} text
   */
  addRecord(text) {
    const engine = this.#engine;
    const record = wholeRecord(text);
    if (!engine.give("replay_load_record", text)) throw new Error(engine.read(engine.exports.replay_error()));
    this.record = record;
    this.summary = engine.read(engine.exports.replay_summary());
  }

  get heading() {
    return this.summary;
  }

  get lastTick() {
    return this.summary.timeline.ticks;
  }

  /** @returns {Stamp[]} */
  backdrop() {
    return this.#engine.read(this.#engine.exports.replay_backdrop());
  }

  /**
   * @param {number} tick
   * @param {number} step Sixteenths of the way to the next tick.
   * @param {Team | null} fogTeam The team whose view under fog to give.
   * @returns {Scene}
   */
  scene(tick, step, fogTeam) {
    const engine = this.#engine;
    if (fogTeam) return engine.read(engine.exports.replay_team_scene(tick, step, Number(fogTeam === "blue")));
    return engine.read(engine.exports.replay_scene(tick, step));
  }

  /** @param {Team | null} fogTeam @returns {MatchEvent[]} */
  events(fogTeam) {
    const engine = this.#engine;
    if (!fogTeam) return this.summary.timeline.events;
    return engine.read(engine.exports.replay_team_events(Number(fogTeam === "blue")));
  }

  /**
   * What the bots drew in answer to a tick.
   * @param {number} tick @param {Team | null} fogTeam
   */
  marks(tick, fogTeam) {
    return teamsInView(fogTeam).flatMap((team) => {
      const logs = this.record?.logs[team].ticks ?? [];
      const log = logs[countBy(logs, tick) - 1];
      return this.drawingsShown[team] && log?.tick === tick ? log.marks : [];
    });
  }
}

/**
 * The teams whose fuel, prints and drawings may be shown.
 * @param {Team | null} fogTeam
 */
export function teamsInView(fogTeam) {
  return fogTeam ? [fogTeam] : TEAMS;
}

/** @param {Uint8Array} text @returns {MatchRecord} */
function wholeRecord(text) {
  let record;
  try {
    record = JSON.parse(decoder.decode(text));
  } catch {
    throw new Error("not a match record: it is not JSON, or it is cut short");
  }
  if (!TEAMS.every((team) => Array.isArray(record.logs?.[team]?.ticks))) throw new Error("not a whole match record");
  return record;
}
