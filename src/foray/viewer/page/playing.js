// The page while a match is played by hand: it turns input into commands, and keeps the match's pace.

import { ants } from "./ants.js";
import { board, cameraKeys, zoomToPlay } from "./board.js";
import { find, make, write } from "./dom.js";
import { openGuide } from "./guide.js";
import { LiveMatch, send } from "./live_match.js";
import { clamp } from "./numbers.js";
import { playback } from "./playback.js";
import { scoreboard } from "./scoreboard.js";
import { ANTS_PER_TEAM, TEAMS, TEAM_NAMES, counted, grouped } from "./words.js";

/** In ticks a second. At 0 the match waits for each move. */
const PACES = [0, 1, 2, 4, 6, 8, 15, 30];
/** How fast an ant walks to a tile, and a held key steps, while the match waits for each move. */
const WALKING_PACE = 8;
/** @type {Record<string, Dir>} */
const WAYS = {
  arrowup: "N",
  arrowdown: "S",
  arrowright: "E",
  arrowleft: "W",
  w: "N",
  s: "S",
  d: "E",
  a: "W",
  ".": "Stop",
};

const runButton = find("#run");
const paceMenu = find("#pace", HTMLSelectElement);
const antButtons = Array.from({ length: ANTS_PER_TEAM }, () => find("#my-ants").appendChild(make("button")));

/**
 * Play the page's live match.
 * @returns {Promise<Ended>}
 */
export async function playByHand() {
  const update = await send({ type: "Look" });
  if (update.ended) return update.ended;
  const match = await LiveMatch.of(update);
  return new Promise((end, fail) => new Playing(match, end, fail).open());
}

class Playing {
  #isRunning = false;
  #isOver = false;
  /** Commands go one at a time, in order. */
  #commands = Promise.resolve();
  #runs = Promise.resolve();
  #isStepping = false;
  #lastStepTime = 0;

  /** @param {LiveMatch} match @param {(ended: Ended) => void} end @param {(error: Error) => void} fail */
  constructor(match, end, fail) {
    this.match = match;
    this.end = end;
    this.fail = fail;
    /** The index of the team's ant 0 among all six. */
    this.firstAnt = TEAMS.indexOf(match.heading.team) * ANTS_PER_TEAM;
  }

