"""Changing what a page says: update, confirm, dispute, approve, and the brand foundation."""

import re

import msgspec
from merge3 import Merge3

from ...errors import ConflictError, WikibrainError
from ...pages.links import is_external
from ...pages.meta.frontmatter import read_frontmatter
from ...pages.meta.metadata import normalize_key
from ...pages.model import Brand
from ...pages.parse import Document
from ...pages.text import UnreadableError, escape_markdown, normalise_line_ends, one_line
from ...wiki.metrics.confidence import base_confidence
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from ..text.body import edit_body
from ..text.confidence import add_to_history, show_confidence
from ..text.find_replace import replace_once
from ..text.frontmatter import UPDATED_KEYS, add_to_list, merge_metadata, remove_key, set_key, stamp
from .model import Approve, Confirm, Dispute, Rebrand, Update

CONFLICT_MARK = "<<<<<<< proposed"
_REPORTED = "reported_wrong"


class MergeError(ConflictError):
    """A three-way merge failed. `text` has both sides of each conflict, with git's markers."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


def parse_content(content: str) -> Document:
    """Parse and validate a writer's content, which may have frontmatter of its own."""
    try:
        document = Document(content)
        is_redirect = any(link.rel == "redirect" for link in document.links)
    except UnreadableError as error:
        raise WikibrainError(f"the content, line {error.line}: {error}") from None
    if fault := document.frontmatter.fault:
        raise WikibrainError(f"the content, line {fault.line}: {fault.message}")
    if is_redirect:
        raise WikibrainError("with `redirect` in its frontmatter, the page's text would be lost; move or supersede it")
    if not document.body.strip() and not document.frontmatter.values:
        raise WikibrainError("the content is empty; on the command line, give it on standard input")
    return document


def update(changes: Changeset, operation: Update) -> Update:
    path = changes.find_in_use(operation.page, operation.expected_hash)
    if operation.section == "" and not operation.append:
        raise WikibrainError("the section's name is empty; to replace the whole body, leave it out")
    current, is_replace = changes.text(path), operation.replace is not None
    base = current if operation.base is None else operation.base
    text = _with_replacement(changes, path, operation) if is_replace else _with_content(changes, path, base, operation)
    text = text if base == current or is_replace else _merge(path, base, text, current)
    changes.put(path, _without_report(changes, path, stamp(text, day=changes.wiki.today)))
    how = "text replaced" if is_replace else "appended" * operation.append
    details = [path, f"section {operation.section}" * bool(operation.section), how]
    changes.note("update", ", ".join(filter(None, details)), path)
    # Only a replacement can conflict: an append always applies, and a find-and-replace is matched again.
    needs_base = not (operation.append or is_replace)
    return msgspec.structs.replace(operation, page=path, expected_hash=None, base=base if needs_base else None)


def _with_content(changes: Changeset, path: str, base: str, operation: Update) -> str:
    content = parse_content(operation.content)
    text = edit_body(changes.wiki, path, base, content, operation.section, operation.append)
    text = merge_metadata(text, content)
    document, earlier = Document(text), Document(base).header.values
    fixed = {normalize_key(key): value.plain() for key, value in document.frontmatter.values.items()}
    for key, value in document.header.values.items():
        is_new = key not in earlier or earlier[key].plain() != value.plain()
        if is_new and key not in ("summary", *UPDATED_KEYS) and fixed.get(key) not in (None, value.plain()):
            changes.warnings.append(f"{key} in the body of {path} has no effect, since its frontmatter sets it too")
    return text


def _with_replacement(changes: Changeset, path: str, operation: Update) -> str:
    if operation.append:
        raise WikibrainError("`replace` and `append` cannot be used together")
    old = normalise_line_ends(operation.replace or "")
    text = replace_once(changes, path, old, operation.content, operation.section)
    if not text.strip():
        raise WikibrainError(f"this would leave {path} empty; delete the page instead")
    if read_frontmatter(changes.text(path)).values and not parse_content(text).frontmatter.values:
        raise WikibrainError(f"this would break the frontmatter of {path}")
    return parse_content(text).text


