"""What the index remembers of each page, and which pages it must take in again."""

from collections.abc import Mapping
from zlib import crc32

from msgspec import Struct

from ...pages.model import Page
from ...wiki.layout import is_index
from ...wiki.links.resolver import BY_NAME
from ...wiki.loading.folder_tags import inherited_tags
from ...wiki.text.summaries import drafts_of, outdated_summaries
from ...wiki.wiki import Wiki
from ..search.searcher import partition_of


class Entry(Struct, array_like=True, gc=False):
    sha256: str
    partition: str
    length: int
    # Where its withheld links start; None if all its links are sound. Other pages decide this, so it is checked again.
    leaks: tuple[int, ...] | None
    # A checksum of what it decides for pages that link to it.
    identity: int
    # A checksum of the current summaries that replace outdated ones in its text.
    summaries: int
    # A checksum of what it takes from other files (embeds, includes and its folders' tags), or 0.
    embeds: int
    embedded: tuple[str, ...]


def make_entry(wiki: Wiki, path: str, sha256: str, length: int) -> Entry:
    return Entry(
        sha256,
        partition_of(wiki.place(path)),
        length,
        _find_leaks(wiki, path),
        _sum_identity(wiki, path),
        _sum_summaries(wiki, path),
        *_trace_embeds(wiki, path),
    )


def find_outdated(entries: Mapping[str, Entry], wiki: Wiki, pages: Mapping[str, Page], is_text_only: bool) -> list[str]:
    """With `is_text_only`, the entries were made for the same paths, other files and settings as the wiki has now."""
    changed = [path for path, entry in entries.items() if path not in pages or pages[path].sha256 != entry.sha256]
    is_renamed = any(path not in pages or _sum_identity(wiki, path) != entries[path].identity for path in changed)
    # A blog post's address is in its text.
    if is_text_only and not is_renamed and not wiki.project.site.plugins.blogs:
        # Every other page's links still lead where they did.
        edited = set(changed)
        hosts = {path for path, entry in entries.items() if entry.embedded and not edited.isdisjoint(entry.embedded)}
        return changed + sorted(hosts - edited)
    embedding = sorted({path for path, entry in entries.items() if entry.embeds or wiki.folder_tags} - set(changed))
    changed += [path for path in embedding if entries[path].embeds != _trace_embeds(wiki, path)[0]]
    if outdated_summaries(wiki) or drafts_of(wiki, wiki.pages) or any(entry.summaries for entry in entries.values()):
        others = sorted(entries.keys() - set(changed))
        changed += [path for path in others if entries[path].summaries != _sum_summaries(wiki, path)]
    if not entries or not wiki.clients:
        return list(dict.fromkeys([*changed, *(path for path, entry in entries.items() if entry.leaks)]))
    to_recheck = {path for path, entry in entries.items() if entry.leaks is not None}
    # After a page drops a title or alias, a link by that name may resolve to a client's page instead.
    if is_renamed:
        to_recheck.update(path for path, each in wiki.graph.summaries.items() if not each.is_sound and path in entries)
    unchanged = sorted(to_recheck.difference(changed))
    return changed + [path for path in unchanged if entries[path].leaks != _find_leaks(wiki, path)]


def _sum_identity(wiki: Wiki, path: str) -> int:
    page = wiki.files[path]
    meta, relations = page.meta, [(link.rel, link.kind, link.target) for link in page.relations]
    standing = meta.status, meta.is_rejected, bool(meta.reported_wrong), wiki.is_episode(path), relations
    # An index repeats the current summary in place of an outdated one, unless one of the page's links is broken.
    summary = None if meta.outdated_summary is None else page.sha256
    return crc32(ascii((meta.title, meta.aliases, standing, summary)).encode())


def _sum_summaries(wiki: Wiki, path: str) -> int:
    if not is_index(path):
        return 0
    listed = (wiki.files[target.path].meta for _, target in wiki.links(path) if target.path in wiki.files)
    drafts = drafts_of(wiki, (target.path for _, target in wiki.links(path)))
    return crc32("".join([*(f"{meta.summary}\n" for meta in listed if meta.outdated_summary), *drafts]).encode())


def _trace_embeds(wiki: Wiki, path: str) -> tuple[int, tuple[str, ...]]:
    from ...wiki.text.embeds import trace_embeds
    from .sources import find_common_scope

    checksum, embedded = trace_embeds(wiki, path)
    if tags := inherited_tags(path, wiki.folder_tags):
        checksum = crc32(repr(tags).encode(), checksum) | 1
    return checksum and crc32(repr(sorted(find_common_scope(wiki, path).layers)).encode(), checksum) | 1, embedded


def _find_leaks(wiki: Wiki, path: str) -> tuple[int, ...] | None:
    # Redirects, attachments and pages that are not live have no entry to reveal a change, so links to them are
    # rechecked.
    unsound = [
        (link.start, target.problem)
        for link, target in wiki.links(path)
        if target.problem
        or target.via
        or (target.path not in wiki.live and (link.kind in BY_NAME or target.path in wiki.files))
    ]
    if not unsound and not wiki.files[path].body.includes:
        return None
    return (*(start for start, problem in unsound if problem == "leak"), *wiki.leaking_includes(path))
