"""Reviewing and confirming from a private preview's pages.

The controls stay hidden until a script shows them. The script and this run's token are added to each page as it is
served, so no built file holds either.
"""

import json
import secrets
from collections.abc import Callable, Iterable, Mapping
from html import escape
from importlib.resources import files as package_files
from typing import Any

from ..brain import Brain
from ..edit.formatting import result_lines
from ..edit.writer import WriteResult
from ..errors import WikibrainError
from ..pages.text import normalise_line_ends
from .forms import FormError, read_form
from .live import Application, Headers, StartResponse

ROUTE = "wikibrain/action"

_ASSETS = {f"{ROUTE}s.js": "text/javascript", f"{ROUTE}s.css": "text/css"}
_DONE = {"accept": "Accepted", "edit": "Accepted with your edit", "reject": "Rejected", "confirm": "Confirmed"}


def with_actions(site: Application, mount_path: str, brain: Callable[[], Brain]) -> Application:
    """The caller has checked the request's Host and Origin."""
    token, base = secrets.token_urlsafe(32), escape(mount_path + ROUTE)
    tags = f'<link rel="stylesheet" href="{base}s.css"><script src="{base}s.js" data-token="{token}"></script>'

    def application(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"].removeprefix(mount_path)
        if path in _ASSETS:
            asset = package_files("mkdocs_wikibrain.render") / "assets" / path.rpartition("/")[2]
            return _send(start_response, "200 OK", [("Content-Type", _ASSETS[path])], asset.read_bytes())
        if path != ROUTE:
            return _add_to_page(site, environ, start_response, tags.encode())
        status, answer = _answer(environ, token, brain)
        headers = [("Content-Type", "application/json"), ("Allow", "POST")]
        return _send(start_response, status, headers, json.dumps(answer).encode())

    return application


def _answer(environ: dict[str, Any], token: str, brain: Callable[[], Brain]) -> tuple[str, dict[str, str]]:
    if environ["REQUEST_METHOD"] != "POST":
        return "405 Method Not Allowed", {"error": "only POST is answered here"}
    if not secrets.compare_digest(environ.get("HTTP_X_WIKIBRAIN_TOKEN", "").encode(), token.encode()):
        return "403 Forbidden", {"error": "this page is not from this run of mkdocs serve; reload it"}
    try:
        form = read_form(environ)
        result = _apply(brain(), form)
    except FormError as error:
        return error.status, {"error": str(error)}
    except (WikibrainError, OSError) as error:
        return "409 Conflict", {"error": str(error)}
    _, *notes = result_lines(result)
    return "200 OK", {"message": "\n".join([f"{_DONE[form['action']]}: {result.path}", *notes])}


def _apply(brain: Brain, form: Mapping[str, str]) -> WriteResult:
    # The hash is that of the page as the person saw it.
    name, seen = form.get("id", ""), form.get("expected_hash")
    match form.get("action"):
        case "accept":
            return brain.accept(name, expected_hash=seen)
        case "edit":
            return brain.accept(name, normalise_line_ends(form.get("text", "")), expected_hash=seen)
        case "reject":
            return brain.reject(name, form.get("reason", ""))
        case "confirm":
            return brain.confirm(form.get("page", ""), expected_hash=seen)
    raise FormError(f"the action must be one of {', '.join(_DONE)}")


def _add_to_page(
    site: Application, environ: dict[str, Any], start_response: StartResponse, tags: bytes
) -> Iterable[bytes]:
    started: list[tuple[str, Headers]] = []
    body = site(environ, lambda status, headers: started.append((status, headers)))
    status, headers = started[0]
    if not dict(headers).get("Content-Type", "").startswith("text/html"):
        start_response(status, headers)
        return body
    page = b"".join(body)
    getattr(body, "close", list)()
    end = at if (at := page.rfind(b"</body>")) >= 0 else len(page)
    return _send(start_response, status, headers, page[:end] + tags + page[end:])


def _send(start_response: StartResponse, status: str, headers: Headers, body: bytes) -> list[bytes]:
    others = [(name, value) for name, value in headers if name != "Content-Length"]
    start_response(status, [*others, ("Content-Length", str(len(body)))])
    return [body]
