// The tick in the page's address.

import { find, write } from "./dom.js";
import { playback } from "./playback.js";

/** Browsers limit how often an address may change. */
const SETTLE_MS = 200;
const NOTICE_MS = 1500;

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

/** The tick that the address names, if any. */
export function linkedTick() {
  const digits = /^#tick=(\d+)$/.exec(location.hash)?.[1];
  return digits ? Number(digits) : null;
}

/**
 * A dropped file has no address, and nor has a page inside a notebook.
 * @param {boolean} isLinkable
 */
export function offerLink(isLinkable) {
  button.hidden = !isLinkable || location.protocol === "about:";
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
  if (!button.hidden) history.replaceState(null, "", `#tick=${playback.tick}`);
}

addEventListener("hashchange", () => playback.goTo(linkedTick() ?? playback.tick));
