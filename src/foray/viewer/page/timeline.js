// The chart with its playhead, and scrubbing.

import { Chart } from "./chart.js";
import { find } from "./dom.js";
import { wanted } from "./events.js";
import { player } from "./player.js";

const canvas = find("#chart", HTMLCanvasElement);
const track = find("#track");
const slider = find("#scrub", HTMLInputElement);
/** @type {GameEvent[] | null} */
let charted = null;

/** @type {import("./player.js").View} */
export const timeline = {
  load(game) {
    slider.max = String(game.lastTick);
  },

  draw({ frame }, game) {
    if (charted !== wanted) new Chart(canvas, game).draw((charted = wanted));
    find("#playhead").style.translate = `${(100 * frame.tick) / Math.max(1, game.lastTick)}cqw`;
  },

  show({ frame }) {
    slider.valueAsNumber = frame.tick;
  },
};

/** @param {PointerEvent} event */
function scrub(event) {
  const { left, width } = track.getBoundingClientRect();
  player.seek(Math.round(((event.clientX - left) / width) * Number(slider.max)));
}

// The slider is for keyboards and screen readers. Some phones would let a finger move only its thumb.
slider.oninput = () => player.seek(slider.valueAsNumber);
track.onpointerdown = (event) => {
  track.setPointerCapture(event.pointerId);
  scrub(event);
};
track.onpointermove = (event) => track.hasPointerCapture(event.pointerId) && scrub(event);
new ResizeObserver(() => {
  charted = null;
  requestAnimationFrame(() => player.refresh());
}).observe(canvas);
