"""foray game"""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from warnings import warn

import click
import msgspec

from foray.cli.options import match_arguments
from foray.cli.summary import first_line, say, say_outcome, say_setup
from foray.errors import ForayError, MachineError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.map_writer import save_map
from foray.formats.maps import DEFAULT_MAP, Map, load_map, rng_seed_text, shipped_maps
from foray.formats.replay import REPLAY_FILE
from foray.game.basics import Team
from foray.league.entries import compiled_entries, submitted_entries
from foray.league.store_format import StoredEntry
from foray.league.stored_match import StoredMatch, take_out
from foray.loading.bot_spec import BotSpec
from foray.outputs import claim_outputs
from foray.shell import command_line
from foray.versions import RESULTS_VERSION


@click.command("game")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("id", metavar="ID")
@click.option("--out", type=Path, metavar="FILE", help="Write the replay here, compressed if it ends in .gz.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome and the command as JSON.")
def command(folder: Path, id: str, out: Path | None, as_json: bool) -> None:
    """Take a match out of a tournament, with the command that plays it again.

    ID is a match's id, from the tournament's games.csv or its site.

    \b
    Example:
      foray game league g1f0c53a9be77d24 --out replay.json
    """
    claim_outputs((out, REPLAY_FILE))
    match = take_out(folder, id)
    replay, outcome, again = match.replay, match.outcome, _simulate_command(match, folder, id)
    if out is not None:
        replay.save(out)
    if as_json:
        described = {"game": id, "participants": replay.participants, **msgspec.to_builtins(outcome)}
        described |= {"verdict": replay.verdict, "command": again.encode(errors="replace").decode()}
        click.echo(msgspec.json.encode(described))
        return
    say_setup(replay)
    say_outcome(replay)
    for forfeit in outcome.forfeits:
        say("forfeit", f"{forfeit.team} at tick {forfeit.tick}, {forfeit.reason}: {first_line(forfeit.detail)}")
    say("again", again)
    if out is not None:
        say("replay", str(out))


def _simulate_command(match: StoredMatch, folder: Path, id: str) -> str:
    setup, judgement, words = match.replay.setup, match.replay.judgement, ["foray", "simulate"]
    is_current = judgement is not None and judgement.results_version == RESULTS_VERSION
    if not is_current:
        warn("another version of Foray played this match, so playing it again may give another result", stacklevel=1)
    compile = all(match.listing.entry(team).is_compiled for team in Team)
    for team in Team:
        entry = match.listing.entry(team)
        bot = os.fsdecode(entry.bot)
        if is_current and _has_changed(bot, entry):
            warn(f"{bot} is no longer what it was when this match was played", stacklevel=1)
        if entry.is_compiled and not compile:
            bot = _built(bot)
        words += [f"--{team}", bot, f"--{team}-id", match.replay.participants.of(team)]
    words += ["--compile"] if compile else []
    if (map_name := _name_of(setup.map, folder, id)) != DEFAULT_MAP:
        words += ["--map", map_name]
    words += ["--seed", rng_seed_text(setup.rng_seed), *match_arguments(setup.rules, setup.simulation, match.limits)]
    words += [] if match.listing.tiebreak is Tiebreak.FUEL else ["--tiebreak", match.listing.tiebreak.value]
    return command_line(words)


def _name_of(map: Map, folder: Path, id: str) -> str:
    """How to name a map in a command. The file that the tournament was given may have changed, so this writes one."""
    if map.id in shipped_maps() and load_map(map.id) == map:
        return map.id
    path = folder.absolute() / "maps" / f"{id}.toml"
    with suppress(ForayError):
        if not os.path.lexists(path):
            save_map(map, path)
        if load_map(path) == map:
            return str(path)
    # The folder is read-only, or the file of that name is somebody else's.
    save_map(map, path := Path(mkdtemp(prefix="foray-"), path.name))
    return str(path)


def _built(bot: str) -> str:
    """How to name a bot that played compiled against a plain one. `simulate --compile` would compile both."""
    (entry,) = submitted_entries([BotSpec.parse(bot)], [], False)
    (built,) = compiled_entries([entry], 1)
    if isinstance(entry.code, bytes) or not isinstance(built.code, bytes):
        return bot
    path = Path(mkdtemp(prefix="foray-"), "bot.wasm")
    path.write_bytes(built.code)
    return str(path)


def _has_changed(bot: str, entry: StoredEntry) -> bool:
    if not bot:
        return False  # Its cell in the roster was empty.
    try:
        (now,) = submitted_entries([BotSpec.parse(bot)], [], entry.is_compiled)
    except ForayError:
        return True
    return not isinstance(now.code, MachineError) and now.key != entry.sha256
