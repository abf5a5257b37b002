// A Foray bot. `foray docs --lang go` prints the rules, and what a world holds.
package main

import "fmt"

const fullLoad = 3 // The most that a raider carries at full speed.

var maze *Maze

// Tick is called before every tick, for the moves of ants 0, 1 and 2.
func Tick(world *World) [3]Dir {
	if maze == nil {
		maze = NewMaze(&world.Board)
		fmt.Println("playing as", world.Team)
	}
	var soldiers, seeds []Tile
	for _, enemy := range world.Enemies {
		if enemy.Role == "soldier" {
			soldiers = append(soldiers, enemy.Tile)
		}
	}
	for _, seed := range world.Seeds {
		if !world.IsHome(seed) {
			seeds = append(seeds, seed)
		}
	}

	// Fetch seeds and bring them home, without stepping onto a soldier.
	var moves [3]Dir
	for _, ant := range world.MyAgents {
		switch {
		case !ant.CanMove:
			moves[ant.ID] = Stop
		case ant.Load < fullLoad && len(seeds) > 0:
			moves[ant.ID] = maze.StepToward(ant.Tile, seeds, soldiers)
		default:
			moves[ant.ID] = maze.StepToward(ant.Tile, world.HomeBorder(), soldiers)
		}
	}
	return moves
}

// Go wants a main, but Foray calls only Tick.
func main() {}
