"""`/metrics`, `/healthz` and `/readyz`."""

import socket
import socketserver
import threading
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from healer.errors import HealerError


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def handle_error(self, request: object, client_address: object) -> None:
        """A client that hangs up is not worth a traceback."""


def serve(listen: str, registry: CollectorRegistry, checks: Mapping[str, Callable[[], bool]]) -> Server:
    """Start answering in a thread. `checks` are by path."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                self._answer(HTTPStatus.OK, generate_latest(registry))
            elif path in checks:
                self._answer(HTTPStatus.OK if checks[path]() else HTTPStatus.SERVICE_UNAVAILABLE)
            else:
                self._answer(HTTPStatus.NOT_FOUND)

        def _answer(self, status: HTTPStatus, body: bytes | None = None) -> None:
            body = body or f"{status.phrase}\n".encode()
            self.send_response(status)
            self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Scrapes would drown the log."""

    host, _, port = listen.rpartition(":")
    Server.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        server = Server((host.strip("[]"), int(port)), Handler)
    except OSError as error:
        raise HealerError(
            f"cannot listen on {listen} ({error.strerror}): stop what uses it, or choose another with --listen"
        ) from None
    threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
    return server
