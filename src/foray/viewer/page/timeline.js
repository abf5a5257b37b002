// The chart with its playhead, and scrubbing.

import { Chart } from "./chart.js";
import { find } from "./dom.js";
import { wanted } from "./events.js";
import { teamsInView } from "./match.js";
import { playback } from "./playback.js";

/** @import { Match } from "./match.js" */

const DRAG_CSS_PIXELS = 8;

const canvas = find("#chart", HTMLCanvasElement);
const track = find("#track");
const slider = find("#scrub", HTMLInputElement);
let isCharted = false;
/** The press that is under way. @type {{from: PointerEvent, isScrubbing: boolean} | null} */
let press = null;

/** @type {import("./playback.js").View<Match>} */
export const timeline = {
  load(match) {
    slider.max = String(match.lastTick);
  },

  describe(match) {
    find("#match").classList.toggle("with-record", match.record !== null);
    isCharted = false;
  },

  draw({ frame }, match) {
    if (!isCharted) new Chart(canvas, match).draw(wanted, teamsInView(playback.fogTeam));
    isCharted = true;
    find("#playhead").style.translate = `${(100 * frame.tick) / Math.max(1, match.lastTick)}cqw`;
  },

  show({ frame }) {
    slider.valueAsNumber = frame.tick;
  },
};

/** @param {PointerEvent} event */
function scrub(event) {
  const { left, width } = track.getBoundingClientRect();
  playback.seek(Math.round(((event.clientX - left) / width) * Number(slider.max)));
}

// The slider is for keyboards and screen readers. Some phones would let a finger move only its thumb.
slider.oninput = () => playback.seek(slider.valueAsNumber);
// A finger may be starting to scroll the page, so it seeks only once it moves sideways or is lifted.
track.onpointerdown = (from) => {
  track.setPointerCapture(from.pointerId);
  press = { from, isScrubbing: from.pointerType === "mouse" };
  if (press.isScrubbing) scrub(from);
};
track.onpointermove = (event) => {
  if (!press) return;
  const [dx, dy] = [event.clientX - press.from.clientX, event.clientY - press.from.clientY];
  press.isScrubbing ||= Math.abs(dx) > Math.max(Math.abs(dy), DRAG_CSS_PIXELS);
  if (press.isScrubbing) scrub(event);
};
track.onpointerup = (event) => {
  if (press && !press.isScrubbing) scrub(event);
};
track.onlostpointercapture = () => (press = null);
new ResizeObserver(() => {
  isCharted = false;
  requestAnimationFrame(() => playback.refresh());
}).observe(canvas);
