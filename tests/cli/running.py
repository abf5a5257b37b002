"""Running the `foray` command in this process."""

from click.testing import CliRunner

from foray.cli import main


def run(line, status=0):
    """What the command printed, on both streams."""
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output
