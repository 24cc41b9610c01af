"""The search index: tantivy, kept in step with the wiki and shared between processes.

After each commit the writer saves a snapshot: what the index holds, and the size and time of each of its files.
An index that matches its snapshot is opened without a lock. One that does not is damaged, and is rebuilt.
"""

import contextlib
import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING
from zlib import crc32

import msgspec
import tantivy
from msgspec import Struct

from ...pages.model import Page
from ...settings.project import Project
from ...state.cache import read_cache, write_cache
from ...wiki.layout import is_index
from ...wiki.links.resolver import BY_NAME
from ...wiki.loading.folder_tags import inherited_tags
from ...wiki.scope import SHARED_LAYERS, Scope
from ...wiki.text.summaries import drafts_of, outdated_summaries, with_current_summaries
from ...wiki.wiki import Wiki
from ...workers import in_batches
from ..listing import shown_names
from ..search.searcher import Searcher, partition_of
from .schema import IndexedPage
from .triage import MAX_BACKLOG, PATIENCE, Triage

if TYPE_CHECKING:
    from .passages import Source


class OutdatedWikiError(Exception):
    """A page changed between reading the wiki and indexing it."""


class _Entry(Struct, array_like=True, gc=False):
    sha256: str
    partition: str
    length: int
    # Where its withheld links start; None if all its links are sound. Other pages decide this, so it is checked again.
    leaks: tuple[int, ...] | None
    names: int
    # A checksum of the current summaries that replace outdated ones in its text.
    summaries: int
    # A checksum of what it takes from other files (embeds, includes and its folders' tags), or 0.
    embeds: int


class _Snapshot(Struct):
    fingerprint: str = ""
    files: dict[str, tuple[int, int]] = {}
    # For each partition: how many pages, and how many terms in them.
    totals: dict[str, tuple[int, int]] = {}
    packed_entries: bytes = b"\x80"


