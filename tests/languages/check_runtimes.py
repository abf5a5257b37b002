"""The runtimes of Go and AssemblyScript, with their real toolchains. `make test-languages` runs this."""

import json
import re
from pathlib import Path

import pytest

import foray
from foray.manual.handout import handout
from tests.cli.running import run

GO = """package main

import ("encoding/json"; "fmt"; "math/rand/v2"; "os"; "time")

var kept [][]byte

func depth(n int) int { if n == 0 { return 0 }; return 1 + depth(n-1) }

func Tick(world *World) [3]Dir {
	var plain map[string]any
	json.Unmarshal(input, &plain)
	read, _ := json.Marshal(world)
	fmt.Println(string(read))
	kept = append(kept[:0], make([]byte, 1<<20))
	if world.Tick == 1 {
		start, done := time.Now(), make(chan int)
		go func() { time.Sleep(time.Hour); done <- depth(10000) }()
		_, err := os.ReadFile("/etc/passwd")
		fmt.Println(<-done, int(time.Since(start).Hours()), err != nil, len(os.Environ()), len(plain), FuelLeft() > 0)
		fmt.Println(rand.Int(), time.Now().UnixNano(), map[int]int{1: 2})
	}
	return [3]Dir{[]Dir{Stop}[world.Tick/30]}
}

func main() {}
"""

ASSEMBLYSCRIPT = """import { fuelLeft } from "./host";
import { Dir } from "./maze";
import { World } from "./world";

export function chooseMoves(world: World): Dir[] {
  const large = world.largeSeeds[3], ant = world.myAgents[2], unseen = world.unseen[2];
  console.log(`${world.team} ${world.board.walls.length} ${world.seedsRemaining.blue} ${ant.tile.x} ${ant.role}`);
  console.log(`${world.seeds.length} ${large.home.y} ${large.half} ${world.jelly[3].y} ${unseen.distances}`);
  trace("é🐜", 2, Math.random(), f64(Date.now()));
  assert(world.tick < 30 && fuelLeft() > 0, "too late");
  return [Dir.Stop, Dir.Stop, Dir.Stop];
}
"""
SOURCES = {"go": "bot.go", "assemblyscript": "assembly/bot.ts"}
FOG = foray.Rules(fog=True)


def built(language, source):
    run(f"new ants --lang {language}")
    Path("ants", SOURCES[language]).write_text(source, "utf-8")
    run("build ants")
    return Path("ants/bot.wasm")


def played_twice(bot):
    first, second = (foray.play(bot, "random", seed=5, rules=FOG).record for _ in range(2))
    assert first == second
    (forfeit,) = first.forfeits
    assert (forfeit.tick, forfeit.reason) == (30, "trap")
    return [entry.text.splitlines() for entry in first.logs.red.ticks], forfeit.detail


def test_go():
    logs, detail = played_twice(built("go", GO))
    world, read = foray.Game(seed=5, rules=FOG).world("red"), json.loads(logs[0][0])
    assert [(tile["X"], tile["Y"]) for tile in read["Board"]["Walls"]] == list(world.board.walls)
    assert [(tile["X"], tile["Y"]) for tile in read["Seeds"]] == list(world.seeds)
    assert [(each["Home"]["Y"], each["Half"]) for each in read["LargeSeeds"]] == [
        (large.home_y, large.half) for large in world.large_seeds
    ]
    assert [tuple(each["Distances"]) for each in read["Unseen"]] == [each.distances for each in world.unseen]
    assert logs[1][1] == "10000 1 true 0 12 true"
    assert "panic: runtime error: index out of range [1] with length 1" in detail
    assert any("bot.go:" in line for line in logs[30])


def test_assemblyscript():
    logs, detail = played_twice(built("assemblyscript", ASSEMBLYSCRIPT))
    world = foray.Game(seed=5, rules=FOG).world("red")
    large, distances = world.large_seeds[3], ",".join(map(str, world.unseen[2].distances))
    assert logs[0][:2] == [
        f"red {len(world.board.walls)} {world.seeds_remaining.blue_half} {world.my_agents[2].x} soldier",
        f"{len(world.seeds)} {large.home_y} {large.half} {world.jelly[3].y} {distances}",
    ]
    assert re.fullmatch(r"é🐜 0\.\d+ 32", logs[2][2])
    assert detail.splitlines()[0] == "abort: too late at assembly/bot.ts:10:3"
    assert "chooseMoves" in detail


@pytest.mark.parametrize(
    ("language", "tag", "wrapping"),
    [("go", "go", "package main\n{}\nfunc main() {{}}"), ("assemblyscript", "ts", "{}")],
    ids=SOURCES,
)
def test_the_sample_on_its_page_plays(language, tag, wrapping):
    sample = re.search(rf"```{tag}\n(.*?)```", handout(language), re.DOTALL)[1]
    bot = built(language, wrapping.format(sample))
    assert foray.play(bot, "random", simulation=foray.Simulation(max_ticks=20)).record.forfeits == []
