import foray
from tests.league import bots
from tests.league.bots import SHORT

QUICK_TEST = ("--elo1", "100", *SHORT)


def test_it_stops_on_all_wins_all_losses_and_identical_bots(run_json):
    for new, old, decision, points in [
        ("greedy-raider", bots.idle(), "better", 4),
        (bots.idle(), "greedy-raider", "not_better", 0),
        ("greedy-raider", "greedy-raider", "not_better", 2),
    ]:
        report = run_json("compare", new, old, *QUICK_TEST)
        assert report["sprt"]["decision"] == decision
        assert report["games"] == 2 * report["pairs"][points] < 40


def test_the_answer_does_not_depend_on_the_number_of_jobs(run_json):
    command = ("compare", "border-soldier", "greedy-raider", *QUICK_TEST)
    assert run_json(*command, "--jobs", 1) == run_json(*command, "--jobs", 3)


def test_a_fixed_number_of_matches_with_the_worst_losses_saved(run_json):
    report = run_json("compare", "random", "greedy-raider", "--games", 7, "--out", "worst", *SHORT)
    assert (report["games"], report["sprt"]) == (8, None)
    assert report["new"]["red"] == report["new"]["blue"] == {"wins": 0, "losses": 4, "draws": 0}
    replays = list(map(foray.load_replay, report["losses"]))
    assert len(replays) == 3 and all(foray.verify(replay).ok for replay in replays)
    margins = [abs(replay.result.score.red - replay.result.score.blue) for replay in replays]
    assert margins == sorted(margins, reverse=True)


def test_against_a_pool(run_json):
    pool = ("--against", "random", "--against", bots.idle("lean"))
    report = run_json("compare", "greedy-raider", bots.trapping(), *pool, "--games", 24, *SHORT)
    assert report["pairs"] == [0] * 8 + [6]
    assert report["new"]["against"] == {name: {"wins": 6, "losses": 0, "draws": 0} for name in ("random", "lean")}
    assert report["old"]["forfeits"] == 12
    assert report["elo"]["low"] > 0


def test_level_matches_go_by_fuel_unless_they_are_to_be_drawn(run_json):
    command = ("compare", bots.idle("lean"), bots.idle("hungry", waste=3), "--games", 2, *SHORT)
    assert run_json(*command)["new"]["efficiency_wins"] == 2
    assert run_json(*command, "--tiebreak", "draw")["new"]["total"] == {"wins": 0, "losses": 0, "draws": 2}


def test_a_drawn_map_is_one_sample(run_json):
    bots.write("drawn.toml", bots.DRAWN_MAP)
    report = run_json("compare", "greedy-raider", "random", "--map", "drawn.toml", *SHORT)
    assert (report["games"], report["sprt"]["decision"]) == (2, "undecided")


def test_it_says_what_it_found_in_words(run):
    said = run("compare", "greedy-raider", bots.trapping(), *QUICK_TEST).stdout
    assert "greedy-raider is better than trapping" in said
    assert "to no bound" in said and "the first by trap" in said


def test_a_bot_that_does_not_load_is_an_error(run):
    bots.write("empty.wasm", "")
    assert "No such file" in run("compare", "missing.py", "random", status=1).stderr
    assert "empty does not load: not a WebAssembly module" in run("compare", "empty.wasm", "random", status=1).stderr


def test_a_maze_that_is_no_contest_is_replaced(run, run_json):
    walled_in = ("--map", bots.write("map.toml", 'id = "walled"\nseed = "0x99549573197EBC11"'), "--max-ticks", 1)
    assert "cannot be reached" in run("simulate", "--red", "random", "--blue", "random", *walled_in, status=1).stderr
    assert run_json("compare", "random", "random", "--games", 2, *walled_in)["games"] == 2
