// A replay in the engine. Every fact of the game comes from playback.wasm, through here.

import { assets, unpacked } from "./assets.js";

const engine = unpacked(assets.engine).then((bytes) => WebAssembly.compile(bytes));
const decoder = new TextDecoder();

export class Game {
  /** @type {MatchRecord | null} */
  record = null;
  #exports;

  /**
   * A replay that does not verify still opens.
   * @param {Uint8Array} text
   */
  static async ofReplay(text) {
    return new Game(await WebAssembly.instantiate(await engine), "replay_load", text);
  }

  /** @param {string} packed */
  static async ofPacked(packed) {
    const text = await unpacked(packed);
    const game = new Game(await WebAssembly.instantiate(await engine), "replay_load_packed", text);
    game.record = JSON.parse(decoder.decode(text)).record;
    return game;
  }

  /**
   * @param {WebAssembly.Instance} instance
   * @param {"replay_load" | "replay_load_packed"} load
   * @param {Uint8Array} text
   */
  constructor(instance, load, text) {
    const exports = /** @type {WebAssembly.Exports & PlaybackExports} */ (instance.exports);
    this.#exports = exports;
    const address = exports.alloc(text.length) >>> 0;
    new Uint8Array(exports.memory.buffer).set(text, address);
    exports[load](address, text.length);
    const board = exports.replay_board();
    if (!board) throw new Error(this.#read(exports.replay_error()));
    /** @type {Maze} */
    this.maze = this.#read(board);
    /** @type {Summary} */
    this.summary = this.#read(exports.replay_summary());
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
   * @param {Team | null} side The team whose view under fog to give.
   * @returns {Scene}
   */
  scene(tick, step, side) {
    if (side) return this.#read(this.#exports.replay_team_scene(tick, step, Number(side === "blue")));
    return this.#read(this.#exports.replay_scene(tick, step));
  }

  /** @param {bigint} region */
  #read(region) {
    const [address, size] = [region >> 32n, region].map((half) => Number(BigInt.asUintN(32, half)));
    return JSON.parse(decoder.decode(new Uint8Array(this.#exports.memory.buffer, address, size)));
  }
}
