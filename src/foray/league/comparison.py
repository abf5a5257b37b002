"""Whether a new bot is better than an old one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import cycle, islice

from foray.errors import ForayError
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground, Tiebreak
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.league.matches import Results, half_points
from foray.league.mazes import Mazes
from foray.league.statistics import Decision, Elo, Sprt
from foray.pool.jobs import Fixture, NamedBot, both_sides
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.runner import Played, Runner

MAX_UNFINISHED_IN_A_ROW = 10


@dataclass
class Showing:
    """How one of the two bots did."""

    name: str
    total: Results = field(default_factory=Results)
    red: Results = field(default_factory=Results)
    blue: Results = field(default_factory=Results)
    against: dict[str, Results] = field(default_factory=dict)
    efficiency_wins: int = 0
    forfeits: int = 0
    first_forfeit: str | None = None


class Comparison:
    """A trial is one maze. On it the two play each other from both sides, or else each plays one of `opponents` so."""

    def __init__(
        self, new: NamedBot, old: NamedBot, opponents: Sequence[NamedBot], tiebreak: Tiebreak, keep: int
    ) -> None:
        self._new, self._old, self._opponents = new, old, opponents
        self._tiebreak = tiebreak
        self._keep = keep
        self._losses: list[tuple[Fixture, PlayedMatch]] = []
        self.new, self.old = Showing(new.name), Showing(old.name)
        self.games_a_trial = 4 if opponents else 2
        # Against a pool, a trial's score is the mean of the new bot's and what the old one dropped. That is the score
        # against an opponent halfway between them, so it shows half of the difference.
        self._scale = 2 if opponents else 1
        self.counts = [0] * (2 * self.games_a_trial + 1)
        self.unfinished = 0

    @property
    def games(self) -> int:
        return sum(self.counts) * self.games_a_trial

    def elo(self) -> Elo:
        return Elo.of(self.counts, self._scale)

    def llr(self, sprt: Sprt) -> float:
        return sprt.llr(self.counts, self._scale)

    def worst_losses(self) -> list[Replay]:
        """The new bot's, worst first."""
        return [game.replay(fixture.setup, fixture.participants) for fixture, game in self._losses]

    def run(self, runner: Runner, mazes: Mazes, games: int, sprt: Sprt | None, progress: Callable[[int], None]) -> None:
        """Play that many games, rounded up to whole trials, unless `sprt` decides sooner."""
        fixtures = islice(self._fixtures(mazes), games + -games % self.games_a_trial)
        cause, in_a_row = "", 0
        with closing(runner.play_in_order(fixtures)) as played:
            while trial := list(islice(played, self.games_a_trial)):
                if causes := [game.cause for _, game in trial if isinstance(game, Unfinished)]:
                    self.unfinished += len(trial)
                    cause, in_a_row = causes[0], in_a_row + 1
                    if in_a_row == MAX_UNFINISHED_IN_A_ROW:
                        break
                    continue
                in_a_row = 0
                self._count(trial)
                progress(self.games)
                if sprt is not None and sprt.decide(self.llr(sprt)) is not Decision.UNDECIDED:
                    break
        if not self.games:
            raise ForayError(f"no pair of games was finished: {cause}")

    def _fixtures(self, mazes: Mazes) -> Iterator[Fixture]:
        # An opponent stays for a round of the maps, so that it meets all of them.
        rivals = cycle([rival for rival in self._opponents or [self._old] for _ in mazes.maps])
        for trial, (setup, rival) in enumerate(zip(mazes.setups(), rivals, strict=False)):
            yield from both_sides(trial * self.games_a_trial, self._new, rival, setup)
            if self._opponents:
                yield from both_sides(trial * self.games_a_trial + 2, self._old, rival, setup)

    def _count(self, trial: list[Played]) -> None:
        points = 0
        for fixture, game in trial:
            assert isinstance(game, PlayedMatch)
            verdict = game.outcome.judged(self._tiebreak)
            for team in Team:
                entrant, forfeit = fixture.of(team), game.outcome.forfeit_of(team)
                if forfeit is not None and forfeit.reason is Reason.LOAD:
                    raise ForayError(f"{entrant.name} does not load: {forfeit.detail}")
                if entrant is self._new:
                    points += half_points(verdict, team)
                    self._note(self.new, fixture, game, team)
                    if verdict.winner is team.other:
                        self._losses = sorted([*self._losses, (fixture, game)], key=self._mildness)[: self._keep]
                elif entrant is self._old:
                    points += half_points(verdict, team.other) if self._opponents else 0
                    self._note(self.old, fixture, game, team)
        self.counts[points] += 1

    def _note(self, showing: Showing, fixture: Fixture, game: PlayedMatch, team: Team) -> None:
        verdict = game.outcome.judged(self._tiebreak)
        against = showing.against.setdefault(fixture.of(team.other).name, Results())
        for results in (showing.total, showing.red if team is Team.RED else showing.blue, against):
            results.add(verdict, team)
        showing.efficiency_wins += verdict.winner is team and verdict.by is Ground.EFFICIENCY
        if forfeit := game.outcome.forfeit_of(team):
            showing.forfeits += 1
            showing.first_forfeit = showing.first_forfeit or f"{forfeit.reason}: {forfeit.detail}"

    def _mildness(self, loss: tuple[Fixture, PlayedMatch]) -> tuple[bool, int, int]:
        """Forfeits are worst, then the widest margins, and of those the quickest."""
        fixture, game = loss
        team, result = Team.RED if fixture.red is self._new else Team.BLUE, game.outcome.result
        return not game.outcome.forfeits, result.score.of(team) - result.score.of(team.other), result.ticks