  open() {
    const { match } = this;
    this.#connectControls();
    write(find("#you"), `You are ${TEAM_NAMES[match.heading.team]}`);
    find("#hand").classList.add(match.heading.team);
    find("#orders").classList.add(match.heading.team);
    playback.open(match, match.lastTick, {
      name: "playing",
      views: [scoreboard, board, ants, { show: ({ frame }) => this.#showControls(frame) }],
      keys: this.#keys(),
      pickAnt: (index) => this.#pickAnt(index),
      pickTile: (tile) => this.#pickTile(tile),
    });
    this.#show(match.update);
    zoomToPlay();
  }

  /** @returns {import("./keyboard.js").Keys} */
  #keys() {
    const ways = Object.entries(WAYS);
    return {
      ...Object.fromEntries(ways.map(([key, way]) => [key, (event) => this.#move(way, event.repeat)])),
      ...Object.fromEntries(
        [..."123"].map((digit, ant) => [digit, () => this.#order({ type: "Choose", ant: id(ant) })]),
      ),
      ...cameraKeys("shift+arrowup", "shift+arrowleft", "shift+arrowdown", "shift+arrowright"),
      escape: () => this.#order({ type: "HandBack" }),
      " ": () => this.#setRunning(!this.#isRunning),
      "-": () => this.#setPace(paceMenu.selectedIndex - 1),
      "+": () => this.#setPace(paceMenu.selectedIndex + 1),
      "=": () => this.#setPace(paceMenu.selectedIndex + 1),
      "?": openGuide,
    };
  }

  #connectControls() {
    paceMenu.append(...PACES.map((pace) => new Option(pace ? `${counted(pace, "tick")}/s` : "Wait for me")));
    paceMenu.onchange = () => this.#setPace(paceMenu.selectedIndex);
    runButton.onclick = () => this.#setRunning(!this.#isRunning);
    antButtons.forEach((button, ant) => (button.onclick = () => this.#pickAnt(this.firstAnt + ant)));
    for (const button of find("#pad").querySelectorAll("button"))
      button.onclick = () => this.#move(/** @type {Dir} */ (button.value), false);
    find("#resign").onclick = () => {
      this.#setRunning(false);
      if (confirm("Resign, and save the match as it stands?")) this.#order({ type: "Resign" });
    };
  }

  get #pace() {
    return PACES[paceMenu.selectedIndex];
  }

  /** @param {number} index */
  #setPace(index) {
    paceMenu.selectedIndex = clamp(index, 0, PACES.length - 1);
    this.#setRunning(this.#pace > 0);
  }

  /**
   * While the clock runs, a key turns the ant. While it does not, a key is one step.
   * @param {Dir} way @param {boolean} isHeld
   */
  async #move(way, isHeld) {
    if (this.#isRunning && this.#pace) return isHeld || this.#order({ type: "Head", way });
    if (isHeld && (this.#isStepping || performance.now() < this.#lastStepTime + 1000 / WALKING_PACE)) return;
    this.#setRunning(false);
    [this.#isStepping, this.#lastStepTime] = [true, performance.now()];
    await this.#order({ type: "Step", way });
    this.#isStepping = false;
  }

  /** @param {number} index */
  #pickAnt(index) {
    const ant = index - this.firstAnt;
    if (ant === this.match.update.steered) this.#order({ type: "HandBack" });
    else if (ant in antButtons) this.#order({ type: "Choose", ant: id(ant) });
  }

  /**
   * A tile chooses another of the team's ants if one stands there, and otherwise is where the steered ant goes.
   * @param {Point} tile
   */
  async #pickTile(tile) {
    const { team } = this.match.heading;
    const { agents } = this.match.scene(playback.tick, 0).frame;
    const there = agents.find((ant) => ant.team === team && ant.x === tile[0] && ant.y === tile[1]);
    if (there && there.id !== this.match.update.steered) return this.#order({ type: "Choose", ant: id(there.id) });
    await this.#order({ type: "Send", tile });
    if (!this.#pace) this.#setRunning(this.#isWalking);
  }

  get #isWalking() {
    const { steered, routes } = this.match.update;
    return steered !== null && Boolean(routes[steered]?.length);
  }

  /** @param {boolean} isRunning */
  #setRunning(isRunning) {
    if (isRunning === this.#isRunning) return;
    this.#isRunning = isRunning;
    if (isRunning) this.#runs = this.#runs.then(() => this.#run());
    if (!this.#isOver) playback.refresh();
  }

  /** Play tick after tick. A hidden or closed tab gets no frames, so the match waits for it. */
  async #run() {
    let due = performance.now();
    while (this.#isRunning) {
      const period = 1000 / (this.#pace || WALKING_PACE);
      await this.#order({ type: "Tick" });
      due = Math.max(due + period, performance.now() + period / 2);
      await this.#glide(due);
      if (!this.#pace && !this.#isWalking) this.#setRunning(false);
    }
  }

  /**
   * Walk the ants from the tick before to the latest one.
   * @param {number} due When they arrive.
   */
  async #glide(due) {
    const began = performance.now();
    for (let now = began; this.#isRunning && now < due; now = await new Promise(requestAnimationFrame))
      playback.seek(this.match.lastTick - 1 + clamp((now - began) / (due - began), 0, 1));
    if (!this.#isOver) playback.seek(this.match.lastTick);
  }

  /** @param {Command} command */
  #order(command) {
    const carryOut = async () => {
      if (this.#isOver) return;
      const update = await send(command);
      if (update.ended) {
        this.#stop();
        return this.end(update.ended);
      }
      const hasMoved = update.tick !== this.match.lastTick;
      this.match.take(update);
      if (hasMoved) playback.position = update.tick - Number(command.type === "Tick" && this.#isRunning);
      this.#show(update);
    };
    return (this.#commands = this.#commands.then(carryOut).catch((error) => {
      this.#setRunning(false);
      this.#stop();
      this.fail(error);
    }));
  }

  #stop() {
    [this.#isOver, this.#isRunning] = [true, false];
  }

  /** @param {Update} update */
  #show({ steered }) {
    playback.selected = steered === null ? null : this.firstAnt + steered;
    playback.refresh();
  }

  /** @param {Frame} frame */
  #showControls({ tick }) {
    const { steered, routes } = this.match.update;
    runButton.classList.toggle("playing", this.#isRunning);
    runButton.ariaLabel = this.#isRunning ? "Pause" : "Play";
    write(find("#live-tick"), grouped(tick));
    antButtons.forEach((button, ant) => {
      write(button, `Ant ${ant} · ${ant === steered ? "you" : routes[ant] ? "sent" : "bot"}`);
      button.ariaPressed = String(ant === steered);
    });
  }
}

/** @param {number} ant */
function id(ant) {
  return /** @type {Choose["ant"]} */ (ant);
}
