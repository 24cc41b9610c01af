"""Entries in evolution/pending/: open issues that a person or an agent should look into."""

from ..edit.operations.model import Extend
from ..edit.operations.placement import find_free_path, slugify
from ..edit.text.frontmatter import as_yaml
from ..wiki.links.paths import href
from .escaping import MAY_REPEAT, as_text, fields, items, link, section, show_title
from .proposer import Proposer

_FOLDER = "evolution/pending"


def is_pending_entry(path: str) -> bool:
    return f"{_FOLDER}/" in path


def is_dispute(path: str) -> bool:
    return f"{_FOLDER}/dispute-of" in path


def _find_entry_path(proposer: Proposer, title: str) -> str:
    wiki = proposer.wiki
    in_use = (path for path in wiki.pages if wiki.files[path].meta.title == title and not wiki.is_retired(path))
    return next(filter(proposer.owns, in_use), None) or find_free_path(wiki, proposer.folder(_FOLDER), slugify(title))


def dispute(proposer: Proposer, page: str, objections: list[str], other: str | None = None) -> Extend:
    """An entry that contradicts the page.

    Until it is retired, the page has a finding, a label and a lower confidence.
    """
    wiki = proposer.wiki
    path = _find_entry_path(proposer, title := proposer.titled(f"Dispute of {show_title(wiki, page)[:150]}"))
    said = items(as_text(each) + (f" ({link(wiki, path, other)})" if other else "") for each in objections)
    what = f"PAGE: {link(wiki, path, page)}\n" + fields(TODO="correct or confirm the page, then deprecate this entry")
    header = f"---\ncontradicts: {as_yaml([href(path, page)])}\npriority: low\n{MAY_REPEAT}\n---\n\n"
    content = f"{header}{section(wiki, 'Review', what)}\n\n{section(wiki, 'Objections', said)}"
    summary = f"What has been found against {show_title(wiki, page)}, until someone settles it."
    return Extend(title, content, path, summary=summary, addition=said, section="Objections")


def research(proposer: Proposer, page: str, reasons: list[str]) -> Extend:
    """An entry that asks for research on a stale page. It is a draft, so it is never injected."""
    wiki = proposer.wiki
    path = _find_entry_path(proposer, title := f"Research for {show_title(wiki, page)[:150]}")
    why = f"last updated on {wiki.freshness.updated(page) or 'an unknown day'}, and {', '.join(reasons)}"
    todo = "check it against today's sources, then update, confirm or supersede it"
    what = f"PAGE: {link(wiki, path, page)}\n" + fields(WHO=wiki.files[page].meta.owner, WHY=why, TODO=todo)
    content = f"---\nstatus: draft\n{MAY_REPEAT}\n---\n\n{section(wiki, 'Research', what)}"
    summary = f"{show_title(wiki, page)} is stale, and needs more than a glance."
    return Extend(title, content, path, summary=summary, addition=fields(WHY=why), section="Research")
