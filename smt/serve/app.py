"""The routes, and who may use them.

With no API key, only this machine's own programs and the server's own page get an answer. Requests
are parsed and answered on worker threads, so that a long one holds up no other.
"""

import asyncio
import base64
import hashlib
import hmac
import re
import traceback
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from smt.core.errors import SmtError
from smt.core.report import log
from smt.serve import files, protocols
from smt.serve.catalogue import Catalogue
from smt.serve.fields import Fields, RefusedError
from smt.serve.services import ModelLike
from smt.viz.page import render_page

MOST_BODY_BYTES = 1 << 20
WAIT_SECONDS = 30
"""How long a client has for a request's head, for its body, and to take the reply."""
# Short requests have threads of their own, so they never queue behind a long one. They are few,
# because about half of a short request is Python, and more only fight over the interpreter lock.
_SHORT_BYTES, _SHORT_THREADS, _LONG_THREADS = 1000, 2, 8
_UPLOADS_AT_ONCE = 4
_THIS_MACHINE = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

Endpoint = Callable[[Request], Awaitable[Response]]
Answer = Callable[[Catalogue, Fields], object]


def create_app(
    models: Iterable[ModelLike], *, api_key: str | None = None, learn: bool = False
) -> Starlette:
    """The server as an ASGI application. With `learn`, its translators take corrections."""
    catalogue = Catalogue(models)
    for service in catalogue.services:
        if learn:
            service.prepare_to_learn()
        service.warm_up()
        verb = "translate" if service.translates else "align"
        log.info("Ready to %s from %s to %s.", verb, service.source, service.target)
    gate = _Gate(catalogue, api_key or None)
    downloads = files.Downloads()
    translate_file = partial(files.translate_file, downloads)
    settings = files.settings(catalogue, needs_key=bool(api_key), learns=learn)
    suggest = protocols.suggest if learn else protocols.refuse_suggestion
    return Starlette(
        routes=[
            Route("/translate", gate.answering(protocols.translate), methods=["POST"]),
            Route("/translate", gate.answering(protocols.apertium), methods=["GET"]),
            Route("/translate_file", gate.uploading(translate_file), methods=["POST"]),
            Route("/download_file/{name}", gate.downloading(downloads)),
            Route("/complete", gate.answering(protocols.complete), methods=["POST"]),
            Route("/suggest", gate.answering(suggest), methods=["POST"]),
            Route("/detect", gate.answering(protocols.detect), methods=["POST"]),
            Route("/align", gate.answering(protocols.align), methods=["POST"]),
            Route("/explain", gate.answering(protocols.explain), methods=["POST"]),
            # These hold no one's text, and Weblate sends no key for the languages.
            Route("/languages", gate.fixed(_json(protocols.languages(catalogue)))),
            Route("/frontend/settings", gate.fixed(_json(settings))),
            Route("/health", gate.fixed(_json({"status": "ok"}))),
            Route("/", gate.fixed(_page(catalogue, needs_key=bool(api_key)))),
        ],
        exception_handlers={HTTPException: _no_such_route},
    )


