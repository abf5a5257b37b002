// Who owns the keyboard. The page does, unless somebody is typing in a box or has reached a control with Tab.

import { playback } from "./playback.js";

/**
 * Actions by the name of a key in lower case, with "shift+" before it where that matters.
 * @typedef {Record<string, (event: KeyboardEvent) => unknown>} Keys
 */

const TYPING_BOX = "[type=number]";
/** The keys that each kind of control has a use for. */
const USES = {
  [TYPING_BOX]: /^([^ ]|arrow.*|home|end)$/,
  select: /^(.|arrow.*|page.*|home|end)$/,
  "button, [type=checkbox]": /^ $/,
};

/** Whether the focus was last moved by a mouse or a finger. */
let isPointing = false;

/** Take the focus from whichever control has it. */
export function takeKeyboard() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

addEventListener("pointerdown", () => (isPointing = true), { capture: true });

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (key === "tab") isPointing = false;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const isOn = (/** @type {string} */ control) => event.target instanceof Element && event.target.matches(control);
  const controlWantsIt = Object.entries(USES).some(([control, keys]) => isOn(control) && keys.test(key));
  if (controlWantsIt && (!isPointing || isOn(TYPING_BOX))) return;
  const { keys } = playback.mode;
  const action = (event.shiftKey && keys[`shift+${key}`]) || keys[key];
  if (!action && !controlWantsIt) return;
  event.preventDefault();
  if (isPointing || isOn(TYPING_BOX)) takeKeyboard();
  action?.(event);
});
