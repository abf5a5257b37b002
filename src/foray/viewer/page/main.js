// Puts the views together, and opens matches.

import { board } from "./board.js";
import { Colony } from "./colony.js";
import { controls } from "./controls.js";
import { find } from "./dom.js";
import { events } from "./events.js";
import { fog } from "./fog.js";
import { link, linkedTick, offerLink } from "./link.js";
import { playback, reducedMotion } from "./playback.js";
import { scoreboard } from "./scoreboard.js";
import { matchInFiles, ownMatch } from "./opening.js";
import { drawIcon } from "./sprites.js";
import { timeline } from "./timeline.js";
import { TEAMS } from "./words.js";

/** @import { Match } from "./match.js" */

/** Long enough to take in tick 0. */
const OPENING_HOLD_MS = 900;

/**
 * A match that fails to open leaves the last one in place.
 * @param {Promise<Match | null>} opening
 * @param {boolean} isOwn
 */
async function open(opening, isOwn) {
  try {
    const match = await opening;
    if (match) show(match, isOwn);
  } catch (error) {
    complain(error instanceof Error ? error.message : String(error));
  }
  find("#welcome").hidden = playback.match !== null;
}

/** @param {Match} match @param {boolean} isOwn Whether the page's address leads to it. */
function show(match, isOwn) {
  const { differences } = match.summary.timeline.verification;
  const drift = "This replay's moves do not give its recorded result. What is shown follows the moves.";
  complain(differences.length ? [drift, ...differences].join("\n• ") : "");
  find("#match").hidden = false;
  find("#match").classList.toggle("with-record", match.record !== null);
  if (match === playback.match) return playback.open(match, playback.tick);
  offerLink(isOwn);
  const tick = isOwn ? linkedTick() : null;
  playback.open(match, tick ?? 0);
  if (tick === null && !reducedMotion.matches) playback.play(OPENING_HOLD_MS);
}

/** @param {string} message */
function complain(message) {
  Object.assign(find("#problem"), { textContent: message, hidden: !message });
}

/** @param {FileList | null | undefined} files */
function openFiles(files) {
  if (files?.length) open(matchInFiles([...files], playback.match), false);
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

playback.views = [scoreboard, board, events, timeline, controls, fog, link, ...TEAMS.map((team) => new Colony(team))];
open(ownMatch(), true);
