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
from ..model.client import DeclinedError, Model
from ..model.quotes import QuoteChecker
from ..model.spending import OverCapError
from ..proposer import Proposer
from ..sessions.model_extraction import recall_passages

_OPENING, _PLAIN_CLAIMS, _MAX_CLAIMS = 100_000, 8, 60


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


def _strip_hidden(text: str) -> str:
    """What a reader of the source sees, worked out a page's worth at a time."""
    return "".join(visible_text(text[at : at + MAX_PAGE_BYTES]) for at in range(0, len(text), MAX_PAGE_BYTES))


def plain_digest(text: str) -> Digest:
    """The first sentence of each of the first paragraphs."""
    text = _strip_hidden(text[:MAX_PAGE_BYTES]).lstrip("\n")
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
    """Digest as much of the source as the spending cap allows. Also returns how many claims lacked a quote."""
    whole, read, dropped, text = Digest([]), 0, 0, _strip_hidden(text)
    declined: list[str] = []
    for chunk in model.split_into_chunks(found[0] for found in re.finditer(r".*\n|.+", text)):
        try:
            part = model.ask(prompts.INGEST, {"wiki-pages": recall_passages(proposer, chunk), "source": chunk}, Digest)
        except DeclinedError as error:
            declined.append(f"Part of the source was not analysed: {error}.")
            read += len(chunk)
            continue
        except OverCapError:
            if not read:
                raise
            whole.data_gaps.append(f"The cap on spending let a model read only the first {read / len(text):.1%}.")
            break
        part, unquoted = verify_digest(part, chunk, proposer)
        if whole.claims:
            whole.claims += part.claims
            whole.counter_arguments += part.counter_arguments
            whole.data_gaps += part.data_gaps
        else:
            whole = part
        read, dropped = read + len(chunk), dropped + unquoted
    whole.data_gaps += dict.fromkeys(declined)
    return whole, dropped


def verify_digest(digest: Digest, text: str, proposer: Proposer) -> tuple[Digest, int]:
    """Keep the claims that quote the text, and count the rest. If none does, the whole digest is dropped."""
    source = QuoteChecker(_strip_hidden(text), proposer.analyzer)
    kept = [each for each in digest.claims if source.supports(visible_line(each.claim), visible_line(each.quote))]
    return replace(digest, claims=kept) if kept else Digest([]), len(digest.claims) - len(kept)


def complete_digest(digest: Digest, text: str) -> Digest:
    """Cut the digest to a reviewable size, and fill its gaps from the source's opening."""
    plain = plain_digest(text)
    if not digest.claims:
        return replace(plain, data_gaps=[*plain.data_gaps, *digest.data_gaps])
    left_out = len(digest.claims) - _MAX_CLAIMS
    gaps = [f"Further claims that were left out: {left_out}."] if left_out > 0 else []
    return replace(
        digest,
        claims=digest.claims[:_MAX_CLAIMS],
        title=digest.title or plain.title,
        summary=digest.summary or digest.claims[0].claim,
        data_gaps=[*digest.data_gaps, *gaps],
    )
