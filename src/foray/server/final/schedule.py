"""Beginning the final when the deadline has passed, and supplying its pairs and those of the knockout."""

import secrets
from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from foray.league.pairings import gauntlet, sampled
from foray.server.current import contest
from foray.server.final.models import Chore, ChoreKind, Final, FinalState
from foray.server.final.reading import bracket, play_again
from foray.server.ladder.conditions import Conditions
from foray.server.ladder.models import LADDER_ID, Entry, Leaderboard, Match, Stage, StageKind, entries_to_play
from foray.server.ladder.reading import standings
from foray.server.ladder.storing import DuePair
from foray.server.submissions.models import Submission
from foray.server.teams.models import TeamKind

LOOK_AHEAD = 1000
"""How many pairs may be passed over because one of their teams is resting."""


class Finals:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._schedule: FinalSchedule | None = None
        """It is kept while its final is set aside, since it knows which pairs are still in play."""
        self.is_under_way = False

    def look(self) -> "FinalSchedule | None":
        """Begin a final, move it on or set it aside. Gives the schedule of the one that counts."""
        final, is_closed = Final.objects.current(), contest().settings.is_closed(timezone.now())
        if final is not None and not is_closed:
            Final.objects.filter(is_current=True).update(is_current=False, may_return=True)
            final = None
        elif final is not None and self._is_outdated(final):
            play_again()
            final = None
        if final is None and is_closed:
            final = self._begin()
        if final is None:
            self.is_under_way = False
            return None
        if self._schedule is None or self._schedule.final.pk != final.pk:
            self._schedule = FinalSchedule(final, self._conditions)
        self._schedule.advance(final)
        self.is_under_way = final.state != FinalState.DONE
        return self._schedule

    def _is_outdated(self, final: Final) -> bool:
        """A version that came in time may be stored just after the final began. It must not be left out."""
        if final.state != FinalState.DONE and final.conditions != self._conditions.digest:
            return True
        accepted = Submission.objects.playing().filter(team__kind=TeamKind.PARTICIPANT)
        return accepted.filter(decided__gt=final.began).exists()

    @transaction.atomic
    def _begin(self) -> Final | None:
        """None while a version is still to be checked, built or entered."""
        began = timezone.now()
        unchecked = Submission.objects.undecided().filter(team__is_withdrawn=False)
        if unchecked.exists() or Submission.objects.to_build().exists():
            return None
        entries = list(Entry.objects.filter(stage=LADDER_ID).select_related("team", "bot").order_by("team"))
        entered = {(entry.team_id, entry.version, entry.bot.plays_as) for entry in entries}
        if entered != set(Submission.objects.playing().values_list("team", "number", "plays_as")):
            return None
        if (earlier := self._returned(entries)) is not None:
            return earlier
        settings = contest().settings.final
        names = [str(entry.team_id) for entry in entries]
        house = {str(entry.team_id) for entry in entries if entry.team.kind != TeamKind.PARTICIPANT}
        among_teams = sampled([name for name in names if name not in house], settings.opponents)
        pairings = [*gauntlet(names, house), *among_teams]
        stage = Stage.objects.add(StageKind.FINAL)
        Entry.objects.bulk_create(
            Entry(stage=stage, team=entry.team, bot=entry.bot, version=entry.version) for entry in entries
        )
        Chore.objects.ask(ChoreKind.COPIES)
        return Final.objects.create(
            stage=stage,
            knockout_stage=Stage.objects.add(StageKind.KNOCKOUT),
            began=began,
            secret_seed=secrets.randbits(63),
            conditions=self._conditions.digest,
            mazes=settings.mazes,
            pairings=[list(map(int, pairing)) for pairing in pairings],
            planned=2 * len(pairings) * self._conditions.mazes.count(settings.mazes),
            knockout_size=settings.knockout,
            knockout_mazes=settings.knockout_mazes,
        )

    def _returned(self, entries: list[Entry]) -> Final | None:
        """A slip in the deadline must not change the marks. So a final counts again if it had these very entries."""
        if (earlier := Final.objects.filter(may_return=True).first()) is None:
            return None
        had = earlier.stage.entries.filter(team__is_withdrawn=False).values_list("bot", "version")
        is_same = set(had) == {(entry.bot_id, entry.version) for entry in entries}
        Final.objects.filter(pk=earlier.pk).update(is_current=is_same, may_return=False)
        return Final.objects.current()


class FinalSchedule:
    def __init__(self, final: Final, conditions: Conditions) -> None:
        self.final = final
        self._mazes = conditions.secret_mazes(final.secret_seed)
        self._entries = {entry.team_id: entry for entry in entries_to_play(final.stage_id)}
        self._unplayed = self._unplayed_pairs() if final.state == FinalState.PLAYING else iter(())
        self._waiting: list[DuePair] = []
        self._offered: set[tuple[int, int, int]] = set()
        """The maze and the teams of each pair of the knockout that has been made due."""

    def next_pair(self, resting: Collection[int], slow: Collection[int]) -> DuePair | None:
        """Every pair must be played in the end, so nothing is gained by holding a slow team back."""
        for index in range(LOOK_AHEAD):
            if index == len(self._waiting):
                if (pair := next(self._unplayed, None)) is None:
                    break
                self._waiting.append(pair)
            if not any(team in resting for team in self._waiting[index].teams):
                return self._waiting.pop(index)
        return None

    def give_back(self, pair: DuePair) -> None:
        self._waiting.append(pair)

    def advance(self, final: Final) -> None:
        """`final` is this schedule's, as it has just been read."""
        self.final = final
        is_rated = Leaderboard.objects.filter(stage=final.stage_id, revision=F("stage__revision"))
        if final.state == FinalState.PLAYING and final.played == final.planned and is_rated.exists():
            teams = [row.team_id for row in standings(final.stage) if row.kind == TeamKind.PARTICIPANT]
            final.seeds, final.state = teams[: final.knockout_size], FinalState.KNOCKOUT
            final.save(update_fields=["seeds", "state"])
        if final.state == FinalState.KNOCKOUT and not self._offer_knockout():
            final.state = FinalState.DONE
            final.save(update_fields=["state"])

    def _unplayed_pairs(self) -> Iterator[DuePair]:
        """What is stored is read at once, so that drawing a pair cannot fail."""
        stage, pairings = self.final.stage_id, self.final.pairings
        played = set(Match.objects.filter(stage=stage).values_list("maze", "red_team", "blue_team").iterator())
        return (
            DuePair(stage, self._entries[first], self._entries[second], setup, maze)
            for maze, setup in enumerate(list(self._mazes.setups(self.final.mazes)))
            for first, second in pairings
            if (maze, first, second) not in played
        )

    def _offer_knockout(self) -> bool:
        """Make the pairs due that can be played now, and say whether the knockout goes on."""
        if (so_far := bracket(self.final)) is None:
            return False
        ids, setups = dict(zip(so_far.knockout.seeds, self.final.seeds, strict=True)), None
        for pair in so_far.due:
            if (key := (pair.maze, ids[pair.first], ids[pair.second])) not in self._offered:
                setups = setups or so_far.knockout.setups(self._mazes)
                first, second = self._entries[key[1]], self._entries[key[2]]
                self._waiting.append(DuePair(self.final.knockout_stage_id, first, second, setups[pair.maze], pair.maze))
                self._offered.add(key)
        return bool(so_far.due)
