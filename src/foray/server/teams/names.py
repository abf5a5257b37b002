"""The names of teams and people: what may be in one, and when two count as the same."""

import unicodedata

from foray.server.refusals import RefusedError

MAX_TEAM_NAME = 60
MAX_USERNAME = 150


def tidy_name(given: str, what: str, longest: int) -> str:
    """A name as it is kept: one line, with single spaces. `what` starts the message that refuses it."""
    name = " ".join(unicodedata.normalize("NFC", given).split())
    if len(name) > longest:
        raise RefusedError(f"{what} may have at most {longest} characters.")
    # The two joiners are part of ordinary Persian, and of emoji.
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise RefusedError(f"{what} may not hold control characters or invisible ones.")
    if not name_key(name):
        raise RefusedError(f"{what} may not be empty.")
    return name


def name_key(name: str) -> str:
    """What is left of a name without its case and its invisible characters. No two teams or people share one."""
    return " ".join("".join(filter(str.isprintable, unicodedata.normalize("NFKC", name).casefold())).split())
