"""foray collect"""

from pathlib import Path

import click

from foray.cli.summary import first_line, say, say_lines
from foray.files import blaming, read_file
from foray.league.class_list import read_class_list
from foray.league.collecting.collection import ROSTER_FILE, collect
from foray.league.collecting.exports import read_export
from foray.league.tables import MAX_TABLE_BYTES
from foray.shell import command_line

STRAYS_SHOWN = 10


@click.command("collect")
@click.argument("export", type=Path)
@click.option("-o", "--out", type=Path, required=True, metavar="DIR", help="A new folder for the roster and the bots.")
@click.option("--class-list", type=Path, metavar="FILE", help="A CSV file of the class, for names and who is missing.")
@click.option("--skip-late", is_flag=True, help="Leave out the files that Canvas marks as late.")
def command(export: Path, out: Path, class_list: Path | None, skip_late: bool) -> None:
    """Turn what a class handed in into a roster, with a folder for each entry.

    EXPORT is a download of all submissions from Canvas or Moodle, zipped or unpacked, or a folder of clones.

    \b
    Examples:
      foray collect submissions.zip -o class --class-list grades.csv
      foray validate --roster class/roster.csv --out reports
    """
    people = None
    if class_list is not None:
        with blaming(class_list):
            people = read_class_list(read_file(class_list, MAX_TABLE_BYTES))
    with blaming(export):
        authors, strays = read_export(export)
    rows = collect(authors, out, people, skip_late)
    sections = {
        "late": [row.name for row in rows if row.is_late],
        "notes": [f"{row.name}: {note}" for row in rows for note in row.notes],
        "ignored": strays[:STRAYS_SHOWN] + [f"and {len(strays) - STRAYS_SHOWN:,} more"] * (len(strays) > STRAYS_SHOWN),
        "broken": [f"{row.name}: {row.problem}" for row in rows if row.problem],
    }
    for label, lines in sections.items():
        if lines:
            say_lines(label, "\n".join(map(first_line, lines)))
    say("entries", f"{len(rows):,}, of which {len(rows) - len(sections['broken']):,} can be read")
    say("roster", str(out / ROSTER_FILE))
    say("next", command_line(["foray", "validate", "--roster", str(out / ROSTER_FILE), "--out", "reports"]))
