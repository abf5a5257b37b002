"""What the golden matches give. `make golden` runs this module to refresh results.json."""

import hashlib
import json
import re
import sys
import tempfile
from pathlib import Path

from foray.sandbox.cpython.contents import contents
from foray.versions import RESULTS_VERSION
from tests.golden.matches import PINNED, write_modules

FILE = Path(__file__).with_name("results.json")
CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
ANNOUNCEMENT = re.compile(r"results\s+version\s+is\s+now\s+(\d+)")


def current_results(folder):
    """Play the matches. A .py bot's fuel can change with any code in the interpreter, so that is listed too."""
    modules = write_modules(folder)
    matches = {name: _summary(golden.play(modules)) for name, golden in PINNED.items()}
    return matches | {"code in the interpreter": _digest(sorted(contents().code.items()))}


def released_version(changelog):
    """The highest results version that a release announces. The first release, whose version is 1, does not."""
    releases = [section for section in changelog.split("\n## ") if not section.startswith("Unreleased")]
    return max([1, *map(int, ANNOUNCEMENT.findall("".join(releases)))])


def refreshed(saved, results, version, changelog):
    """The new content of results.json. It exits if a released version would come to stand for other results."""
    changed = [name for name, result in saved["results"].items() if results.get(name) != result]
    released = released_version(changelog)
    if changed and version <= released:
        sys.exit(
            f"These have changed: {', '.join(changed)}. Results version {released} has been released, so set"
            f" RESULTS_VERSION to {released + 1} in src/foray/versions.py, and say so in CHANGELOG.md."
        )
    if str(version) not in ANNOUNCEMENT.findall(changelog):
        sys.exit(f'CHANGELOG.md must tell users that "the results version is now {version}".')
    return {"version": version, "results": results}


def _summary(match):
    """It leaves out the wording of messages and the layout of files, which may change freely."""
    record = match.record
    sides = [(record.fuel.red, record.logs.red), (record.fuel.blue, record.logs.blue)]
    return {
        "winner": f"{record.verdict.winner} after {record.result.ticks} ticks",
        "score": f"{record.result.score.red}-{record.result.score.blue}",
        "forfeits": ", ".join(f"{forfeit.team} {forfeit.reason}" for forfeit in record.forfeits),
        "fuel": " ".join(str(fuel.total) for fuel, _ in sides),
        "fuel of each tick": _digest([fuel.ticks for fuel, _ in sides]),
        "moves": _digest(match.replay.moves.hex()),
        "prints": _digest([[entry.text for entry in log.ticks] for _, log in sides]),
    }


def _digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        results = current_results(Path(folder))
    content = refreshed(json.loads(FILE.read_text()), results, RESULTS_VERSION, CHANGELOG.read_text("utf-8"))
    FILE.write_text(json.dumps(content, indent=2) + "\n")
