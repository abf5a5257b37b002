// A match that `foray play` is playing. The page sends it commands, and is sent one team's worlds.

import { Engine } from "./engine.js";

const GONE =
  "The command foray play has stopped. Its terminal says where the match was saved, and how to go on with it.";
const ROUTE_COLOUR = "#ffc93c";
const encoder = new TextEncoder();

export class LiveMatch {
  #engine;

  /** @param {Update} update The answer to `Look`, for a match that has not ended. */
  static async of(update) {
    return new LiveMatch(await Engine.start(), update);
  }

  /** @param {Engine} engine @param {Update} update */
  constructor(engine, update) {
    this.#engine = engine;
    this.update = update;
    this.take(update);
    /** @type {Scenery} */
    this.scenery = engine.read(engine.exports.live_board());
  }

  /** @param {Update} update */
  take(update) {
    for (const world of update.worlds) this.#engine.give("live_add", encoder.encode(JSON.stringify(world)));
    this.update = update;
  }

  get heading() {
    return this.update.heading;
  }

  get lastTick() {
    return this.update.tick;
  }

  /** @returns {Stamp[]} */
  backdrop() {
    return this.#engine.read(this.#engine.exports.live_backdrop());
  }

  /** @param {number} tick @param {number} step @returns {Scene} */
  scene(tick, step) {
    return this.#engine.read(this.#engine.exports.live_scene(tick, step));
  }

  /** The way ahead of each ant that was sent somewhere. @returns {Mark[]} */
  marks() {
    return this.update.routes.flatMap((route) => [
      { kind: "path", tiles: route ?? [], colour: ROUTE_COLOUR, text: "" },
      { kind: "tile", tiles: route?.slice(-1) ?? [], colour: ROUTE_COLOUR, text: "" },
    ]);
  }
}

/** @param {Command} command @returns {Promise<Update>} */
export async function send(command) {
  try {
    return await (await fetch("command", { method: "POST", body: JSON.stringify(command) })).json();
  } catch {
    throw new Error(GONE);
  }
}