def _merge(path: str, base: str, proposed: str, current: str) -> str:
    sides = [re.findall(r".*\n", text.removesuffix("\n") + "\n") for text in (base, proposed, current)]
    merge = Merge3(sides[0], sides[1], sides[2])
    lines = list(merge.merge_lines("proposed", "current"))
    if any(kind == "conflict" for kind, *_ in merge.merge_groups()):
        line = lines.index(f"{CONFLICT_MARK}\n") + 1
        message = f"{path} has changed at line {line}, where the proposal changes it too; edit it or reject it"
        raise MergeError(message, "".join(lines))
    return "".join(lines).removesuffix("" if current.endswith("\n") else "\n")


def format_source(wiki: Wiki, path: str, source: str) -> str:
    """A file outside the writer's view of the wiki is marked as one, so that it is not taken for a broken link."""
    source = one_line(source)
    looks_local = re.fullmatch(r"(?:\.\.?/|raw/).*|\S+\.md(?:#\S*)?", source) and not is_external(source)
    return f"file:{source}" if looks_local and wiki.resolver.named(path, source).problem == "missing" else source


def add_sources(wiki: Wiki, path: str, text: str, sources: tuple[str, ...]) -> str:
    """Each source that is new to a page with a declared confidence corroborates it."""
    meta, document = wiki.files[path].meta, Document(text)
    declared = document.frontmatter.values.get("sources") or document.header.values.get("sources")
    # Where `sources` is a count, the names need a list of their own.
    is_count = bool(declared and re.fullmatch(r"[0-9]{1,3}", str(declared.data)))
    added = []
    for source in sources:
        longer = add_to_list(text, "confirmed_by" if is_count else "sources", [format_source(wiki, path, source)])
        added += [source] if longer != text else []
        text = longer
    if not added:
        return text
    count = meta.sources + len(added)
    text = set_key(text, "sources", count) if is_count else text
    text = set_key(text, "source_count", count) if "source_count" in document.frontmatter.values else text
    after = msgspec.structs.replace(meta, sources=count)
    if meta.confidence is not None:
        after = msgspec.structs.replace(after, corroborations=meta.corroborations + len(added))
    new = base_confidence(after) or 0
    if meta.confidence is not None:
        text = show_confidence(text, new) or set_key(text, "corroborations", after.corroborations)
    return add_to_history(text, wiki.today, base_confidence(meta), new, f"confirmed by {', '.join(added)}") or text


def confirm(changes: Changeset, operation: Confirm) -> Confirm:
    path = changes.find_in_use(operation.page, operation.expected_hash)
    wiki = changes.actor.view(changes.wiki)
    text = add_sources(wiki, path, changes.text(path), (operation.source,) if operation.source else ())
    meta = wiki.files[path].meta
    if meta.stale_after and meta.stale_after < wiki.today:
        # An expired `stale_after` date would keep the page stale however often it was confirmed.
        text = set_key(text, "stale_after", wiki.settings.stale_after_days)
    changes.put(path, _without_report(changes, path, stamp(text, "last_confirmed", day=wiki.today)))
    changes.note("confirm", path + (f", by {operation.source}" if operation.source else ""), path)
    return Confirm(path, operation.source)


def dispute(changes: Changeset, operation: Dispute) -> Dispute:
    path = changes.find_in_use(operation.page)
    # What was said during work for a client must not reach every reader of a shared page.
    is_private = changes.actor.client not in (None, changes.wiki.place(path).client)
    note = "" if is_private else one_line(operation.note, 300)
    # The page's own dates stay: a report must not make it look fresh.
    changes.put(path, set_key(changes.text(path), _REPORTED, f"{changes.wiki.today}{f': {note}' * bool(note)}"))
    changes.note("dispute", path, path)
    return Dispute(path, note)


def _without_report(changes: Changeset, path: str, text: str) -> str:
    if report := changes.wiki.files[path].meta.reported_wrong:
        changes.warnings.append(f"{path} was reported as wrong, and this removes that label ({report})")
    return remove_key(text, _REPORTED)


def approve(changes: Changeset, operation: Approve) -> Approve:
    path = changes.find(operation.page, operation.expected_hash)
    changes.put(path, set_key(changes.text(path), "explored", True))
    changes.note("approve", path, path)
    return Approve(path)


def rebrand(changes: Changeset, operation: Rebrand) -> Rebrand:
    wiki = changes.wiki
    if (path := wiki.layout.brand_path(operation.client)) in wiki.pages:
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
