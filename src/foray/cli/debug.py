"""foray debug"""

import pdb
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import click

from foray.cli.inspect import say_board
from foray.cli.logs import tick_lines
from foray.cli.summary import say, say_lines
from foray.errors import ForayError
from foray.files import blaming
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import LARGEST_LIMIT, Limits
from foray.formats.logs import TickLog
from foray.formats.replay import Replay
from foray.formats.replay_reader import load_replay
from foray.game.action import Action
from foray.game.basics import Team
from foray.game.outcome import Ending
from foray.game.world import World
from foray.loading.bot_files import main_path, read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.opening import open_bot
from foray.match.following import Follower
from foray.match.replaying import turns
from foray.sandbox.compiled.world_changes import WorldChanges
from foray.sandbox.cpython.in_process import InProcessBot
from foray.sandbox.cpython.inside.entry_point import NotAnAction, Tick
from foray.sandbox.cpython.inside.worlds import WorldReader
from foray.sandbox.side import LoadError

Play = Callable[[int, bytes, bool], Action | None]
"""Plays a tick's world, and is told whether that is the tick to stop at. It reports a failure, and then gives None."""


@click.command("debug")
@click.argument("replay_path", metavar="REPLAY", type=Path)
@click.argument("bot")
@click.option(
    "--as", "team_name", required=True, type=click.Choice([team.value for team in Team]), help="The team to play."
)
@click.option("--tick", type=click.IntRange(min=0), metavar="N", help="Run up to the world of tick N, and show it.")
@click.option("--pdb", "use_pdb", is_flag=True, help="Stop there in the debugger, or at an exception. NO SANDBOX.")
@click.option("--compile", is_flag=True, help="Compile the bot first, if it played the match compiled.")
@click.option("--entry", metavar="NAME", help="The bot's entry point.  [default: the replay's]")
@click.option(
    "--fuel-per-tick", type=click.IntRange(1, LARGEST_LIMIT), metavar="N", help="Its fuel.  [default: the replay's]"
)
def command(
    replay_path: Path,
    bot: str,
    team_name: str,
    tick: int | None,
    use_pdb: bool,
    compile: bool,
    entry: str | None,
    fuel_per_tick: int | None,
) -> None:
    """Show a bot the worlds of a recorded match, and stop where its moves first differ from the recorded ones.

    The bot has the `random`, the fuel and the clocks that it had in the match, and a tick that ended in a forfeit is
    run too. With --pdb it runs in this process with NO SANDBOX, so use that only on code that you trust.

    \b
    Example:
      foray debug replay.json --as red bot.py --tick 120 --pdb
    """
    replay = load_replay(replay_path)
    last = replay.ticks if replay.result.ended is Ending.FORFEIT else replay.ticks - 1
    if tick is not None and tick > last:
        raise ForayError(f"{replay_path}: there is no tick {tick}: bots were asked at ticks 0 to {last}")
    limits = (replay.judgement and replay.judgement.limits) or Limits()
    limits = replace(limits, entry=entry or limits.entry, fuel_per_tick=fuel_per_tick or limits.fuel_per_tick)
    session = _Session(replay, Team(team_name), bot, compile, limits)
    start = session.in_process if use_pdb else session.in_sandbox
    difference = session.run(start(), tick)
    if use_pdb and tick is None and difference is not None:
        # That tick has changed the bot's state, so a fresh bot is taken there.
        session.run(start(), difference)


@dataclass(frozen=True)
class _Session:
    replay: Replay
    team: Team
    bot: str
    compile: bool
    limits: Limits

    def run(self, play: Play, stop: int | None) -> int | None:
        """Run a fresh bot to a tick, or else to the first difference. Gives the tick of that difference."""
        difference = None
        for tick, (world, recorded) in enumerate(turns(self.replay, self.team)):
            arrived = tick == stop or recorded is None
            if arrived:
                say_board(self.replay, tick, self.team)
            if recorded is None:
                say("forfeit", f"the match ended here in a forfeit; running tick {tick}")
            if (moves := play(tick, world, arrived)) is None:
                return None
            if arrived:
                say("moves", f"at tick {tick} {_comparison(moves, recorded)}")
            if difference is None and recorded is not None and moves != recorded:
                difference = tick
                if stop is None:
                    say_board(self.replay, tick, self.team)
                say("differs", f"first at tick {tick}: {_comparison(moves, recorded)}")
            if arrived or (stop is None and difference is not None):
                break
        if difference is None:
            say("same", "no move differs from the replay" + ("" if stop is None else f" up to tick {stop}"))
        return difference

    def in_sandbox(self) -> Play:
        follower = self._follower()

        def play(tick: int, world: bytes, is_stop: bool) -> Action | None:
            answer = follower.answer(world)
            for line in tick_lines(TickLog.read(tick, answer.printed), self.team):
                click.echo(line)
            if isinstance(answer.outcome, Failure):
                say_lines("fails", f"at tick {tick}: {answer.outcome.detail}")
                return None
            return answer.outcome

        return play

    def in_process(self) -> Play:
        """The bot runs in the sandbox too, for as long as it can, so that here it can be told the same of its fuel."""
        spec = BotSpec.parse(self.bot)
        with blaming(spec.place):
            sources, path = read_files(spec), main_path(spec)
            if path is None or isinstance(sources, bytes):
                raise ForayError("--pdb needs a Python bot in a file or a folder")
        terms = self.team, self.replay.setup.rng_seed, self.limits.entry
        bot = InProcessBot(path, *terms, sources=sources, fuel_per_tick=self.limits.fuel_per_tick)
        changes, reader = WorldChanges(), WorldReader()
        follower = None
        with suppress(LoadError):
            follower = self._follower()

        def play(tick: int, world: bytes, is_stop: bool) -> Action | None:
            nonlocal follower
            answer = follower and follower.answer(world)
            follower = follower if answer and isinstance(answer.outcome, Action) else None
            call = _in_debugger if is_stop else lambda tick, world: tick(world)
            shown = reader.read(changes.message(bytearray(world)).decode())
            try:
                return bot.play(shown, call, answer.readings if answer else ())
            except _DebuggerQuit:
                pass
            except NotAnAction as error:
                say("fails", f"at tick {tick}: {error}")
            except BaseException as error:
                say_lines("fails", f"at tick {tick}: {bot.importer.headline(error)}\n{bot.importer.stack_trace(error)}")
                pdb.post_mortem(error.__traceback__)
            return None

        return play

    def _follower(self) -> Follower:
        return Follower(open_bot(self.bot, compile=self.compile), self.team, self.replay.setup.rng_seed, self.limits)


class _DebuggerQuit(Exception):
    pass


def _in_debugger(tick: Tick, world: World) -> object:
    answer = pdb.runcall(tick, world)
    # That is what the debugger gives when it is quit.
    if answer is None:
        raise _DebuggerQuit
    return answer


def _comparison(moves: Action, recorded: Action | None) -> str:
    return f"the bot plays {' '.join(moves)}" + (
        "" if recorded is None else f", and the replay has {' '.join(recorded)}"
    )
