// Where games come from: the page itself, a script in games/, or the watcher's files.

import { assets, contents } from "./assets.js";
import { make } from "./dom.js";
import { Game } from "./game.js";
import { TEAMS } from "./words.js";

const RECORD_VERSION = 1;
/** A record's verdict comes before its long lists, and a replay has none. */
const RECORD_SIGN = /"verdict"\s*:/;
const RECORD_SIGN_BYTES = 1 << 16;

/** The game that the page holds or its address names, if any. */
export async function ownGame() {
  if (assets.game) return Game.ofPacked(assets.game);
  const name = new URLSearchParams(location.search).get("game");
  if (name === null) return null;
  if (!/^[\w-]+$/.test(name)) throw new Error(`There is no game called ${name}.`);
  const path = `games/${name}.js`;
  await new Promise((done) =>
    document.head.append(Object.assign(make("script"), { src: path, onload: done, onerror: done })),
  );
  return blaming(path, async () => {
    if (!globalThis.forayGame) throw new Error("it is missing, or is not a packed game");
    return Game.ofPacked(globalThis.forayGame);
  });
}

/**
 * A replay, its record, or both. A record alone joins the game that is open.
 * @param {File[]} files
 * @param {Game | null} open
 */
export async function gameInFiles(files, open) {
  /** @type {{name: string, text: Uint8Array}[][]} */
  const [replays, records] = [[], []];
  for (const file of files) {
    const text = await blaming(file.name, () => contents(file));
    const isRecord = RECORD_SIGN.test(new TextDecoder().decode(text.subarray(0, RECORD_SIGN_BYTES)));
    (isRecord ? records : replays).push({ name: file.name, text });
  }
  if (replays.length > 1 || records.length > 1)
    throw new Error("Open one replay at a time, with at most one match record.");
  const [[replay], [record]] = [replays, records];
  const game = replay ? await blaming(replay.name, () => Game.ofReplay(replay.text)) : open;
  if (!game) throw new Error(`${record.name} is a match record. Open it together with its replay.`);
  if (record) game.record = await blaming(record.name, async () => readRecord(record.text, game));
  return game;
}

/** @param {Uint8Array} text @param {Game} game */
function readRecord(text, { summary, lastTick }) {
  /** @type {MatchRecord} */
  const record = JSON.parse(new TextDecoder().decode(text));
  if (record.version !== RECORD_VERSION)
    throw new Error(`only a match record of version ${RECORD_VERSION} can be read`);
  const lists = [record.forfeits, ...TEAMS.flatMap((team) => [record.fuel?.[team]?.ticks, record.logs?.[team]?.ticks])];
  if (!lists.every(Array.isArray) || !record.limits || !record.verdict) throw new Error("not a whole match record");
  const score = summary.timeline.verification.result?.score;
  const sameSides = TEAMS.every(
    (team) =>
      record.participants?.[team] === summary.participants[team] && record.result?.score?.[team] === score?.[team],
  );
  if (!sameSides || record.map !== summary.map || record.seed !== summary.seed || record.result.ticks !== lastTick) {
    throw new Error("the record is of another match");
  }
  return record;
}

/**
 * Put a file's name before an error's message.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} work
 */
async function blaming(name, work) {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${name}: ${error instanceof Error ? error.message : error}`);
  }
}
