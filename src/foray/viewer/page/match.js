// A replay in the engine. Every fact of the match comes from playback.wasm, through here.

import { assets, unpacked } from "./assets.js";
import { TEAMS } from "./words.js";

const engine = unpacked(assets.engine).then((bytes) => WebAssembly.compile(bytes));
const decoder = new TextDecoder();

export class Match {
  /** @type {MatchRecord | null} */
  record = null;
  #exports;

  /**
   * A replay that does not verify still opens.
   * @param {Uint8Array} text
   */
  static async ofReplay(text) {
    return new Match(await WebAssembly.instantiate(await engine), "replay_load", text);
  }

  /** @param {string} packed */
  static async ofPacked(packed) {
    const text = await unpacked(packed);
    const match = new Match(await WebAssembly.instantiate(await engine), "replay_load_packed", text);
    match.record = JSON.parse(decoder.decode(text)).record;
    return match;
  }

  /**
   * @param {WebAssembly.Instance} instance
   * @param {"replay_load" | "replay_load_packed"} load
   * @param {Uint8Array} text
   */
  constructor(instance, load, text) {
    const exports = /** @type {WebAssembly.Exports & PlaybackExports} */ (instance.exports);
    this.#exports = exports;
    this.#load(load, text);
    const board = exports.replay_board();
    if (!board) throw new Error(this.#read(exports.replay_error()));
    /** @type {Scenery} */
    this.scenery = this.#read(board);
    /** @type {Summary} */
    this.summary = this.#read(exports.replay_summary());
  }

  /**
   * Add a match record. The engine refuses one that is not this replay's own.
   * @param {Uint8Array} text
   */
  addRecord(text) {
    /** @type {MatchRecord} */
    const record = JSON.parse(decoder.decode(text));
    if (!TEAMS.every((team) => Array.isArray(record.logs?.[team]?.ticks))) throw new Error("not a whole match record");
    if (!this.#load("replay_load_record", text)) throw new Error(this.#read(this.#exports.replay_error()));
    this.record = record;
    this.summary = this.#read(this.#exports.replay_summary());
  }

  get lastTick() {
    return this.summary.timeline.ticks;
  }

  /** @returns {Stamp[]} */
  backdrop() {
    return this.#read(this.#exports.replay_backdrop());
  }

  /**
   * @param {number} tick
   * @param {number} step Sixteenths of the way to the next tick.
   * @param {Team | null} fogTeam The team whose view under fog to give.
   * @returns {Scene}
   */
  scene(tick, step, fogTeam) {
    if (fogTeam) return this.#read(this.#exports.replay_team_scene(tick, step, Number(fogTeam === "blue")));
    return this.#read(this.#exports.replay_scene(tick, step));
  }

  /** @param {"replay_load" | "replay_load_packed" | "replay_load_record"} load @param {Uint8Array} text */
  #load(load, text) {
    const address = this.#exports.alloc(text.length) >>> 0;
    new Uint8Array(this.#exports.memory.buffer).set(text, address);
    return this.#exports[load](address, text.length);
  }

  /** @param {bigint} region */
  #read(region) {
    const [address, size] = [region >> 32n, region].map((half) => Number(BigInt.asUintN(32, half)));
    return JSON.parse(decoder.decode(new Uint8Array(this.#exports.memory.buffer, address, size)));
  }
}
