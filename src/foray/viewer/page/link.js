// What the page's address names: the match, the way back, the tick, the selected ant and the team's view.

import { assets } from "./assets.js";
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

const fragment = () => new URLSearchParams(location.hash.slice(1));
const opened = fragment();
export const namedMatch = opened.get("game") ?? new URLSearchParams(location.search).get("game");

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
  const named = fragment();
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
  const named = new URLSearchParams([...opened].filter(([key]) => key === "game" || key === "back"));
  named.set("tick", String(playback.tick));
  if (playback.selected !== null) named.set("ant", ANT_NAMES[playback.selected]);
  if (playback.fogTeam) named.set("view", playback.fogTeam);
  history.replaceState(null, "", `#${named}`);
}

/** Anybody can make an address, so the way back may lead only to a page of this host. */
function offerWayBack() {
  const back = assets.back ?? opened.get("back");
  if (!back || !URL.canParse(back, location.href)) return;
  const { protocol, host, href } = new URL(back, location.href);
  if (protocol === location.protocol && host === location.host) Object.assign(find("#way-back"), { href, hidden: false });
}

offerWayBack();
addEventListener("hashchange", () => {
  const name = fragment().get("game");
  if (name !== null && (name !== namedMatch || button.hidden)) location.reload();
  else followLink();
});
