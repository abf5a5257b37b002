// The board, and pointing at it.

import { antAt } from "./ants.js";
import { Camera } from "./camera.js";
import { find, make, penOf, themed, write } from "./dom.js";
import { drawMark } from "./drawings.js";
import { drawFog } from "./fog.js";
import { clamp } from "./numbers.js";
import { playback } from "./playback.js";
import { TILE_PIXELS, stamp } from "./sprites.js";
import { ANTS_PER_TEAM, TEAMS, antDetails } from "./words.js";

/** In the board's pixels or the page's, whichever are larger. */
const REACH = { mouse: 10, touch: 20 };
const DRAG_CSS_PIXELS = 5;
/** On smaller tiles an ant cannot be made out, so it gets a pin. */
const LEGIBLE_TILE_CSS_PIXELS = 9;
/** How much of the window one key press pans by. */
const PAN = 1 / 8;
/** A larger canvas costs memory and shows no more. */
const CANVAS_SIDE = 1024;
const [HIGHLIGHT, INK, PIN_FONT] = [themed("text"), themed("page"), themed("mono")];
const TEAM_COLOURS = TEAMS.map(themed);

const canvas = find("#board", HTMLCanvasElement);
const pen = penOf(canvas);
const tip = find("#tip");
const [zoomInButton, zoomOutButton] = ["#zoom-in", "#zoom-out"].map((id) => find(id, HTMLButtonElement));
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
    find("#match").hidden = false;
    find("#field").style.setProperty("--aspect", String(camera.aspect));
    cssWidth = canvas.clientWidth;
  },

  draw(scene, match) {
    places = scene.places;
    const selected = placeOf(playback.selected);
    if (playback.selected !== camera.abandoned) camera.abandoned = null;
    if (selected && camera.abandoned === null) camera.lookAt(selected);
    aimPen();
    pen.clearRect(camera.left, camera.top, camera.width + 1, camera.height + 1);
    pen.drawImage(backdrop, 0, 0);
    if (scene.sight) drawFog(pen, scene.sight, match.scenery);
    stamp(pen, scene.stamps);
    for (const mark of match.marks(scene.frame.tick, playback.fogTeam)) drawMark(pen, mark);
    const hovered = pointer && antNear(pointer, REACH.mouse);
    if (!isLegible()) drawPins();
    for (const place of [selected, placeOf(hovered)]) if (place) drawRing(place);
    // A steered ant is always selected, and its tip would hide a corner of the board for the whole match.
    showTip(scene.frame, hovered ?? (playback.mode.name === "playing" ? null : playback.selected));
  },

  show() {
    canvas.classList.toggle("zoomed", camera.zoom > 1);
    zoomInButton.disabled = !camera.canZoomIn;
    zoomOutButton.disabled = camera.zoom === 1;
  },
};

/**
 * The keys that zoom, and these four, which pan.
 * @param {string} north @param {string} west @param {string} south @param {string} east
 */
export function cameraKeys(north, west, south, east) {
  const pan = (/** @type {number} */ dx, /** @type {number} */ dy) => () => {
    const [x, y] = camera.centre;
    lookAway([x + dx * camera.width * PAN, y + dy * camera.height * PAN]);
    playback.refresh();
  };
  return { z: zoomIn, x: zoomOut, [north]: pan(0, -1), [west]: pan(-1, 0), [south]: pan(0, 1), [east]: pan(1, 0) };
}

/** Come close enough to tell the tiles apart. */
export function zoomToPlay() {
  while (!isLegible() && camera.canZoomIn) zoomIn();
}

function zoomIn() {
  camera.zoomIn();
  camera.abandoned = null;
  playback.refresh();
}

function zoomOut() {
  camera.zoomOut();
  camera.abandoned = null;
  playback.refresh();
}

/** @param {Point} centre */
function lookAway(centre) {
  camera.abandoned = playback.selected;
  camera.lookAt(centre);
}

/** How many of the board's pixels one of the page's covers. */
function cssPixel() {
  return camera.width / Math.max(cssWidth, 1);
}

