// One team's view of a match with fog.

import { find } from "./dom.js";
import { playback } from "./playback.js";
import { TILE_PIXELS } from "./sprites.js";
import { TEAMS } from "./words.js";

const SHADE = "rgb(0 0 0 / 55%)";

const menu = find("#side", HTMLSelectElement);

/** @type {import("./playback.js").View} */
export const fog = {
  load({ heading }) {
    menu.hidden = !heading.rules.fog;
    menu.selectedIndex = 0;
  },
};

/** @param {Team | null} team */
export function showTeamView(team) {
  if (menu.hidden) return;
  menu.value = team ?? "";
  playback.fogTeam = team;
  playback.describe();
}

export function nextTeamView() {
  showTeamView(TEAMS[menu.selectedIndex] ?? null);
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

menu.onchange = () => showTeamView(TEAMS.find((team) => team === menu.value) ?? null);