class SearchIndex:
    def __init__(self, project: Project, triage: Triage | None = None) -> None:
        self._triage = triage
        self._language = project.settings.language
        layout = hashlib.sha256(repr((project.settings.folders, self._language)).encode()).hexdigest()[:8]
        self._folder = project.cache_dir / f"search-{layout}"
        self.snapshot_file, self.lock_file = self._folder.with_suffix(".snapshot"), self._folder.with_suffix(".lock")
        self._lock = threading.Lock()
        self._current: tuple[Wiki, Searcher] | None = None
        self._in_memory: tuple[tantivy.Index, _Snapshot] | None = None

    @property
    def is_built(self) -> bool:
        snapshot = read_cache(self.snapshot_file, _Snapshot)
        return bool(snapshot) and self._is_intact(snapshot)

    def searcher(self, wiki: Wiki, allow_changed: bool = False) -> Searcher:
        """A view of the index that holds exactly this wiki's pages, whatever other processes do to it later.

        With `allow_changed`, a page that has just changed again is indexed as it now is.
        """
        with self._lock:
            if self._current is None or self._current[0] is not wiki:
                pages = _searchable(wiki)
                self._current = (
                    wiki,
                    self._open_if_current(_fingerprint(wiki, pages)) or self._sync(wiki, pages, allow_changed),
                )
            return self._current[1]

    def _open_if_current(self, fingerprint: str) -> Searcher | None:
        snapshot = read_cache(self.snapshot_file, _Snapshot)
        if snapshot and snapshot.fingerprint == fingerprint and self._is_intact(snapshot):
            with contextlib.suppress(ValueError, OSError):
                searcher = self._searcher_of(tantivy.Index.open(str(self._folder)), snapshot)
                # Checked again, in case a writer committed while it was being opened.
                return searcher if self._is_intact(snapshot) else None
        return None

    def _sync(self, wiki: Wiki, pages: dict[str, Page], allow_changed: bool) -> Searcher:
        if self._triage:
            return self._sync_quickly(self._triage, wiki, pages, allow_changed)
        if self._in_memory is None:
            with contextlib.suppress(OSError, ValueError):
                return self._sync_on_disk(wiki, pages, allow_changed)
        # The cache folder is read-only or full.
        index, snapshot = self._in_memory or (tantivy.Index(_schema()), _Snapshot())
        self._in_memory = index, self._update(index, snapshot, wiki, pages, allow_changed)
        return self._searcher_of(*self._in_memory)

    def _sync_quickly(self, triage: Triage, wiki: Wiki, pages: dict[str, Page], allow_changed: bool) -> Searcher:
        """If the shared index cannot be brought up to date at once, a private copy of it is, as far as time allows."""
        snapshot = read_cache(self.snapshot_file, _Snapshot)
        snapshot = snapshot if snapshot and self._is_intact(snapshot) else _Snapshot()
        if not triage.postponed and len(_backlog(snapshot, pages)) <= MAX_BACKLOG:
            with contextlib.suppress(OSError, ValueError):
                return self._sync_on_disk(wiki, pages, allow_changed)
        index, snapshot = self._copy()
        postponed = triage.postpone_indexing(wiki.project, _backlog(snapshot, pages))
        indexed = {path: page for path, page in pages.items() if path not in postponed}
        snapshot = self._update(index, snapshot, wiki, indexed, allow_changed)
        index.config_reader("manual")
        return _PartialSearcher(index, snapshot, wiki, postponed)

    def _copy(self) -> tuple[tantivy.Index, _Snapshot]:
        """The index as it was last committed, in a temporary folder; or else an empty one."""
        import shutil
        from tempfile import TemporaryDirectory

        if snapshot := read_cache(self.snapshot_file, _Snapshot):
            with contextlib.suppress(OSError, ValueError):
                self._temporary = TemporaryDirectory(prefix="wikibrain-", ignore_cleanup_errors=True)
                # tantivy rewrites this list of its files while a writer is at work.
                files = {name: stamp for name, stamp in snapshot.files.items() if name != ".managed.json"}
                for name in files:
                    shutil.copyfile(self._folder / name, f"{self._temporary.name}/{name}")
                if self._is_intact(_Snapshot(files=files)):
                    return tantivy.Index.open(self._temporary.name), snapshot
        return tantivy.Index(_schema()), _Snapshot()

    def _sync_on_disk(self, wiki: Wiki, pages: dict[str, Page], allow_changed: bool) -> Searcher:
        import shutil

        from filelock import FileLock

        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # tantivy allows one writer.
        with FileLock(self.lock_file, timeout=PATIENCE if self._triage else -1):
            if searcher := self._open_if_current(_fingerprint(wiki, pages)):
                return searcher
            snapshot = read_cache(self.snapshot_file, _Snapshot)
            if not snapshot or not self._is_intact(snapshot):
                self.snapshot_file.unlink(missing_ok=True)
                shutil.rmtree(self._folder, ignore_errors=True)
                snapshot = _Snapshot()
            self._folder.mkdir(exist_ok=True)
            try:
                index = tantivy.Index(_schema(), str(self._folder))
                snapshot = self._update(index, snapshot, wiki, pages, allow_changed)
            except ValueError:
                self.snapshot_file.unlink(missing_ok=True)
                raise
            snapshot.files = self._stamps()
            write_cache(self.snapshot_file, snapshot)
            return self._searcher_of(index, snapshot)

    def _update(
        self, index: tantivy.Index, snapshot: _Snapshot, wiki: Wiki, pages: dict[str, Page], allow_changed: bool
    ) -> _Snapshot:
        entries = msgspec.msgpack.decode(snapshot.packed_entries, type=dict[str, _Entry])
        outdated = _outdated(entries, wiki, pages)
        for path in outdated:
            del entries[path]
        documents = self._documents(wiki, [path for path in pages if path not in entries], entries, allow_changed)
        # Taking the first document forks the workers, which must happen before the writer starts its threads.
        first = list(islice(documents, 1))
        writer = index.writer(heap_size=64_000_000, num_threads=1)
        for path in outdated:
            writer.delete_documents_by_term("path", path)
        try:
            for document in chain(first, documents):
                writer.add_document(document)
            writer.commit()
        finally:
            # This lets go of tantivy's lock, whether or not there was a commit.
            writer.wait_merging_threads()
        totals: dict[str, tuple[int, int]] = {}
        for entry in entries.values():
            count, length = totals.get(entry.partition, (0, 0))
            totals[entry.partition] = count + 1, length + entry.length
        fingerprint = _fingerprint(wiki, {path: entries[path] for path in pages})
        return _Snapshot(fingerprint, {}, totals, msgspec.msgpack.encode(entries))

    def _documents(
        self, wiki: Wiki, paths: list[str], entries: dict[str, _Entry], allow_changed: bool
    ) -> Iterator[tantivy.Document]:
        if not paths:
            return
        from .passages import index_pages

        def index_batch(batch: Sequence[str]) -> list[tuple[_Entry, str, str, bytes]]:
            texts = {path: wiki.store.text_and_hash(path) for path in batch}
            sources = [_source(wiki, path, texts[path][0]) for path in batch]
            return [
                (_entry(wiki, path, texts[path][1], length), path, terms, packed)
                for path, length, terms, packed in index_pages(self._language, sources)
            ]

        for entry, path, terms, packed in chain.from_iterable(in_batches("Indexing pages", index_batch, paths)):
            if entry.sha256 != wiki.files[path].sha256 and not allow_changed:
                raise OutdatedWikiError
            entries[path] = entry
            document = tantivy.Document(path=path, partition=entry.partition, terms=terms)
            document.add_unsigned("tiebreak", int.from_bytes(hashlib.sha256(path.encode()).digest()[:8]))
            document.add_bytes("page", packed)
            yield document

    def _searcher_of(self, index: tantivy.Index, snapshot: _Snapshot) -> Searcher:
        index.config_reader("manual")
        return Searcher(index, snapshot.totals, self._language)

    def _is_intact(self, snapshot: _Snapshot) -> bool:
        stamps = self._stamps()
        return all(stamps.get(name) == stamp for name, stamp in snapshot.files.items())

    def _stamps(self) -> dict[str, tuple[int, int]]:
        try:
            files = {each.name: each.stat() for each in os.scandir(self._folder) if not each.name.endswith(".lock")}
        except OSError:
            return {}
        return {name: (status.st_size, status.st_mtime_ns) for name, status in files.items()}


