"""What a preview on this machine answers live: a task's bundle, the hook's answer, and the pending proposals.

None can be built ahead. Proposals are outside the docs folder, so a new one sets off no rebuild.
"""

import datetime
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from html import escape
from typing import Any
from urllib.parse import urlsplit

from ..brain import Brain
from ..errors import WikibrainError
from ..hosts.trial import try_call
from ..publish.views.unused_pages import explain_unused
from ..publish.views.view import render
from ..recall.reader import reader_of
from ..settings.addresses import is_loopback
from ..wiki.wiki import Wiki
from .actions import with_actions
from .forms import FormError, read_form
from .live import INJECT_ROUTE, Application, StartResponse, respond

_MAX_PROPOSALS = 30
_ONLY_LOCALHOST = (
    "This preview shows every client, so it answers only to localhost. "
    "To reach it by another name, run mkdocs serve --dev-addr 0.0.0.0:8000, which withholds clients."
)


class Preview:
    def __init__(self, wiki: Callable[[], Wiki]) -> None:
        """`wiki` gives the wiki as the site was last built from it."""
        self._wiki = wiki
        self._brain: Brain | None = None
        self._lock = threading.Lock()

    def _current(self) -> Brain:
        with self._lock:
            if self._brain is None:
                self._brain = Brain(lambda: self._wiki().project)
            else:
                self._brain.refresh()
            return self._brain

    def _may_have_proposals(self) -> bool:
        """Most wikis have none, and then a preview need not load the wiki a second time."""
        return (self._wiki().project.state_dir / "pending").is_dir()

    def proposal_dates(self) -> list[datetime.date]:
        try:
            return [each.time.date() for each in self._current().proposals()] if self._may_have_proposals() else []
        except (WikibrainError, OSError):
            # The proposals page shows the error.
            return []

    def proposals(self) -> str:
        reviews, pending, problems = [], [], []
        try:
            if self._may_have_proposals():
                brain = self._current()
                pending, problems = brain.proposals(), brain.damaged_proposals()
        except (WikibrainError, OSError) as error:
            problems = [str(error)]
        for each in pending[:_MAX_PROPOSALS]:
            try:
                reviews.append(brain.proposal(each.id))
            except (WikibrainError, OSError) as error:
                problems.append(f"Proposal {each.id} cannot be shown: {error}")
        return render("proposals", reviews=reviews, newer=pending[_MAX_PROPOSALS:], problems=problems)

    def wrap(self, site: Application, mount_path: str, url_of: Callable[[str], str | None]) -> Application:
        """`url_of` gives the address of a view, or None for one that is turned off."""
        site = with_actions(site, mount_path, self._current)

        def application(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
            # The preview shows every client, so refuse other host names (DNS rebinding) and other origins.
            if not _is_local_request(environ):
                return respond(start_response, "403 Forbidden", _ONLY_LOCALHOST)
            path = environ["PATH_INFO"].removeprefix(mount_path)
            if path == INJECT_ROUTE and environ["REQUEST_METHOD"] == "POST" and url_of("context"):
                return respond(start_response, *self._try(environ))
            return site(environ, start_response)

        return application

    def _try(self, environ: dict[str, Any]) -> tuple[str, str]:
        """The status and HTML for a task or a tool call.

        The engine's errors get a 200 too, since the page shows the message in the answer's place.
        """
        try:
            form = read_form(environ)
            return "200 OK", self._trial(form) if "call" in form else self._bundle(form)
        except FormError as error:
            return error.status, _banner(str(error))
        except (WikibrainError, OSError) as error:
            return "200 OK", _banner(str(error))

    def _trial(self, form: dict[str, str]) -> str:
        agent, client = form.get("call_agent"), form.get("call_client")
        trial = try_call(self._wiki(), form["call"], form.get("text", ""), agent, client)
        return render("trial", agent=agent, client=client, trial=trial)

    def _bundle(self, form: dict[str, str]) -> str:
        budget = form.get("budget")
        if budget is not None and not re.fullmatch("[0-9]{1,9}", budget):
            raise WikibrainError("The budget must be a whole number.")
        bundle = self._current().inject(
            form.get("task", ""),
            form.get("agent"),
            form.get("client"),
            int(budget) if budget else None,
            work_type=form.get("work_type"),
            record=False,
            # The form has a list of clients, so it needs no hint about the command line.
            permitted_clients=(),
        )
        reader = reader_of(self._wiki(), form.get("agent"), form.get("client"))
        left_out = explain_unused(reader.wiki, form.get("task", ""))
        left_out = {each.path: each.reason for each in bundle.omitted} | left_out
        by_tier: Counter[str] = Counter()
        for each in bundle.included:
            by_tier[each.tier] += each.tokens
        return render("bundle", asked=form, left_out=left_out, bundle=bundle, by_tier=by_tier, total=bundle.tokens)


def _is_local_request(environ: dict[str, Any]) -> bool:
    host, origin = environ.get("HTTP_HOST", "localhost"), environ.get("HTTP_ORIGIN")
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "") and (origin is None or urlsplit(origin).netloc == host)
    except ValueError:
        return False


def _banner(message: str) -> str:
    return f'<p class="wikibrain-banner">{escape(message)}</p>'
