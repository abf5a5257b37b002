// One team's view of a match with fog.

import { find } from "./dom.js";
import { playback } from "./playback.js";
import { TILE_PIXELS } from "./sprites.js";
import { TEAMS } from "./words.js";

const SHADE = "rgb(0 0 0 / 55%)";

const menu = find("#side", HTMLSelectElement);

/** @type {import("./playback.js").View} */
export const fog = {
  load({ summary }) {
    menu.hidden = !summary.rules.fog;
    menu.selectedIndex = 0;
  },
};

export function nextTeamView() {
  if (menu.hidden) return;
  menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
  showChosenTeam();
}

/**
 * Darkens all but the tiles in sight.
 * @param {CanvasRenderingContext2D} pen @param {Sight} sight @param {Scenery} scenery
 */
export function drawFog(pen, sight, { width, height }) {
  pen.beginPath();
  pen.rect(0, 0, width * TILE_PIXELS, height * TILE_PIXELS);
  for (const [x, y] of sight.tiles) pen.rect(x * TILE_PIXELS, y * TILE_PIXELS, TILE_PIXELS, TILE_PIXELS);
  pen.fillStyle = SHADE;
  pen.fill("evenodd");
}

function showChosenTeam() {
  playback.fogTeam = TEAMS.find((team) => team === menu.value) ?? null;
  playback.refresh();
}

menu.onchange = showChosenTeam;
