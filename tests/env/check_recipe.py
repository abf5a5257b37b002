"""The training recipe, run briefly from its first step to its tournament."""

import re
import subprocess
import sys
from pathlib import Path

from PIL import Image

from foray import Team
from foray.env import replays

ROOT = Path(__file__).parents[2]


def test_the_recipe_learns_and_enters_a_tournament(tmp_path):
    brief = ["--imitation-steps", "50000", "--ppo-steps", "1", "--mazes", "3", "--out", tmp_path]
    run = subprocess.run([sys.executable, ROOT / "examples" / "train.py", *brief], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    leads = [float(lead) for lead in re.findall(r"border-soldier \( ?(\S+)\)", run.stdout)]
    assert len(leads) == 11 and max(leads) > leads[0] + 10
    assert Image.open(tmp_path / "curve.png").size == (1000, 400)
    played = list(replays(tmp_path / "league"))
    assert len(played) == 12 and not any(replay.judgement.forfeits for replay in played)
    teams = [Team.RED if replay.participants.red == "policy" else Team.BLUE for replay in played]
    assert any(replay.result.score.of(team) for replay, team in zip(played, teams, strict=True))
