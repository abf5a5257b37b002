"""The results version stands for one set of results."""

import json

import pytest

from foray.versions import RESULTS_VERSION
from tests.golden.results import FILE, current_results, refreshed

SAVED = {"version": 2, "results": {"duel": {"fuel": "10 20"}}}
DEARER = {"duel": {"fuel": "11 20"}}
RELEASED = "# Changelog\n\n## 0.2.0\n\nThe results version is now 2.\n"


def test_the_golden_matches_give_the_results_of_this_version(tmp_path):
    current = {"version": RESULTS_VERSION, "results": current_results(tmp_path)}
    assert current == json.loads(FILE.read_text()), "if results are meant to change, run `make golden`"


def test_results_that_were_released_cannot_be_refreshed():
    with pytest.raises(SystemExit, match=r"changed: duel\..* set RESULTS_VERSION to 3"):
        refreshed(SAVED, DEARER, 2, RELEASED)
    with pytest.raises(SystemExit, match="changed: duel"):
        refreshed(SAVED, {}, 2, RELEASED)


def test_a_raised_version_must_be_in_the_changelog_and_can_then_be_refreshed():
    with pytest.raises(SystemExit, match="version is now 3"):
        refreshed(SAVED, DEARER, 3, RELEASED)
    changelog = RELEASED.replace("## ", "## Unreleased\n\nThe results\nversion is now 3.\n\n## ")
    assert refreshed(SAVED, DEARER, 3, changelog) == {"version": 3, "results": DEARER}


def test_a_match_can_be_added_under_a_released_version():
    more = SAVED["results"] | {"new": {}}
    assert refreshed(SAVED, more, 2, RELEASED)["results"] == more
