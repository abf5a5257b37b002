// A drawing on the board: a bot's, or the route of an ant that was sent somewhere.

import { themed } from "./dom.js";
import { TILE_PIXELS } from "./sprites.js";

const INK = themed("page");
const FONT = `bold 7px ${themed("mono")}`;

/** @param {CanvasRenderingContext2D} pen @param {Mark} mark */
export function drawMark(pen, { kind, tiles, colour, text }) {
  const centres = tiles.map(([x, y]) => [(x + 0.5) * TILE_PIXELS, (y + 0.5) * TILE_PIXELS]);
  pen.save();
  pen.fillStyle = pen.strokeStyle = CSS.supports("color", colour) ? colour : "yellow";
  pen.lineJoin = pen.lineCap = "round";
  pen.beginPath();
  if (kind === "tile") {
    for (const [x, y] of tiles)
      pen.rect(x * TILE_PIXELS + 0.5, y * TILE_PIXELS + 0.5, TILE_PIXELS - 1, TILE_PIXELS - 1);
    pen.globalAlpha = 0.3;
    pen.fill();
    pen.stroke();
  } else if (kind === "path") {
    for (const [x, y] of centres) pen.lineTo(x, y);
    Object.assign(pen, { globalAlpha: 0.75, lineWidth: 1.5 }).stroke();
  } else {
    Object.assign(pen, { font: FONT, textAlign: "center", textBaseline: "middle", strokeStyle: INK, lineWidth: 2 });
    for (const [x, y] of centres) {
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }
  pen.restore();
}
