"""Listen on an address, and serve until interrupted."""

import asyncio
import ipaddress
import os
import socket
from collections.abc import Iterable

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from smt.core.errors import SmtError
from smt.core.report import log
from smt.serve.app import WAIT_SECONDS, create_app
from smt.serve.services import ModelLike

# OmegaT sends its text in the address, where a character takes up to nine bytes.
_MOST_HEADER_BYTES = 128 * 1024


def serve(
    models: Iterable[ModelLike],
    host: str = "127.0.0.1",
    port: int = 5000,
    *,
    api_key: str | None = None,
    learn: bool = False,
) -> None:
    """Serve the models. Port 0 takes any free port. Beyond loopback, a key is required."""
    with _listen(host, port, has_key=bool(api_key)) as listener:
        config = uvicorn.Config(
            create_app(models, api_key=api_key, learn=learn),
            http=_Connection,  # the other parser puts no limit on headers
            h11_max_incomplete_event_size=_MOST_HEADER_BYTES,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=0,
            # uvicorn's own messages quote addresses, and so users' text and keys.
            access_log=False,
            log_config=None,
            log_level="critical",
        )
        address, port = listener.getsockname()[:2]
        shown = f"[{address}]" if ":" in address else address
        log.info("Serving on http://%s:%d/ until Ctrl-C.", shown, port)
        uvicorn.Server(config).run([listener])


class _Connection(H11Protocol):
    """Drops a client that stalls. uvicorn's own timer stops at the first byte of a request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._start_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _start_timer(self) -> None:
        self._timer = self.loop.call_later(WAIT_SECONDS, self._drop_if_stalled)

    def _drop_if_stalled(self) -> None:
        if self.cycle and not self.cycle.response_complete and not self.flow.write_paused:
            self._start_timer()  # The application has the request, and times its body itself.
        else:
            self.transport.abort()


def _listen(host: str, port: int, has_key: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda option: option[0] != socket.AF_INET)
        if not has_key and not ipaddress.ip_address(address[0]).is_loopback:
            raise SmtError(
                f"Other machines can reach {host}, so the server needs an API key there. "
                "Set the environment variable SMT_API_KEY, or leave out --host."
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "there is no such host"
        raise SmtError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
