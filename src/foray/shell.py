"""Writing a command so that the user can paste it into their shell."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

PLAIN_ON_WINDOWS = r"--[\w-]+|[\w./\\][\w.:/\\=+-]*"
# Between double quotes, these still mean something to cmd or to PowerShell. PowerShell takes curly quotes as quotes.
LIVE_IN_DOUBLE_QUOTES = '["%!$`\u201c-\u201e]'
POWERSHELL_SINGLE_QUOTE = "['\u2018-\u201b]"


def command_line(words: Iterable[str | os.PathLike[str]]) -> str:
    """Join the words of a command, quoted for sh, or on Windows for cmd or PowerShell."""
    # Git Bash and MSYS2 set MSYSTEM.
    is_sh = sys.platform != "win32" or "MSYSTEM" in os.environ
    quote = shlex.quote if is_sh else _quote_for_windows
    return " ".join(quote(os.fspath(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    from subprocess import list2cmdline

    if re.fullmatch(PLAIN_ON_WINDOWS, word):
        return word
    # The leading space makes list2cmdline add quotes, and is then taken out.
    quoted = '"' + list2cmdline([f" {word}"])[2:]
    if not re.search(LIVE_IN_DOUBLE_QUOTES, word):
        return quoted
    # Here the two shells disagree. Of the two, only cmd sets PROMPT.
    if "PROMPT" in os.environ:
        return re.sub(r'[()%!^"<>&|]', r"^\g<0>", quoted)
    return "'" + re.sub(POWERSHELL_SINGLE_QUOTE, r"\g<0>\g<0>", word) + "'"
