"""The web server, which is Waitress."""

import errno
import gc
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.wsgi import get_wsgi_application
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from foray.errors import ForayError
from foray.files import MIB
from foray.server.folder import ContestFolder
from foray.viewer.bundle import playback_path

THREADS = 12
CONNECTIONS = 480
"""Windows can watch 512 sockets at once."""
IDLE_SECONDS = 20
LEAST_BODY_MIB = 64
"""Up to this size a body is read, so that its sender can be told the limit. A larger one is cut off."""


class _Body(OverflowableBuffer):
    """A large body waits in a temporary file. If that fails, the rest is still read, so that its sender can be told."""

    errno = 0

    def append(self, s: bytes) -> None:
        try:
            if not self.errno:
                super().append(s)
        except OSError as error:
            # With no room in any of its folders, `tempfile` says that it has found none.
            self.errno = error.errno if error.errno and error.errno != errno.ENOENT else errno.ENOSPC
            with suppress(OSError):
                self.close()
            self.buf = None


class _StampingParser(HTTPRequestParser):
    """It notes when the last byte of a request came, so that waiting for a thread cannot make an upload late."""

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        self._body = _Body(self.adj.inbuf_overflow)
        if self.body_rcv is not None:
            self.body_rcv.buf = self._body

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and not self.error and not self.empty:
            self.headers["FORAY_STAMP"] = f"{time.time()!r} {self._body.errno}"  # type: ignore[index]
        return consumed


class _StampingChannel(HTTPChannel):
    parser_class = _StampingParser


@contextmanager
def only_server(folder: ContestFolder) -> Iterator[None]:
    with (folder.path / "serve.lock").open("wb") as file:
        if not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
            raise ForayError(f"{folder.path} is being served already, at {folder.address}")
        yield


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise ForayError(f"cannot listen on {host}, port {port}: {cause}; give another --host or --port") from None


def is_private(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


def serve(folder: ContestFolder, listener: socket.socket) -> None:
    """Answer requests until the process is interrupted."""
    url, proxy = folder.settings.server.url, dict[str, Any]()
    if url:
        own = "::1" if listener.family == socket.AF_INET6 else "127.0.0.1"
        proxy = {"url_scheme": url.partition(":")[0].lower(), "trusted_proxy": own}
        proxy["trusted_proxy_headers"] = {"x-forwarded-for"}
    # On loopback, a foreign name is a page's trick to reach this machine. On a network, any name may be ours.
    settings.ALLOWED_HOSTS += [listener.getsockname()[0]] if url or is_private(listener) else ["*"]
    server: Any = create_server(
        _with_stamp(get_wsgi_application()),
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=2,
        asyncore_use_poll=True,
        max_request_body_size=max(LEAST_BODY_MIB, 2 * folder.settings.limits.upload_mib) * MIB,
        log_socket_errors=False,
        ident="Foray",
        **proxy,
    )
    server.channel_class = _StampingChannel
    Thread(target=_build_viewer, daemon=True).start()
    gc.freeze()  # Or now and then a page would wait while the collector went through all of Django.
    with suppress(KeyboardInterrupt):
        server.run()


def _build_viewer() -> None:
    """With a new cache, the first people to watch a match would each wait for it to be compiled."""
    with suppress(ForayError, OSError):
        playback_path()


def _with_stamp(application: Any) -> Any:
    """Give the stamp keys that no header can have, so that the pages may trust it under any server."""

    def stamped(environ: dict[str, Any], start_response: Any) -> Any:
        arrived, failure = environ.pop("HTTP_FORAY_STAMP").split()
        environ["foray.arrived"], environ["foray.errno"] = float(arrived), int(failure)
        return application(environ, start_response)

    return stamped
