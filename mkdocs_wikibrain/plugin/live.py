"""What `mkdocs serve` answers at the time of a request: views that change without a rebuild, and a failed rebuild."""

import contextlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..publish.views.view import render

Headers = list[tuple[str, str]]
StartResponse = Callable[[str, Headers], Any]
Application = Callable[[dict[str, Any], StartResponse], Iterable[bytes]]

INJECT_ROUTE = "wikibrain/inject"

_OPEN, _CLOSE = "<!-- wikibrain:live -->", "<!-- /wikibrain:live -->"
_REGION = re.compile(f"{_OPEN}.*{_CLOSE}".encode(), re.S)
_MAX_ERRORS = 20


def live_region(html: str) -> str:
    """Mark a part of a page that `with_live_views` draws again for each request."""
    return _OPEN + html + _CLOSE


def with_live_views(
    site: Application, mount_path: str, view_at: Callable[[str], Callable[[], str] | None]
) -> Application:
    """`view_at` gives what draws the live view at an address, or None for any other page."""

    def application(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        address = environ["PATH_INFO"].removeprefix(mount_path).removesuffix("index.html")
        if not view_at(address):
            return site(environ, start_response)
        statuses: list[str] = []
        page = b"".join(site(environ, lambda status, _: statuses.append(status)))
        # Asked again, since the request may have waited for a rebuild.
        if draw := view_at(address):
            page = _REGION.sub(lambda _: draw().encode(), page)
        return respond(start_response, statuses[0], page.decode())

    return application


class RebuildErrors(logging.Handler):
    """Why the last rebuild failed. MkDocs only logs it, and then serves an empty or outdated site."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self._logged: list[str] = []
        self._failure: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self._logged.append(record.getMessage())

    @contextlib.contextmanager
    def recording(self, logger: logging.Logger) -> Iterator[None]:
        self._logged = []
        logger.addHandler(self)
        try:
            yield
        except Exception as error:
            self._failure = [*self._logged[-_MAX_ERRORS:], str(error)]
            raise
        else:
            self._failure = []
        finally:
            logger.removeHandler(self)

    def wrap(self, site: Application, *, private: bool) -> Application:
        """Show the failure in place of every page. Its text may name any client, so only a private preview has it."""

        def application(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
            if not environ["PATH_INFO"].endswith(("/", ".html")):
                return site(environ, start_response)
            started: list[tuple[str, Headers]] = []
            # This waits for a rebuild that is under way.
            body = site(environ, lambda status, headers: started.append((status, headers)))
            if not (failure := self._failure):
                start_response(*started[0])
                return body
            getattr(body, "close", list)()
            page = render("failure", errors=failure if private else [])
            return respond(start_response, "500 Internal Server Error", page)

        return application


def respond(start_response: StartResponse, status: str, html: str) -> list[bytes]:
    body = html.encode()
    start_response(status, [("Content-Type", "text/html; charset=utf-8"), ("Content-Length", str(len(body)))])
    return [body]