class _PartialSearcher(Searcher):
    """It does not find the postponed pages, but can still give one that is asked for by its path."""

    def __init__(self, index: tantivy.Index, snapshot: _Snapshot, wiki: Wiki, postponed: set[str]) -> None:
        super().__init__(index, snapshot.totals, wiki.settings.language)
        self._wiki, self._postponed = wiki, postponed

    def page(self, path: str) -> IndexedPage:
        if path in self._postponed and path not in self._by_path:
            from .passages import indexed_page

            self._by_path[path] = indexed_page(_source(self._wiki, path, self._wiki.store.text(path)), self.analyzer)
        return super().page(path)


def _source(wiki: Wiki, path: str, text: str) -> "Source":
    from ...wiki.links.rewrite import conceal_leaks
    from ...wiki.text.embeds import expand_embeds, has_embeds
    from .passages import Source
    from .raw_sources import read_raw_words

    raw_words = read_raw_words(wiki, path)
    text = conceal_leaks(wiki, path, with_current_summaries(wiki, path, text))
    if not has_embeds(wiki, path):
        return Source(path, *shown_names(wiki, path), text, raw_words=raw_words)
    expanded = expand_embeds(wiki, path, text, scope=_common_scope(wiki, path))
    return Source(path, *shown_names(wiki, path), expanded.text, expanded.added_lines, raw_words=raw_words)


def _common_scope(wiki: Wiki, path: str) -> Scope:
    """What every reader of a page may read. They share one index, so only that is pasted into the page."""
    place, layers = wiki.place(path), SHARED_LAYERS
    for agent in wiki.settings.agents.values():
        if agent.works_for(place.client) if place.client else place.layer in (None, *agent.layers):
            layers &= frozenset(agent.layers)
    return Scope(Scope.of(place.client).clients, layers)


