"""foray arcade"""

import click

from foray.cli.arcade import authoring, check, playing, registration, running, submission

COMMANDS = [authoring.new, authoring.build, check.check, running.run, running.agree, submission.submission]
COMMANDS += [playing.play, registration.pack_command, registration.unpack_command]


@click.group("arcade", commands=COMMANDS)
def command() -> None:
    """Build, check and referee rules blobs for the Xaya Arcade.

    \b
    Example:
      foray arcade build -o rules.wasm && foray arcade check rules.wasm --strict
    """
