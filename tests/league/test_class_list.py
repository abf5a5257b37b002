import pytest

from foray.errors import ForayError
from foray.league.class_list import read_class_list
from foray.league.sheets import sheet_bytes

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Ants (4711),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lee, Zoë",101,S1,zlee,Monday,,0.00
"Ray, Bob",102,,bray,Friday,7.00,70.00
"Student, Test",999,,5f1c,Monday,,
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "text",
    [
        "name,email,team,Room\nZoë Lee,z@x.org,Ants,4\nBob Ray,,,\n---,---\nTotal,,,4\n",
        "sep=;\r\nName;E-mail;Group;Room\r\nZoë Lee; z@x.org ;Ants;4\r\n;;;\r\nBob Ray\r\n",
        "Student\t\t\n\nFirst name\tSurname\tEmail address\tTeam\tRoom\t\rZoë\tLee\tz@x.org\tAnts\t4\t\rBob\tRay\r",
        "Name,First name,Mail,Team,Room\nLee,Zoë,z@x.org,Ants,4\nName,First name,Mail,Team,Room\nRay,Bob,,,\n",
    ],
)
def test_a_list_as_spreadsheets_save_it(text, encoding):
    found = read_class_list(text.encode(encoding))
    assert [(each.name, each.email, each.team, each.cells["Room"]) for each in found.people] == [
        ("Zoë Lee", "z@x.org", "Ants", "4"),
        ("Bob Ray", "", "", ""),
    ]
    assert found.columns[-1] == "Room"


def test_a_canvas_gradebook_gives_its_students_and_keeps_its_columns():
    found = read_class_list(CANVAS.encode())
    assert [(each.name, each.id, each.line) for each in found.people] == [
        ("Lee, Zoë", "101", 4),
        ("Ray, Bob", "102", 5),
    ]
    assert found.columns == CANVAS.splitlines()[0].split(",")
    assert list(found.people[1].cells.values()) == ["Ray, Bob", "102", "", "bray", "Friday", "7.00", "70.00"]


def test_no_column_is_lost_for_having_no_name_or_the_name_of_another():
    (person,) = read_class_list(b"email,ID number,Username,Mark,Mark,\na@x.org,,ann,1,2,3").people
    assert (person.name, person.id) == ("a@x.org", "ann")
    assert list(person.cells.items())[3:] == [("Mark", "1"), ("Mark (2)", "2"), ("column 6", "3")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Ann,a@x.org", "names the columns"),
        (b"name,email\n", "lists nobody"),
        (b"name,email\nAnn,a@x.org\nBob,A@x.org", "line 3: its email, A@x.org, is on line 2 too"),
        (b"name,room\n,4", "line 2: it has no name"),
        (b'name,room\n"Ann,4\nBob,5', "quote left open"),
        (b"name\nZo\xeb", "save it as CSV UTF-8"),
        (b"PK\3\4", "workbook"),
    ],
)
def test_a_bad_list_is_explained(data, message):
    with pytest.raises(ForayError, match=message):
        read_class_list(data)


def test_neither_a_heading_nor_a_cell_of_a_sheet_is_a_formula():
    assert sheet_bytes(["=1", "b"], [["@a", -1]]) == b"\xef\xbb\xbf'=1,b\r\n'@a,-1\r\n"
    assert sheet_bytes(["a;=1", "a; b"], [["-", "-2,5", "-2+3"]]) == b"\xef\xbb\xbfa;'=1,a; b\r\n-,\"-2,5\",'-2+3\r\n"


@pytest.mark.parametrize("nothing", ["-", "N/A", "#N/A", "None", "TBD", "No group", "Default group"])
def test_what_stands_for_an_empty_cell_is_no_team_and_no_email(nothing):
    found = read_class_list(f"name,email,team\nAnn,{nothing},{nothing}\nBob,{nothing},{nothing}".encode())
    assert [(each.email, each.team, each.cells["team"]) for each in found.people] == [("", "", nothing)] * 2


def test_a_list_has_up_to_ten_thousand_people():
    data = b"name\n" + b"".join(b"Ann %d\n" % number for number in range(10_000))
    assert len(read_class_list(data).people) == 10_000
    with pytest.raises(ForayError, match="more than 10,000 people"):
        read_class_list(data + b"Bob")
