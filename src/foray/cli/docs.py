"""foray docs"""

import click

from foray.languages.catalogue import LANGUAGES
from foray.manual.handout import handout


@click.command("docs")
@click.option(
    "--lang",
    type=click.Choice(["python", *LANGUAGES], case_sensitive=False),
    default="python",
    show_default=True,
    help="The language that the bot is written in.",
)
def command(lang: str) -> None:
    """Print the rules, and how to write a bot in one language, as one page of Markdown.

    It is short enough for a handout or a prompt.
    """
    click.echo(handout(lang), nl=False)
