"""The `foray` program, which `python -m foray` runs too."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def run() -> None:
    """Run the command. If it succeeds, end without freeing each object, which is a twentieth of a short one's time."""
    has_succeeded = False

    # It is the first to be registered, so it runs after every other clean-up.
    @atexit.register
    def leave() -> None:
        with suppress(OSError, AttributeError):  # Python reports a stream that has failed, or does without one.
            sys.stdout.flush()
            if has_succeeded:
                os._exit(0)

    gc.disable()  # Until the subcommand has been imported.
    from foray.cli import main

    try:
        main()
    except SystemExit as ending:
        has_succeeded = not ending.code
        raise


if __name__ == "__main__":
    run()
