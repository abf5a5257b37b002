"""`validate --suite`, on one maze of short matches."""

import json
from pathlib import Path

import pytest

import foray
from foray.artifacts.bots import SHIPPED_BOTS
from foray.league import suite

IDLE = "from foray.sdk import Action, World\n\ndef tick(world: World) -> Action:\n    return Action()\n"
QUICK = ("--max-ticks", 5, "--against", "random", "-j", 1)


@pytest.fixture(autouse=True)
def small_suite(monkeypatch):
    monkeypatch.setattr(suite, "MAZES", 1)
    monkeypatch.setattr(suite, "CLOCK", foray.Simulation(max_ticks=120))


def test_it_scores_against_every_shipped_bot_and_leaves_the_official_outcome_alone(run_json):
    report = run_json("validate", "fuel-probe", "--suite", "--out", "out", *QUICK)
    scored = report.pop("suite")
    assert (scored["name"], scored["version"], list(scored["against"])) == ("ladder", 1, list(SHIPPED_BOTS))
    points = sum(results["wins"] + results["draws"] / 2 for results in scored["against"].values())
    assert scored["low"] < scored["score"] == round(100 * points / 12, 1) < scored["high"]
    assert report | {"suite": None} == run_json("validate", "fuel-probe", "--out", "plain", *QUICK)
    assert json.loads(Path("out/report.json").read_text())["suite"] == scored | {"seed": None}
    again = run_json("validate", "fuel-probe", "--suite", "--seed", scored["seed"], *QUICK)
    assert again["suite"] == scored | {"seed": None}


def test_every_form_of_importing_a_shipped_bot_is_refused(run_json):
    sources = {
        "honest": f"# This does not import foray.bots.\n{IDLE}",
        "plain": "from foray.bots.queen import tick",
        "member": f"from foray import bots\n{IDLE}",
        "attribute": f"import foray\nqueen = foray.bots.queen\n{IDLE}",
        "dynamic": f"__import__('foray.' + 'bots.random')\n{IDLE}",
        "caught": f"try:\n    import foray.bots.queen\nexcept ImportError:\n    pass\n{IDLE}",
        "late": IDLE.replace("    return", "    if world.tick == 9:\n        import foray.bots.queen\n    return"),
    }
    for name, text in sources.items():
        Path(name).mkdir()
        Path(name, "bot.py").write_text(text)
    reports = run_json("validate", *(f"./{name}" for name in sources), "--suite", *QUICK)
    assert [report["suite"]["score"] is not None for report in reports] == [name == "honest" for name in sources]
    assert all("foray.bots" in report["suite"]["refused"] for report in reports[1:])
    assert all(report["outcome"] != "forfeit" for report in reports)


def test_a_compiled_entry_is_refused_too(run):
    Path("bot.py").write_text("from helper import tick")
    Path("helper.py").write_text("from foray.bots.random import tick")
    assert "imports foray.bots" in run("validate", "bot.py", "--suite", "--compile", *QUICK, status=1).stderr


def test_it_is_not_played_under_other_limits(run):
    assert "default limits" in run("validate", "random", "--suite", "--fuel-per-tick", 9, status=2).stderr
