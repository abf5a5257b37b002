// Which part of the board is in sight, in the board's own pixels.

import { clamp } from "./numbers.js";
import { TILE_PIXELS } from "./sprites.js";

const FEWEST_TILES_IN_SIGHT = 12;

export class Camera {
  zoom = 1;
  left = 0;
  top = 0;

  /** @param {number} boardWidth @param {number} boardHeight */
  constructor(boardWidth, boardHeight) {
    this.boardWidth = boardWidth;
    this.boardHeight = boardHeight;
  }

  get width() {
    return this.boardWidth / this.zoom;
  }

  get height() {
    return this.boardHeight / this.zoom;
  }

  /** @returns {Point} */
  get centre() {
    return [this.left + this.width / 2, this.top + this.height / 2];
  }

  /** @param {Point} centre */
  lookAt([x, y]) {
    this.left = clamp(Math.round(x - this.width / 2), 0, this.boardWidth - this.width);
    this.top = clamp(Math.round(y - this.height / 2), 0, this.boardHeight - this.height);
  }

  /** Twice as close, or back to the whole board from the closest. */
  zoomOn() {
    const centre = this.centre;
    const hasRoom = this.zoom === 1 || Math.max(this.width, this.height) / 2 >= FEWEST_TILES_IN_SIGHT * TILE_PIXELS;
    this.zoom = hasRoom ? this.zoom * 2 : 1;
    this.lookAt(centre);
  }
}
