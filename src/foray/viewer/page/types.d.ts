// Generated from the Python types of the same names, by `python -m tools.viewer_types`. Do not edit.

type Point = [number, number];

type Stamp = [string, number, number];

type Command = Look | Choose | HandBack | Send | Head | Step | Tick | Resign;

interface Assets {
  engine: string;
  sheet: string;
  boxes: Record<string, [number, number, number, number]>;
  match: string | null;
  is_live: boolean;
  back: string | null;
}

interface Choose {
  type: "Choose";
  ant: 0 | 1 | 2;
}

type Claim = "verdict" | "forfeits" | "fuel";

type Dir = "N" | "S" | "E" | "W" | "Stop";

interface Ended {
  match: string;
  note: string;
}

type Ending = "swept" | "time_limit" | "forfeit";

type EventKind = "bank" | "tag" | "jelly" | "recall";

interface Forfeit {
  team: Team;
  tick: number;
  reason: Reason;
  detail: string;
}

interface Frame {
  tick: number;
  agents: Array<ShownAnt>;
  seeds: Array<[number, number]>;
  large_seeds: Array<[number, number]>;
  drifting: Array<[number, number]>;
  jelly: Array<[number, number]>;
  score: Tally;
  kills: Tally | null;
  result: Result | null;
  events: Array<MatchEvent>;
}

interface Fuel {
  red: FuelUse;
  blue: FuelUse;
}

interface FuelUse {
  peak: number;
  total: number;
  loading: number;
  ticks: Array<number>;
}

type Ground = "swept" | "time_limit" | "efficiency" | "forfeit" | "draw";

interface HandBack {
  type: "HandBack";
}

interface Head {
  type: "Head";
  way: Dir;
}

interface Heading {
  map: string;
  participants: Participants;
  rules: Rules;
  team: Team;
}

interface Judgement {
  verdict: Verdict;
  forfeits: Array<PublicForfeit>;
  fuel: Tally | null;
  tiebreak: Tiebreak;
  limits: Limits | null;
  results_version: number | null;
}

interface Limits {
  fuel_per_tick: number;
  max_memory_bytes: number;
  entry: string;
}

interface Logs {
  red: SideLog;
  blue: SideLog;
}

interface Look {
  type: "Look";
}

interface Mark {
  kind: "label" | "path" | "tile";
  tiles: Array<[number, number]>;
  colour: string;
  text: string;
}

interface MatchEvent {
  tick: number;
  kind: EventKind;
  team: Team;
  ant: number;
  tile: [number, number];
  amount: number;
}

interface MatchRecord {
  version: number;
  map: string;
  seed: string;
  participants: Participants;
  limits: Limits;
  result: Result;
  verdict: Verdict;
  forfeits: Array<Forfeit>;
  fuel: Fuel;
  logs: Logs;
  fog: boolean;
  tiebreak: Tiebreak | null;
  match_sha256: string | null;
}

interface Participants {
  red: string;
  blue: string;
}

interface PublicForfeit {
  team: Team;
  reason: Reason | null;
}

type Reason = "fuel" | "memory" | "trap" | "invalid_action" | "load" | "time" | "resigned";

interface Resign {
  type: "Resign";
}

interface Result {
  winner: Team | null;
  score: Tally;
  kills: Tally;
  ended: Ending;
  ticks: number;
}

type Role = "soldier" | "raider";

interface Rules {
  move_resolution: number;
  soldier_speed: number;
  light_load: number;
  min_speed: number;
  jelly_immunity_ticks: number;
  jelly_respawn_ticks: number;
  large_seed_value: number;
  large_seed_drift_ticks: number;
  large_seed_recall_ticks: number;
  large_seed_recall_min_steps: number;
  symmetric: boolean;
  fog: boolean;
  stalemate_ticks: number;
}

interface Scene {
  frame: Frame;
  stamps: Array<[string, number, number]>;
  places: Array<[number, number] | null>;
  sight: Sight | null;
}

interface Scenery {
  id: string;
  width: number;
  height: number;
  border_x: number;
  walls: Array<[number, number]>;
  red_nest: [number, number] | null;
  blue_nest: [number, number] | null;
  jelly_nodes: Array<[number, number]>;
  to_sweep: Tally;
}

interface Send {
  type: "Send";
  tile: [number, number];
}

interface ShownAnt {
  id: number;
  team: Team;
  x: number;
  y: number;
  role: Role;
  carrying: number;
  carrying_large: number;
  load: number;
  immune_ticks: number;
  can_move_this_tick: boolean | null;
  facing: Dir;
  order: Dir | null;
}

interface SideLog {
  ticks: Array<TickLog>;
  bytes_dropped: number;
}

interface Sight {
  tiles: Array<[number, number]>;
  readings: Array<[number, number, number] | null>;
}

interface Simulation {
  timestep_ms: number;
  max_ticks: number;
}

interface Step {
  type: "Step";
  way: Dir;
}

interface Summary {
  map: string;
  seed: string;
  participants: Participants;
  rules: Rules;
  simulation: Simulation;
  timeline: Timeline;
  judgement: Judgement | null;
  headline: string;
  unproved: string;
}

interface Tally {
  red: number;
  blue: number;
}

type Team = "red" | "blue";

interface Tick {
  type: "Tick";
}

interface TickLog {
  tick: number;
  text: string;
  marks: Array<Mark>;
}

type Tiebreak = "fuel" | "draw";

interface Timeline {
  ticks: number;
  events: Array<MatchEvent>;
  scores: Array<[number, Tally]>;
  verification: Verification;
}

interface Update {
  heading: Heading;
  tick: number;
  worlds: Array<unknown>;
  steered: number | null;
  routes: Array<Array<[number, number]> | null>;
  ended: Ended | null;
}

interface Verdict {
  winner: Team | null;
  by: Ground;
}

interface Verification {
  result: Result | null;
  differences: Array<string>;
  verdict: Verdict | null;
  unproved: Array<Claim>;
}

interface PlaybackExports {
  memory: WebAssembly.Memory;
  alloc(size: number): number;
  replay_load(address: number, size: number): number;
  replay_load_packed(address: number, size: number): number;
  replay_load_record(address: number, size: number): number;
  replay_error(): bigint;
  replay_board(): bigint;
  replay_summary(): bigint;
  replay_backdrop(): bigint;
  replay_step(): bigint;
  replay_reset(): void;
  replay_seek(tick: number): bigint;
  replay_scene(tick: number, step: number): bigint;
  replay_team_scene(tick: number, step: number, is_blue: number): bigint;
  replay_team_events(is_blue: number): bigint;
  live_add(address: number, size: number): number;
  live_board(): bigint;
  live_backdrop(): bigint;
  live_scene(tick: number, step: number): bigint;
}

/** A packed match, once its script in games/ has run. */
declare var forayGame: string | undefined;
