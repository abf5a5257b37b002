// Buttons and keys.

import { zoom } from "./board.js";
import { find, write } from "./dom.js";
import { nextEvent, previousEvent } from "./events.js";
import { nextTeamView } from "./fog.js";
import { copyLink } from "./link.js";
import { clamp } from "./numbers.js";
import { SPEEDS, playback } from "./playback.js";
import { grouped } from "./words.js";

const LONG_STEP = 10;

const play = find("#play");
const tickField = find("#tick", HTMLInputElement);
const speedMenu = find("#speed", HTMLSelectElement);
const guide = find("#guide", HTMLDialogElement);
const chooseFiles = () => find("#files").click();

/** @type {import("./playback.js").View} */
export const controls = {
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
  "#zoom": zoom,
  "#link": copyLink,
  "#open": chooseFiles,
  "#choose": chooseFiles,
  "#help": () => guide.showModal(),
  "#close-guide": () => guide.close(),
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": () => playback.toggle(),
  arrowleft: (event) => step(event.shiftKey ? -LONG_STEP : -1),
  arrowright: (event) => step(event.shiftKey ? LONG_STEP : 1),
  home: () => playback.goTo(0),
  end: () => playback.goTo(Infinity),
  p: previousEvent,
  n: nextEvent,
  "-": () => setSpeed(speedMenu.selectedIndex - 1),
  "+": () => setSpeed(speedMenu.selectedIndex + 1),
  "=": () => setSpeed(speedMenu.selectedIndex + 1),
  ...Object.fromEntries([..."123456"].map((digit, index) => [digit, () => playback.select(index)])),
  escape: () => playback.select(null),
  z: zoom,
  v: nextTeamView,
  l: copyLink,
  o: chooseFiles,
  "?": () => guide.showModal(),
};

for (const [selector, action] of Object.entries(BUTTONS)) find(selector).onclick = action;

addEventListener("keydown", (event) => {
  // Fields keep their keys, and Space presses the control that has the focus.
  const owners = event.key === " " ? "select, button, [type=checkbox]" : "select, [type=number]";
  const isTaken = event.target instanceof Element && event.target.matches(owners);
  const action = KEYS[event.key.toLowerCase()];
  if (!action || isTaken || guide.open || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});

// After a click, Space should still play and pause, and not press that button again.
addEventListener("click", (event) => {
  if (event.detail && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
});

speedMenu.append(...SPEEDS.map((speed) => new Option(`${grouped(speed)} tick${speed > 1 ? "s" : ""}/s`)));
setSpeed(SPEEDS.indexOf(playback.speed));
speedMenu.onchange = () => setSpeed(speedMenu.selectedIndex);

tickField.onfocus = () => playback.goTo(playback.tick);
tickField.onblur = () => playback.refresh();
tickField.onchange = () => {
  if (tickField.value) playback.goTo(Math.floor(tickField.valueAsNumber));
  tickField.valueAsNumber = playback.tick;
};
