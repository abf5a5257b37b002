"""Serves one page on loopback. It never touches the disk, so there is nothing else to ask it for."""

from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from foray.errors import ForayError

HOST = "127.0.0.1"
LOCAL_NAMES = (HOST, "localhost")


class PageServer(ThreadingHTTPServer):
    """A server of one page. With port 0, it listens on any free port."""

    def __init__(self, page: bytes, port: int = 0) -> None:
        self.page = page
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise ForayError(f"cannot listen on port {port}: {error.strerror}") from None

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: PageServer

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        # A web site could otherwise read the match, by pointing its own name at this machine.
        if self.headers.get("Host", "").partition(":")[0].lower() not in LOCAL_NAMES:
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path.partition("?")[0] != "/":
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(self.server.page)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(self.server.page)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are of no interest to someone who is watching a match."""
