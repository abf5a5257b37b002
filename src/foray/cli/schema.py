"""foray schema"""

from pathlib import Path

import click

from foray.files import writing
from foray.formats.schemas import SCHEMA_FILE, SCHEMA_TYPES, schema_text
from foray.outputs import claim_outputs


@click.command("schema")
@click.argument("name", type=click.Choice(list(SCHEMA_TYPES)))
@click.option("--out", type=Path, metavar="FILE", help="Write it to a file instead.")
def command(name: str, out: Path | None) -> None:
    """Print the JSON Schema of a bot's world or action, of a replay, or of a match record."""
    if out is None:
        click.echo(schema_text(name), nl=False)
    else:
        claim_outputs((out, SCHEMA_FILE))
        with writing(out) as file:
            file.write(schema_text(name))
