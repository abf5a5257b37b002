"""foray play"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import fields, replace
from itertools import count
from pathlib import Path

import click
from click.core import ParameterSource

from foray.artifacts.bots import SHIPPED_BOTS
from foray.cli.browser import has_display, opened_in_browser
from foray.cli.options import match_options, maze_options, named_files
from foray.cli.progress import progress_bar
from foray.cli.summary import say, say_failures, say_outcome, say_setup
from foray.cli.view import serve
from foray.errors import ForayError
from foray.files import blaming
from foray.first_match import open_bots
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.limits import Limits
from foray.formats.record import RECORD_FILE
from foray.formats.replay import REPLAY_FILE
from foray.formats.replay_reader import load_replay
from foray.formats.setup import Setup, new_setup
from foray.game.basics import Team
from foray.game.replay import Participants
from foray.game.rules import Rules, Simulation
from foray.live.messages import Heading
from foray.live.session import Session
from foray.live.takeover import Takeover
from foray.match.play import Match, play_match
from foray.outputs import claim_outputs
from foray.sandbox.bot import Bot
from foray.shell import command_line
from foray.viewer.bundle import page

DEFAULT_BOT = "fuel-probe"
YOU_WITH = "you + "
SET_BY_A_REPLAY = ("map_name", "rng_seed", "rules", "classic", "fog", "max_ticks", "manifest")


@click.command("play", epilog=f"\b\nThe shipped bots: {', '.join(SHIPPED_BOTS)}.")
@click.option("--against", metavar="BOT", help=f"The other team's bot.  [default: {DEFAULT_BOT}]")
@click.option("--with", "helper", metavar="BOT", help=f"The bot that moves your other ants.  [default: {DEFAULT_BOT}]")
@click.option(
    "--team",
    "team_name",
    type=click.Choice([team.value for team in Team]),
    default="red",
    help="Your team.  [default: red]",
)
@click.option("--from", "source", type=Path, metavar="REPLAY", help="Take over this match, on its own map and rules.")
@click.option(
    "--tick", type=int, metavar="N", help="Where to take over.  [default: where it was resigned or forfeited]"
)
@click.option(
    "--hands-off", is_flag=True, help="With --from, leave your team to the --with bot, and watch the outcome."
)
@maze_options
@click.option("--out", type=Path, metavar="FILE", help="Write the replay here.  [default: a new play-N.json]")
@click.option("--record", "record_path", type=Path, metavar="FILE", help="Write the match record here.")
@click.option("--compile", is_flag=True, help="Compile .py bots first, as `foray build` does.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The port.  [default: a free one]")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@match_options
def command(
    against: str | None,
    helper: str | None,
    team_name: str,
    source: Path | None,
    tick: int | None,
    hands_off: bool,
    map_name: str,
    rng_seed: int | None,
    out: Path | None,
    record_path: Path | None,
    compile: bool,
    port: int,
    no_open: bool,
    rules: Rules,
    simulation: Simulation,
    limits: Limits,
) -> None:
    """Play against a bot in the browser. You steer one ant at a time, and another bot moves the rest.

    The replay is saved when the match ends. Ctrl-C resigns and saves it too, and --from goes on from there.

    \b
    Examples:
      foray play --against border-soldier
      foray play --from replay.json --tick 120 --against bot.py
    """
    team, takeover = Team(team_name), _takeover(source, tick, hands_off)
    if takeover is not None:
        against = against or _bot_in_replay(takeover, team.other, "--against")
        helper = helper or _bot_in_replay(takeover, team, "--with", None if hands_off else DEFAULT_BOT)
        limits = _limits_in_replay(takeover, limits)
    given = {team: helper or DEFAULT_BOT, team.other: against or DEFAULT_BOT}
    inputs = [source, *named_files(*given.values(), map_name=map_name)]
    claim_outputs((out or _unused_name(), REPLAY_FILE), (record_path, RECORD_FILE), inputs=inputs)
    setup = new_setup(map_name, rng_seed, rules, simulation) if takeover is None else takeover.replay.setup
    bots = dict(zip(given, open_bots([*given.values()], compile=compile), strict=True))
    participants = _participants(bots, None if hands_off else team, takeover)
    first_tick, opens_browser = 0 if takeover is None else takeover.tick, not no_open and has_display()
    if hands_off:
        with progress_bar("Playing", setup.simulation.max_ticks) as progress:
            match = _play(setup, bots, limits, participants, takeover, progress)
        _describe(match, _save(match, out, record_path))
        if opens_browser:
            serve(page(match.replay, match.record), port, tick=first_tick)
        return
    with Session(Heading(setup.map.id, participants, setup.rules, team), port) as session:
        with ExitStack() as catching_up:
            progress = catching_up.enter_context(progress_bar("Catching up", first_tick))

            def ready() -> None:
                catching_up.close()
                _invite(session, opens_browser)

            def report(done: int) -> None:
                if progress is not None and done < first_tick:
                    progress(done)

            bots[team] = session.hand(bots[team], first_tick, ready)
            match = _play(setup, bots, limits, participants, takeover, report)
        _conclude(session, match, first_tick, out, record_path)


def _takeover(source: Path | None, tick: int | None, hands_off: bool) -> Takeover | None:
    if source is None:
        if tick is not None or hands_off:
            raise click.UsageError("--tick and --hands-off need a replay, given with --from")
        return None
    for option in click.get_current_context().command.params:
        if option.name in SET_BY_A_REPLAY and _was_given(option.name):
            raise click.UsageError(f"{option.opts[0]} cannot go with --from: a replay has its own map, rules and clock")
    replay = load_replay(source)
    with blaming(source):
        return Takeover.at(replay, tick)


def _was_given(parameter: str) -> bool:
    return click.get_current_context().get_parameter_source(parameter) is ParameterSource.COMMANDLINE


def _bot_in_replay(takeover: Takeover, team: Team, option: str, otherwise: str | None = None) -> str:
    """The shipped bot that played a team. A replay may come from a stranger, so no name in it is taken for a file."""
    name = takeover.last_name(team).removeprefix(YOU_WITH)
    if name in SHIPPED_BOTS:
        return name
    if otherwise is None:
        raise ForayError(f"{team} was played by {name!r}, which is not a shipped bot. Name its bot with {option}")
    return otherwise


def _limits_in_replay(takeover: Takeover, given: Limits) -> Limits:
    judgement = takeover.replay.judgement
    if judgement is None or judgement.limits is None:
        return given
    changes = {field.name: getattr(given, field.name) for field in fields(Limits) if _was_given(field.name)}
    return replace(judgement.limits, **changes)


def _participants(bots: dict[Team, Bot], by_hand: Team | None, takeover: Takeover | None) -> Participants:
    def name(team: Team) -> str:
        # A file's name need not be valid Unicode, but JSON must be.
        own = (YOU_WITH if team is by_hand else "") + bots[team].name.encode(errors="replace").decode()
        return own if takeover is None else takeover.name(team, own)

    return Participants(name(Team.RED), name(Team.BLUE))


def _unused_name() -> Path:
    return next(path for number in count(1) if not (path := Path(f"play-{number}.json")).exists())


def _play(
    setup: Setup,
    bots: dict[Team, Bot],
    limits: Limits,
    names: Participants,
    takeover: Takeover | None,
    progress: Callable[[int], None] | None,
) -> Match:
    red, blue, opening = bots[Team.RED], bots[Team.BLUE], b"" if takeover is None else takeover.opening
    match = play_match(
        setup, red, blue, limits, red_name=names.red, blue_name=names.blue, progress=progress, opening=opening
    )
    if len(match.replay.moves) < len(opening):
        forfeit = match.record.forfeits[0]
        cause = f"{forfeit.reason}: {forfeit.detail}"
        raise ForayError(f"{forfeit.team}'s bot fails at tick {forfeit.tick}, before the takeover, with {cause}")
    return match


def _invite(session: Session, opens_browser: bool) -> None:
    url = session.server.url
    click.echo(f"Play at {url} (Ctrl-C saves the match and stops)")
    if opens_browser:
        session.enter_context(opened_in_browser(url))


def _conclude(session: Session, match: Match, first_tick: int, out: Path | None, record_path: Path | None) -> None:
    """Save the match, show it on the page, and serve that until Ctrl-C."""
    resigned = [forfeit.reason for forfeit in match.record.forfeits] == [Reason.RESIGNED]
    if resigned and match.replay.ticks == first_tick:
        session.reveal(match, "No tick was played, so nothing was saved.")
        click.echo("No tick was played, so nothing was saved.")
    else:
        try:
            path = _save(match, out, record_path)
        except ForayError as error:
            # This comes first, so that a Ctrl-C which answers the message is not forgotten.
            session.was_stopped = False
            session.reveal(match, str(error))
            click.echo("The match could not be saved. Download its replay from the page, then press Ctrl-C.", err=True)
            session.serve_until_stopped()
            raise
        session.reveal(match, f"Saved as {path}.")
        _describe(match, path)
        if resigned:
            say("resume", _resuming(path))
    session.serve_until_stopped()


def _save(match: Match, out: Path | None, record_path: Path | None) -> Path:
    # The name is chosen again, since another match may have taken it in the meantime.
    path = out or _unused_name()
    match.replay.save(path)
    if record_path is not None:
        match.record.save(record_path)
    return path


def _describe(match: Match, path: Path) -> None:
    say_setup(match.replay)
    say_outcome(match.replay)
    say_failures(match.record)
    say("replay", str(path))


def _resuming(path: Path) -> str:
    """The command that goes on with a match that was resigned."""
    given = click.get_current_context().params
    words = ["foray", "play", "--from", str(path)]
    for option, name in (("--against", "against"), ("--with", "helper"), ("--team", "team_name")):
        if _was_given(name):
            words += [option, given[name]]
    return command_line(words + ["--compile"] * given["compile"])
