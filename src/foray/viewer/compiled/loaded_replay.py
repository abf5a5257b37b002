"""The replay that playback.wasm has loaded: where it is wound to, and what is known of its outcome."""

from dataclasses import dataclass

from foray.formats.compiled.judgement import Judgement
from foray.formats.compiled.record_check import record_problem
from foray.formats.compiled.record_facts import RecordFacts, bound_bytes
from foray.formats.compiled.replay_file import ReplayFile
from foray.formats.compiled.sha256 import sha256
from foray.formats.compiled.verification import Verification, check_claims, unproved_text
from foray.game.basics import Tally, Team
from foray.game.outcome import Event
from foray.game.replay import Participants
from foray.game.rng_seed import parse_rng_seed
from foray.game.rules import Rules, Simulation
from foray.typed.json import Raw
from foray.viewer.compiled.headline import headline
from foray.viewer.compiled.seekable_replay import SeekableReplay


@dataclass(frozen=True, slots=True)
class Timeline:
    """A whole match at a glance."""

    ticks: int
    events: list[Event]
    scores: list[tuple[int, Tally]]
    """The score at tick 0, and after each bank."""
    verification: Verification


@dataclass(frozen=True, slots=True)
class Summary:
    map: str
    seed: str
    participants: Participants
    rules: Rules
    simulation: Simulation
    timeline: Timeline
    judgement: Judgement | None
    """The replay's judgement, or else its record's. It is None if the replay does not verify."""
    headline: str
    unproved: str
    """The claims that the moves cannot prove, in words."""


class LoadedReplay:
    def __init__(self, file: ReplayFile[Raw], moves: bytes) -> None:
        self.file = file
        self.layout = file.layout()
        self.rules = file.rules.rules()
        self.rng_seed = parse_rng_seed(file.seed) or 0
        self.judgement = file.judgement
        ended, winner = file.result.ended, file.result.winner
        self.replay = SeekableReplay(self.layout, self.rules, file.simulation, memoryview(moves), ended, winner)
        self.scenery = self.replay.scenery()
        self.team_scenery = {team: self.replay.team_scenery(team) for team in (Team.RED, Team.BLUE)}
        self.frame = self.replay.frame(0)
        self.following = self.replay.frame(1)

    def seek(self, tick: int) -> None:
        if tick != self.frame.tick:
            self.frame = self.following if tick == self.following.tick else self.replay.frame(tick)
            self.following = self.replay.frame(self.frame.tick + 1)

    def verification(self) -> Verification:
        return check_claims(self.replay.played_out(), self.file.result, self.judgement)

    def add_record(self, record: RecordFacts) -> str | None:
        """Take the record's judgement if the replay has none, or give the reason that the record is not its own."""
        bound = bound_bytes(self.layout, self.rng_seed, self.rules, self.file.simulation, self.replay.moves)
        problem = record_problem(record, self.file, sha256(bound).hex())
        if problem is None and self.file.judgement is None:
            self.judgement = record.judgement()
        return problem

    def summary(self) -> Summary:
        file, replay, verification = self.file, self.replay, self.verification()
        return Summary(
            map=file.map,
            seed=file.seed,
            participants=file.participants,
            rules=self.rules,
            simulation=file.simulation,
            timeline=Timeline(replay.last_tick, replay.events, replay.scores(), verification),
            judgement=self.judgement if verification.ok else None,
            headline=headline(verification),
            unproved=unproved_text(verification.unproved),
        )
