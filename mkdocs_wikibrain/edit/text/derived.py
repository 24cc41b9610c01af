"""Keeping derived text in step with its source: summaries, title headings, index lines and redirects.

Derived text is rewritten only if nobody has edited it. Once a person has reworded it, it stays.
"""

import re
from collections.abc import Collection, Iterable

from ...pages.meta.summary import BY_AUTHOR, ORIGIN_KEY, Kind, current_summary, first_sentence, origin_of, says, stored
from ...pages.parse import Document
from ...pages.text import UnreadableError, escape_markdown, normalise_line_ends, splice
from ...recall.listing import shown_names
from ...state.journal import Journal
from ...wiki.links.paths import href
from ...wiki.text.summaries import entry_description, outdated_summaries
from ..changeset import Changeset
from ..operations.move import redirect_text
from ..review.undo import prior_versions
from .body import has_title
from .frontmatter import as_yaml, remove_key, set_key
from .index_page import find_index, find_listing, parent_folder


def with_summary_origin(text: str, kind: Kind | None) -> str:
    """A new page, marked with how its summary was derived. With no `kind`, its author wrote it."""
    document = Document(text)
    summary = stored(document)
    if current_summary(document) is not None:
        return _with_current_summary(document)
    if summary and (kind == "body" or (kind == "quote" and says(document, summary))):
        return set_key(text, ORIGIN_KEY, origin_of(kind, summary))
    return set_key(text, ORIGIN_KEY, BY_AUTHOR) if summary and summary == first_sentence(document) else text


def _with_derived(text: str, summary: str) -> str:
    text = set_key(text, "summary", summary) if summary else remove_key(text, "summary")
    return set_key(text, ORIGIN_KEY, origin_of("body", stored(Document(text))))


def _with_current_summary(document: Document) -> str:
    summary = current_summary(document)
    return document.text if summary in (None, stored(document)) else _with_derived(document.text, summary or "")


def update_derived_text(changes: Changeset, paths: Iterable[str]) -> None:
    """Bring up to date whatever is derived from these pages."""
    wiki, origins = changes.wiki, changes.origins
    pairs = [(origins.get(path, path), path) for path in paths if path in wiki.pages and not wiki.place(path).raw]
    changed = {}
    for old, path in pairs:
        if old not in changes.before.pages or changes.obstacle(path) or not changes.before.files[old].readable:
            continue
        was, now = changes.before.files[old].meta, wiki.files[path].meta
        # Most pages that only have a link rewritten need no more parsing.
        if path in changes.targets or now.outdated_summary is not None or was.summary != now.summary:
            changed[path] = old, _update_summary_and_title(changes, old, path)
    for path, (_, text) in changed.items():
        changes.put(path, text)
    for path, (old, _) in changed.items():
        _update_index_entry(changes, old, path)
        _update_redirects(changes, old, path)


def refresh_summaries(changes: Changeset, paths: Collection[str] | None) -> list[str]:
    """Store the current summary of each page that was edited by hand, and return those pages."""
    outdated = [path for path in outdated_summaries(changes.wiki) if paths is None or path in paths]
    update_derived_text(changes, [path for path in outdated if changes.actor.sees(changes.before, path)])
    return [path for path in outdated if changes.wiki.files[path].meta.outdated_summary is None]


def _update_summary_and_title(changes: Changeset, old: str, path: str) -> str:
    before, after = Document(changes.before.store.text(old)), Document(changes.text(path))
    text, summary = _with_current_summary(after), stored(after)
    is_unmarked = summary and summary == stored(before) and ORIGIN_KEY not in after.frontmatter.values
    if is_unmarked and summary != (first := first_sentence(after)) and _was_derived(changes, old, before):
        text = _with_derived(text, first)
    elif current_summary(after) is None and changes.actor.sees(changes.before, path):
        _warn_of_summary(changes, old, path, before, after)
    return _with_title_heading(changes, old, path, text)


