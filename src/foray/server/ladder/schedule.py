"""The ladder's supply of pairs to play."""

from collections import defaultdict
from collections.abc import Collection
from random import SystemRandom

from foray.formats.setup import Setup
from foray.server.current import contest
from foray.server.ladder.conditions import Conditions
from foray.server.ladder.matchmaking import Contender, Matchmaker
from foray.server.ladder.models import LADDER_ID, Entry, Leaderboard, entries_to_play
from foray.server.ladder.rating import counted_pairings, stored_rows
from foray.server.ladder.storing import DuePair
from foray.server.ladder.usage import Usage
from foray.server.teams.models import TeamKind

PAIRS_A_MAZE = 4
"""Making a maze takes half as long as a quick match, so a few pairings share one."""


class LadderSchedule:
    def __init__(self, conditions: Conditions, usage: Usage) -> None:
        self._matchmaker = Matchmaker(usage, SystemRandom())
        self._setups = conditions.fresh_setups()
        self._setup: Setup | None = None
        self._met_on_maze: set[frozenset[int]] = set()
        self._entries: dict[int, Entry] = {}
        self._rated_revision: int | None = None

    def read_entries(self) -> None:
        matchmaker = self._matchmaker
        entries = {entry.bot_id: entry for entry in entries_to_play(LADDER_ID)}
        new = entries.keys() - self._entries.keys()
        met: dict[int, dict[int, int]] = defaultdict(dict)
        pairings = counted_pairings(LADDER_ID).filter(bot__in=new)
        for bot, opponent, *results in pairings.values_list("bot", "opponent", "wins", "losses", "draws").iterator():
            met[bot][opponent] = sum(results)
        for bot in self._entries.keys() - entries.keys():
            matchmaker.remove(bot)
        for bot in sorted(new):
            team = entries[bot].team
            matchmaker.add(Contender(bot, team.pk, is_anchor=team.kind == TeamKind.SHIPPED), met[bot])
        self._entries, self._rated_revision = entries, None
        self._setup = None  # A new version could have been written for a maze that has been shown.

    def read_ratings(self) -> None:
        """A new version starts from the rating of the team's last one."""
        revision = Leaderboard.objects.filter(stage=LADDER_ID).values_list("revision", flat=True).first()
        if revision != self._rated_revision:
            rows = {row.team_id: row for row in stored_rows(LADDER_ID)}
            for contender in self._matchmaker.contenders.values():
                if (row := rows.get(contender.team)) and row.rating is not None and row.high is not None:
                    contender.rating = row.rating
                    if row.bot_id == contender.bot:
                        contender.doubt = (row.high - row.rating) / 2
            self._rated_revision = revision

    def next_pair(self, resting: Collection[int], slow: Collection[int]) -> DuePair | None:
        picked = self._matchmaker.pick(contest().settings.ladder.matches, {*resting, *slow})
        if picked is None:
            return None
        first, second = (self._entries[each.bot] for each in picked)
        pairing = frozenset((first.team_id, second.team_id))
        if self._setup is None or pairing in self._met_on_maze or len(self._met_on_maze) == PAIRS_A_MAZE:
            self._setup, self._met_on_maze = next(self._setups), set()
        self._met_on_maze.add(pairing)
        return DuePair(LADDER_ID, first, second, self._setup)

    def give_back(self, pair: DuePair) -> None:
        self._matchmaker.count(pair.first.bot_id, pair.second.bot_id, -2)
