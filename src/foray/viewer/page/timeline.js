// The chart with its playhead, and scrubbing.

import { Chart } from "./chart.js";
import { find } from "./dom.js";
import { wanted } from "./events.js";
import { playback } from "./playback.js";

const canvas = find("#chart", HTMLCanvasElement);
const track = find("#track");
const slider = find("#scrub", HTMLInputElement);
/** @type {MatchEvent[] | null} */
let charted = null;

/** @type {import("./playback.js").View} */
export const timeline = {
  load(match) {
    slider.max = String(match.lastTick);
  },

  draw({ frame }, match) {
    if (charted !== wanted) new Chart(canvas, match).draw((charted = wanted));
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
track.onpointerdown = (event) => {
  track.setPointerCapture(event.pointerId);
  scrub(event);
};
track.onpointermove = (event) => track.hasPointerCapture(event.pointerId) && scrub(event);
new ResizeObserver(() => {
  charted = null;
  requestAnimationFrame(() => playback.refresh());
}).observe(canvas);
