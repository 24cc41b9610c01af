"""Changing what a page says: update, confirm, approve, and the brand foundation."""

import re

import msgspec
from merge3 import Merge3

from ..errors import ConflictError, NotFoundError, WikibrainError
from ..pages.fields import capitals
from ..pages.frontmatter import read_frontmatter
from ..pages.links import is_external
from ..pages.model import Brand
from ..pages.parse import Document
from ..pages.text import UnreadableError, escape_markdown, one_line
from ..recall.standing import brand_path
from ..wiki.names import loose
from ..wiki.sections import find_section
from ..wiki.wiki import Wiki
from .changeset import Changeset
from .listing import listing_in
from .metadata import add_to_list, merge_frontmatter, set_key, stamp
from .operations import Approve, Confirm, Rebrand, Update


def brought(content: str) -> Document:
    """Content that a writer hands in, which may have frontmatter of its own."""
    try:
        document = Document(content)
        document.links  # noqa: B018  # reading them is what checks their limit
    except UnreadableError as error:
        raise WikibrainError(f"the content, line {error.line}: {error}") from None
    if fault := document.frontmatter.fault:
        raise WikibrainError(f"the content, line {fault.line}: {fault.message}")
    if not document.body.strip() and not document.frontmatter.values:
        raise WikibrainError("the content is empty; on the command line, give it on standard input")
    return document


def heading(wiki: Wiki, words: str, level: int = 2) -> str:
    """In the style of the wiki's preset."""
    return f"{'#' * level} {capitals(words) if wiki.project.preset.agentic_format else escape_markdown(words)}"


def update(changes: Changeset, operation: Update) -> Update:
    path = changes.find(operation.page, operation.expected_hash)
    current, content = changes.text(path), brought(operation.content)
    base = current if operation.base is None else operation.base
    text = merge_frontmatter(_edited(changes.wiki, path, base, content, operation), content.text)
    changes.put(path, stamp(text if base == current else _merged(path, base, text, current), day=changes.wiki.today))
    details = [path, f"section {operation.section}" * bool(operation.section), "appended" * operation.append]
    changes.note("update", ", ".join(filter(None, details)), path)
    # An addition fits whatever the page has become; only a replacement can clash with later edits.
    return Update(path, operation.content, operation.section, operation.append, base=None if operation.append else base)


def _edited(wiki: Wiki, path: str, text: str, content: Document, operation: Update) -> str:
    document, new = Document(text), content.body.lstrip("\n").rstrip()
    if not new:
        return text
    start, end = document.frontmatter.body_start, len(text)
    own_heading = content.headings[0] if content.headings and new.startswith("#") else None
    if operation.section:
        try:
            section = find_section(wiki, path, document, operation.section)
        except NotFoundError:
            if not operation.append:
                raise
            return appended(text, new if own_heading else f"{heading(wiki, operation.section.lstrip('# '))}\n\n{new}")
        start, end = section.heading.end, section.end
        if own_heading and loose(own_heading.text) == loose(section.heading.text):
            new = content.text[own_heading.end :].lstrip("\n").rstrip()
    elif (
        document.headings
        and (title := document.headings[0]).level == 1
        and not (own_heading and own_heading.level == 1)
    ):
        start = title.end
    if operation.append:
        return appended(text[:end], new) + (f"\n{text[end:]}" if end < len(text) else "")
    # The list of the folder's pages is not the writer's to lose.
    if (listing := listing_in(text[start:end])) and not listing_in(new):
        new += f"\n\n{listing[0]}"
    old, top = text[start:end], text[:start]
    above = old[: len(old) - len(old.lstrip("\n"))] if old.strip() else "\n" * bool(top)
    below = old[len(old.rstrip("\n")) :] if old.strip() else "\n" * (1 + (end < len(text)))
    return top + "\n" * (bool(top) and not top.endswith("\n")) + above + new + (below or "\n") + text[end:]


def appended(text: str, addition: str) -> str:
    """After a blank line; but an item goes on with the list above it, and a row with its table."""
    top = text.rstrip("\n")
    continues = any(re.match(mark, top.rpartition("\n")[2]) and re.match(mark, addition) for mark in (r"[-*+] ", r"\|"))
    return f"{top}\n{addition}\n" if continues else f"{top}\n\n{addition}\n".lstrip("\n" * (not top))


def _merged(path: str, base: str, proposed: str, current: str) -> str:
    lines: list[str] = []
    merge = Merge3(base.splitlines(True), proposed.splitlines(True), current.splitlines(True))
    for kind, *sides in merge.merge_groups():
        if kind == "conflict":
            raise ConflictError(
                f"{path} has changed at line {len(lines) + 1}, where the proposal changes it too; edit it or reject it"
            )
        lines += sides[0]
    return "".join(lines)


def cited(wiki: Wiki, path: str, source: str) -> str:
    """A file outside the wiki is marked as one, so that it is not taken for a broken link."""
    source = one_line(source)
    looks_local = re.fullmatch(r"(?:\.\.?/|raw/).*|\S+\.md(?:#\S*)?", source) and not is_external(source)
    return f"file:{source}" if looks_local and wiki.resolver.named(path, source).problem == "missing" else source


def with_sources(wiki: Wiki, path: str, text: str, sources: tuple[str, ...]) -> str:
    """Each source that is new to a page with a declared confidence corroborates it."""
    meta = wiki.files[path].meta
    added = 0
    for source in sources:
        longer = add_to_list(text, "sources", [cited(wiki, path, source)])
        added, text = added + (longer != text), longer
    if added and "source_count" in read_frontmatter(text).values:
        text = set_key(text, "source_count", meta.sources + added)
    return (
        set_key(text, "corroborations", meta.corroborations + added) if added and meta.confidence is not None else text
    )


def confirm(changes: Changeset, operation: Confirm) -> Confirm:
    path = changes.find(operation.page, operation.expected_hash)
    wiki = changes.wiki
    text = with_sources(wiki, path, changes.text(path), (operation.source,) if operation.source else ())
    meta = wiki.files[path].meta
    if meta.stale_after and meta.stale_after < wiki.today:
        # Past its own date, a page would stay stale however often it was confirmed.
        text = set_key(text, "stale_after", wiki.settings.stale_after_days)
    changes.put(path, stamp(text, "last_confirmed", day=wiki.today))
    changes.note("confirm", path + (f", by {operation.source}" if operation.source else ""), path)
    return Confirm(path, operation.source)


def approve(changes: Changeset, operation: Approve) -> Approve:
    path = changes.find(operation.page, operation.expected_hash)
    changes.put(path, set_key(changes.text(path), "explored", True))
    changes.note("approve", path, path)
    return Approve(path)


def rebrand(changes: Changeset, operation: Rebrand) -> Rebrand:
    wiki = changes.wiki
    if (path := brand_path(wiki, operation.client)) in wiki.pages:
        text = changes.text(changes.find(path))
    else:
        text = f"# {escape_markdown(f'Brand foundation of {operation.client or wiki.project.site.name}')}\n"
        changes.to_list.append(path)
    old = msgspec.structs.asdict(wiki.files[path].body.brand or Brand()) if path in wiki.pages else {}
    for key, value in msgspec.structs.asdict(operation.brand).items():
        if not key.startswith("updated_") and value != old.get(key, type(value)()):
            text = set_key(text, key, value)
    text = set_key(stamp(text, "updated_at", day=wiki.today), "updated_by", changes.actor.label)
    changes.put(path, stamp(text, day=wiki.today))
    changes.note("brand", path, path)
    return operation
