"""foray inspect"""

from dataclasses import replace
from pathlib import Path

import click

from foray.cli.summary import say, say_setup, say_verified, tally
from foray.files import blaming
from foray.formats.replay import Replay
from foray.formats.replay_reader import load_replay
from foray.game.basics import Team
from foray.game.estimation.state_from_worlds import follow
from foray.game.outcome import Event, EventKind
from foray.game.picture import ANTS, LEGEND, draw_picture
from foray.game.state import start
from foray.match.replaying import events, verify, world_at, world_lines


@click.command("inspect")
@click.argument("path", metavar="REPLAY", type=Path)
@click.option("--tick", type=click.IntRange(min=0), metavar="N", help="Draw the board after N ticks.")
@click.option("--worlds", is_flag=True, help="Print the exact worlds of Red and then Blue for each tick, a line each.")
def command(path: Path, tick: int | None, worlds: bool) -> None:
    """Summarise a replay, with every bank, tag, jelly and recall in it.

    If the replay does not verify, it shows what the moves give, and lists the differences.
    """
    if worlds and tick is not None:
        raise click.UsageError("give --tick or --worlds, not both")
    replay = load_replay(path)
    if worlds:
        for lines in world_lines(replay):
            click.echo(lines, nl=False)
    elif tick is not None:
        with blaming(path):
            say_board(replay, tick)
    else:
        _summarise(replay)


def _summarise(replay: Replay) -> None:
    say_setup(replay)
    verification = verify(replay)
    say_verified(replay, verification)
    say("verify", "; ".join(verification.differences) or "ok")
    lines = [f"{event.tick:>7}  {event.team} {event.ant} {_deed(event)} at {event.tile}" for event in events(replay)]
    click.echo("\n".join(["", "   tick  event", *lines]) if lines else "\nNothing was banked, tagged or recalled.")


def _deed(event: Event) -> str:
    match event.kind:
        case EventKind.BANK:
            return f"banks {event.amount}"
        case EventKind.TAG:
            return f"is tagged and drops {event.amount}" if event.amount else "is tagged"
        case EventKind.JELLY:
            return "eats jelly"
        case EventKind.RECALL:
            return "recalls a large seed"


def say_board(replay: Replay, tick: int, seen_by: Team | None = None) -> None:
    """Draw the board. If it is `seen_by` a team, the enemies that fog hid from that team are left out."""
    clear = replace(replay.setup, rules=replace(replay.setup.rules, fog=False))
    world = world_at(replace(replay, setup=clear), tick, Team.RED)
    state = start(clear.layout, clear.rules, clear.simulation)
    follow(state, world)
    unseen = {ANTS[seen_by.other][ant.id]: ant for ant in world_at(replay, tick, seen_by).unseen} if seen_by else {}
    picture, fog = draw_picture(state, "".join(unseen)), f", as {seen_by} saw it through the fog" if unseen else ""
    click.echo(f"tick {tick} of {replay.ticks}, score {tally(world.score)}{fog}\n\n{picture}\n\n{LEGEND}\n")
    for team, ants in ((Team.RED, world.my_agents), (Team.BLUE, world.enemies)):
        for letter, ant in zip(ANTS[team], ants, strict=True):
            immunity = f", immune for {ant.immune_ticks} ticks" if ant.immune_ticks else ""
            about = f"{ant.role} at {ant.tile}, load {ant.load}{immunity}"
            if letter in unseen:
                about = f"unseen, at about {', '.join(map(str, unseen[letter].distances))} steps from ants 0, 1 and 2"
            click.echo(f"{letter}  {team} {ant.id}: {about}")
