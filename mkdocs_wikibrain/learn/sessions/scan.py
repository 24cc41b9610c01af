"""One pass over a session without a model: its statements, requests and errors, the pages it saw, and its clients."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from ...pages.text import one_line, unescape_html
from ...triggers.requests import requested_rules
from ...wiki.wiki import Wiki
from ..model.quotes import normalize_words
from ..proposer import Proposer
from ..transcripts.messages import UUID
from .failed_calls import Failure
from .field_extraction import extract_statements
from .learnings import MAX_STATEMENTS, Statement
from .transcript import CITATION, Turn

MENTION = re.compile(r"(?<![\w./-])[\w./-]{1,300}\.md\b")
# The head of a bundle, and a line of `wiki_query` or `wiki_list`.
_BUNDLE_HEADER = re.compile(
    r"(?m)^[ \t>]*(?:(?:Agent|Role|Team): .*\n[ \t>]*)?Client: (.+)\n[ \t>]*\n[ \t>]*# .*\n[ \t>]*Source: "
)
_HIT = re.compile(r"(?m)^(\S{1,300}\.md): ")
# The part that surely belongs to a cited page: headings, fields and lists, up to the first other line.
_PASSAGE = re.compile(r"(?>\n[ \t>]*+(?:(?:#|[-*] |[A-Z_]+:).*)?(?=\n|\Z))*+")
_NO_TOPIC = re.compile(r"<|Script started|(?:Agent|Role|Team|Client|Source|Updated): ")
_MAX_PAGES = 20
_MAX_FAILURES = 50
# Confidences. An error that is seen once is tentative.
_REQUESTED, _SEEN_ONCE = 0.95, 0.4


class SessionScan:
    def __init__(self, wiki: Wiki, turns: Iterable[Turn]) -> None:
        self.topic = ""
        # The clients whose pages the session was given or opened.
        self.clients: set[str] = set()
        # The session id under which it reported learnings itself.
        self.reported_as = ""
        self.is_cut_short = False
        self.unread: list[str] = []
        self._wiki, self._pages, self._given = wiki, dict[str, None](), set[str]()
        self._stated: dict[str, Statement] = {}
        self._failures: dict[str, Statement] = {}
        for turn in turns:
            for failure in turn.failures:
                self._note_failure(failure, _read_origin(turn))
            if turn.role == "reported":
                self.reported_as = self.reported_as or one_line(turn.text, 200)
            elif turn.role == "unread":
                self.unread.append(one_line(turn.text))
            else:
                self._note_pages(turn)
                self._note_statements(turn)

    def _note_failure(self, failure: Failure, origin: str) -> None:
        """An error counts once in a session, at its first occurrence and with its first fix."""
        earlier = self._failures.get(failure.key)
        if earlier and earlier.failure and failure.has_fix and not earlier.failure.has_fix:
            self._failures[failure.key] = replace(earlier, failure=failure)
        elif not earlier and len(self._failures) < _MAX_FAILURES:
            self._failures[failure.key] = Statement(
                "pitfall", failure.message, _SEEN_ONCE, origin=origin, failure=failure
            )

    def failures(self) -> list[Statement]:
        """What a test or a compiler finds is work in progress, unless another command avoided it."""
        return [
            each
            for each in self._failures.values()
            if each.failure and (each.failure.kind != "work" or each.failure.worked)
        ]

    def _note_pages(self, turn: Turn) -> None:
        wiki, text = self._wiki, turn.text
        seen = [found[1] for found in CITATION.finditer(text)] if "Source: " in text else []
        clients = [wiki.place(path).client for path in seen] + (_BUNDLE_HEADER.findall(text) if seen else [])
        if ".md" in text:
            seen += (_HIT if turn.role == "given" else MENTION).findall(text)
        for name in seen:
            endings = (name.split("/", cut)[-1] for cut in range(name.count("/") + 1))
            if path := next(filter(wiki.files.__contains__, endings), None):
                self._pages[path] = None
                # A name in a listing or in passing shows nothing of the page.
                if turn.role in ("given", "call"):
                    clients.append(wiki.place(path).client)
        self.clients.update(client for client in clients if client and client in wiki.clients)

    def _note_statements(self, turn: Turn) -> None:
        text = turn.text
        if turn.role == "given":
            self._given.update(_normalize(each.summary) for each in extract_statements(text))
        if turn.role not in ("user", "assistant", "notes"):
            return
        if not self.topic and turn.role != "assistant":
            lines = (line.strip(" #>$*") for line in text[:5000].split("\n"))
            self.topic = one_line(next((each for each in lines if " " in each and not _NO_TOPIC.match(each)), ""), 200)
        # Text pasted from a page is not a learning. An unchanged page is compared with the wiki later; a changed one
        # survives only in this copy, so record it here.
        for cited in CITATION.finditer(text) if "Source: " in text else ():
            is_unchanged = cited[1] in self._wiki.files and cited[2] == str(
                self._wiki.freshness.updated(cited[1]) or "unknown"
            )
            if not is_unchanged and (passage := _PASSAGE.match(text, cited.end())):
                self._given.update(_normalize(each.summary) for each in extract_statements(passage[0]))
        origin, statements = _read_origin(turn), list(extract_statements(text))
        for rule in requested_rules(text) if turn.role == "user" else ():
            # A request may also be stated in fields, which then give its wording.
            stated = [each for each in statements if _normalize(each.summary) in _normalize(rule)]
            statements = [each for each in statements if each not in stated]
            statements += (
                replace(each, confidence=_REQUESTED, quote=rule, is_requested=True)
                for each in stated or [Statement("rule", rule, _REQUESTED)]
            )
        for each in statements:
            if (words := _normalize(each.summary)) in self._stated or len(self._stated) < MAX_STATEMENTS:
                # A statement counts if the session made it before it was given the same text.
                earlier = self._stated.get(words, each)
                each = replace(each, is_requested=True, quote=earlier.quote) if earlier.is_requested else each
                if words not in self._given and (each.fix or not earlier.fix):
                    self._stated[words] = replace(each, origin=origin)
            else:
                self.is_cut_short = True

    def stated(self, proposer: Proposer) -> list[Statement]:
        wiki = proposer.wiki
        seen = (
            "".join(_normalize(wiki.store.text(path)) for path in self._pages if path in wiki.pages)
            if self._stated
            else ""
        )
        return [
            each for words, each in self._stated.items() if words not in seen and not is_in_wiki(proposer, each.summary)
        ]

    def touched(self, proposer: Proposer) -> list[str]:
        return [path for path in self._pages if path in proposer.wiki.live][:_MAX_PAGES]


def _read_origin(turn: Turn) -> str:
    """Only a real UUID can be trusted to mean one message."""
    return turn.uuid if UUID.fullmatch(turn.uuid) else ""


def _normalize(text: str) -> str:
    return normalize_words(unescape_html(text))


def is_in_wiki(proposer: Proposer, text: str) -> bool:
    """Whether the wiki has these exact words, so that the session most likely copied them."""
    words = _normalize(text)
    return any(words in _normalize(proposer.wiki.store.text(path)) for path in proposer.related(text))
