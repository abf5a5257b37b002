// The page while a replay is watched: its views, its buttons and its keys.

import { ants } from "./ants.js";
import { board, cameraKeys } from "./board.js";
import { Colony } from "./colony.js";
import { find, write } from "./dom.js";
import { events, nextEvent, previousEvent } from "./events.js";
import { fog, nextTeamView } from "./fog.js";
import { openGuide } from "./guide.js";
import { takeKeyboard } from "./keyboard.js";
import { copyLink, link } from "./link.js";
import { clamp } from "./numbers.js";
import { SPEEDS, playback } from "./playback.js";
import { scoreboard } from "./scoreboard.js";
import { timeline } from "./timeline.js";
import { verdict } from "./verdict.js";
import { TEAMS, counted, grouped } from "./words.js";

/** @import { Match } from "./match.js" */

const LONG_STEP = 10;

const play = find("#play");
const tickField = find("#tick", HTMLInputElement);
const speedMenu = find("#speed", HTMLSelectElement);
const chooseFiles = () => find("#files").click();

/** @type {import("./playback.js").View<Match>} */
const controls = {
  load(match) {
    tickField.max = String(match.lastTick);
    write(find("#last-tick"), `of ${grouped(match.lastTick)}`);
  },

  show({ frame }) {
    play.classList.toggle("playing", playback.playing);
    play.ariaLabel = playback.playing ? "Pause" : "Play";
    if (document.activeElement !== tickField) tickField.valueAsNumber = frame.tick;
  },
};

/** @type {import("./playback.js").Mode<Match>} */
export const watching = {
  name: "watching",
  views: [
    scoreboard,
    verdict,
    board,
    events,
    timeline,
    controls,
    fog,
    link,
    ants,
    ...TEAMS.map((team) => new Colony(team)),
  ],
  keys: {
    " ": () => playback.toggle(),
    arrowleft: () => step(-1),
    arrowright: () => step(1),
    "shift+arrowleft": () => step(-LONG_STEP),
    "shift+arrowright": () => step(LONG_STEP),
    home: () => playback.goTo(0),
    end: () => playback.goTo(Infinity),
    p: previousEvent,
    n: nextEvent,
    "-": () => setSpeed(speedMenu.selectedIndex - 1),
    "+": () => setSpeed(speedMenu.selectedIndex + 1),
    "=": () => setSpeed(speedMenu.selectedIndex + 1),
    ...Object.fromEntries([..."123456"].map((digit, index) => [digit, () => playback.select(index)])),
    escape: () => playback.select(null),
    ...cameraKeys("w", "a", "s", "d"),
    v: nextTeamView,
    l: copyLink,
    o: chooseFiles,
    "?": openGuide,
  },
  pickAnt: (index) => playback.select(index),
  pickTile: (_, nearestAnt) => playback.select(nearestAnt),
};

/** @param {number} ticks */
function step(ticks) {
  playback.goTo(playback.tick + ticks);
}

/** @param {number} index */
function setSpeed(index) {
  speedMenu.selectedIndex = clamp(index, 0, SPEEDS.length - 1);
  playback.speed = SPEEDS[speedMenu.selectedIndex];
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  "#play": () => playback.toggle(),
  "#back": () => step(-1),
  "#forward": () => step(1),
  "#previous-event": previousEvent,
  "#next-event": nextEvent,
  "#link": copyLink,
  "#open": chooseFiles,
  "#choose": chooseFiles,
};
for (const [selector, action] of Object.entries(BUTTONS)) find(selector).onclick = action;

speedMenu.append(...SPEEDS.map((speed) => new Option(`${counted(speed, "tick")}/s`)));
setSpeed(SPEEDS.indexOf(playback.speed));
speedMenu.onchange = () => setSpeed(speedMenu.selectedIndex);

// The box is the typist's only until Enter. After that it follows the match again.
tickField.onfocus = () => playback.goTo(playback.tick);
tickField.onkeydown = (event) => {
  if (event.key === "Enter") takeKeyboard();
};
tickField.onblur = () => playback.refresh();
tickField.onchange = () => {
  if (tickField.value) playback.goTo(Math.floor(tickField.valueAsNumber));
  tickField.valueAsNumber = playback.tick;
};
