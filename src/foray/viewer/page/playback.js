// Playing, pausing and seeking, and what the watcher has chosen. Each view of the match follows this.

import { clamp } from "./numbers.js";
import { TILE_PIXELS } from "./sprites.js";

/** @import { Match } from "./match.js" */

/** In ticks a second. */
export const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 250, 1000, 4000];
/** A tab that was hidden carries on from where it was. */
const LONGEST_FRAME_MS = 250;
/** Nobody reads text faster than this, and laying it out is most of the cost of a frame. */
const TEXT_REST_MS = 100;

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @typedef {object} View
 * @property {(match: Match) => void} [load] Called when a match is opened.
 * @property {(scene: Scene, match: Match) => void} [draw] Called whenever anything may have changed.
 * @property {(scene: Scene, match: Match) => void} [show] Likewise, but less often while it plays. For text.
 */

class Playback {
  /** @type {Match | null} */
  match = null;
  /** @type {View[]} */
  views = [];
  /** In ticks, with a fraction while it plays. */
  position = 0;
  playing = false;
  speed = 8;
  /** The index of an ant in a frame. @type {number | null} */
  selected = null;
  /** The team whose view under fog is shown. @type {Team | null} */
  fogTeam = null;
  #request = 0;
  #lastShown = { state: "", time: 0 };

  get tick() {
    return Math.floor(this.position);
  }

  /** @param {Match} match @param {number} tick */
  open(match, tick) {
    this.match = match;
    this.selected = this.fogTeam = null;
    for (const view of this.views) view.load?.(match);
    this.goTo(tick);
  }

  /**
   * Move the clock, which keeps running if it was.
   * @param {number} position
   */
  seek(position) {
    const end = this.match?.lastTick ?? 0;
    this.position = clamp(position, 0, end);
    if (this.position === end) this.playing = false;
    this.refresh();
  }

  /**
   * Stop on a tick.
   * @param {number} tick
   */
  goTo(tick) {
    this.playing = false;
    this.seek(tick);
  }

  /**
   * Play, from the start if the end is reached.
   * @param {number} holdMs How long to stay on this tick first.
   */
  play(holdMs = 0) {
    let then = performance.now() + holdMs;
    const advance = (/** @type {number} */ now) => {
      if (!this.playing) return;
      this.#request = requestAnimationFrame(advance);
      if (now <= then) return;
      this.seek(this.position + (Math.min(now - then, LONGEST_FRAME_MS) / 1000) * this.speed);
      then = now;
    };
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(advance);
    this.playing = true;
    this.seek(this.position === this.match?.lastTick ? 0 : this.position);
  }

  toggle() {
    if (this.playing) this.goTo(this.tick);
    else this.play();
  }

  /**
   * Select an ant, or let go of it if it is selected.
   * @param {number | null} index
   */
  select(index) {
    this.selected = index === this.selected ? null : index;
    this.refresh();
  }

  refresh() {
    if (!this.match) return;
    const step = reducedMotion.matches ? 0 : Math.floor((this.position - this.tick) * TILE_PIXELS);
    const scene = this.match.scene(this.tick, step, this.fogTeam);
    for (const view of this.views) view.draw?.(scene, this.match);
    const { red, blue } = scene.frame.score;
    // A new score never waits, and nor does a new tick at a speed that can be read.
    const readableTick = this.speed * TEXT_REST_MS <= 1000 ? this.tick : null;
    const shown = { state: `${this.playing} ${red} ${blue} ${readableTick}`, time: performance.now() };
    if (this.playing && shown.state === this.#lastShown.state && shown.time < this.#lastShown.time + TEXT_REST_MS)
      return;
    this.#lastShown = shown;
    for (const view of this.views) view.show?.(scene, this.match);
  }
}

export const playback = new Playback();
