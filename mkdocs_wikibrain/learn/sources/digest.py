"""What a source says: as a model or the calling agent read it, or else as its own opening sentences."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...pages.headings import plain_text
from ...pages.parse import Document
from ...pages.safety.hidden import visible_line, visible_text
from ...pages.text import MAX_PAGE_BYTES, UnreadableError, one_line
from ..escaping import sentences
from ..model import prompts
from ..model.client import Model
from ..model.quotes import Quotable
from ..model.spending import OverCapError
from ..proposer import Proposer
from ..sessions.model_extraction import pages_for

_OPENING, _PLAIN_CLAIMS, _MOST_CLAIMS = 100_000, 8, 60


class Replaced(Struct):
    page: str
    quote: str
    whole_page: bool = False


class Claim(Struct):
    claim: str
    quote: str
    subject: str = ""
    is_entity: bool = False
    replaces: Replaced | None = None


class Digest(Struct):
    claims: list[Claim]
    title: str = ""
    kind: Literal["article", "paper", "transcript", "clipping", "idea", "bookmark"] = "article"
    summary: str = ""
    counter_arguments: list[str] = []
    data_gaps: list[str] = []


def _seen(text: str) -> str:
    """What a reader of the source sees, worked out a page's worth at a time."""
    return "".join(visible_text(text[at : at + MAX_PAGE_BYTES]) for at in range(0, len(text), MAX_PAGE_BYTES))


def plain_digest(text: str) -> Digest:
    """The first sentence of each of the first paragraphs."""
    text = _seen(text[:MAX_PAGE_BYTES]).lstrip("\n")
    try:
        document = Document(text[:_OPENING])
    except UnreadableError:  # past a limit that pages are held to
        document = Document(text[:2000].replace("[", "("), has_frontmatter=False)
    declared = document.frontmatter.values.get("title")
    title = visible_line(declared.data) if declared and isinstance(declared.data, str) else ""
    if not title:
        title = next((each.text for each in document.headings[:1] if each.level == 1), "")
    blocks = [
        document.text[each.start : each.end][:2000] for each in document.structure.blocks if each.kind == "Paragraph"
    ]
    firsts = [
        one_line(each, 400) for block in blocks or [document.body[:2000]] for each in sentences(plain_text(block))[:1]
    ]
    said = [each for each in firsts if len(each.encode()) > 25][:_PLAIN_CLAIMS] or firsts[:1]
    gap = "The key points are only the opening sentences of the source's first paragraphs."
    return Digest([Claim(each, each) for each in said], title, summary="".join(said[:1]), data_gaps=[gap])


def digest_with_model(model: Model, proposer: Proposer, text: str) -> tuple[Digest, int]:
    """Of as much of the source as the cap on spending allows, and how many claims did not quote it."""
    whole, read, dropped, text = Digest([]), 0, 0, _seen(text)
    for portion in model.portions(found[0] for found in re.finditer(r".*\n|.+", text)):
        try:
            part = model.ask(prompts.INGEST, {"wiki-pages": pages_for(proposer, portion), "source": portion}, Digest)
        except OverCapError:
            if not read:
                raise
            whole.data_gaps.append(f"The cap on spending let a model read only the first {read / len(text):.1%}.")
            break
        part, unquoted = verify_digest(part, portion, proposer)
        if whole.claims:
            whole.claims += part.claims
            whole.counter_arguments += part.counter_arguments
            whole.data_gaps += part.data_gaps
        else:
            whole = part
        read, dropped = read + len(portion), dropped + unquoted
    return whole, dropped


def verify_digest(digest: Digest, text: str, proposer: Proposer) -> tuple[Digest, int]:
    """With only the claims that quote the text, and how many did not. With none, nothing of it is believed."""
    source = Quotable(_seen(text), proposer.analyzer)
    kept = [each for each in digest.claims if source.backs(visible_line(each.claim), visible_line(each.quote))]
    return replace(digest, claims=kept) if kept else Digest([]), len(digest.claims) - len(kept)


def complete_digest(digest: Digest, text: str) -> Digest:
    """Of a size that can be reviewed, and with what it lacks taken from the source's own opening."""
    plain = plain_digest(text)
    if not digest.claims:
        return replace(plain, data_gaps=[*plain.data_gaps, *digest.data_gaps])
    left_out = len(digest.claims) - _MOST_CLAIMS
    gaps = [f"Further claims that were left out: {left_out}."] if left_out > 0 else []
    return replace(
        digest,
        claims=digest.claims[:_MOST_CLAIMS],
        title=digest.title or plain.title,
        summary=digest.summary or digest.claims[0].claim,
        data_gaps=[*digest.data_gaps, *gaps],
    )
