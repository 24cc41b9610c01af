"""What a model finds in a session, and the page that a remark is about."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from ...errors import WikibrainError
from ...recall.bundle.injection import inject
from ...wiki.links.lookup import find_page
from ..model import prompts
from ..model.client import Model
from ..model.quotes import QuoteChecker
from ..proposer import Proposer
from .learnings import Learning, Statement
from .scan import MENTION, is_in_wiki
from .transcript import Turn

_MAX_EARLIER = 40
_CONTEXT_TOKENS = 2_000


class Found(Struct):
    type: Literal["pitfall", "rule", "decision", "fact", "procedure"]
    summary: str
    quote: str
    confidence: Annotated[float, Meta(ge=0, le=1)]
    impact: str = ""
    fix: str = ""
    details: str = ""
    domain: str = ""
    entity: str = ""
    same_as: int | None = None


class Remark(Struct):
    page: str
    summary: str
    quote: str


class SessionDigest(Struct):
    learnings: list[Found]
    contradictions: list[Remark] = []
    confirmations: list[Remark] = []


def format_turns(turns: Iterable[Turn]) -> Iterator[str]:
    """The lines that a model reads."""
    for turn in (each for each in turns if each.role not in ("given", "reported", "unread")):
        yield from f"[{turn.role}]\n{turn.text}\n\n".splitlines(keepends=True)


def recall_passages(proposer: Proposer, text: str) -> str:
    """The wiki's passages that are relevant to a text, for a model to compare it with."""
    reader, searcher = proposer.open_wiki.reader_and_searcher(None, proposer.client)
    bundle = inject(reader, searcher, proposer.open_wiki.line_counts, text[:25_000], None, (), _CONTEXT_TOKENS)
    return "".join(
        each.text for each in bundle.included if each.tier in ("pitfalls", "task") and each.path in proposer.wiki.live
    )


def extract_with_model(
    model: Model, proposer: Proposer, chunk: str, earlier: list[Learning]
) -> tuple[list[Statement], int]:
    """The statements that the model supports with a quote, and the number dropped for lack of one."""
    earlier = [each for each in earlier if not each.says.is_remark][-_MAX_EARLIER:]
    material = {
        "wiki-pages": recall_passages(proposer, chunk),
        "domains": ", ".join(sorted(proposer.wiki.groups.by_domain)[:50]),
        "earlier-learnings": "\n".join(
            f"{number}. {each.says.summary[:200]}" for number, each in enumerate(earlier, 1)
        ),
        "session": chunk,
    }
    reading = model.ask(prompts.LEARN, material, SessionDigest)
    names = {number: each.id for number, each in enumerate(earlier, 1)}
    found = [
        Statement(
            each.type, each.summary, each.confidence, each.details, each.impact, each.fix, each.domain, each.entity,
            each.quote, names.get(each.same_as or 0, ""),
        )
        for each in reading.learnings
    ]  # fmt: skip
    found += [
        Statement("contradiction", each.summary, 0.7, subject=each.page, quote=each.quote)
        for each in reading.contradictions
    ]
    found += [
        Statement("confirmation", each.summary, 0.7, subject=each.page, quote=each.quote)
        for each in reading.confirmations
    ]
    source = QuoteChecker(chunk, proposer.analyzer)
    kept = [each for each in found if source.supports(each.text, each.quote) and not is_in_wiki(proposer, each.quote)]
    return kept, len(found) - len(kept)


def attach_page(proposer: Proposer, statement: Statement) -> Statement | None:
    """A contradiction or a confirmation, with the path of the page that it means. None if there is no such page."""
    if not statement.is_remark:
        return statement
    mentioned = MENTION.findall(statement.summary)
    for name in [statement.subject] if statement.subject else [statement.summary, *mentioned]:
        try:
            return replace(statement, subject=find_page(proposer.wiki, name))
        except WikibrainError:
            continue
    page = None if statement.subject else proposer.page_about(statement.summary)
    return replace(statement, subject=page) if page else None
