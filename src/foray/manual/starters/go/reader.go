package main

// reader fills a World from its JSON, for a small part of the fuel that encoding/json needs.
// Foray always writes the keys in the same order, so it reads only the values.
type reader struct {
	text      []byte
	at        int
	boardSize int
}

func (r *reader) world(text []byte, world *World) {
	r.text, r.at = text, 0
	world.Tick, world.TimestepMs, world.Team = r.field(), r.field(), r.team()
	r.board(&world.Board)
	r.key()
	world.Score = Tally{r.field(), r.field()}
	r.key()
	world.SeedsRemaining = Tally{r.field(), r.field()}
	world.MyAgents = list(r, world.MyAgents, (*reader).ownAnt)
	world.Enemies = list(r, world.Enemies, (*reader).ant)
	world.Seeds = list(r, world.Seeds, (*reader).tile)
	world.LargeSeeds = list(r, world.LargeSeeds, (*reader).largeSeed)
	world.Jelly = list(r, world.Jelly, (*reader).jelly)
	if r.text[r.at] == ',' {
		world.Unseen = list(r, world.Unseen, (*reader).unseen)
	}
}

// The board never changes, so it is read once and then stepped over.
func (r *reader) board(board *Board) {
	start := r.at
	if r.boardSize == 0 {
		r.key()
		*board = Board{r.field(), r.field(), r.field(), list(r, nil, (*reader).tile)}
		r.boardSize = r.at - start
	}
	r.at = start + r.boardSize
}

func (r *reader) ant() (ant Ant) {
	ant.ID, ant.X, ant.Y, ant.Role = r.field(), r.field(), r.field(), "raider"
	if r.key(); r.text[r.at+1] == 's' {
		ant.Role = "soldier"
	}
	ant.Carrying, ant.CarryingLarge, ant.Load, ant.ImmuneTicks = r.field(), r.field(), r.field(), r.field()
	return ant
}

func (r *reader) ownAnt() Ant {
	ant := r.ant()
	r.key()
	ant.CanMove = r.text[r.at] == 't'
	return ant
}

func (r *reader) tile() Tile {
	r.at++
	x := r.number()
	r.at++
	return Tile{x, r.number()}
}

func (r *reader) largeSeed() LargeSeed {
	return LargeSeed{Tile{r.field(), r.field()}, Tile{r.field(), r.field()}, r.team(), r.field(), r.field()}
}

func (r *reader) jelly() Tile { return Tile{r.field(), r.field()} }

func (r *reader) unseen() (unseen Unseen) {
	unseen.ID = r.field()
	r.key()
	for ant := range unseen.Distances {
		r.at++
		unseen.Distances[ant] = r.number()
	}
	return unseen
}

func (r *reader) team() string {
	if r.key(); r.text[r.at+1] == 'r' {
		return "red"
	}
	return "blue"
}

// list reads the next key's list into items.
func list[T any](r *reader, items []T, item func(*reader) T) []T {
	r.key()
	items = items[:0]
	if r.text[r.at+1] == ']' {
		r.at++
	}
	for r.text[r.at] != ']' {
		r.at++
		closer := r.text[r.at] + 2 // In ASCII, each closing bracket comes two after its opening one.
		items = append(items, item(r))
		r.pass(closer)
	}
	r.at++
	return items
}

// field reads the next key's number.
func (r *reader) field() int {
	r.key()
	return r.number()
}

func (r *reader) number() (number int) {
	if r.text[r.at] == '-' {
		r.at++
		return -r.number()
	}
	for ; r.text[r.at]-'0' <= 9; r.at++ {
		number = 10*number + int(r.text[r.at]-'0')
	}
	return number
}

// key moves to the value of the next key.
func (r *reader) key() { r.pass(':') }

func (r *reader) pass(mark byte) {
	text, at := r.text, r.at
	for text[at] != mark {
		at++
	}
	r.at = at + 1
}
