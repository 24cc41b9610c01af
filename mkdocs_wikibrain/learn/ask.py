"""`ask`: an answer from the wiki alone, each statement with a citation that has been checked."""

import re
from typing import Literal

from msgspec import Struct

from ..edit.operations.model import Extend
from ..edit.operations.placement import find_free_path, slugify
from ..edit.writer import WriteResult
from ..pages.headings import plain_text
from ..pages.safety.redaction import redact
from ..pages.text import one_line
from ..recall.bundle.assembly import Bundle
from ..recall.index.analyzer import analyzer_for
from ..recall.reader import Reader
from ..recall.search.query import read_query
from ..recall.search.ranking import rank
from ..recall.search.searcher import ScopedSearcher
from ..wiki.layout import is_index
from .escaping import MAY_REPEAT, as_text, items, join_blocks, link, section
from .model import prompts
from .model.client import Model
from .model.quotes import QuoteChecker
from .proposer import Proposer, digest

Form = Literal["markdown", "table", "summary"]

UNKNOWN = "The wiki does not know."
_TAG = "answer"
_PASSAGES = 3
# A passage answers a question if its terms cover this share of the question's weight.
_MIN_COVERAGE = 0.5
_ITEM = r"^\s*(?:[-*+]|\d+[.)]) "


class Cited(Struct, frozen=True):
    text: str
    path: str
    quote: str


class Statements(Struct):
    statements: list[Cited]


class Answer(Struct, frozen=True):
    question: str
    known: bool
    text: str
    citations: list[Cited]
    # How many of a model's statements did not quote the page that they named.
    dropped: int = 0
    saved: WriteResult | None = None


def _select_citable(reader: Reader, bundle: Bundle) -> dict[str, str]:
    """The bundle's text for each page. Saved answers are left out: they repeat other pages, and may be outdated."""
    files = reader.wiki.files
    return {
        each.path: each.text
        for each in bundle.included
        if each.path in files and not ("outputs/" in each.path and _TAG in files[each.path].meta.tags)
    }


def best_passages(reader: Reader, searcher: ScopedSearcher, question: str, bundle: Bundle) -> list[Cited]:
    query = read_query(question, searcher, reader.wiki.settings.synonyms)
    given, terms_of, scored = _select_citable(reader, bundle), analyzer_for(reader.wiki.settings.language).terms, []
    for match in (each for each in rank(reader.wiki, searcher, query) if each.page.path in given):
        page = match.page
        for score, passage in zip(match.passages, page.passages, strict=True):
            text, terms = page.text_of(passage), passage.terms
            if is_index(page.path):
                # Its list repeats the summaries of pages that can be cited themselves.
                text = re.sub(rf"(?m){_ITEM}\[.*|<!--.*-->", "", text)
                terms = f" {' '.join(terms_of(text))} "
            around = page.name_terms + terms + "".join(page.headings[heading].terms for heading in passage.headings)
            covered = sum(weight for term, weight in query.weights.items() if f" {term} " in around)
            if score and covered >= _MIN_COVERAGE * query.total and _flatten(text):
                heading = "".join(page.headings[heading].text for heading in passage.headings[-1:])
                scored.append((score, Cited((heading + text).strip(), page.path, page.text_of(passage).strip())))
    scored.sort(key=lambda each: -each[0])
    return [cited for score, cited in scored[:_PASSAGES] if 2 * score >= scored[0][0]]


def answer_with_model(model: Model, reader: Reader, question: str, bundle: Bundle) -> tuple[list[Cited], int]:
    given, analyzer = _select_citable(reader, bundle), analyzer_for(reader.wiki.settings.language)
    found = model.ask(prompts.ASK, {"wiki-pages": "".join(given.values()), "question": question}, Statements).statements
    pages = {path: QuoteChecker(model.redacted(text), analyzer) for path, text in given.items()}
    kept = [
        # As one line, so that no statement can forge a citation under itself.
        Cited(one_line(each.text).lstrip("# "), each.path, each.quote)
        for each in found
        if each.path in pages and pages[each.path].supports(each.text, each.quote)
    ]
    return kept, len(found) - len(kept)


