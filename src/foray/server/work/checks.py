"""Checking each submission as `foray check` does, and compiling the Python ones that pass."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from threading import Event

import msgspec

from foray.formats.compiled.failure import Reason
from foray.game.rules import Simulation
from foray.league.checking import OPPONENTS, CheckReport, OpponentError, check_bot
from foray.league.validation_report import FailedMatch
from foray.loading.compiling import compile_sources
from foray.pool.jobs import NamedBot
from foray.pool.runner import Runner
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError
from foray.server.current import contest
from foray.server.ladder.codes import Codes
from foray.server.ladder.conditions import Conditions
from foray.server.submissions.models import CheckState, PlaysAs, Submission
from foray.server.work.lanes import DueJob
from foray.server.work.troubles import storable

CURED_BY_COMPILING = {Reason.FUEL, Reason.MEMORY, Reason.TIME}
MAX_TEXT = 20_000
IDLE_BOT = b"def tick(world): return ['Stop'] * 3"


class Checks:
    def __init__(self, conditions: Conditions, codes: Codes, runner: Runner, stop: Event) -> None:
        self._conditions, self._codes, self._runner, self._stop = conditions, codes, runner, stop

    def due_checks(self) -> Iterator[DueJob]:
        for id, team in Submission.objects.undecided().order_by("pk").values_list("pk", "team"):
            yield DueJob(f"The check of submission {id}", team, partial(self._check, id))

    def due_builds(self) -> Iterator[DueJob]:
        for id, team in Submission.objects.to_build().order_by("pk").values_list("pk", "team"):
            yield DueJob(f"The build of submission {id}", team, partial(self._build, id))

    def warm_up(self) -> None:
        """Build and load what every check needs, so that the first team to submit does not wait for that."""
        mazes = replace(self._conditions.mazes, simulation=Simulation(max_ticks=1))
        opponents = list(map(self._codes.shipped, OPPONENTS))
        check_bot(self._codes.of_text(IDLE_BOT), opponents, mazes, self._runner, shorten=False, builds=False)

    def _check(self, id: int) -> None:
        """A plain bot that passes is accepted without waiting for its build."""
        Submission.objects.undecided().filter(pk=id).update(state=CheckState.CHECKING)
        submission = Submission.objects.get(pk=id)
        bot = self._codes.as_handed_in(submission)
        if isinstance(bot.code, LoadError):
            submission.reject(_text(f"It cannot be read: {bot.code}"))
            return
        report = self._report(bot)
        if report.sound:
            plays_as = PlaysAs.PLAIN if isinstance(bot.code, Sources) else PlaysAs.WASM
            submission.accept(plays_as, report=_as_json(report))
            return
        problem = _described(report.forfeits[0])
        if isinstance(bot.code, Sources) and all(each.reason in CURED_BY_COMPILING for each in report.forfeits):
            try:
                module, report = self._compiled(bot.code)
            except LoadError as error:
                report.compiles, report.compile_errors = False, _text(str(error))
                problem += f"\n\nA compiled bot needs far less, but this one cannot play compiled.\n{error}"
            else:
                submission.accept(PlaysAs.COMPILED, module=module, report=_as_json(report))
                return
        submission.reject(_text(problem), report=_as_json(report), compile_errors=report.compile_errors)

    def _build(self, id: int) -> None:
        submission = Submission.objects.get(pk=id)
        sources = self._codes.accepted(submission, PlaysAs.PLAIN).code
        assert isinstance(sources, Sources)
        found: dict[str, object]
        try:
            module, report = self._compiled(sources)
            found = {"plays_as": PlaysAs.COMPILED, "module": module, "report": _as_json(report)}
        except LoadError as error:
            errors = _text(str(error))
            refused = {"compiles": False, "compile_errors": errors}
            found = {"compile_errors": errors, "report": (submission.report or {}) | refused}
        Submission.objects.filter(pk=id).update(**found)

    def _compiled(self, sources: Sources) -> tuple[str, CheckReport]:
        """The stored module and the report on it. A LoadError says why the bot cannot play compiled."""
        module = compile_sources(sources, self._stop)
        # Compiled code raises in a few places where CPython goes on, as when an int outgrows 64 bits.
        report = self._report(NamedBot("bot", contest().name_for(module, ".wasm"), module))
        if not report.sound:
            raise LoadError(f"Once compiled, it fails its check. {_described(report.forfeits[0])}")
        report.compiles = True
        return contest().keep(module, ".wasm"), report

    def _report(self, bot: NamedBot) -> CheckReport:
        """An opponent that cannot keep to the contest's limits is left out. If none can, the bot plays itself."""
        opponents, mazes = list(map(self._codes.shipped, OPPONENTS)), self._conditions.mazes
        check = partial(check_bot, tiebreak=self._conditions.tiebreak, builds=False)
        while True:
            try:
                return check(bot, opponents or [replace(bot, name="itself")], mazes, self._runner)[0]
            except OpponentError as error:
                opponents.remove(error.opponent)


def _described(failed: FailedMatch) -> str:
    match = f"as {failed.team} against {failed.opponent}, on {failed.map} with --seed {failed.seed}"
    return f"It forfeits at tick {failed.tick:,}, {match}.\n{failed.reason}: {failed.detail}"


def _as_json(report: CheckReport) -> object:
    for failed in report.forfeits:
        failed.detail = _text(failed.detail)
    return msgspec.to_builtins(report)


def _text(text: str) -> str:
    return storable(text[:MAX_TEXT])
