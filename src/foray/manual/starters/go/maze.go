package main

// Dir is a move.
type Dir uint8

const (
	Stop Dir = iota
	N
	S
	E
	W
)

func (dir Dir) String() string { return [...]string{"Stop", "N", "S", "E", "W"}[dir] }

// Maze finds shortest walks. Its cells are the board's tiles, with a frame of walls around them.
type Maze struct {
	stride int
	walls  []bool
	// What a search uses is kept, because making it again would burn fuel.
	closed, isGoal []bool
	firstStep      []Dir
	queue          []int
}

func NewMaze(board *Board) *Maze {
	size := (board.Width + 2) * (board.Height + 2)
	maze := &Maze{
		stride:    board.Width + 2,
		walls:     make([]bool, size),
		closed:    make([]bool, size),
		isGoal:    make([]bool, size),
		firstStep: make([]Dir, size),
		queue:     make([]int, 0, size),
	}
	for cell := range maze.walls {
		x, y := cell%maze.stride-1, cell/maze.stride-1
		maze.walls[cell] = x < 0 || y < 0 || x >= board.Width || y >= board.Height
	}
	for _, wall := range board.Walls {
		maze.walls[maze.cell(wall)] = true
	}
	return maze
}

// StepToward gives the first step of a shortest walk to any of the goals, or Stop if there is none.
func (maze *Maze) StepToward(from Tile, goals, avoid []Tile) Dir {
	copy(maze.closed, maze.walls)
	for _, tile := range avoid {
		maze.closed[maze.cell(tile)] = true
	}
	clear(maze.isGoal)
	for _, tile := range goals {
		maze.isGoal[maze.cell(tile)] = true
	}

	start := maze.cell(from)
	maze.closed[start], maze.firstStep[start] = true, Stop
	offsets := [...]int{N: -maze.stride, S: maze.stride, E: 1, W: -1}
	queue := append(maze.queue, start)
	for head := 0; head < len(queue); head++ {
		cell := queue[head]
		if maze.isGoal[cell] {
			return maze.firstStep[cell]
		}
		for dir := N; dir <= W; dir++ {
			if next := cell + offsets[dir]; !maze.closed[next] {
				maze.closed[next], maze.firstStep[next] = true, maze.firstStep[cell]
				if cell == start {
					maze.firstStep[next] = dir
				}
				queue = append(queue, next)
			}
		}
	}
	return Stop
}

func (maze *Maze) cell(tile Tile) int { return (tile.Y+1)*maze.stride + tile.X + 1 }