def format_answer(reader: Reader, cited: list[Cited], form: Form, page: str | None = None) -> str:
    """Format an answer for a terminal; or, given the `page` that it is saved as, as escaped Markdown with links."""
    wiki = reader.wiki

    def source(path: str) -> str:
        warnings = {
            "stale": wiki.freshness.is_stale(path),
            "contradicted": path in wiki.contradicted,
            "unreviewed": wiki.files[path].meta.explored is False,
        }
        return ", ".join([link(wiki, page, path) if page else path, *filter(warnings.get, warnings)])

    def flat(text: str) -> str:
        return as_text(_flatten(text)) if page else _flatten(text)

    if not cited:
        return UNKNOWN
    if form == "table":
        rows = [f"| {flat(each.text).replace('|', '&#124;')} | {source(each.path)} |" for each in cited]
        return "\n".join(["| Answer | Source |", "|---|---|", *rows])
    if form == "summary":
        return " ".join(f"{flat(each.text)} ({source(each.path)})" for each in cited)
    if page or all("\n" not in each.text for each in cited):
        return items(f"{flat(each.text)} ({source(each.path)})" for each in cited)
    return "\n\n".join(f"{each.text}\n\n({source(each.path)})" for each in cited)


def _flatten(text: str) -> str:
    """A passage's paragraphs, items and fields, without its headings."""
    blocks = re.split(rf"(?m)\n\s*\n|{_ITEM}|^#+ .*|^(?=[A-Z][A-Z0-9_]+: )", text)
    return re.sub(r"(?<=[.:!?。]); ", " ", "; ".join(filter(None, (_strip_markup(one_line(each)) for each in blocks))))


def _strip_markup(line: str) -> str:
    """Strip links and emphasis, and keep code spans."""
    return plain_text(re.sub(r"`[^`]+`", lambda code: re.sub(r"([^\w\s]|_)", _escape_mark, code[0]), line))


def _escape_mark(mark: re.Match[str]) -> str:
    return f"&#{ord(mark[0])};"


def save(proposer: Proposer, reader: Reader, question: str, cited: list[Cited], form: Form) -> WriteResult:
    # Redacted here, since it names the file.
    asked = one_line(redact(question, not proposer.wiki.settings.keep_contact_details)[0], 150)
    wiki, folder, existing = proposer.wiki, proposer.folder("outputs"), proposer.page_named(asked)
    title = f"Answer: {asked}" if existing and not existing.startswith(f"{folder}/") else asked
    earlier = (path for path in wiki.live if path.startswith(f"{folder}/") and wiki.title(path) == title)
    path = next(earlier, None) or find_free_path(wiki, folder, slugify(title))
    text = format_answer(reader, cited, form, path)
    paths = list(dict.fromkeys(each.path for each in cited))
    closing = section(wiki, "Sources", items(link(wiki, path, each) for each in paths))
    # The gate wants a generated page to cite raw/, and an answer cites pages.
    closing = closing.replace("\n", " <!-- wikibrain-disable-line missing-section -->\n", int(wiki.is_generated(path)))
    content = join_blocks(
        f"---\nexplored: false\nrelevance: {{human: true}}\npriority: low\n{MAY_REPEAT}\n---", text, closing
    )
    # Without the slash, `[[index.md]]` would be the index of outputs/.
    sources = tuple(f"[[/{each}]]" for each in paths)
    summary = f"The wiki's answer on {wiki.today} to: {title}"
    page = Extend(title, content, path, tags=(_TAG,), sources=sources, summary=summary, addition=text)
    return proposer.propose([page], f"the answer to: {title}", [f"answer:{digest(title, text)}"])
