// How the page puts things.

/** @type {Team[]} */
export const TEAMS = ["red", "blue"];
export const ANTS_PER_TEAM = 3;
export const TEAM_NAMES = { red: "Red", blue: "Blue" };

/** @type {Record<EventKind, {plural: string, sign: string, tell: (amount: number) => string}>} */
export const EVENT_KINDS = {
  bank: { plural: "Banks", sign: "▲", tell: (amount) => `banks ${amount}` },
  tag: { plural: "Tags", sign: "×", tell: (amount) => (amount ? `is tagged, and drops ${amount}` : "is tagged") },
  jelly: { plural: "Jelly", sign: "●", tell: () => "eats jelly" },
  recall: { plural: "Recalls", sign: "◆", tell: () => "recalls a large seed" },
};

export const grouped = new Intl.NumberFormat("en").format;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The whole state of an ant, in lines.
 * @param {ShownAnt} ant
 */
export function antDetails(ant) {
  const cargo = [counted(ant.carrying, "seed"), ...(ant.carrying_large ? [`${ant.carrying_large} large`] : [])];
  return [
    `${TEAM_NAMES[ant.team]} ${ant.id}, ${ant.role} at (${ant.x}, ${ant.y})`,
    ant.load ? `Load ${ant.load}: ${cargo.join(" and ")}` : "No load",
    ...(ant.immune_ticks ? [`Immune for ${counted(ant.immune_ticks, "tick")}`] : []),
    ...(ant.order ? [`Next order: ${ant.order}${ant.can_move_this_tick ? "" : ", but it cannot move yet"}`] : []),
  ].join("\n");
}
