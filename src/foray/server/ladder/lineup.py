"""Keeping the ladder's entries in step with the versions that the teams have had accepted."""

import hashlib
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from foray.server.current import contest
from foray.server.ladder.conditions import Conditions
from foray.server.ladder.models import LADDER_ID, Bot, Entry, Stage
from foray.server.submissions.models import CheckState, PlaysAs, Submission
from foray.server.teams.models import Team, TeamKind
from foray.versions import versions

BUILD_WAIT = timedelta(seconds=20)
"""A new Python version waits this long for its build. After that it plays plain until the build is done."""


@transaction.atomic
def enter_shipped_bots(names: Collection[str]) -> None:
    """Give each of these shipped bots a team and a version that plays, and let no other shipped bot play."""
    shipped = Submission.objects.filter(team__kind=TeamKind.SHIPPED)
    for name in names:
        if not shipped.filter(team__name=name).exists():
            team = Team.objects.named(name) or Team.objects.add(name, TeamKind.SHIPPED)
            accepted = {"state": CheckState.ACCEPTED, "decided": timezone.now(), "plays_as": PlaysAs.COMPILED}
            Submission.objects.create(team=team, number=1, **accepted)
    shipped.exclude(team__name__in=names).update(is_playing=False)
    shipped.filter(team__name__in=names).update(is_playing=True)


class Lineup:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._seen: dict[int, tuple[int, str]] | None = None
        """Each team's version, and the way in which it plays, as they were last entered."""
        self._shipped: Collection[str] | None = None

    def refresh(self) -> bool:
        """Enter new versions, drop the teams that no longer play, and say whether anything has changed."""
        if (shipped := contest().settings.ladder.shipped_bots) != self._shipped:
            enter_shipped_bots(shipped)
            self._shipped = shipped
        playing = Submission.objects.playing()
        wanted = {team: (id, way) for team, id, way in playing.values_list("team", "pk", "plays_as")}
        building = Submission.objects.to_build().filter(decided__gt=timezone.now() - BUILD_WAIT)
        seen = self._seen or {}
        for team in building.values_list("team", flat=True):
            if team in wanted:
                wanted[team] = seen.get(team, (0, ""))
        if wanted == self._seen:
            return False
        changed = {version[0] for team, version in wanted.items() if seen.get(team) != version}
        with transaction.atomic():
            stage = Stage.objects.ladder()
            entries = {entry.team_id: entry for entry in stage.entries.select_related("bot")}
            stage.entries.filter(team__in=entries.keys() - wanted.keys()).delete()
            for submission in Submission.objects.filter(pk__in=changed).defer("report").order_by("pk"):
                self._enter(submission, wanted[submission.team_id][1], entries.get(submission.team_id))
            # A final is fitted again too, since a team may have been withdrawn from it.
            Stage.objects.update(revision=F("revision") + 1)
        self._seen = wanted
        return True

    def _enter(self, submission: Submission, plays_as: str, entry: Entry | None) -> None:
        # A shipped bot may be another one in the next release.
        code = submission.upload or versions()["foray-arena"]
        key = hashlib.sha256(f"{code} {plays_as} {self._conditions.digest}".encode()).hexdigest()
        if entry is None or (entry.bot.key, entry.version) != (key, submission.number):
            first = {"submission": submission, "plays_as": plays_as}
            bot, _ = Bot.objects.get_or_create(team_id=submission.team_id, key=key, defaults=first)
            entry = entry or Entry(stage_id=LADDER_ID, team_id=submission.team_id)
            entry.bot, entry.version = bot, submission.number
            entry.save()
