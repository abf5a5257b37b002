"""foray debug"""

import pdb
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click

from foray.cli.inspect import say_board
from foray.cli.summary import say, say_lines
from foray.errors import ForayError
from foray.formats.replay import Replay
from foray.formats.replay_reader import load_replay
from foray.game.action import Action
from foray.game.basics import Team
from foray.game.outcome import Ending
from foray.game.world import World
from foray.match.replaying import turns
from foray.sandbox.cpython.in_process import InProcessBot
from foray.sandbox.cpython.inside.importer import NotAnAction
from foray.sandbox.cpython.inside.worlds import WorldReader


@click.command("debug")
@click.argument("replay_path", metavar="REPLAY", type=Path)
@click.argument("source", metavar="BOT.py", type=Path)
@click.option(
    "--as", "team_name", required=True, type=click.Choice([team.value for team in Team]), help="The team to play."
)
@click.option("--tick", type=click.IntRange(min=0), metavar="N", help="Run up to the world of tick N, and show it.")
@click.option("--pdb", "use_pdb", is_flag=True, help="Stop there in the debugger, or where an exception is raised.")
@click.option("--entry", default="tick", show_default=True, metavar="NAME", help="The bot's entry point.")
def command(replay_path: Path, source: Path, team_name: str, tick: int | None, use_pdb: bool, entry: str) -> None:
    """Show a bot the worlds of a recorded match, and stop where its moves first differ from the recorded ones.

    The bot runs in this process with NO SANDBOX, so debug only code that you trust. Its `random` is seeded as it was
    in the match. A tick that ended in a forfeit is run too; if that never ends, Ctrl-C shows where it is.

    \b
    Example:
      foray debug replay.json --as red bot.py --tick 120 --pdb
    """
    replay = load_replay(replay_path)
    last = replay.ticks if replay.result.ended is Ending.FORFEIT else replay.ticks - 1
    if tick is not None and tick > last:
        raise ForayError(f"{replay_path}: there is no tick {tick}: bots were asked at ticks 0 to {last}")
    session = _Session(replay, Team(team_name), source, entry, use_pdb)
    if tick is not None:
        session.run_to(tick)
    elif (difference := session.run_to(None)) is not None and use_pdb:
        # That tick has changed the bot's state, so a fresh bot is taken there.
        session.run_to(difference)


@dataclass(frozen=True)
class _Session:
    replay: Replay
    team: Team
    source: Path
    entry: str
    use_pdb: bool

    def run_to(self, stop: int | None) -> int | None:
        """Run a fresh bot to a tick, or else to the first difference. Gives the tick of that difference."""
        bot = InProcessBot(self.source, self.team, self.replay.setup.rng_seed, self.entry)
        reader, difference = WorldReader(), None
        for tick, (text, recorded) in enumerate(turns(self.replay, self.team)):
            arrived = tick == stop or recorded is None
            if arrived:
                say_board(self.replay, tick)
            if recorded is None:
                say("forfeit", f"the match ended here in a forfeit; running tick {tick}")
            moves = self._play(bot, reader.read(text.decode()), tick, arrived and self.use_pdb)
            if moves is None:
                return None
            if arrived:
                say("moves", f"at tick {tick} {_comparison(moves, recorded)}")
            if difference is None and recorded is not None and moves != recorded:
                difference = tick
                if stop is None:
                    say_board(self.replay, tick)
                say("differs", f"first at tick {tick}: {_comparison(moves, recorded)}")
            if arrived or (stop is None and difference is not None):
                break
        if difference is None:
            say("same", "no move differs from the replay" + ("" if stop is None else f" up to tick {stop}"))
        return difference

    def _play(self, bot: InProcessBot, world: World, tick: int, step_in: bool) -> Action | None:
        """The bot's moves. If it fails, report that and give None."""
        try:
            return bot.play(world, _in_debugger) if step_in else bot(world)
        except _DebuggerQuit:
            pass
        except NotAnAction as error:
            say("fails", f"at tick {tick}: {error}")
        except BaseException as error:
            say_lines("fails", f"at tick {tick}: {bot.importer.headline(error)}\n{bot.importer.stack_trace(error)}")
            if self.use_pdb:
                pdb.post_mortem(error.__traceback__)
            elif isinstance(error, KeyboardInterrupt):
                raise
        return None


class _DebuggerQuit(Exception):
    pass


def _in_debugger(tick: Callable[..., object], world: World) -> object:
    answer = pdb.runcall(tick, world)
    # That is what the debugger gives when it is quit.
    if answer is None:
        raise _DebuggerQuit
    return answer


def _comparison(moves: Action, recorded: Action | None) -> str:
    return f"the bot plays {' '.join(moves)}" + (
        "" if recorded is None else f", and the replay has {' '.join(recorded)}"
    )
