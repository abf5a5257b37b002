package main

// World is what the bot is shown before a tick. Its slices are used again for the next tick, so copy what you keep.
type World struct {
	Tick, TimestepMs int
	Team             string // "red" or "blue"
	Board            Board
	Score            Tally
	SeedsRemaining   Tally // The worth of the seeds of each half that are not yet banked.
	MyAgents         []Ant
	Enemies          []Ant
	Seeds            []Tile // Both ordinary and large ones.
	LargeSeeds       []LargeSeed
	Jelly            []Tile
	Unseen           []Unseen // Under fog, the enemies that are out of sight.
}

// Tile is a place on the board. X grows to the east, and Y to the south.
type Tile struct{ X, Y int }

type Board struct {
	Width, Height int
	BorderX       int // Red's half is where X is less than this.
	Walls         []Tile
}

type Tally struct{ Red, Blue int }

type Ant struct {
	Tile
	ID                            int
	Role                          string // "soldier" or "raider"
	Carrying, CarryingLarge, Load int
	ImmuneTicks                   int
	CanMove                       bool // Known only for your own ants.
}

type LargeSeed struct {
	Tile
	Home         Tile
	Half         string // "red" or "blue"
	Value        int
	TicksToDrift int
}

type Unseen struct {
	ID        int
	Distances [3]int // From your ants 0, 1 and 2. Each may be out by up to 6.
}

// IsHome says whether a tile is on your own half.
func (world *World) IsHome(tile Tile) bool {
	return (tile.X < world.Board.BorderX) == (world.Team == "red")
}

// HomeBorder lists the column of your half that lies next to the border.
func (world *World) HomeBorder() []Tile {
	x := world.Board.BorderX
	if world.Team == "red" {
		x--
	}
	tiles := make([]Tile, world.Board.Height)
	for y := range tiles {
		tiles[y] = Tile{x, y}
	}
	return tiles
}
