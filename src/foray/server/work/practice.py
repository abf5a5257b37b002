"""Playing the practice matches that teams ask for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from threading import Event, Lock

import msgspec
from django.db import transaction

from foray.errors import MachineError
from foray.formats.compiled.limits import Limits
from foray.formats.setup import Setup
from foray.game.basics import Team as Colour
from foray.league.points import half_points
from foray.loading.compiling import compile_sources
from foray.pool.jobs import Job, NamedBot, Pool
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError
from foray.server.current import contest
from foray.server.ladder.codes import Codes
from foray.server.ladder.conditions import Conditions, StoredTerms
from foray.server.ladder.models import JobState, Match, Practice, PracticeResult, Terms
from foray.server.submissions.models import PlaysAs, Submission
from foray.server.work.checks import CURED_BY_COMPILING
from foray.server.work.lanes import DueJob
from foray.server.work.troubles import Troubles

ATTEMPTS = 3
KEPT_RESULTS = 20
MACHINE_FAILED = "The server could not play it, which is no fault of your bot. Try again later."


@dataclass(frozen=True)
class _Plan:
    own: NamedBot
    plays_as: str
    opponent: NamedBot
    colour: Colour
    setup: Setup
    terms: Terms

    @property
    def limits(self) -> Limits:
        return StoredTerms.of(self.terms).limits


class Practices:
    def __init__(self, conditions: Conditions, codes: Codes, pool: Pool, troubles: Troubles, stop: Event) -> None:
        self._conditions, self._codes, self._pool, self._troubles, self._stop = conditions, codes, pool, troubles, stop
        self._setups, self._drawing = conditions.fresh_setups(), Lock()

    def due(self) -> Iterator[DueJob]:
        for id, team in Practice.objects.filter(state=JobState.WAITING).order_by("pk").values_list("pk", "team"):
            name = f"Practice match {id}"
            # Somebody is waiting for it, so it is not tried for ever.
            is_hopeless = self._troubles.times(name) >= ATTEMPTS
            yield DueJob(name, team, partial(_fail, id, MACHINE_FAILED) if is_hopeless else partial(self._run, id))

    def _run(self, id: int) -> None:
        practice = Practice.objects.get(pk=id)
        try:
            plan = self._again(practice.match, practice.team_id) if practice.match else self._new(practice)
        except Submission.DoesNotExist:
            _fail(id, "One of the two teams no longer has a bot.")
            return
        played = self._play(plan)
        forfeit = played.outcome.forfeit_of(plan.colour)
        is_curable = forfeit is not None and forfeit.reason in CURED_BY_COMPILING
        # Once submitted, it would play compiled.
        if is_curable and practice.source is not None and isinstance(plan.own.code, Sources):
            with suppress(LoadError):
                module = compile_sources(plan.own.code, self._stop)
                own = NamedBot("bot", contest().name_for(module, ".wasm"), module)
                plan = replace(plan, own=own, plays_as=PlaysAs.COMPILED)
                played = self._play(plan)
        _keep(practice, plan, played)

    def _new(self, practice: Practice) -> _Plan:
        playing = Submission.objects.filter(is_playing=True)
        if practice.source is None:
            version = playing.get(team=practice.team_id)
            own, plays_as = self._codes.accepted(version, version.plays_as), version.plays_as
        else:
            own, plays_as = self._codes.of_text(bytes(practice.source)), PlaysAs.PLAIN
        theirs = playing.get(team=practice.opponent_id)
        with self._drawing:
            setup = next(self._setups)
        opponent = self._codes.accepted(theirs, theirs.plays_as)
        return _Plan(own, plays_as, opponent, Colour.RED, setup, self._conditions.terms_of(setup))

    def _again(self, match: Match, team: int) -> _Plan:
        colour = Colour.RED if match.red_team_id == team else Colour.BLUE
        bots = (match.red_bot, match.blue_bot) if colour is Colour.RED else (match.blue_bot, match.red_bot)
        own, opponent = (self._codes.accepted(bot.submission, bot.plays_as) for bot in bots)
        setup = StoredTerms.of(match.terms).setup(match.signed_rng_seed)
        return _Plan(own, bots[0].plays_as, opponent, colour, setup, match.terms)

    def _play(self, plan: _Plan) -> PlayedMatch:
        red, blue = (plan.own, plan.opponent) if plan.colour is Colour.RED else (plan.opponent, plan.own)
        played = self._pool.submit(Job(red, blue, plan.setup, plan.limits, keeps_record=True)).result()
        if isinstance(played, Unfinished):
            raise MachineError(played.cause)
        return played


def _fail(id: int, problem: str) -> None:
    Practice.objects.filter(pk=id).update(state=JobState.FAILED, problem=problem, source=None)


@transaction.atomic
def _keep(practice: Practice, plan: _Plan, played: PlayedMatch) -> None:
    outcome, colour = played.outcome, plan.colour
    fate = ("lost", "drawn", "won")[half_points(outcome.judged(StoredTerms.of(plan.terms).tiebreak), colour)]
    score = outcome.result.score
    summary = "forfeited" if outcome.forfeit_of(colour) else f"{fate}, {score.of(colour)} to {score.of(colour.other)}"
    done = {"state": JobState.DONE, "plays_as": plan.plays_as, "summary": summary, "source": None}
    if Practice.objects.filter(pk=practice.pk, state=JobState.WAITING).update(**done):
        PracticeResult.objects.create(
            practice=practice,
            is_red=colour is Colour.RED,
            terms=plan.terms,
            signed_rng_seed=plan.setup.signed_rng_seed,
            outcome=msgspec.json.encode(outcome),
            packed_moves=played.packed_moves,
            packed_record=played.packed_record,
        )
    results = PracticeResult.objects.filter(practice__team=practice.team_id).order_by("-pk")
    PracticeResult.objects.filter(pk__in=list(results.values_list("pk", flat=True)[KEPT_RESULTS:])).delete()
