// The setting, the names and the score.

import { find, write } from "./dom.js";
import { TEAMS, counted } from "./words.js";

/** @type {import("./playback.js").View} */
export const scoreboard = {
  load({ heading: { map, seed, participants, rules } }) {
    document.title = `${participants.red} v ${participants.blue} · Foray`;
    const stalemate = rules.stalemate_ticks > 0 && `stalemate after ${counted(rules.stalemate_ticks, "tick")}`;
    const setting = [map, seed && `seed ${seed}`, !rules.symmetric && "classic rules", rules.fog && "fog", stalemate];
    write(find("#setting"), setting.filter(Boolean).join(" · "));
    for (const team of TEAMS) {
      const name = find(`#${team}-name`);
      name.textContent = name.title = participants[team];
    }
  },

  show({ frame }, match) {
    for (const team of TEAMS) {
      const [score, goal] = [frame.score[team], match.scenery.to_sweep[team]];
      const kills = frame.kills ? ` · ${counted(frame.kills[team], "kill")}` : "";
      write(find(`#${team}-score`), String(score));
      write(find(`#${team}-tally`), `${score} of ${goal}${kills}`);
      find(`#${team}-progress`).style.width = `${(100 * score) / Math.max(goal, 1)}%`;
    }
  },
};
