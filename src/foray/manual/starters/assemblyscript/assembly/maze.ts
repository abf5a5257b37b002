import { Board, Tile } from "./world";

export enum Dir {
  Stop,
  N,
  S,
  E,
  W,
}

/** Finds shortest walks. Its cells are the board's tiles, with a frame of walls around them. */
export class Maze {
  private stride: i32;
  private offsets: StaticArray<i32>;
  private walls: Uint8Array;
  // What a search uses is kept, because making it again would burn fuel.
  private closed: Uint8Array;
  private isGoal: Uint8Array;
  private firstStep: Uint8Array;
  private queue: Int32Array;

  constructor(board: Board) {
    const stride = board.width + 2;
    const size = stride * (board.height + 2);
    this.stride = stride;
    this.offsets = [0, -stride, stride, 1, -1];
    this.walls = new Uint8Array(size);
    this.closed = new Uint8Array(size);
    this.isGoal = new Uint8Array(size);
    this.firstStep = new Uint8Array(size);
    this.queue = new Int32Array(size);
    for (let cell = 0; cell < size; cell++) {
      const x = (cell % stride) - 1;
      const y = cell / stride - 1;
      this.walls[cell] = u8(x < 0 || y < 0 || x >= board.width || y >= board.height);
    }
    this.mark(this.walls, board.walls);
  }

  /** The first step of a shortest walk to any of the goals, or Stop if there is none. */
  stepToward(from: Tile, goals: Tile[], avoid: Tile[]): Dir {
    const closed = this.closed;
    const firstStep = this.firstStep;
    const queue = this.queue;
    closed.set(this.walls);
    this.mark(closed, avoid);
    this.mark(this.isGoal.fill(0), goals);

    const start = this.cell(from);
    closed[start] = 1;
    firstStep[start] = Dir.Stop;
    queue[0] = start;
    for (let head = 0, end = 1; head < end; head++) {
      const cell = queue[head];
      if (this.isGoal[cell]) return firstStep[cell];
      for (let dir: i32 = Dir.N; dir <= Dir.W; dir++) {
        const next = cell + this.offsets[dir];
        if (closed[next]) continue;
        closed[next] = 1;
        firstStep[next] = cell == start ? dir : firstStep[cell];
        queue[end++] = next;
      }
    }
    return Dir.Stop;
  }

  private mark(cells: Uint8Array, tiles: Tile[]): void {
    for (let i = 0; i < tiles.length; i++) cells[this.cell(tiles[i])] = 1;
  }

  private cell(tile: Tile): i32 {
    return (tile.y + 1) * this.stride + tile.x + 1;
  }
}
