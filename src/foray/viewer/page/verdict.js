// How a replay's match ended, and whether its moves bear that out.

import { find, tell, write } from "./dom.js";
import { TEAM_NAMES, grouped } from "./words.js";

/** @import { Match } from "./match.js" */

const ENDINGS = { swept: "Swept", time_limit: "Time ran out", forfeit: "Forfeited" };
const DRIFT = "This replay's moves do not give its recorded result. What is shown follows the moves.";

/** @type {import("./playback.js").View<Match>} */
export const verdict = {
  describe({ summary }) {
    const { timeline, headline, unproved } = summary;
    const { differences, verdict } = timeline.verification;
    tell("#differences", differences.length ? [DRIFT, ...differences].join("\n• ") : "");
    Object.assign(find("#check"), {
      textContent: differences.length ? "⚠ Differs from the recorded result" : "✓ Matches the recorded result",
      title: "This page played every move again, on the engine that plays matches.",
      className: differences.length ? "failed" : "",
    });
    for (const selector of ["#verdict", "#ending"])
      Object.assign(find(selector), { textContent: headline, className: verdict?.winner ?? "" });
    write(find("#verdict-detail"), [outcome(summary), reason(summary)].join(" ").trim());
    tell("#unproved", unproved && `The moves cannot prove ${unproved}.`);
  },

  show({ frame }, match) {
    find("#ending").hidden = frame.tick < match.lastTick;
  },
};

/** @param {Summary} summary */
function outcome({ timeline, simulation }) {
  const { result } = timeline.verification;
  if (!result) return `The moves stop at tick ${grouped(timeline.ticks)}.`;
  const isStalemate = result.ended === "time_limit" && result.ticks < simulation.max_ticks;
  const ending = isStalemate ? "Stalemate" : ENDINGS[result.ended];
  return `${ending} at tick ${grouped(result.ticks)}, ${result.score.red}–${result.score.blue}.`;
}

/**
 * What the verdict means, for someone who does not know the game.
 * @param {Summary} summary
 */
function reason({ timeline, judgement }) {
  const { result, verdict, differences } = timeline.verification;
  if (!verdict) return result && !differences.length ? "This replay holds no verdict. Its match record has one." : "";
  if (verdict.by === "draw") return judgement?.tiebreak === "draw" ? "Fuel did not break ties in this match." : "";
  if (!verdict.winner) return "";
  const winner = TEAM_NAMES[verdict.winner];
  const hasResigned = judgement?.forfeits.some((forfeit) => forfeit.reason === "resigned");
  return {
    swept: `A sweep means that ${winner} carried home all the seeds of the other half.`,
    time_limit: `${winner} had carried more home.`,
    efficiency: `A level match is won on efficiency: ${winner} burned less fuel, which measures a bot's computing.`,
    forfeit: hasResigned ? "The other team resigned." : "A bot forfeits if it crashes or breaks a limit.",
  }[verdict.by];
}
