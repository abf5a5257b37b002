// A Foray bot. `foray docs --lang assemblyscript` prints the rules, and what a world holds.

import { Dir, Maze } from "./maze";
import { Tile, World } from "./world";

const FULL_LOAD = 3; // The most that a raider carries at full speed.

let maze: Maze | null = null;

/** Called before every tick, for the moves of ants 0, 1 and 2. */
export function chooseMoves(world: World): Dir[] {
  if (maze == null) {
    maze = new Maze(world.board);
    console.log(`playing as ${world.team}`);
  }
  const soldiers: Tile[] = [];
  for (let i = 0; i < world.enemies.length; i++) {
    if (world.enemies[i].role == "soldier") soldiers.push(world.enemies[i].tile);
  }
  const seeds: Tile[] = [];
  for (let i = 0; i < world.seeds.length; i++) {
    if (!world.isHome(world.seeds[i])) seeds.push(world.seeds[i]);
  }

  // Fetch seeds and bring them home, without stepping onto a soldier.
  const moves = [Dir.Stop, Dir.Stop, Dir.Stop];
  for (let i = 0; i < world.myAgents.length; i++) {
    const ant = world.myAgents[i];
    if (!ant.canMove) continue;
    const goals = ant.load < FULL_LOAD && seeds.length > 0 ? seeds : world.homeBorder();
    moves[ant.id] = maze!.stepToward(ant.tile, goals, soldiers);
  }
  return moves;
}
