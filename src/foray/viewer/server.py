"""Serves one page on loopback. It never touches the disk, so there is nothing else to ask it for."""

import secrets
from contextlib import suppress
from hmac import compare_digest
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from foray.errors import ForayError

HOST = "127.0.0.1"
LOCAL_NAMES = (HOST, "localhost")


class PageHandler(BaseHTTPRequestHandler):
    server: "PageServer"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def parse_request(self) -> bool:
        """Refuse, whatever its method, a request that is not for this machine or not under the server's root."""
        if not super().parse_request():
            return False
        # A web site could otherwise read the match, by pointing its own name at this machine.
        if self.headers.get("Host", "").partition(":")[0].lower() not in LOCAL_NAMES:
            self.send_error(HTTPStatus.FORBIDDEN)
            return False
        root = self.server.root
        if not compare_digest(self.path[: len(root)].encode(), root.encode()):
            self.send_error(HTTPStatus.NOT_FOUND)
            return False
        return True

    @property
    def name(self) -> str:
        """What is asked for, under the root. The page's own name is empty."""
        return self.path.partition("?")[0].removeprefix(self.server.root)

    def do_GET(self) -> None:
        if self.name:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self.send_body(self.server.page, "text/html; charset=utf-8")

    def send_body(self, body: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are of no interest to someone who is watching a match."""


class PageServer(ThreadingHTTPServer):
    """A server of one page. With port 0, it listens on any free port.

    Unless it `is_open`, all that it serves lies under a secret path, which keeps out other users of the machine.
    """

    def __init__(
        self, page: bytes, port: int = 0, handler: type[PageHandler] = PageHandler, *, is_open: bool = False
    ) -> None:
        self.page = page
        self.root = "/" if is_open else f"/{secrets.token_urlsafe(16)}/"
        try:
            super().__init__((HOST, port), handler)
        except OSError as error:
            raise ForayError(f"cannot listen on port {port}: {error.strerror}") from None

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}{self.root}"
