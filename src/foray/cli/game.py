"""foray game"""

import os
import shlex
from pathlib import Path
from warnings import warn

import click
import msgspec

from foray.cli.options import match_arguments
from foray.cli.summary import first_line, say, say_result, say_setup, side
from foray.errors import ForayError
from foray.formats.map_writer import save_map
from foray.formats.maps import DEFAULT_MAP, load_map, rng_seed_text
from foray.game.basics import Team
from foray.league.entries import submitted_entries
from foray.league.store import Store, StoredEntry, StoredMatch, open_store
from foray.loading.bot_spec import BotSpec


@click.command("game")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("id", metavar="GAME")
@click.option("--out", type=Path, metavar="FILE", help="Write the replay here, compressed if it ends in .gz.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome and the command as JSON.")
def command(folder: Path, id: str, out: Path | None, as_json: bool) -> None:
    """Take a game out of a tournament, with the command that plays it again.

    GAME is an id from the tournament's games.csv or its site.

    \b
    Example:
      foray game league g1f0c53a9be77d24 --out replay.json
    """
    with open_store(folder, create=False) as store:
        game = store.game(id)
        if game is None:
            raise ForayError(f"{folder} has no game {id}; its games.csv lists them")
        replay, again = store.replay(game), _simulate_command(game, store, folder)
    if out is not None:
        replay.save(out)
    if as_json:
        described = {"game": game.id, "participants": game.participants, **msgspec.to_builtins(game.outcome)}
        click.echo(msgspec.json.encode(described | {"command": again.encode(errors="replace").decode()}))
        return
    say_setup(replay)
    verdict = game.outcome.verdict
    say_result(game.outcome.result, f"{side(verdict.winner, game.participants)}, {verdict.by}")
    for forfeit in game.outcome.forfeits:
        say("forfeit", f"{forfeit.team} at tick {forfeit.tick}, {forfeit.reason}: {first_line(forfeit.detail)}")
    say("again", again)
    if out is not None:
        say("replay", str(out))


def _simulate_command(game: StoredMatch, store: Store, folder: Path) -> str:
    setup, words = game.setup, ["foray", "simulate"]
    for team in Team:
        name = game.participants.of(team)
        entry = store.entry(name)
        bot = os.fsdecode(entry.bot)
        if not _is_unchanged(bot, entry):
            warn(f"{bot} is no longer what it was when this game was played", stacklevel=1)
        words += [f"--{team}", bot, f"--{team}-id", name]
    words += ["--compile"] if entry.is_compiled else []
    if setup.map != load_map(DEFAULT_MAP):
        # The file that the tournament was given may have changed since.
        path = folder.absolute() / "maps" / f"{game.id}.toml"
        save_map(setup.map, path)
        words += ["--map", str(path)]
    words += ["--seed", rng_seed_text(setup.rng_seed), *match_arguments(setup.rules, setup.simulation, game.limits)]
    return shlex.join(words)


def _is_unchanged(bot: str, entry: StoredEntry) -> bool:
    try:
        return submitted_entries([BotSpec.parse(bot)], [], entry.is_compiled)[0].key == entry.sha256
    except ForayError:
        return False
