"""What pages read about the final, and how an organiser has it played again."""

from collections import defaultdict

from foray.league.knockout import Bracket, Knockout, Pair
from foray.league.public import MatchLine
from foray.server.final.models import Final
from foray.server.ladder.models import Match
from foray.server.ladder.reading import listed
from foray.server.teams.models import Team


def final() -> Final | None:
    """The final that counts, once the deadline has passed."""
    return Final.objects.current()


def bracket(final: Final) -> Bracket | None:
    """The knockout as it stands, under the teams' present names. None until it has begun, or if there is none."""
    if len(final.seeds) < 2:
        return None
    names = dict(Team.objects.filter(pk__in=final.seeds).values_list("pk", "name"))
    knockout = Knockout([names[team] for team in final.seeds], final.knockout_mazes)
    played: dict[Pair, list[MatchLine]] = defaultdict(list)
    for match in listed(Match.objects.filter(stage=final.knockout_stage_id).order_by("number")):
        assert match.maze is not None
        teams = match.red_team_id, match.blue_team_id
        # The first of a pair is Red in its first match.
        first, second = (names[team] for team in (teams[::-1] if match.public.number % 2 else teams))
        round = match.maze // (knockout.mazes + knockout.extra_mazes)
        played[Pair(round, match.maze, first, second)].append(match.line)
    return knockout.bracket(played)


def play_again() -> None:
    """Set the final aside. The work process then begins a new one, on new mazes and with the present settings."""
    Final.objects.update(is_current=False, may_return=False)
