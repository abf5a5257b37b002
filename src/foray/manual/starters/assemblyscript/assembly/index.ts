// This file is all that Foray itself calls. You should not need to change it.

import { chooseMoves } from "./bot";
import { readWorld } from "./reader";

const DIRS = ["Stop", "N", "S", "E", "W"];

// These are globals so that the garbage collector leaves them alone while Foray uses them.
let input = new ArrayBuffer(0);
let output = new ArrayBuffer(0);

export function alloc(size: i32): usize {
  if (size > input.byteLength) input = new ArrayBuffer(2 * size);
  return changetype<usize>(input);
}

export function tick(address: usize, size: i32): u64 {
  const moves = chooseMoves(readWorld(address));
  const first = DIRS[moves[0]], second = DIRS[moves[1]], third = DIRS[moves[2]];
  output = String.UTF8.encode(
    `{"moves":[{"agent":0,"dir":"${first}"},{"agent":1,"dir":"${second}"},{"agent":2,"dir":"${third}"}]}`,
  );
  return (u64(changetype<usize>(output)) << 32) | output.byteLength;
}
