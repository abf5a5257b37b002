"""A class list: the people of a class, in a CSV file from a gradebook or from somebody's own spreadsheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from foray.errors import ForayError
from foray.league.tables import Row, one_line, read_table

# What each fact is called, without capitals, spaces or punctuation. The earlier word wins if a file has two.
HEADINGS = {
    "name": ("fullname", "studentname", "name", "student", "participant"),
    "first name": ("firstname", "givenname", "forename", "first"),
    "last name": ("lastname", "surname", "familyname", "last"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    "id": (
        *("id", "studentid", "idnumber", "studentnumber", "sisuserid", "userid", "orgdefinedid"),
        *("identifier", "username", "sisloginid", "loginid", "login", "githubusername"),
    ),
    "team": ("team", "teamname", "group", "groupname"),
}
KNOWN = {word for words in HEADINGS.values() for word in words}
# Canvas puts rows about the assignments under its header, and lists the account with which teachers try a course.
CANVAS_COLUMNS = {"student", "id"}
CANVAS_NOT_PEOPLE = ("", "Points Possible", "Student, Test", "Test Student")
SUMS = ("total", "totals", "average", "mean", "overallaverage")
"""What a spreadsheet's last rows are called if they sum up the others."""
NOTHING = re.compile(
    r"[-\u2013\u2014?]+|#?n/?a|none|null|tb[acd]|unassigned|solo|(no|default) (group|team)", re.IGNORECASE
)
"""What is written in the place of an empty cell. Those who have it for their team are not one team."""
MAX_CELLS = 2_000_000
MAX_PEOPLE = 10_000


@dataclass(frozen=True, slots=True)
class Person:
    """One row. A fact that the file lacks is empty, but somebody with no name is called by their email or id."""

    name: str
    email: str
    id: str
    team: str
    cells: dict[str, str]
    """The whole row, under the file's own columns."""
    line: int


@dataclass(frozen=True, slots=True)
class ClassList:
    columns: list[str]
    people: list[Person]


def read_class_list(data: bytes) -> ClassList:
    """Raises a ForayError that names the line if a row is broken, or if somebody is listed twice."""
    header, rows = read_table(data, _known_columns, "name, or first name and last name, or email")
    if len(header) * len(rows) > MAX_CELLS:
        raise ForayError(f"it has more than {MAX_CELLS:,} cells")
    words = [_word(cell) for cell in header]
    if CANVAS_COLUMNS.issubset(words):
        rows = [row for row in rows if not _is_of_canvas(row, words)]
    used = {index for row in rows for index, cell in enumerate(row.cells) if cell}
    columns = _distinct({index: cell for index, cell in enumerate(header) if cell or index in used})
    places = {fact: _place(names, words, used) for fact, names in HEADINGS.items()}
    # A header comes again where two lists were pasted together.
    people = [_person(row, places, columns) for row in rows if row.cells != header]
    while people and _word(people[-1].name) in SUMS and not (people[-1].email or people[-1].id):
        people.pop()
    if not people:
        raise ForayError("it lists nobody")
    if len(people) > MAX_PEOPLE:
        raise ForayError(f"it lists more than {MAX_PEOPLE:,} people")
    _check_once(people)
    return ClassList(list(columns.values()), people)


def _word(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _known_columns(cells: list[str]) -> int:
    known = KNOWN.intersection(map(_word, cells))
    return 0 if known.issubset(HEADINGS["team"]) else len(known)


def _is_of_canvas(row: Row, words: list[str]) -> bool:
    name, id = (one_line(row, words.index(word), word) for word in ("student", "id"))
    return name in CANVAS_NOT_PEOPLE and bool(name or not id)


def _place(names: Sequence[str], words: list[str], used: set[int]) -> int | None:
    """A gradebook has every column that it knows of, so one that is empty throughout is passed over."""
    return next((index for name in names for index, word in enumerate(words) if word == name and index in used), None)


def _distinct(headings: dict[int, str]) -> dict[int, str]:
    taken: dict[str, int] = {}
    for index, heading in headings.items():
        name = wanted = heading or f"column {index + 1}"
        numbers = count(2)
        while name in taken:
            name = f"{wanted} ({next(numbers)})"
        taken[name] = index
    return {index: name for name, index in taken.items()}


def _person(row: Row, places: dict[str, int | None], columns: dict[int, str]) -> Person:
    facts = {fact: " ".join(one_line(row, place, fact).split()) for fact, place in places.items()}
    facts |= {fact: "" for fact in ("email", "id", "team") if NOTHING.fullmatch(facts[fact])}
    first, last = facts["first name"], facts["last name"]
    # Beside a first name, a column called Name holds the last name.
    if first and not last and first not in facts["name"]:
        last, facts["name"] = facts["name"], ""
    name = facts["name"] or f"{first} {last}".strip() or facts["email"] or facts["id"]
    if not name:
        raise ForayError(f"line {row.line}: it has no name, email or id")
    cells = {column: row.cells[index] if index < len(row.cells) else "" for index, column in columns.items()}
    return Person(name, facts["email"], facts["id"], facts["team"], cells, row.line)


def _check_once(people: list[Person]) -> None:
    lines: dict[tuple[str, str], int] = {}
    for person in people:
        for fact, value in (("email", person.email), ("id", person.id)):
            if value and (first := lines.setdefault((fact, value.casefold()), person.line)) != person.line:
                raise ForayError(f"line {person.line}: its {fact}, {value:.100}, is on line {first} too")
