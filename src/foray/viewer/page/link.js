// The tick, the selected ant and the team's view, in the page's address.

import { find, write } from "./dom.js";
import { showTeamView } from "./fog.js";
import { playback } from "./playback.js";
import { TEAMS } from "./words.js";

/** Browsers limit how often an address may change. */
const SETTLE_MS = 200;
const NOTICE_MS = 1500;
const ANT_NAMES = TEAMS.flatMap((team) => [0, 1, 2].map((id) => `${team}-${id}`));
/** A page inside a notebook has none. */
const hasAddress = location.protocol !== "about:";

const button = find("#link");
const caption = button.textContent;
let timer = 0;

/** @type {import("./playback.js").View} */
export const link = {
  show() {
    clearTimeout(timer);
    if (!playback.playing) timer = setTimeout(writeAddress, SETTLE_MS);
  },
};

/** Show what the address names, and say whether it names a tick. */
export function followLink() {
  if (button.hidden) return false;
  const named = new URLSearchParams(location.hash.slice(1));
  const ant = ANT_NAMES.indexOf(named.get("ant") ?? "");
  playback.selected = ant < 0 ? null : ant;
  showTeamView(TEAMS.find((team) => team === named.get("view")) ?? null);
  const digits = /^\d+$/.exec(named.get("tick") ?? "");
  if (digits) playback.goTo(Number(digits[0]));
  return digits !== null;
}

/**
 * A dropped file has no address, so the address of the match before it is cleared.
 * @param {boolean} isOwn
 */
export function offerLink(isOwn) {
  button.hidden = !isOwn || !hasAddress;
  if (!isOwn && hasAddress) history.replaceState(null, "", location.pathname);
}

export async function copyLink() {
  if (button.hidden) return;
  writeAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    write(button, "Copied");
  } catch {
    write(button, "In the address bar");
  }
  setTimeout(() => write(button, caption), NOTICE_MS);
}

function writeAddress() {
  if (button.hidden) return;
  const named = new URLSearchParams({ tick: String(playback.tick) });
  if (playback.selected !== null) named.set("ant", ANT_NAMES[playback.selected]);
  if (playback.fogTeam) named.set("view", playback.fogTeam);
  history.replaceState(null, "", `#${named}`);
}

addEventListener("hashchange", followLink);
