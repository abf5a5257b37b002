// Copies sprites from the sheet.

import { assets } from "./assets.js";
import { penOf } from "./dom.js";

export const TILE_PIXELS = 16;

const image = new Image();
await new Promise((resolve) => Object.assign(image, { onload: resolve, src: assets.sheet }));
// Copying from a bitmap is much faster than from an image element.
const sheet = await createImageBitmap(image);

/** @param {CanvasRenderingContext2D} pen @param {Stamp[]} stamps */
export function stamp(pen, stamps) {
  for (const [name, x, y] of stamps) {
    const [left, top, width, height] = assets.boxes[name];
    pen.drawImage(sheet, left, top, width, height, x - (width >> 1), y - (height >> 1), width, height);
  }
}

/**
 * Make a canvas an icon of these sprites, one over another.
 * @param {HTMLCanvasElement} canvas
 * @param {string[]} names
 */
export function drawIcon(canvas, names, scale = 2) {
  const side = Math.max(...names.flatMap((name) => assets.boxes[name].slice(2)));
  canvas.width = canvas.height = side;
  canvas.className = "sprite";
  canvas.ariaHidden = "true";
  canvas.style.width = `${side * scale}px`;
  stamp(
    penOf(canvas),
    names.map((name) => [name, side >> 1, side >> 1]),
  );
}
