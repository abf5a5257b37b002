// An instance of playback.wasm. Every fact of a match comes from one of these.

import { assets, unpacked } from "./assets.js";

const compiled = unpacked(assets.engine).then((bytes) => WebAssembly.compile(bytes));
const decoder = new TextDecoder();

export class Engine {
  static async start() {
    return new Engine(await WebAssembly.instantiate(await compiled));
  }

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.exports = /** @type {WebAssembly.Exports & PlaybackExports} */ (instance.exports);
  }

  /**
   * Call an export with some JSON, and say whether it was accepted.
   * @param {"replay_load" | "replay_load_packed" | "replay_load_record" | "live_add"} name
   * @param {Uint8Array} text
   */
  give(name, text) {
    const address = this.exports.alloc(text.length) >>> 0;
    new Uint8Array(this.exports.memory.buffer).set(text, address);
    return Boolean(this.exports[name](address, text.length));
  }

  /**
   * The JSON that an export returned.
   * @param {bigint} region
   */
  read(region) {
    const [address, size] = [region >> 32n, region].map((half) => Number(BigInt.asUintN(32, half)));
    return JSON.parse(decoder.decode(new Uint8Array(this.exports.memory.buffer, address, size)));
  }
}
