// The JSON of playback.wasm and of a match record. The dataclasses of the same names define it.

type Team = "red" | "blue";
type Both<T> = Record<Team, T>;
type Point = [x: number, y: number];
type Stamp = [sprite: string, x: number, y: number];
type EventKind = "bank" | "tag" | "jelly" | "recall";

interface Maze {
  width: number;
  height: number;
  to_sweep: Both<number>;
}

interface Figure {
  id: number;
  team: Team;
  x: number;
  y: number;
  role: string;
  carrying: number;
  carrying_large: number;
  load: number;
  immune_ticks: number;
  can_move_this_tick: boolean;
  order: string | null;
}

interface Result {
  winner: Team | null;
  score: Both<number>;
  ended: "swept" | "time_limit" | "forfeit";
  ticks: number;
}

interface Frame {
  tick: number;
  agents: Figure[];
  score: Both<number>;
  kills: Both<number>;
  result: Result | null;
}

interface Scene {
  frame: Frame;
  stamps: Stamp[];
  places: (Point | null)[];
  sight: Sight | null;
}

interface Sight {
  tiles: Point[];
  readings: (number[] | null)[];
}

interface GameEvent {
  tick: number;
  kind: EventKind;
  team: Team;
  ant: number;
  amount: number;
}

interface Summary {
  map: string;
  seed: string;
  participants: Both<string>;
  rules: { symmetric: boolean; fog: boolean };
  timeline: {
    ticks: number;
    events: GameEvent[];
    scores: [tick: number, score: Both<number>][];
    verification: { result: Result | null; differences: string[] };
  };
}

interface Mark {
  kind: "tile" | "path" | "label";
  tiles: Point[];
  colour: string;
  text: string;
}

interface TickLog {
  tick: number;
  text: string;
  marks: Mark[];
}

interface MatchRecord {
  version: number;
  map: string;
  seed: string;
  participants: Both<string>;
  limits: { fuel_per_tick: number };
  result: Result;
  verdict: { winner: Team | null; by: Result["ended"] | "efficiency" | "draw" };
  forfeits: { team: Team; tick: number; reason: string; detail: string }[];
  fuel: Both<{ peak: number; total: number; ticks: number[] }>;
  logs: Both<{ ticks: TickLog[]; bytes_dropped: number }>;
}

interface PlaybackExports {
  memory: WebAssembly.Memory;
  alloc(size: number): number;
  replay_load(address: number, size: number): number;
  replay_load_packed(address: number, size: number): number;
  replay_error(): bigint;
  replay_board(): bigint;
  replay_summary(): bigint;
  replay_backdrop(): bigint;
  replay_scene(tick: number, step: number): bigint;
  replay_team_scene(tick: number, step: number, isBlue: number): bigint;
}

/** What the page is given inline. `engine` and `game` are gzip in base64. */
interface Assets {
  engine: string;
  sheet: string;
  boxes: Record<string, [x: number, y: number, width: number, height: number]>;
  game: string | null;
}

/** A packed game, once its script in games/ has run. */
declare var forayGame: string | undefined;
