"""Serves the page of a live match on loopback, and takes commands from that page alone."""

from http import HTTPStatus

import msgspec

from foray.formats.replay import Replay
from foray.live.mailbox import Mailbox
from foray.live.messages import Command
from foray.viewer.bundle import live_page
from foray.viewer.server import PageHandler, PageServer

MAX_COMMAND_BYTES = 1024
JSON = "application/json"

_commands: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)


class LiveServer(PageServer):
    def __init__(self, port: int = 0) -> None:
        self.mailbox = Mailbox()
        self.replay: Replay | None = None
        """It is set once the match is over."""
        super().__init__(live_page(), port, _Handler)


class _Handler(PageHandler):
    server: LiveServer

    def do_GET(self) -> None:
        if self.name == "replay.json" and self.server.replay is not None:
            self.send_body(b"".join(self.server.replay.json_parts()), JSON)
        else:
            super().do_GET()

    def do_POST(self) -> None:
        # A browser names the page that a POST comes from, and no page can forge that.
        if self.headers.get("Origin") != f"http://{self.headers['Host']}":
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.name != "command":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif (command := self._read_command()) is None:
            self.send_error(HTTPStatus.BAD_REQUEST)
        else:
            self.send_body(msgspec.json.encode(self.server.mailbox.ask(command)), JSON)

    def _read_command(self) -> Command | None:
        try:
            size = int(self.headers.get("Content-Length", ""))
            return _commands.decode(self.rfile.read(size)) if 0 < size <= MAX_COMMAND_BYTES else None
        except (ValueError, RecursionError):
            return None
