// The help, and the few lines that explain the game on a first visit.

import { find } from "./dom.js";

const SEEN = "foray-introduced";
const YEAR_SECONDS = 365 * 24 * 60 * 60;

const guide = find("#guide", HTMLDialogElement);
const intro = find("#intro");

export function openGuide() {
  guide.showModal();
  // The focus goes to the button at its foot.
  guide.scrollTop = 0;
}

/** A file keeps no cookies, and storage is for one port, which `foray view` picks anew each time. So both are used. */
function isFirstVisit() {
  try {
    const isFirst = !localStorage.getItem(SEEN) && !document.cookie.includes(SEEN);
    localStorage.setItem(SEEN, "yes");
    document.cookie = `${SEEN}=yes; max-age=${YEAR_SECONDS}; path=/; samesite=strict`;
    return isFirst;
  } catch {
    // A notebook's frame may remember nothing, and would be introduced in every cell.
    return false;
  }
}

find("#rules").append(find("#intro ol").cloneNode(true));
intro.hidden = !isFirstVisit();
find("#close-intro").onclick = () => (intro.hidden = true);
find("#help").onclick = openGuide;
find("#close-guide").onclick = () => guide.close();
