// Opens matches: the page's own, one that is played by hand, or one in the watcher's files.

import { assets } from "./assets.js";
import { find, tell } from "./dom.js";
import { takeKeyboard } from "./keyboard.js";
import { followLink, offerLink } from "./link.js";
import { Match } from "./match.js";
import { matchInFiles, ownMatch } from "./opening.js";
import { playback, reducedMotion } from "./playback.js";
import { playByHand } from "./playing.js";
import { drawIcon } from "./sprites.js";
import { watching } from "./watching.js";

/** Long enough to take in tick 0. */
const OPENING_HOLD_MS = 900;
/** Asking for more than 64 MiB makes Chromium collect its garbage. The memory is never touched, so it costs nothing. */
const NUDGE_BYTES = 80 << 20;

/**
 * A match that fails to open leaves the last one in place.
 * @param {() => Promise<void>} opening
 */
async function open(opening) {
  try {
    await opening();
    tell("#problem", "");
  } catch (error) {
    tell("#problem", error instanceof Error ? error.message : String(error));
  }
  find("#welcome").hidden = playback.match !== null;
}

/** @param {Match} match @param {boolean} isOwn Whether the page's address leads to it. */
function watch(match, isOwn) {
  takeKeyboard();
  offerLink(isOwn);
  find("#saved").hidden = true;
  playback.open(match, 0, watching);
  if (!followLink() && !reducedMotion.matches) playback.play(OPENING_HOLD_MS);
}

async function openOwn() {
  const match = await ownMatch();
  if (match) watch(match, true);
}

async function playThenWatch() {
  const { match, note } = await playByHand();
  takeKeyboard();
  // The address holds the server's secret, so it is not offered as a link.
  playback.open(await Match.ofPacked(match), Infinity, watching);
  tell("#saved-note", note);
  find("#saved").hidden = false;
}

/** @param {FileList | null | undefined} files */
function openFiles(files) {
  if (!files?.length || playback.mode !== watching) return;
  const chosen = [...files];
  open(async () => {
    const match = await matchInFiles(chosen, playback.match instanceof Match ? playback.match : null);
    if (match === playback.match) playback.describe();
    else watch(match, false);
  });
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

playback.mode = watching;
open(assets.is_live ? playThenWatch : openOwn);
// Chromium lets 45 MB of garbage from layout pile up before its first collection, and far less between later ones.
setTimeout(() => new ArrayBuffer(NUDGE_BYTES), OPENING_HOLD_MS / 2);
