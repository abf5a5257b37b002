// Puts the views together, and opens games.

import { board } from "./board.js";
import { Colony } from "./colony.js";
import { controls } from "./controls.js";
import { find } from "./dom.js";
import { events } from "./events.js";
import { fog } from "./fog.js";
import { link, linkedTick, offerLink } from "./link.js";
import { player, reducedMotion } from "./player.js";
import { scoreboard } from "./scoreboard.js";
import { gameInFiles, ownGame } from "./sources.js";
import { drawIcon } from "./sprites.js";
import { timeline } from "./timeline.js";
import { TEAMS } from "./words.js";

/** @import { Game } from "./game.js" */

/** Long enough to take in tick 0. */
const OPENING_HOLD_MS = 900;

/**
 * A game that fails to open leaves the last one in place.
 * @param {Promise<Game | null>} opening
 * @param {boolean} isOwn
 */
async function open(opening, isOwn) {
  try {
    const game = await opening;
    if (game) show(game, isOwn);
  } catch (error) {
    complain(error instanceof Error ? error.message : String(error));
  }
  find("#welcome").hidden = player.game !== null;
}

/** @param {Game} game @param {boolean} isOwn Whether the page's address leads to it. */
function show(game, isOwn) {
  const { differences } = game.summary.timeline.verification;
  const drift = "This replay's moves do not give its recorded result. What is shown follows the moves.";
  complain(differences.length ? [drift, ...differences].join("\n• ") : "");
  find("#match").hidden = false;
  find("#match").classList.toggle("with-record", game.record !== null);
  if (game === player.game) return player.open(game, player.tick);
  offerLink(isOwn);
  const tick = isOwn ? linkedTick() : null;
  player.open(game, tick ?? 0);
  if (tick === null && !reducedMotion.matches) player.play(OPENING_HOLD_MS);
}

/** @param {string} message */
function complain(message) {
  Object.assign(find("#problem"), { textContent: message, hidden: !message });
}

/** @param {FileList | null | undefined} files */
function openFiles(files) {
  if (files?.length) open(gameInFiles([...files], player.game), false);
}

const picker = find("#files", HTMLInputElement);
picker.onchange = () => {
  openFiles(picker.files);
  picker.value = "";
};
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") openFiles(event.dataTransfer?.files);
  });
}

for (const canvas of document.querySelectorAll("canvas")) {
  if (canvas.dataset.sprites) drawIcon(canvas, canvas.dataset.sprites.split(" "));
}
find("#icon", HTMLLinkElement).href = find("h1 canvas", HTMLCanvasElement).toDataURL();

player.views = [scoreboard, board, events, timeline, controls, fog, link, ...TEAMS.map((team) => new Colony(team))];
open(ownGame(), true);
