"""`ask`: an answer from the wiki alone, each statement with a citation that has been checked."""

import re
from typing import Literal

from msgspec import Struct

from ..edit.naming import free_path, slug_of
from ..edit.operations import Extend
from ..edit.writer import WriteResult
from ..pages.headings import plain_text
from ..pages.text import one_line
from ..recall.bundle import Bundle
from ..recall.query import read_query
from ..recall.ranking import rank
from ..recall.reader import Reader
from ..recall.searcher import ScopedSearcher
from ..recall.terms import analyzer_for
from ..wiki.layout import is_index
from ..wiki.paths import markdown_link
from .model import prompts
from .model.client import Model
from .model.quotes import Quotable
from .proposer import Proposer, digest
from .prose import as_text, items, joined, link, section

Form = Literal["markdown", "table", "summary"]

UNKNOWN = "The wiki does not know."
_PASSAGES = 3
# The share of a question's weight that a passage must have the words of.
_ANSWERS = 0.5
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


def best_passages(reader: Reader, searcher: ScopedSearcher, question: str, bundle: Bundle) -> list[Cited]:
    query = read_query(question, searcher, reader.wiki.settings.synonyms)
    given = {each.path for each in bundle.included}
    scored = []
    for match in (each for each in rank(reader.wiki, searcher, query) if each.page.path in given):
        page = match.page
        for score, passage in zip(match.passages, page.passages, strict=True):
            around = page.name_terms + passage.terms + "".join(page.leads[lead].terms for lead in passage.leads)
            held = sum(weight for term, weight in query.weights.items() if f" {term} " in around)
            if score and held >= _ANSWERS * query.total and not _is_listing(page.path, page.text_of(passage)):
                text = "".join(page.leads[lead].text for lead in passage.leads[-1:]) + page.text_of(passage)
                scored.append((score, Cited(text.strip(), page.path, page.text_of(passage).strip())))
    scored.sort(key=lambda each: -each[0])
    return [cited for score, cited in scored[:_PASSAGES] if 2 * score >= scored[0][0]]


def _is_listing(path: str, text: str) -> bool:
    """An index repeats the summaries of pages that can be cited themselves."""
    return is_index(path) and 2 * len(re.findall(_ITEM + r"\[", text, re.M)) > len(text.strip().split("\n"))


def answer_by(model: Model, reader: Reader, question: str, bundle: Bundle) -> tuple[list[Cited], int]:
    found = model.ask(prompts.ASK, {"wiki-pages": bundle.text, "question": question}, Statements).statements
    analyzer = analyzer_for(reader.wiki.settings.language)
    pages = {each.path: Quotable(each.text, analyzer) for each in bundle.included}
    kept = [each for each in found if each.path in pages and pages[each.path].backs(each.text, each.quote)]
    return kept, len(found) - len(kept)


def worded(reader: Reader, cited: list[Cited], form: Form, page: str | None = None) -> str:
    """For a terminal; or, with links and nothing else that is not text, for the `page` that it is saved as."""
    wiki = reader.wiki

    def source(path: str) -> str:
        doubts = ["stale"] * wiki.is_stale(path) + ["contradicted"] * (path in wiki.contradicted)
        doubts += ["unreviewed"] * (wiki.files[path].meta.explored is False)
        return ", ".join([markdown_link(page, path, wiki.title(path)) if page else path, *doubts])

    def flat(text: str) -> str:
        blocks = re.split(rf"(?m)\n\s*\n|{_ITEM}|^#+ .*|^(?=[A-Z][A-Z0-9_]+: )", text)
        line = re.sub(r"(?<=[.:!?。]);", "", "; ".join(filter(None, (_as_words(one_line(each)) for each in blocks))))
        return as_text(line) if page else line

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


def _as_words(line: str) -> str:
    """With no link or emphasis. What is in backticks stays code."""
    return plain_text(re.sub(r"`[^`]+`", lambda code: re.sub(r"([^\w\s]|_)", _escaped, code[0]), line))


def _escaped(mark: re.Match[str]) -> str:
    return f"&#{ord(mark[0])};"


def save(proposer: Proposer, reader: Reader, question: str, cited: list[Cited], form: Form) -> WriteResult:
    wiki, title = proposer.wiki, one_line(question, 150)
    folder, existing = proposer.folder("outputs"), proposer.page_named(title)
    is_earlier_answer = existing and existing.startswith(f"{folder}/")
    path = existing if existing and is_earlier_answer else free_path(wiki, folder, slug_of(title))
    text = worded(reader, cited, form, path)
    paths = list(dict.fromkeys(each.path for each in cited))
    closing = section(wiki, "Sources", items(link(wiki, path, each) for each in paths))
    # The gate wants a generated page to cite raw/, and an answer cites pages.
    closing = closing.replace("\n", " <!-- wikibrain: disable-line missing-section -->\n", int(wiki.is_generated(path)))
    content = joined("---\nexplored: false\nrelevance: {human: true}\npriority: low\n---", text, closing)
    # Without the slash, `[[index.md]]` would be the index of outputs/.
    sources = tuple(f"[[/{each}]]" for each in paths)
    summary = f"The wiki's answer on {wiki.today} to: {title}"
    page = Extend(title, content, path, tags=("answer",), sources=sources, summary=summary, addition=text)
    return proposer.propose([page], f"the answer to: {title}", [f"answer:{digest(title, text)}"])
