// The names, the score and the outcome.

import { find, write } from "./dom.js";
import { TEAMS, TEAM_NAMES, counted, grouped } from "./words.js";

/** @import { Game } from "./game.js" */

const GROUNDS = {
  swept: "by a sweep",
  time_limit: "at the time limit",
  efficiency: "on efficiency",
  forfeit: "by forfeit",
};
const ENDINGS = { swept: "Swept", time_limit: "Time ran out", forfeit: "Forfeited" };

/** @type {import("./player.js").View} */
export const scoreboard = {
  load(game) {
    const { map, seed, participants, rules, timeline } = game.summary;
    document.title = `${participants.red} v ${participants.blue} · Foray`;
    write(find("#setting"), `${map} · seed ${seed}${rules.symmetric ? "" : " · classic rules"}${rules.fog ? " · fog" : ""}`);
    for (const team of TEAMS) {
      const name = find(`#${team}-name`);
      name.textContent = name.title = participants[team];
    }
    const verified = timeline.verification.differences.length === 0;
    Object.assign(find("#check"), {
      textContent: verified ? "✓ Matches the recorded result" : "⚠ Differs from the recorded result",
      title: "This page played every move again, on the engine that plays matches.",
      className: verified ? "" : "failed",
    });
    const { winner, headline, detail } = outcome(game);
    for (const selector of ["#verdict", "#ending"]) {
      Object.assign(find(selector), { textContent: headline, className: winner ?? "" });
    }
    write(find("#verdict-detail"), detail);
  },

  show({ frame }, game) {
    for (const team of TEAMS) {
      const [score, goal] = [frame.score[team], game.maze.to_sweep[team]];
      write(find(`#${team}-score`), String(score));
      write(find(`#${team}-tally`), `${score} of ${goal} · ${counted(frame.kills[team], "kill")}`);
      find(`#${team}-progress`).style.width = `${(100 * score) / Math.max(goal, 1)}%`;
    }
    find("#ending").hidden = frame.tick < game.lastTick;
  },
};

/**
 * The record's verdict if there is one, or else what the moves give.
 * @param {Game} game
 */
function outcome({ summary, record, lastTick }) {
  const { result, differences } = summary.timeline.verification;
  if (!result) return { winner: null, headline: "Unfinished", detail: `The log stops at tick ${grouped(lastTick)}.` };
  const verdict = record && differences.length === 0 ? record.verdict : null;
  const { winner, by } = verdict ?? { winner: result.winner, by: result.ended };
  const detail = [
    `${ENDINGS[result.ended]} at tick ${grouped(result.ticks)}, ${result.score.red}–${result.score.blue}.`,
  ];
  if (by === "efficiency" && winner) detail.push(`${TEAM_NAMES[winner]} burned less fuel.`);
  if (!verdict && by === "forfeit") detail.push("The moves cannot show who forfeited, so the winner is as recorded.");
  else if (!verdict && !winner) detail.push("Fuel breaks a tie, and only the match record has it.");
  const headline = winner && by !== "draw" ? `${TEAM_NAMES[winner]} wins ${GROUNDS[by]}` : "No winner";
  return { winner, headline, detail: detail.join(" ") };
}
