// Where matches come from: the page itself, a script in games/, or the watcher's files.

import { assets, contents } from "./assets.js";
import { make } from "./dom.js";
import { namedMatch } from "./link.js";
import { Match } from "./match.js";

/** Only a record has a fuel peak, which comes before the long lists of its fuel. */
const RECORD_SIGN = /"peak"\s*:/;
const RECORD_SIGN_BYTES = 1 << 20;

/** The match that the page holds or its address names, if any. */
export async function ownMatch() {
  if (assets.match) return Match.ofPacked(assets.match);
  const name = namedMatch;
  if (name === null) return null;
  if (!/^[\w-]+$/.test(name)) throw new Error(`There is no match called ${name}.`);
  const path = `games/${name}.js`;
  await new Promise((done) =>
    document.head.append(Object.assign(make("script"), { src: path, onload: done, onerror: done })),
  );
  return blaming(path, async () => {
    if (!globalThis.forayGame) throw new Error("it is missing, or is not a packed match");
    return Match.ofPacked(globalThis.forayGame);
  });
}

/**
 * A replay, its record, or both. A record alone joins the match that is open.
 * @param {File[]} files
 * @param {Match | null} open
 */
export async function matchInFiles(files, open) {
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
  const match = replay ? await blaming(replay.name, () => Match.ofReplay(replay.text)) : open;
  if (!match) throw new Error(`${record.name} is a match record. Open it together with its replay.`);
  if (record) await blaming(record.name, async () => match.addRecord(record.text));
  return match;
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
