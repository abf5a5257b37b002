// The names, the score and the outcome.

import { find, write } from "./dom.js";
import { TEAMS, TEAM_NAMES, counted, grouped } from "./words.js";

const ENDINGS = { swept: "Swept", time_limit: "Time ran out", forfeit: "Forfeited" };

/** @type {import("./playback.js").View} */
export const scoreboard = {
  load(match) {
    const { map, seed, participants, rules, timeline, headline, unproved } = match.summary;
    document.title = `${participants.red} v ${participants.blue} · Foray`;
    const stalemate = rules.stalemate_ticks > 0 && `stalemate after ${counted(rules.stalemate_ticks, "tick")}`;
    const setting = [map, `seed ${seed}`, !rules.symmetric && "classic rules", rules.fog && "fog", stalemate];
    write(find("#setting"), setting.filter(Boolean).join(" · "));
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
    for (const selector of ["#verdict", "#ending"]) {
      Object.assign(find(selector), { textContent: headline, className: timeline.verification.verdict?.winner ?? "" });
    }
    write(find("#verdict-detail"), explanation(match.summary));
    Object.assign(find("#unproved"), { textContent: `The moves cannot prove ${unproved}.`, hidden: !unproved });
  },

  show({ frame }, match) {
    for (const team of TEAMS) {
      const [score, goal] = [frame.score[team], match.scenery.to_sweep[team]];
      write(find(`#${team}-score`), String(score));
      write(find(`#${team}-tally`), `${score} of ${goal} · ${counted(frame.kills[team], "kill")}`);
      find(`#${team}-progress`).style.width = `${(100 * score) / Math.max(goal, 1)}%`;
    }
    find("#ending").hidden = frame.tick < match.lastTick;
  },
};

/**
 * How the match ended, in a few sentences.
 * @param {Summary} summary
 */
function explanation({ timeline, judgement, simulation }) {
  const { result, verdict, differences } = timeline.verification;
  if (!result) return `The moves stop at tick ${grouped(timeline.ticks)}.`;
  const isStalemate = result.ended === "time_limit" && result.ticks < simulation.max_ticks;
  const ending = isStalemate ? "Stalemate" : ENDINGS[result.ended];
  const sentences = [`${ending} at tick ${grouped(result.ticks)}, ${result.score.red}–${result.score.blue}.`];
  if (verdict?.by === "efficiency" && verdict.winner) sentences.push(`${TEAM_NAMES[verdict.winner]} burned less fuel.`);
  if (verdict?.by === "draw" && judgement?.tiebreak === "draw") sentences.push("Fuel did not break ties in this match.");
  if (!verdict && !differences.length) sentences.push("This replay holds no verdict. Its match record has one.");
  return sentences.join(" ");
}
