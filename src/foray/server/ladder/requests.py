"""How a page asks the work process for a practice match."""

from django.db import transaction
from django.utils import timezone

from foray.files import MIB
from foray.sandbox.cpython.sources import MAX_SOURCE_BYTES
from foray.server.current import contest
from foray.server.ladder.conditions import StoredTerms
from foray.server.ladder.models import JobState, Match, Practice
from foray.server.ladder.reading import match_key
from foray.server.refusals import RefusedError, TooLargeError, TooOftenError
from foray.server.submissions.models import Submission, check_hourly
from foray.server.teams.models import Team, TeamKind
from foray.versions import RESULTS_VERSION

MOST_WAITING = 3


def ask_practice(team: Team, opponent: Team) -> Practice:
    """An unrated match between the current versions of two teams, on a new maze."""
    if not Submission.objects.filter(team=team, is_playing=True).exists():
        raise RefusedError("Your team has no accepted version to practise with.")
    return _ask(team, _playing(opponent))


def ask_run(team: Team, source: str, opponent: Team) -> Practice:
    """An unrated match for a bot of one Python file, which is not submitted."""
    data = source.encode(errors="replace")
    if len(data) > MAX_SOURCE_BYTES:
        raise TooLargeError(f"The bot is larger than the limit of {MAX_SOURCE_BYTES // MIB} MiB.")
    return _ask(team, _playing(opponent), source=data)


def ask_prints(team: Team, match_id: str) -> Practice:
    """Play one of the team's stored matches again, to see what its bot printed and drew."""
    match = Match.objects.filter(pk=match_key(match_id)).first()
    if match is None or team.pk not in (match.red_team_id, match.blue_team_id):
        raise RefusedError("Your team did not play that match.")
    if StoredTerms.of(match.terms).results_version != RESULTS_VERSION:
        raise RefusedError("That match was played by an earlier release of Foray, so it would not go the same way now.")
    return _ask(team, match.blue_team if match.red_team_id == team.pk else match.red_team, match=match)


def _playing(opponent: Team) -> Team:
    if not Submission.objects.playing().filter(team=opponent).exists():
        raise RefusedError(f"{opponent.name} has no bot to play against.")
    return opponent


@transaction.atomic
def _ask(team: Team, opponent: Team, source: bytes | None = None, match: Match | None = None) -> Practice:
    """The same request twice, as from a double click, is one practice."""
    team.lock()
    waiting = team.practices.filter(state=JobState.WAITING)
    if same := waiting.filter(opponent=opponent, source=source, match=match).first():
        return same
    if waiting.count() >= MOST_WAITING:
        raise TooOftenError(f"Your team has {MOST_WAITING} practice matches waiting.", 1)
    if team.kind == TeamKind.PARTICIPANT:
        most = contest().settings.limits.practice_per_hour
        check_hourly(team.practices.all(), most, timezone.now(), "A team may play {:,} practice matches in an hour.")
    return team.practices.create(opponent=opponent, source=source, match=match)
