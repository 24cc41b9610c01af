"""Posting important changes to a chat channel, in Slack's format. Each scope has its own channel."""

from html import escape

import httpx

from ...edit.review.proposals import read_proposals
from ...errors import WikibrainError
from ...lint.finding import Finding
from ...pages.text import one_line
from ...wiki.wiki import Wiki
from ..evolution import is_dispute
from ..proposer import digest
from .last_run import LastRun
from .records import own_pages

_MANY_STALE, _MAX_LISTED, _TIMEOUT_SECONDS = 5, 10, 15


def post_updates(wiki: Wiki, client: str | None, findings: list[Finding], last_run: LastRun) -> bool:
    """Post what is new, and return whether there was anything. After a failure, the next run posts it again."""
    if not (url := wiki.settings.client_webhooks.get(client) if client else wiki.settings.webhook):
        return False
    stale = list(filter(wiki.freshness.is_stale, own_pages(wiki, client)))
    topics = {
        "New contradictions": _list_contradictions(wiki, client, findings),
        "New orphans": {each.path: each.path for each in findings if each.rule == "orphan"},
        f"Stale pages: {len(stale)}, of which new": {path: path for path in stale if len(stale) > _MANY_STALE},
    }
    posted, marks, lines = set(last_run.told.get(client or "", ())), set[str](), list[str]()
    for number, (topic, entries) in enumerate(topics.items()):
        by_mark = {digest(number, key): each for key, each in entries.items()}
        marks |= by_mark.keys()
        if new := [each for mark, each in by_mark.items() if mark not in posted]:
            lines += [f"*{topic}: {len(new)}*", *(f"• {_escape(each)}" for each in new[:_MAX_LISTED])]
    if lines:
        name = ", ".join(filter(None, (wiki.project.site.name, client)))
        _post(url, "\n".join([f"wikibrain: {_escape(name)}", *lines]))
    last_run.told[client or ""] = sorted(marks)
    return bool(lines)


def _list_contradictions(wiki: Wiki, client: str | None, findings: list[Finding]) -> dict[str, str]:
    """A dispute is news when it is proposed, and not once more when it is accepted."""
    found = {}
    for each in (each for each in findings if each.rule == "contradiction"):
        line = f"{each.path}: {each.message}"
        found[each.path if is_dispute(each.path) else line] = line
    for proposal in (each for each in read_proposals(wiki.project) if each.client == client):
        for path in filter(is_dispute, proposal.targets):
            found.setdefault(path, f"{proposal.context} (proposal {proposal.id})")
    return found


def _escape(text: str) -> str:
    """Slack reads `<!channel>` and `<url|label>` in whatever is not escaped."""
    return escape(one_line(text, 300), quote=False)


def _post(url: str, text: str) -> None:
    """The URL is a secret, so no message has it."""
    try:
        response = httpx.post(url, json={"text": text}, timeout=_TIMEOUT_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise WikibrainError(f"the webhook cannot be reached ({type(error).__name__}); check its setting") from None
    if not response.is_success:
        raise WikibrainError(f"the webhook answered {response.status_code}; the news will be posted by the next run")
