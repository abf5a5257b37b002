// Which part of the board is in sight, in the board's own pixels.

import { clamp } from "./numbers.js";
import { TILE_PIXELS } from "./sprites.js";

const FEWEST_TILES_IN_SIGHT = 12;
/** The window on a very long or very tall board is squarer than the board, which leaves room to zoom into. */
const [NARROWEST, WIDEST] = [0.75, 3];

export class Camera {
  zoom = 1;
  left = 0;
  top = 0;
  /** The ant that it has been moved away from, and so does not follow. @type {number | null} */
  abandoned = null;

  /** @param {number} boardWidth @param {number} boardHeight */
  constructor(boardWidth, boardHeight) {
    this.boardWidth = boardWidth;
    this.boardHeight = boardHeight;
    this.aspect = clamp(boardWidth / boardHeight, NARROWEST, WIDEST);
    this.lookAt([0, 0]);
  }

  get width() {
    return Math.max(this.boardWidth, Math.round(this.boardHeight * this.aspect)) / this.zoom;
  }

  get height() {
    return Math.max(this.boardHeight, Math.round(this.boardWidth / this.aspect)) / this.zoom;
  }

  /** @returns {Point} */
  get centre() {
    return [this.left + this.width / 2, this.top + this.height / 2];
  }

  get canZoomIn() {
    return this.zoom === 1 || Math.max(this.width, this.height) / 2 >= FEWEST_TILES_IN_SIGHT * TILE_PIXELS;
  }

  /** @param {Point} centre */
  lookAt([x, y]) {
    this.left = edge(x, this.width, this.boardWidth);
    this.top = edge(y, this.height, this.boardHeight);
  }

  zoomIn() {
    if (this.canZoomIn) this.#zoomTo(this.zoom * 2);
  }

  zoomOut() {
    this.#zoomTo(Math.max(1, this.zoom / 2));
  }

  /** @param {number} zoom */
  #zoomTo(zoom) {
    const centre = this.centre;
    this.zoom = zoom;
    this.lookAt(centre);
  }
}

/**
 * Where the window starts on one axis. It keeps to the board, or has the board in its middle if that is smaller.
 * @param {number} centre @param {number} window @param {number} board
 */
function edge(centre, window, board) {
  return window > board ? Math.round((board - window) / 2) : clamp(Math.round(centre - window / 2), 0, board - window);
}
