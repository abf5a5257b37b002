// Makes a World from its JSON. Foray always writes the keys in the same order, so this reads only the values.

import { Ant, Board, LargeSeed, Tally, Tile, Unseen, World } from "./world";

/** The address of the next byte to read. */
let at: usize = 0;
let board: Board | null = null;
let boardSize: usize = 0;

export function readWorld(address: usize): World {
  at = address;
  const world = new World();
  world.tick = field();
  world.timestepMs = wideField();
  world.team = team();
  world.board = readBoard();
  world.score = tally();
  world.seedsRemaining = tally();
  world.myAgents = list<Ant>(ownAnt);
  world.enemies = list<Ant>(ant);
  world.seeds = list<Tile>(tile);
  world.largeSeeds = list<LargeSeed>(largeSeed);
  world.jelly = list<Tile>(place);
  world.unseen = isAt(",") ? list<Unseen>(unseen) : [];
  return world;
}

/** The board never changes, so it is read once and then stepped over. */
function readBoard(): Board {
  const start = at;
  if (board == null) {
    key();
    board = new Board(field(), field(), field(), list<Tile>(tile));
    boardSize = at - start;
  }
  at = start + boardSize;
  return board!;
}

function tally(): Tally {
  key();
  return new Tally(wideField(), wideField());
}

function ant(): Ant {
  return new Ant(field(), place(), oneOf("soldier", "raider"), field(), field(), field(), wideField());
}

function ownAnt(): Ant {
  const own = ant();
  key();
  own.canMove = isAt("t");
  return own;
}

function largeSeed(): LargeSeed {
  return new LargeSeed(place(), place(), team(), field(), wideField());
}

function unseen(): Unseen {
  const id = field();
  key();
  return new Unseen(id, [item(), item(), item()]);
}

/** A tile that is written as a pair. */
function tile(): Tile {
  return new Tile(item(), item());
}

/** A tile that is written as two keys. */
function place(): Tile {
  return new Tile(field(), field());
}

function team(): string {
  return oneOf("red", "blue");
}

/** The next key's string, which is known by its first letter. */
function oneOf(first: string, second: string): string {
  key();
  at++;
  return isAt(first) ? first : second;
}

/** The next key's list. */
function list<T>(read: () => T): T[] {
  key();
  const items: T[] = [];
  if (load<u8>(at + 1) == code("]")) at++;
  while (!isAt("]")) {
    const closer = load<u8>(++at) + 2; // In ASCII, each closing bracket comes two after its opening one.
    items.push(read());
    pass(closer);
  }
  at++;
  return items;
}

/** The next key's number. */
function wideField(): i64 {
  key();
  return digits();
}

function field(): i32 {
  return i32(wideField());
}

/** The next number of a list. */
function item(): i32 {
  at++;
  return i32(digits());
}

function digits(): i64 {
  if (isAt("-")) {
    at++;
    return -digits();
  }
  let value: i64 = 0;
  for (let digit: u32; (digit = u32(load<u8>(at)) - 48) <= 9; at++) value = 10 * value + digit;
  return value;
}

/** Moves to the value of the next key. */
function key(): void {
  pass(code(":"));
}

function pass(mark: u8): void {
  let next = at;
  while (load<u8>(next++) != mark);
  at = next;
}

function isAt(text: string): bool {
  return load<u8>(at) == code(text);
}

/** The first letter of a string, in ASCII. */
function code(text: string): u8 {
  return load<u8>(changetype<usize>(text));
}
