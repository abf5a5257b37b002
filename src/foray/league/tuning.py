"""Searching for better values of a bot's constants.

A search tries many points on a few mazes. The best of those was partly lucky, so the leaders then play a final on more
mazes, and the winner of that is compared with the untuned bot on others again.
"""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from statistics import fmean, median_low, mode

from foray.errors import ForayError
from foray.extras import require_extra
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.setup import Setup
from foray.game.basics import Team
from foray.league.comparison import Comparison
from foray.league.entries import Entry, trusted_entries
from foray.league.mazes import Mazes
from foray.league.points import half_points
from foray.league.statistics import Elo
from foray.league.tuning_log import TuningLog
from foray.loading.variants import Variants
from foray.pool.jobs import Fixture, NamedBot, both_sides
from foray.pool.outcome import Outcome, Unfinished
from foray.pool.runner import Runner
from foray.sandbox.side import LoadError
from foray.versions import RESULTS_VERSION

require_extra("tune", "foray tune")

import optuna

FINAL_SHARE = CONFIRMATION_SHARE = 0.2
FINALISTS = 5
LEAST_BATCH = 3
MARGIN_WEIGHT = 0.4
"""How much of a match's worth is its margin in seeds. That still tells points apart when all of them lose, or win."""

Point = tuple[int, ...]


@dataclass(frozen=True)
class Trial:
    """A point and how it did. `score` is its share of the points, and `worth` also counts the margins."""

    point: Point
    score: float
    worth: float


@dataclass(frozen=True)
class Confirmation:
    """How the winner did beside the untuned bot, on mazes that had no part in choosing it."""

    matches: int
    tuned_score: float
    untuned_score: float
    forfeits: int
    elo: Elo


