"""foray docs"""

import click

from foray.manual.handout import handout


@click.command("docs")
def command() -> None:
    """Print the rules, the SDK's signatures and the limits of typed Python, as one page of Markdown.

    It is short enough for a handout or a prompt.
    """
    click.echo(handout(), nl=False)
