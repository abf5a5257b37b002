"""foray submit"""

import sys
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import click
import msgspec

from foray.cli.summary import say, say_lines
from foray.errors import ForayError, MachineError
from foray.files import MIB
from foray.loading.bot_spec import BotSpec
from foray.loading.packing import pack

POLL_SECONDS = 0.5
ANSWER_SECONDS = 120
MAX_ANSWER_BYTES = 16 * MIB
ERROR_LINES_SHOWN = 4
WAYS = {"plain": "plain Python", "compiled": "compiled Python", "wasm": "a wasm module"}


@click.command("submit")
@click.argument("bot")
@click.option("--to", "url", required=True, envvar="FORAY_URL", show_envvar=True, metavar="URL", help="The contest.")
@click.option("--token", required=True, envvar="FORAY_TOKEN", show_envvar=True, metavar="T", help="Your team's token.")
@click.option(
    "--wait", type=click.FloatRange(0), default=900, show_default=True, metavar="S", help="How long to wait at most."
)
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
def command(bot: str, url: str, token: str, wait: float, as_json: bool) -> None:
    """Hand in a bot to a contest's server, and wait for the verdict of its check.

    BOT is a .py or .wasm file, or a folder or archive that holds bot.py. The exit status is 0 only if it is accepted.

    \b
    Example:
      foray submit bot.py --to https://contest.example.org --token foray_...
    """
    try:
        server = _Server(url, token)
        name, data = pack(BotSpec.parse(bot))
        if len(data) > (limit := server.ask("team", "upload_mib")["upload_mib"]) * MIB:
            raise ForayError(f"{name} is larger than the contest's limit of {limit} MiB")
        version = server.ask(f"submissions?{urlencode({'name': name}, errors='replace')}", "version", data)
    except ForayError as error:
        if as_json:
            click.echo(msgspec.json.encode({"accepted": False, "version": None, "problem": str(error)}))
        raise
    click.echo(f"It is kept as version {int(version['version'])}. Waiting for its check.", err=True)
    version = _verdict(server, version, wait)
    if as_json:
        click.echo(msgspec.json.encode(version))
    else:
        _describe(version)
    sys.exit(0 if version["accepted"] else 1)


class _NoRedirects(HTTPRedirectHandler):
    """The token must go to no other address than the one given."""

    def redirect_request(self, *request: object, **more: object) -> None:
        return None


class _Server:
    def __init__(self, url: str, token: str) -> None:
        try:
            parts = urlsplit(url.strip())
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.netloc:
            raise ForayError(f"--to needs the contest's address with its http:// or https://, not {url!r}")
        token = token.strip()
        if not token.isascii() or not token.isprintable():
            raise ForayError("the token has characters that no token has; copy it again")
        self._address = f"{parts.scheme}://{parts.netloc}"
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}

    def ask(self, path: str, key: str, data: bytes | None = None) -> dict[str, Any]:
        """The answer, which must have this key. A MachineError means that another try may work."""
        request = Request(f"{self._address}/api/{path}", data, self._headers)
        try:
            try:
                response = build_opener(_NoRedirects).open(request, timeout=ANSWER_SECONDS)
            except HTTPError as refusal:
                response = refusal
            with response:
                body = response.read(MAX_ANSWER_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            raise MachineError(f"{self._address} cannot be reached: {getattr(error, 'reason', error)}") from None
        try:
            answer = msgspec.json.decode(body, type=dict[str, Any])
        except msgspec.DecodeError:
            answer = {}
        if response.status < 300 and key in answer:
            return answer
        moved = f", and points to {response.headers['Location']}" if "Location" in response.headers else ""
        message = (
            answer.get("error") or f"{self._address} does not answer as a contest does (HTTP {response.status}){moved}"
        )
        raise (MachineError if response.status >= 500 else ForayError)(message)


def _verdict(server: _Server, version: dict[str, Any], wait: float) -> dict[str, Any]:
    end = time.monotonic() + wait
    while version["accepted"] is None and time.monotonic() < end:
        time.sleep(POLL_SECONDS)
        try:
            version = server.ask(f"submissions/{version['version']}", "accepted")
        except MachineError:
            continue  # The version is safe, and the server may be starting again.
    return version


def _describe(version: dict[str, Any]) -> None:
    say("team", version["team"])
    if version["accepted"] is None:
        say("verdict", "none yet. The version is kept, and its page will show the verdict")
    elif version["accepted"]:
        say("verdict", f"version {version['version']} is accepted")
        meanwhile = " while it is being compiled" if version["compiling"] else ""
        say("plays", f"as {WAYS.get(version['plays_as'], version['plays_as'])}{meanwhile}")
        if errors := version["compile_errors"].splitlines()[:ERROR_LINES_SHOWN]:
            say_lines("build", "\n".join(["it does not compile, which a plain bot need not", *errors]))
    else:
        other = f"version {version['playing']} plays on" if version["playing"] else "the team has none that plays"
        say("verdict", f"version {version['version']} is rejected, and {other}")
        say_lines("problem", version["problem"])
    say("page", version["url"])
