"""foray arcade"""

import click

from foray.cli.arcade import authoring, check, playing, registration, running, submission


@click.group("arcade", commands=[authoring.new, authoring.build, check.check, running.run, playing.play])
def command() -> None:
    """Build, check and referee rules blobs for the Xaya Arcade.

    \b
    Example:
      foray arcade build -o rules.wasm && foray arcade check rules.wasm --strict
    """


command.add_command(running.agree)
command.add_command(submission.submission)
command.add_command(registration.pack_command)
command.add_command(registration.unpack_command)
