/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/**
 * How many of the items, which are in order, come by that tick.
 * @param {{tick: number}[]} items
 * @param {number} tick
 */
export function countBy(items, tick) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}
