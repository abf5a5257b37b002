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
 * What the page can show: a replay, or a match that is being played.
 * @typedef {Pick<Match, "scenery" | "lastTick" | "backdrop" | "scene" | "marks"> & {heading: Setting}} Shown
 * @typedef {Pick<Summary, "map" | "participants" | "rules"> & {seed?: string}} Setting
 */

/**
 * @template [M=Shown]
 * @typedef {object} View
 * @property {(match: M) => void} [load] Called when a match is opened. It forgets what was chosen for the last one.
 * @property {(match: M) => void} [describe] Called then, and when a record or a team's view changes what is known.
 * @property {(scene: Scene, match: M) => void} [draw] Called whenever anything may have changed.
 * @property {(scene: Scene, match: M) => void} [show] Likewise, but less often while it plays. For text.
 */

/**
 * What the page is being used for, which decides what it shows and what input does.
 * @template M
 * @typedef {object} Mode
 * @property {string} name
 * @property {View<M>[]} views
 * @property {import("./keyboard.js").Keys} keys
 * @property {(index: number) => void} pickAnt Called for a click in a list of ants.
 * @property {(tile: Point, nearestAnt: number | null) => void} pickTile Called for a click on the board.
 */

class Playback {
  /** @type {Shown | null} */
  match = null;
  /** @type {Mode<any>} */
  mode = { name: "", views: [], keys: {}, pickAnt() {}, pickTile() {} };
  /** In ticks, with a fraction while it plays. */
  position = 0;
  playing = false;
  speed = 8;
  /** An ant's place among all six, Red's first. @type {number | null} */
  selected = null;
  /** The team whose view under fog is shown. @type {Team | null} */
  fogTeam = null;
  #request = 0;
  #lastShown = { state: "", time: 0 };

  get tick() {
    return Math.floor(this.position);
  }

  /** @template {Shown} M @param {M} match @param {number} tick @param {Mode<M>} mode */
  open(match, tick, mode) {
    Object.assign(this, { match, mode, playing: false, selected: null, fogTeam: null });
    this.position = Math.min(tick, match.lastTick);
    document.body.dataset.mode = mode.name;
    for (const view of mode.views) view.load?.(match);
    this.describe();
  }

  describe() {
    if (!this.match) return;
    for (const view of this.mode.views) view.describe?.(this.match);
    this.#lastShown.state = "";
    this.refresh();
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
    for (const view of this.mode.views) view.draw?.(scene, this.match);
    const { red, blue } = scene.frame.score;
    // A new score never waits, and nor does a new tick at a speed that can be read.
    const readableTick = this.speed * TEXT_REST_MS <= 1000 ? this.tick : null;
    const shown = { state: `${this.playing} ${red} ${blue} ${readableTick}`, time: performance.now() };
    if (this.playing && shown.state === this.#lastShown.state && shown.time < this.#lastShown.time + TEXT_REST_MS)
      return;
    this.#lastShown = shown;
    for (const view of this.mode.views) view.show?.(scene, this.match);
  }
}

export const playback = new Playback();