class _Gate:
    """Makes endpoints that check the caller, and that turn every failure into a reply."""

    def __init__(self, catalogue: Catalogue, key: str | None) -> None:
        self.catalogue = catalogue
        self.short_lane = ThreadPoolExecutor(_SHORT_THREADS)
        self.long_lane = ThreadPoolExecutor(_LONG_THREADS)
        self.key_digest = _digest(key) if key else None

    def fixed(self, response: Response) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            return self._refuse_other_sites(request) or response

        return endpoint

    def downloading(self, downloads: files.Downloads) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            if refusal := self._refuse_other_sites(request):
                return refusal
            if not (found := downloads.find(request.path_params["name"].partition(".")[0])):
                return _failure(request, 404, "There is no such file now. Translate it again.")
            saved = {"Content-Disposition": found.disposition}
            return Response(found.data, 200, _HEADERS | saved, "application/octet-stream")

        return endpoint

    def uploading(self, answer: Answer) -> Endpoint:
        """The key comes with the file, so only a few are read at a time."""
        answering = self.answering(answer, files.MOST_FILE_BYTES)
        turns = asyncio.Semaphore(_UPLOADS_AT_ONCE)

        async def endpoint(request: Request) -> Response:
            async with turns:
                return await answering(request)

        return endpoint

    def answering(self, answer: Answer, most_bytes: int = MOST_BODY_BYTES) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            try:
                if refusal := self._refuse_other_sites(request):
                    return refusal
                body = await _read_body(request, most_bytes)
                is_short = len(body) + len(request.scope["query_string"]) <= _SHORT_BYTES
                lane = self.short_lane if is_short else self.long_lane
                work = partial(self._answer, answer, request, body)
                return await asyncio.get_running_loop().run_in_executor(lane, work)
            except SmtError as error:
                return _failure(request, getattr(error, "status", 400), str(error))
            except Exception as error:
                # The exception's own message may quote the text, so only its place is logged.
                place = "".join(traceback.format_tb(error.__traceback__))
                log.error("A request failed with %s:\n%s", type(error).__name__, place)
                return _failure(request, 500, "The server failed on this request.")

        return endpoint

    def _answer(self, answer: Answer, request: Request, body: bytes) -> Response:
        content_type = request.headers.get("content-type", "")
        fields = Fields.parse(request.scope["query_string"], content_type, body, _address(request))
        if self.key_digest:
            key = fields.text("api_key", "") or fields.text("key", "")
            if not hmac.compare_digest(_digest(key), self.key_digest):
                raise RefusedError(403, "The API key is missing or wrong.")
        return _json(answer(self.catalogue, fields))

    def _refuse_other_sites(self, request: Request) -> Response | None:
        """A site can point its own name at this machine, but cannot forge Host or Origin."""
        if self.key_digest:
            return None
        host = request.headers.get("host", "localhost")
        is_own_page = request.headers.get("origin", f"//{host}").partition("//")[2] == host
        # A script or image tag sends no Origin. Following a link to the page is harmless.
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_embedded = is_foreign and request.scope["path"] != "/"
        if _THIS_MACHINE.fullmatch(host) and is_own_page and not is_embedded:
            return None
        message = (
            "Without SMT_API_KEY set, the server answers only at localhost, and no other site."
        )
        return _failure(request, 403, message)


def _address(request: Request) -> str:
    address = str(request.base_url)
    is_behind_tls = request.headers.get("x-forwarded-proto") == "https"
    return address.replace("http:", "https:", 1) if is_behind_tls else address


def _digest(key: str) -> bytes:
    """Digests compare in constant time whatever the keys' lengths."""
    # OmegaT does not escape its key, so a plus sign arrives as a space.
    return hashlib.sha256(key.replace(" ", "+").encode(errors="surrogateescape")).digest()


async def _read_body(request: Request, most_bytes: int) -> bytes:
    too_large = RefusedError(413, f"The request is over the limit of {most_bytes:,} bytes.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > most_bytes:  # `int` refuses long numbers
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(WAIT_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    raise too_large
    except (TimeoutError, ClientDisconnect) as error:
        raise RefusedError(408, "The request did not arrive in full.") from error
    return bytes(body)


def _json(value: object, status: int = 200) -> Response:
    # Unless told the charset, OmegaT reads the reply to a POST as Latin-1.
    return JSONResponse(value, status, _HEADERS, "application/json; charset=utf-8")


def _failure(request: Request, status: int, message: str) -> Response:
    if request.method != "GET" or request.scope["path"] != "/translate":
        return _json({"error": message}, status)
    reply = {"responseStatus": status, "responseData": None, "responseDetails": message}
    # OmegaT takes any HTTP status but 200 to mean "server not found", and shows no details.
    is_omegat = request.headers.get("user-agent", "").startswith(("Java", "OmegaT"))
    return _json(reply | {"error": message}, 200 if is_omegat else status)


def _no_such_route(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    headers = _HEADERS | dict(error.headers or {})
    return JSONResponse({"error": f"{error.detail}."}, error.status_code, headers)


def _page(catalogue: Catalogue, needs_key: bool) -> Response:
    page = render_page(
        "live.html",
        Path(__file__).with_name("assets"),
        title="Translate",
        summary="Type, and see how the model gets its answer.",
        services=catalogue.services,
        needs_key=needs_key,
    )
    script = page.partition('<script type="module">')[2].partition("</script>")[0]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
    return HTMLResponse(page, headers=_HEADERS | {"Content-Security-Policy": policy})
