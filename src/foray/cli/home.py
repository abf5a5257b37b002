"""foray home"""

import os

import click

from foray.home import home_folder


@click.command("home")
def command() -> None:
    """Print the path of a folder that holds references/*.wasm, maps/, schemas/, sdk/ and viewer/.

    \b
    Example:
      export FORAY_HOME=$(foray home)
    """
    click.echo(os.fsencode(home_folder()))
