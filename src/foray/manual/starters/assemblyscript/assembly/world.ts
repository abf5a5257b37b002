/** What the bot is shown before a tick. */
export class World {
  tick: i32 = 0;
  timestepMs: i64 = 0;
  /** "red" or "blue" */
  team: string = "";
  board!: Board;
  score!: Tally;
  /** The worth of the seeds of each half that are not yet banked. */
  seedsRemaining!: Tally;
  myAgents!: Ant[];
  enemies!: Ant[];
  /** Both ordinary and large ones. */
  seeds!: Tile[];
  largeSeeds!: LargeSeed[];
  jelly!: Tile[];
  /** Under fog, the enemies that are out of sight. */
  unseen!: Unseen[];

  /** Whether a tile is on your own half. */
  isHome(tile: Tile): bool {
    return (tile.x < this.board.borderX) == (this.team == "red");
  }

  /** The column of your half that lies next to the border. */
  homeBorder(): Tile[] {
    const x = this.board.borderX - (this.team == "red" ? 1 : 0);
    const tiles: Tile[] = [];
    for (let y = 0; y < this.board.height; y++) tiles.push(new Tile(x, y));
    return tiles;
  }
}

/** A place on the board. x grows to the east, and y to the south. `==` does not compare two tiles' x and y. */
export class Tile {
  constructor(
    public x: i32,
    public y: i32,
  ) {}
}

export class Board {
  constructor(
    public width: i32,
    public height: i32,
    /** Red's half is where x is less than this. */
    public borderX: i32,
    public walls: Tile[],
  ) {}
}

export class Tally {
  constructor(
    public red: i64,
    public blue: i64,
  ) {}
}

export class Ant {
  /** Known only for your own ants. */
  canMove: bool = false;

  constructor(
    public id: i32,
    public tile: Tile,
    /** "soldier" or "raider" */
    public role: string,
    public carrying: i32,
    public carryingLarge: i32,
    public load: i32,
    public immuneTicks: i64,
  ) {}
}

export class LargeSeed {
  constructor(
    public tile: Tile,
    public home: Tile,
    /** "red" or "blue" */
    public half: string,
    public value: i32,
    public ticksToDrift: i64,
  ) {}
}

export class Unseen {
  constructor(
    public id: i32,
    /** From your ants 0, 1 and 2. Each may be out by up to 6. */
    public distances: i32[],
  ) {}
}