class Tuning:
    """It plays at most `matches` matches, and each trial plays both sides of the same `mazes_a_trial` mazes.

    With no `opponents`, the trials play the untuned bot.
    """

    def __init__(
        self,
        variants: Variants,
        opponents: Sequence[Entry],
        mazes: Mazes,
        runner: Runner,
        tiebreak: Tiebreak,
        matches: int,
        mazes_a_trial: int,
    ) -> None:
        self._variants, self._opponents, self._runner, self._tiebreak = variants, opponents, runner, tiebreak
        self._mazes = replace(mazes, secret=mazes.secret or 0)
        self._mazes_a_trial = mazes_a_trial
        self._mazes_a_finalist = int(matches * FINAL_SHARE) // (2 * FINALISTS)
        self._confirming_matches = int(matches * CONFIRMATION_SHARE) // 4 * 4
        searching = matches - self._confirming_matches - 2 * FINALISTS * self._mazes_a_finalist
        self.trial_count = searching // (2 * mazes_a_trial)
        if self.trial_count < 2 or not self._mazes_a_finalist:
            raise ForayError(f"{matches:,} matches are too few for trials on {mazes_a_trial:,} mazes")
        (self._untuned,) = trusted_entries([variants.spec], variants.is_compiled)
        bots = [bot.key for bot in (self._untuned, *opponents)]
        self._conditions = RESULTS_VERSION, bots, variants.ranges, self._mazes, runner.limits, tiebreak
        self._search_log = TuningLog(Trial, self._conditions, "search", mazes_a_trial)
        self._done = 0
        self._progress: Callable[[int], None] = lambda done: None

    @property
    def trials(self) -> list[Trial]:
        """The trials of the search so far, with those of earlier runs."""
        return self._search_log.items[: self.trial_count]

    def run(
        self, progress: Callable[[int], None], on_leader: Callable[[int, Trial], None]
    ) -> tuple[Point, Confirmation]:
        """Find the winner. `progress` counts matches, and `on_leader` is told of each trial that is the best so far."""
        self._progress = progress
        with self._runner.kept_open() as (self._runner, capacity):
            self._search(max(LEAST_BATCH, math.ceil(capacity / self._mazes_a_trial)), on_leader)
            winner = self._final()
            return winner, self._confirm(winner)

    def _search(self, batch: int, on_leader: Callable[[int, Trial], None]) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        space: dict[str, optuna.distributions.BaseDistribution] = {
            each.name: optuna.distributions.IntDistribution(0, each.count - 1)
            if each.is_ordered
            else optuna.distributions.CategoricalDistribution(range(each.count))
            for each in self._variants.ranges
        }
        # A resumed run must not draw its first points again.
        sampler = optuna.samplers.TPESampler(seed=len(self.trials), multivariate=True, constant_liar=True)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        for old in self.trials:
            params = dict(zip(space, old.point, strict=True))
            study.add_trial(optuna.trial.create_trial(params=params, distributions=space, value=old.worth))
        if not self.trials and (present := self._variants.present_point()) is not None:
            study.enqueue_trial(dict(zip(space, present, strict=True)))
        setups = self._setups("search", self._mazes_a_trial)
        self._advance(2 * self._mazes_a_trial * len(self.trials))
        while left := self.trial_count - len(self.trials):
            asked = [study.ask(space) for _ in range(min(batch, left))]
            points = [tuple(question.params[name] for name in space) for question in asked]
            for question, trial in zip(asked, self._try(points, setups, self.trials), strict=True):
                study.tell(question, trial.worth)
                is_leader = all(trial.worth > other.worth for other in self.trials)
                self._search_log.append(trial)
                if is_leader:
                    on_leader(len(self.trials), trial)

    def _final(self) -> Point:
        ranked = [trial.point for trial in sorted(self.trials, key=lambda trial: -trial.worth)]
        # The middle of the good points has had no luck of its own, and is often better than any of them.
        columns = zip(self._variants.ranges, zip(*ranked[: max(1, len(ranked) // 5)], strict=True), strict=True)
        middle = tuple(median_low(column) if each.is_ordered else mode(column) for each, column in columns)
        finalists = list(dict.fromkeys([middle, *ranked]))[:FINALISTS]
        log = TuningLog(Trial, self._conditions, "final", self._mazes_a_finalist)
        trials = []
        for trial in self._try(finalists, self._setups("final", self._mazes_a_finalist), log.items):
            trials.append(trial)
            if trial not in log.items:
                log.append(trial)
        return max(trials, key=lambda trial: trial.worth).point

    def _confirm(self, winner: Point) -> Confirmation:
        log = TuningLog(Confirmation, self._conditions, "confirmation", self._confirming_matches, winner)
        if not log.items:
            (tuned,) = trusted_entries([self._variants.spec_at(winner)], self._variants.is_compiled)
            comparison = Comparison(tuned, self._untuned, self._opponents, self._tiebreak, losses_kept=0)
            mazes = replace(self._mazes, purpose="tune confirmation")
            comparison.run(
                self._runner, mazes, self._confirming_matches, None, lambda n: self._progress(self._done + n)
            )
            if comparison.unfinished:
                raise ForayError(f"a match did not finish: {comparison.cause_of_unfinished}")
            new, old = comparison.new, comparison.old
            matches = new.total.matches + (old.total.matches if self._opponents else 0)
            log.append(Confirmation(matches, new.total.score, old.total.score, new.forfeits, comparison.elo()))
        return log.items[0]

    def _setups(self, stage: str, count: int) -> list[Setup]:
        return list(islice(replace(self._mazes, purpose=f"tune {stage}").setups(), count))

    def _try(self, points: Sequence[Point], setups: Sequence[Setup], earlier: Sequence[Trial]) -> Iterator[Trial]:
        """A trial for each point, in order. A point that has been tried on these mazes is not played again."""
        known = {trial.point: trial for trial in earlier}
        bots = {point: self._bot_at(point) for point in points if point not in known}
        played = self._runner.play_in_order(self._fixtures(list(bots.values()), setups))
        for point in points:
            if point in known:
                self._advance(2 * len(setups))
            else:
                gains = []
                for fixture, match in islice(played, 2 * len(setups)):
                    if isinstance(match, Unfinished):
                        raise ForayError(f"a match did not finish: {match.cause}")
                    gains.append(self._gain(fixture, match.outcome, bots[point]))
                    self._advance(1)
                known[point] = Trial(point, *map(fmean, zip(*gains, strict=True)))
            yield known[point]

    def _bot_at(self, point: Point) -> NamedBot:
        key = hashlib.sha256(f"{self._untuned.key}{point}".encode()).hexdigest()
        try:
            return NamedBot("trial", key, self._variants.code_at(point))
        except LoadError as error:
            return NamedBot("trial", key, error)

    def _fixtures(self, bots: Sequence[NamedBot], setups: Sequence[Setup]) -> Iterator[Fixture]:
        # An opponent stays for a round of the maps, so that it meets all of them.
        opponents = [opponent for opponent in self._opponents or [self._untuned] for _ in self._mazes.maps]
        pairs = ((bot, opponent, setup) for bot in bots for setup, opponent in zip(setups, cycle(opponents)))
        for number, pair in enumerate(pairs):
            yield from both_sides(2 * number, *pair)

    def _gain(self, fixture: Fixture, outcome: Outcome, bot: NamedBot) -> tuple[float, float]:
        """The points and the worth of a match, each from 0 to 1."""
        team = Team.RED if fixture.red is bot else Team.BLUE
        if (theirs := outcome.forfeit_of(team.other)) and theirs.reason is Reason.LOAD:
            raise ForayError(f"{fixture.of(team.other).name} does not load: {theirs.detail}")
        if outcome.forfeit_of(team):
            return 0, 0
        points, score = half_points(outcome.judged(self._tiebreak), team) / 2, outcome.result.score
        share_of_seeds = (score.of(team) + 1) / (score.red + score.blue + 2)
        return points, (1 - MARGIN_WEIGHT) * points + MARGIN_WEIGHT * share_of_seeds

    def _advance(self, matches: int) -> None:
        self._done += matches
        self._progress(self._done)