function isLegible() {
  return TILE_PIXELS / cssPixel() >= LEGIBLE_TILE_CSS_PIXELS;
}

/** Pixels are enlarged a whole number of times, up to a point, and the browser fits the result to the page. */
function aimPen() {
  const needed = devicePixelRatio / cssPixel();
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
  const size = Math.max(1, cssPixel());
  pen.beginPath();
  pen.arc(x, y, 13 * size, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: HIGHLIGHT, lineWidth: size > 1 ? 2 * size : 1 }).stroke();
  pen.lineWidth = 1;
}

/** A disc with its number for each ant, of one size on the page however far out the camera is. */
function drawPins() {
  const size = cssPixel();
  pen.save();
  Object.assign(pen, { font: `bold ${11 * size}px ${PIN_FONT}`, textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { strokeStyle: INK, lineWidth: 2 * size });
  // The selected ant's is drawn again, on top of any that share its tile.
  for (const index of [...places.keys(), playback.selected]) {
    const place = placeOf(index);
    if (index === null || !place) continue;
    const radius = 8 * size;
    // A pin at the very edge would be cut in half.
    const x = camera.zoom > 1 ? place[0] : clamp(place[0], camera.left + radius, camera.left + camera.width - radius);
    pen.beginPath();
    pen.arc(x, place[1], radius, 0, 2 * Math.PI);
    pen.stroke();
    Object.assign(pen, { fillStyle: TEAM_COLOURS[Math.floor(index / ANTS_PER_TEAM)] }).fill();
    Object.assign(pen, { fillStyle: INK }).fillText(String(index % ANTS_PER_TEAM), x, place[1] + size);
  }
  pen.restore();
}

/**
 * The state of an ant, or else the tile under the mouse. It keeps to a far corner, clear of what it is about.
 * @param {Frame} frame @param {number | null} index
 */
function showTip(frame, index) {
  const at = index === null ? pointer && onBoard(pointer) : places[index];
  tip.hidden = !at;
  if (!at) return;
  const ant = index === null ? null : antAt(frame, index);
  write(tip, ant ? antDetails(ant) : `(${tileAt(at).join(", ")})`);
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

/** The tile at a pixel, or the nearest one. @param {Point} pixel @returns {Point} */
function tileAt([x, y]) {
  const index = (/** @type {number} */ at, /** @type {number} */ size) =>
    Math.floor(clamp(at, 0, size - 1) / TILE_PIXELS);
  return [index(x, camera.boardWidth), index(y, camera.boardHeight)];
}

/** @param {Point} fractions @param {number} reach */
function antNear(fractions, reach) {
  const [x, y] = onBoard(fractions);
  const distances = places.map((place) => (place ? Math.hypot(place[0] - x, place[1] - y) : Infinity));
  const least = Math.min(...distances);
  return least <= reach * Math.max(1, cssPixel()) ? distances.indexOf(least) : null;
}

canvas.onpointerdown = (from) => {
  if (from.button === 0) drag = { from, centre: camera.centre, moved: false };
};
canvas.onpointermove = (event) => {
  pointer = event.pointerType === "mouse" ? fractions(event) : null;
  if (drag && camera.zoom > 1) {
    const [dx, dy] = [event.clientX - drag.from.clientX, event.clientY - drag.from.clientY];
    drag.moved ||= Math.hypot(dx, dy) > DRAG_CSS_PIXELS;
    if (drag.moved) lookAway([drag.centre[0] - dx * cssPixel(), drag.centre[1] - dy * cssPixel()]);
  }
  playback.refresh();
};
canvas.onpointerup = (event) => {
  const at = fractions(event);
  if (drag && !drag.moved)
    playback.mode.pickTile(tileAt(onBoard(at)), antNear(at, pointer ? REACH.mouse : REACH.touch));
  drag = null;
};
canvas.onpointerleave = () => {
  pointer = drag = null;
  playback.refresh();
};
zoomInButton.onclick = zoomIn;
zoomOutButton.onclick = zoomOut;
new ResizeObserver(() => {
  cssWidth = canvas.clientWidth;
  requestAnimationFrame(() => playback.refresh());
}).observe(find("#field"));
