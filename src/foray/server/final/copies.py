"""Looking for copies among the versions that play. What is found is for organisers only."""

from dataclasses import replace

import msgspec

from foray.league.copies import Copy, find_copies
from foray.sandbox.cpython.sources import Sources
from foray.server.final.models import Chore, ChoreKind
from foray.server.ladder.codes import Codes
from foray.server.ladder.models import JobState
from foray.server.submissions.models import PlaysAs, Submission
from foray.server.teams.models import Team, TeamKind


def ask_copies() -> None:
    Chore.objects.ask(ChoreKind.COPIES)


def copies() -> list[Copy] | None:
    """What the latest search found, under the teams' present names. None if there is none, or it is still going on."""
    chore = Chore.objects.filter(kind=ChoreKind.COPIES, state=JobState.DONE).first()
    if chore is None:
        return None
    names = {str(id): name for id, name in Team.objects.values_list("pk", "name")}
    return [
        replace(copy, name=names[copy.name], other=copy.other if copy.other_is_shipped else names[copy.other])
        for copy in msgspec.json.decode(chore.result, type=list[Copy])
    ]


def find_all(codes: Codes) -> bytes:
    """The result to store, in which teams go by their ids. A likeness counts only if a participant has a part in it."""
    versions = list(Submission.objects.playing().exclude(team__kind=TeamKind.SHIPPED).select_related("team"))
    read = {str(version.team_id): codes.accepted(version, PlaysAs.PLAIN).code for version in versions}
    participants = {str(version.team_id) for version in versions if version.team.kind == TeamKind.PARTICIPANT}
    found = find_copies({team: code for team, code in read.items() if isinstance(code, bytes | Sources)})
    return msgspec.json.encode([copy for copy in found if participants & {copy.name, copy.other}])