def _was_derived(changes: Changeset, path: str, document: Document) -> bool:
    """Earlier versions stored a derived summary unmarked, below the title. It was then the first sentence."""
    summary = stored(document)
    if document.text.split("\n", 3)[2:3] != [f"summary: {as_yaml(summary)}"]:
        return False
    return summary == first_sentence(document, with_hidden=True) or any(
        stored(each) == summary == first_sentence(each, with_hidden=True)
        for each in _read_prior_documents(changes, path)
    )


def _read_prior_documents(changes: Changeset, path: str) -> Iterable[Document]:
    """The oldest first, since that is where a summary was derived."""
    for version in prior_versions(Journal(changes.before.project), path)[:-4:-1]:
        try:
            yield Document(normalise_line_ends(version.text))
        except UnreadableError:
            continue


def _warn_of_summary(changes: Changeset, old: str, path: str, before: Document, after: Document) -> None:
    summary, place = changes.wiki.files[path].meta.summary, changes.before.place
    if not summary or summary != changes.before.files[old].meta.summary or says(after, summary):
        return
    if says(before, summary):
        changes.warnings.append(
            f"the summary of {path} repeats text that this removes; it was written by hand, and stays"
        )
    elif place(old).client and not place(path).client:
        changes.warnings.append(f"{path} is now shared, and so is its summary, which its body does not say; check it")


def _with_title_heading(changes: Changeset, old: str, path: str, text: str) -> str:
    was, now = changes.before.files[old], changes.wiki.files[path]
    document, title = Document(text), was.meta.title
    if not (has_title(document) and was.body.headings and was.body.headings[0].text == title):
        return text
    first = document.headings[0]
    if first.text != title == now.meta.title:
        changes.warnings.append(f"{path} keeps its title; to change that too, set `title` in the content's frontmatter")
    if first.text == title != now.meta.title and text[first.start : first.end].strip() == f"# {escape_markdown(title)}":
        return splice(text, [(first.start, first.end, f"# {escape_markdown(now.meta.title)}\n")])
    return text


def _update_index_entry(changes: Changeset, old: str, path: str) -> None:
    wiki, before, folder = changes.wiki, changes.before, parent_folder(changes.wiki, path)
    (old_title, was), (title, now) = shown_names(before, old), shown_names(wiki, path)
    index = None if folder is None else find_index(wiki, folder)
    if not (index and wiki.files[index].readable and (block := find_listing(text := changes.text(index)))):
        return
    line = re.compile(rf"^- \[(.*)\]\({re.escape(href(index, path))}\)(.*)$", re.M)
    edits, description = [], entry_description(now.summary)
    for found in line.finditer(text, *block.span(1)):
        if found[1] == escape_markdown(old_title):
            edits.append((*found.span(1), escape_markdown(title)))
        is_due = found[2] != description and (found[2] or was.summary != now.summary)
        if is_due and _is_copy(changes, old, found[2], was.summary):
            edits.append((*found.span(2), description))
    changes.put(index, splice(text, edits))


def _is_copy(changes: Changeset, path: str, description: str, summary: str) -> bool:
    """Whether an index's words about a page are a summary that the page has, or once had."""
    document = Document(changes.before.store.text(path))
    if description in map(entry_description, (summary, stored(document), first_sentence(document))):
        return True
    return any(description == entry_description(stored(each)) for each in _read_prior_documents(changes, path))


def _update_redirects(changes: Changeset, old: str, path: str) -> None:
    wiki, old_title, title = changes.wiki, shown_names(changes.before, old)[0], shown_names(changes.wiki, path)[0]
    for stub, page in wiki.files.items() if title != old_title else ():
        # Skip redirects in other scopes: writing one would get the whole change refused.
        is_own = page.meta.redirect and page.meta.title == old_title and changes.actor.sees(wiki, stub)
        if is_own and wiki.resolver.named(stub, f"/{stub}").path == path:
            to = wiki.resolver.resolve(stub, next(link for link in page.relations if link.rel == "redirect"))
            if changes.text(stub) == redirect_text(stub, to.via or path, old_title):
                changes.put(stub, redirect_text(stub, to.via or path, title))
