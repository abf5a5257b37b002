// The board, and pointing at it.

import { Camera } from "./camera.js";
import { find, make, penOf, themed, write } from "./dom.js";
import { drawMarks } from "./drawings.js";
import { drawFog } from "./fog.js";
import { playback } from "./playback.js";
import { TILE_PIXELS, stamp } from "./sprites.js";
import { antDetails } from "./words.js";

const REACH = { mouse: 10, touch: 20 };
const DRAG_CSS_PIXELS = 5;
/** A larger canvas costs memory and shows no more. */
const CANVAS_SIDE = 1024;
const HIGHLIGHT = themed("text");

const canvas = find("#board", HTMLCanvasElement);
const pen = penOf(canvas);
const tip = find("#tip");
const backdrop = make("canvas");
let camera = new Camera(1, 1);
let cssWidth = 0;
/** @type {Scene["places"]} */
let places = [];
/** Where the mouse is, as fractions of the canvas. @type {Point | null} */
let pointer = null;
/** @type {{from: PointerEvent, centre: Point, moved: boolean} | null} */
let drag = null;

/** @type {import("./playback.js").View} */
export const board = {
  load(match) {
    backdrop.width = match.scenery.width * TILE_PIXELS;
    backdrop.height = match.scenery.height * TILE_PIXELS;
    stamp(penOf(backdrop), match.backdrop());
    camera = new Camera(backdrop.width, backdrop.height);
    find("#field").style.setProperty("--aspect", String(match.scenery.width / match.scenery.height));
    cssWidth = canvas.clientWidth;
  },

  draw(scene, match) {
    places = scene.places;
    const followed = placeOf(playback.selected);
    if (followed) camera.lookAt(followed);
    canvas.classList.toggle("zoomed", camera.zoom > 1);
    aimPen();
    pen.drawImage(backdrop, 0, 0);
    if (scene.sight) drawFog(pen, scene.sight, match.scenery);
    stamp(pen, scene.stamps);
    if (match.record) drawMarks(pen, match.record, scene.frame.tick, playback.fogTeam);
    const hovered = pointer && antNear(pointer, REACH.mouse);
    for (const place of [followed, placeOf(hovered)]) if (place) drawRing(place);
    showTip(scene.frame, hovered ?? playback.selected);
  },
};

export function zoom() {
  camera.zoomOn();
  playback.refresh();
}

/** Pixels are enlarged a whole number of times, up to a point, and the browser fits the result to the page. */
function aimPen() {
  const needed = (Math.max(cssWidth, 1) * devicePixelRatio) / camera.width;
  const most = Math.max(2, Math.floor(CANVAS_SIDE / Math.max(camera.width, camera.height)));
  const scale = needed < 1 ? needed : Math.min(Math.ceil(needed), most);
  canvas.classList.toggle("stretched", scale < needed);
  const [width, height] = [Math.ceil(camera.width * scale), Math.ceil(camera.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.imageSmoothingEnabled = scale < 1;
  pen.setTransform(scale, 0, 0, scale, -camera.left * scale, -camera.top * scale);
}

/** Null too for an ant that fog hides. @param {number | null} index */
function placeOf(index) {
  return index === null ? null : places[index];
}

/** @param {Point} centre */
function drawRing([x, y]) {
  pen.strokeStyle = HIGHLIGHT;
  pen.beginPath();
  pen.arc(x, y, 13, 0, 2 * Math.PI);
  pen.stroke();
}

/**
 * The state of an ant, or else the tile under the mouse. It keeps to a far corner, clear of what it is about.
 * @param {Frame} frame @param {number | null} index
 */
function showTip(frame, index) {
  const at = index === null ? pointer && onBoard(pointer) : places[index];
  tip.hidden = !at;
  if (!at) return;
  const ant = index === null ? null : frame.agents[index];
  write(tip, ant ? antDetails(ant) : `(${at.map((pixel) => Math.floor(pixel / TILE_PIXELS)).join(", ")})`);
  const isLow = at[1] - camera.top > camera.height * 0.6;
  const isWest = at[0] - camera.left < camera.width * 0.4;
  tip.className = `${ant?.team ?? ""} ${isLow ? "north" : ""} ${isWest ? "east" : ""}`;
}

/** @param {PointerEvent} event @returns {Point} */
function fractions(event) {
  return [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
}

/** @param {Point} fractions @returns {Point} */
function onBoard([x, y]) {
  return [camera.left + x * camera.width, camera.top + y * camera.height];
}

/** @param {Point} fractions @param {number} reach */
function antNear(fractions, reach) {
  const [x, y] = onBoard(fractions);
  const distances = places.map((place) => (place ? Math.hypot(place[0] - x, place[1] - y) : Infinity));
  const least = Math.min(...distances);
  return least <= reach ? distances.indexOf(least) : null;
}

canvas.onpointerdown = (from) => {
  drag = { from, centre: camera.centre, moved: false };
};
canvas.onpointermove = (event) => {
  pointer = event.pointerType === "mouse" ? fractions(event) : null;
  if (drag && camera.zoom > 1) {
    const [dx, dy] = [event.clientX - drag.from.clientX, event.clientY - drag.from.clientY];
    drag.moved ||= Math.hypot(dx, dy) > DRAG_CSS_PIXELS;
    if (drag.moved) {
      playback.selected = null;
      camera.lookAt([drag.centre[0] - (dx * camera.width) / cssWidth, drag.centre[1] - (dy * camera.width) / cssWidth]);
    }
  }
  playback.refresh();
};
canvas.onpointerup = (event) => {
  if (drag && !drag.moved) playback.select(antNear(fractions(event), pointer ? REACH.mouse : REACH.touch));
  drag = null;
};
canvas.onpointerleave = () => {
  pointer = drag = null;
  playback.refresh();
};
new ResizeObserver(() => {
  cssWidth = canvas.clientWidth;
  requestAnimationFrame(() => playback.refresh());
}).observe(find("#field"));
