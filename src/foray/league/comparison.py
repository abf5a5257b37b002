"""Finding out whether a new bot is better than an old one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import cycle, islice

from foray.errors import ForayError
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground, Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.game.outcome import Ending
from foray.league.mazes import Mazes
from foray.league.points import Results, half_points
from foray.league.statistics import Decision, Elo, Sprt
from foray.pool.jobs import Fixture, NamedBot, both_sides
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.runner import Played, Runner
from foray.versions import RESULTS_VERSION

MAX_UNFINISHED_IN_A_ROW = 10


@dataclass
class Performance:
    """How one of the two bots did."""

    name: str
    total: Results = field(default_factory=Results)
    red: Results = field(default_factory=Results)
    blue: Results = field(default_factory=Results)
    against: dict[str, Results] = field(default_factory=dict)
    efficiency_wins: int = 0
    forfeits: int = 0
    first_forfeit: str | None = None


@dataclass(frozen=True)
class Lengths:
    """How many ticks the matches took."""

    shortest: int
    median: int
    mean: float
    longest: int


class Comparison:
    """The results of a new bot against an old one, counted in trials. A trial is one maze.

    In a trial the two bots play each other from both sides. If there are `opponents`, each of the two plays one of
    those from both sides instead.
    """

    def __init__(
        self, new: NamedBot, old: NamedBot, opponents: Sequence[NamedBot], tiebreak: Tiebreak, losses_kept: int
    ) -> None:
        self._new, self._old, self._opponents = new, old, opponents
        self._tiebreak = tiebreak
        self._limits = Limits()
        self._losses_kept = losses_kept
        self._losses: list[tuple[Fixture, PlayedMatch]] = []
        self.new, self.old = Performance(new.name), Performance(old.name)
        self._matches_a_trial = 4 if opponents else 2
        # Against other opponents, a trial's score is the mean of what the new bot won and what the old one dropped.
        # That is the score against a bot halfway between the two, so it shows half of their difference.
        self._scale = 2 if opponents else 1
        self.counts = [0] * (2 * self._matches_a_trial + 1)
        self.endings = dict.fromkeys(Ending, 0)
        self._lengths: Counter[int] = Counter()
        self.unfinished = 0
        """How many matches were left out, because they or another on their maze did not finish."""
        self.cause_of_unfinished = ""

    @property
    def games(self) -> int:
        """How many matches have been counted."""
        return sum(self.counts) * self._matches_a_trial

    def elo(self) -> Elo:
        """How much stronger the new bot is, with a 95% interval."""
        return Elo.of(self.counts, self._scale)

    def lengths(self) -> Lengths:
        ticks = sorted(self._lengths.elements())
        return Lengths(ticks[0], ticks[len(ticks) // 2], round(sum(ticks) / len(ticks), 1), ticks[-1])

    def llr(self, sprt: Sprt) -> float:
        return sprt.llr(self.counts, self._scale)

    def worst_losses(self) -> list[Replay]:
        """Replays of the new bot's worst losses, worst first."""
        terms = self._limits, self._tiebreak, RESULTS_VERSION
        return [match.replay(fixture.setup, fixture.participants, *terms) for fixture, match in self._losses]

    def run(
        self, runner: Runner, mazes: Mazes, matches: int, sprt: Sprt | None, progress: Callable[[int], None]
    ) -> None:
        """Play that many matches, rounded up to whole trials, unless `sprt` decides sooner."""
        fixtures = islice(self._fixtures(mazes), matches + -matches % self._matches_a_trial)
        self._limits, in_a_row = runner.limits, 0
        with closing(runner.play_in_order(fixtures)) as played:
            while trial := list(islice(played, self._matches_a_trial)):
                if causes := [match.cause for _, match in trial if isinstance(match, Unfinished)]:
                    self.unfinished += len(trial)
                    self.cause_of_unfinished, in_a_row = causes[0], in_a_row + 1
                    if in_a_row == MAX_UNFINISHED_IN_A_ROW:
                        break
                    continue
                in_a_row = 0
                self._count(trial)
                progress(self.games)
                if sprt is not None and sprt.decide(self.llr(sprt)) is not Decision.UNDECIDED:
                    break
        if not self.games:
            raise ForayError(f"no pair of matches was finished: {self.cause_of_unfinished}")

    def _fixtures(self, mazes: Mazes) -> Iterator[Fixture]:
        # An opponent stays for a round of the maps, so that it meets all of them.
        opponents = cycle([opponent for opponent in self._opponents or [self._old] for _ in mazes.maps])
        for trial, (setup, opponent) in enumerate(zip(mazes.setups(), opponents, strict=False)):
            yield from both_sides(trial * self._matches_a_trial, self._new, opponent, setup)
            if self._opponents:
                yield from both_sides(trial * self._matches_a_trial + 2, self._old, opponent, setup)

    def _count(self, trial: list[Played]) -> None:
        points = 0
        for fixture, match in trial:
            assert isinstance(match, PlayedMatch)
            self.endings[match.outcome.result.ended] += 1
            self._lengths[match.outcome.result.ticks] += 1
            verdict = match.outcome.judged(self._tiebreak)
            for team in Team:
                bot, forfeit = fixture.of(team), match.outcome.forfeit_of(team)
                if forfeit is not None and forfeit.reason is Reason.LOAD:
                    raise ForayError(f"{bot.name} does not load: {forfeit.detail}")
                if bot is self._new:
                    points += half_points(verdict, team)
                    self._note(self.new, fixture, match, team)
                    if verdict.winner is team.other:
                        losses = sorted([*self._losses, (fixture, match)], key=self._mildness)
                        self._losses = losses[: self._losses_kept]
                elif bot is self._old:
                    points += half_points(verdict, team.other) if self._opponents else 0
                    self._note(self.old, fixture, match, team)
        self.counts[points] += 1

    def _note(self, performance: Performance, fixture: Fixture, match: PlayedMatch, team: Team) -> None:
        verdict = match.outcome.judged(self._tiebreak)
        against = performance.against.setdefault(fixture.of(team.other).name, Results())
        for results in (performance.total, performance.red if team is Team.RED else performance.blue, against):
            results.add(verdict, team)
        performance.efficiency_wins += verdict.winner is team and verdict.by is Ground.EFFICIENCY
        if forfeit := match.outcome.forfeit_of(team):
            performance.forfeits += 1
            performance.first_forfeit = performance.first_forfeit or f"{forfeit.reason}: {forfeit.detail}"

    def _mildness(self, loss: tuple[Fixture, PlayedMatch]) -> tuple[bool, int, int]:
        """Forfeits are worst, then the widest margins, and of those the quickest."""
        fixture, match = loss
        team, result = Team.RED if fixture.red is self._new else Team.BLUE, match.outcome.result
        return not match.outcome.forfeits, result.score.of(team) - result.score.of(team.other), result.ticks