def _embeds_checksum(wiki: Wiki, path: str) -> int:
    from ...wiki.text.embeds import embeds_checksum

    checksum = embeds_checksum(wiki, path)
    if tags := inherited_tags(path, wiki.folder_tags):
        checksum = crc32(repr(tags).encode(), checksum) | 1
    return checksum and crc32(repr(sorted(_common_scope(wiki, path).layers)).encode(), checksum) | 1


def _backlog(snapshot: _Snapshot, pages: dict[str, Page]) -> list[str]:
    entries = msgspec.msgpack.decode(snapshot.packed_entries, type=dict[str, _Entry])
    return [path for path, page in pages.items() if path not in entries or entries[path].sha256 != page.sha256]


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("path", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("partition", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    builder.add_unsigned_field("tiebreak", fast=True)
    builder.add_bytes_field("page", stored=True)
    return builder.build()


def _searchable(wiki: Wiki) -> dict[str, Page]:
    """Live pages, and superseded ones, since a match on one brings its replacement."""
    others = sorted(wiki.pages.keys() - wiki.live.keys()) if len(wiki.pages) > len(wiki.live) else ()
    return wiki.live | {path: wiki.files[path] for path in others if wiki.replacement(path)}


def _entry(wiki: Wiki, path: str, sha256: str, length: int) -> _Entry:
    return _Entry(
        sha256,
        partition_of(wiki.place(path)),
        length,
        _leaks(wiki, path),
        _names_checksum(wiki.files[path]),
        _summaries_checksum(wiki, path),
        _embeds_checksum(wiki, path),
    )


def _summaries_checksum(wiki: Wiki, path: str) -> int:
    if not is_index(path):
        return 0
    listed = (wiki.files[target.path].meta for _, target in wiki.links(path) if target.path in wiki.files)
    drafts = drafts_of(wiki, (target.path for _, target in wiki.links(path)))
    return crc32("".join([*(f"{meta.summary}\n" for meta in listed if meta.outdated_summary), *drafts]).encode())


def _names_checksum(page: Page) -> int:
    return crc32(repr((page.meta.title, page.meta.aliases)).encode())


def _outdated(entries: dict[str, _Entry], wiki: Wiki, pages: dict[str, Page]) -> list[str]:
    changed = [path for path, entry in entries.items() if path not in pages or pages[path].sha256 != entry.sha256]
    embedding = sorted({path for path, entry in entries.items() if entry.embeds or wiki.folder_tags} - set(changed))
    changed += [path for path in embedding if entries[path].embeds != _embeds_checksum(wiki, path)]
    if outdated_summaries(wiki) or drafts_of(wiki, wiki.pages) or any(entry.summaries for entry in entries.values()):
        others = sorted(entries.keys() - set(changed))
        changed += [path for path in others if entries[path].summaries != _summaries_checksum(wiki, path)]
    if not entries or not wiki.clients:
        return list(dict.fromkeys([*changed, *(path for path, entry in entries.items() if entry.leaks)]))
    to_recheck = {path for path, entry in entries.items() if entry.leaks is not None}
    # After a page drops a title or alias, a link by that name may resolve to a client's page instead.
    if any(path not in pages or _names_checksum(pages[path]) != entries[path].names for path in changed):
        to_recheck.update(path for path, each in wiki.graph.summaries.items() if not each.is_sound and path in entries)
    unchanged = sorted(to_recheck.difference(changed))
    return changed + [path for path in unchanged if entries[path].leaks != _leaks(wiki, path)]


def _leaks(wiki: Wiki, path: str) -> tuple[int, ...] | None:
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


def _fingerprint(wiki: Wiki, pages: dict[str, Page] | dict[str, _Entry]) -> str:
    # Files that are not searched still decide which links are withheld.
    others = [path + page.sha256 for path, page in wiki.files.items() if path not in pages]
    parts = [*pages, *[each.sha256 for each in pages.values()], *others, *sorted(wiki.attachments)]
    parts += [repr(wiki.folder_tags), *(f"{path} {each.checksum}" for path, each in wiki.included.items())]
    # Who reads which layer decides what may be embedded.
    parts += [repr((each.layers, each.clients)) for each in wiki.settings.agents.values()]
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
