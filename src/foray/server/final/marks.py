"""The marks: a row for each person, with the roster's own columns and what their team achieved in the final."""

from collections import defaultdict
from decimal import Decimal

from foray.league.sheets import sheet_bytes
from foray.league.standings import ranked
from foray.server.current import contest
from foray.server.final.copies import copies
from foray.server.final.models import Final, FinalState
from foray.server.final.reading import bracket
from foray.server.ladder.reading import fill_against, standings
from foray.server.refusals import RefusedError
from foray.server.settings import Threshold
from foray.server.teams.models import Person, TeamKind
from foray.server.teams.names import name_key


def marks_csv() -> bytes:
    """The sheet, for organisers only. The thresholds are those of the settings as they are now."""
    final = Final.objects.current()
    if final is None or final.state != FinalState.DONE:
        raise RefusedError("There are no marks until the final and its knockout have been played.")
    results = _Results(final)
    marked = Person.objects.filter(is_organiser=False).exclude(team__kind=TeamKind.STAFF)
    facts = "roster_row", "username", "name", "team", "team__name", "team__is_withdrawn"
    people = list(marked.order_by("pk").values_list(*facts, named=True))
    rows = [_numbered(person.roster_row) for person in people]
    theirs = list(dict.fromkeys(column for row in rows for column in row))
    ours = ["sign-in name", "real name", *results.columns]
    taken = {column.casefold() for column, _ in theirs}
    return sheet_bytes(
        [
            *(column for column, _ in theirs),
            *(f"{name} (Foray)" if name.casefold() in taken else name for name in ours),
        ],
        (
            [
                *(row.get(column, "") for column in theirs),
                *(person.username, person.name),
                *results.of(person.team, person.team__name, person.team__is_withdrawn),
            ]
            for person, row in zip(people, rows, strict=True)
        ),
    )


class _Results:
    """The cells that all members of a team share."""

    def __init__(self, final: Final) -> None:
        everyone = standings(final.stage)
        self._house = [row for row in everyone if row.kind != TeamKind.PARTICIPANT]
        teams = ranked([row for row in everyone if row.kind == TeamKind.PARTICIPANT])
        fill_against(teams, self._house, final.stage)
        self._teams = {row.team_id: row for row in teams}
        self._thresholds = [
            # The points are added as they were written, so that 0.1 and 0.2 make 0.3.
            (self._house_bot(each), each.share, Decimal(str(each.points)))
            for each in contest().settings.marks
        ]
        self._reached = played.reached() if (played := bracket(final)) else {}
        self._alike: dict[str, list[str]] = defaultdict(list)
        if (found := copies()) is None:
            raise RefusedError("The marks are waiting for the search for copies. Try again in a moment.")
        for copy in found:
            self._alike[copy.name].append(copy.other)
            self._alike[copy.other].append(copy.name)
        self.columns = [
            *("team", "note", "version", "place", "rating", "low", "high", "knockout"),
            *(f"share against {bot.name}" for bot in self._house),
            *["mark"] * bool(self._thresholds),
            "code is like",
        ]

    def of(self, team_id: int | None, name: str | None, is_withdrawn: bool | None) -> list[object]:
        has_marks = bool(self._thresholds)
        if team_id is None or (row := self._teams.get(team_id)) is None:
            note = "no team" if team_id is None else "withdrawn" if is_withdrawn else "not in the final"
            blanks = [""] * (len(self.columns) - 3 - has_marks)
            return [name, note, *blanks, *["" if is_withdrawn else 0] * has_marks, ""]
        shares = {bot.name: row.against[bot.name].score if bot.name in row.against else 0.0 for bot in self._house}
        mark = sum(points for bot, share, points in self._thresholds if shares[bot] >= share)
        return [
            *(name, "", row.version, row.rank, row.rating, row.low, row.high, self._reached.get(row.name)),
            *(round(share, 3) for share in shares.values()),
            *[int(mark) if mark == int(mark) else float(mark)] * has_marks,
            "; ".join(dict.fromkeys(self._alike[row.name])),
        ]

    def _house_bot(self, threshold: Threshold) -> str:
        for bot in self._house:
            if name_key(bot.name) == name_key(threshold.against):
                return bot.name
        names = ", ".join(bot.name for bot in self._house) or "none"
        raise RefusedError(
            f"A threshold is against {threshold.against}, but the final's staff and shipped bots are {names}."
        )


def _numbered(roster_row: list[list[str]]) -> dict[tuple[str, int], str]:
    """A row's cells, each under its column's name and how many columns before it have that name too."""
    cells: dict[tuple[str, int], str] = {}
    for column, cell in roster_row:
        cells[column, sum(name == column for name, _ in cells)] = cell
    return cells
