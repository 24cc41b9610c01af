"""The search index: tantivy, kept in step with the wiki and shared between processes.

After each commit the writer saves a snapshot: what the index holds, and the size and time of each of its files.
An index that matches its snapshot is opened without a lock. One that does not is damaged, and is rebuilt.
"""

import contextlib
import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import msgspec
import tantivy
from msgspec import Struct

from ...pages.model import Page
from ...pages.tokenizer import preload_vocabulary
from ...settings.project import Project
from ...state.cache import read_cache, write_cache
from ...state.locks import hold_lock
from ...wiki.wiki import Wiki
from ...workers.batches import in_batches
from ..search.searcher import Searcher
from .entries import Entry, find_outdated, make_entry
from .fingerprint import Fingerprint, take_fingerprint
from .searchers import CountingSearcher, PartialSearcher
from .triage import MAX_BACKLOG, PATIENCE, Triage

# The hook counts tokens later only for this many pages. With more, it is better to load the vocabulary once.
_MAX_UNCOUNTED = 3


class OutdatedWikiError(Exception):
    """A page changed between reading the wiki and indexing it."""


class _Snapshot(Struct, dict=True):
    fingerprint: Fingerprint = Fingerprint()
    files: dict[str, tuple[int, int]] = {}
    # For each partition: how many pages, and how many terms in them.
    totals: dict[str, tuple[int, int]] = {}
    packed_entries: bytes = b"\x80"

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return msgspec.msgpack.decode(self.packed_entries, type=dict[str, Entry])


class _Goal(Struct, frozen=True):
    """What the index should hold."""

    wiki: Wiki
    pages: dict[str, Page]
    fingerprint: Fingerprint
    allow_changed: bool


class SearchIndex:
    def __init__(self, project: Project, triage: Triage | None = None) -> None:
        self._project, self._triage = project, triage
        self._language = project.settings.language
        layout = hashlib.sha256(repr((project.settings.folders, self._language)).encode()).hexdigest()[:8]
        self._folder = project.cache_dir / f"search-{layout}"
        self.snapshot_file, self.lock_file = self._folder.with_suffix(".snapshot"), self._folder.with_suffix(".lock")
        self._lock = threading.Lock()
        self._current: tuple[Wiki, Searcher] | None = None
        self._in_memory: tuple[tantivy.Index, _Snapshot] | None = None

    @property
    def is_built(self) -> bool:
        return bool(self._read_snapshot().files)

    def searcher(self, wiki: Wiki, allow_changed: bool = False) -> Searcher:
        """A view of the index that holds exactly this wiki's pages, whatever other processes do to it later.

        With `allow_changed`, a page that has just changed again is indexed as it now is.
        """
        with self._lock:
            if self._current is None or self._current[0] is not wiki:
                goal = _Goal(wiki, pages := _list_searchable(wiki), take_fingerprint(wiki, pages), allow_changed)
                snapshot = self._read_snapshot()
                self._current = wiki, self._open_if_current(snapshot, goal) or self._sync(snapshot, goal)
            return self._current[1]

    def _read_snapshot(self) -> _Snapshot:
        """An empty one if the index is missing or damaged."""
        snapshot = read_cache(self.snapshot_file, _Snapshot)
        return snapshot if snapshot and self._is_intact(snapshot) else _Snapshot()

    def _open_if_current(self, snapshot: _Snapshot, goal: _Goal) -> Searcher | None:
        if snapshot.fingerprint == goal.fingerprint:
            with contextlib.suppress(ValueError, OSError):
                searcher = self._make_searcher(tantivy.Index.open(str(self._folder)), snapshot)
                # Checked again, in case a writer committed while it was being opened.
                return searcher if self._is_intact(snapshot) else None
        return None

    def _sync(self, snapshot: _Snapshot, goal: _Goal) -> Searcher:
        if self._triage:
            return self._sync_quickly(self._triage, snapshot, goal)
        if self._in_memory is None:
            with contextlib.suppress(OSError, ValueError):
                return self._sync_on_disk(snapshot, goal)
        # The cache folder is read-only or full.
        index, snapshot = self._in_memory or (tantivy.Index(_build_schema()), _Snapshot())
        self._in_memory = index, self._update(index, snapshot, goal)
        return self._make_searcher(*self._in_memory)

    def _sync_quickly(self, triage: Triage, snapshot: _Snapshot, goal: _Goal) -> Searcher:
        """If the shared index cannot be brought up to date at once, a private copy of it is, as far as time allows."""
        if snapshot.files:
            preload_vocabulary()
        if not triage.postponed and len(_list_backlog(snapshot, goal.pages)) <= MAX_BACKLOG:
            with contextlib.suppress(OSError, ValueError):
                return self._sync_on_disk(snapshot, goal)
        index, snapshot = self._copy()
        postponed = triage.postpone_indexing(goal.wiki.project, _list_backlog(snapshot, goal.pages))
        indexed = {path: page for path, page in goal.pages.items() if path not in postponed}
        goal = _Goal(goal.wiki, indexed, take_fingerprint(goal.wiki, indexed), goal.allow_changed)
        snapshot = self._update(index, snapshot, goal)
        return PartialSearcher(index, snapshot.totals, goal.wiki, postponed)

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
        return tantivy.Index(_build_schema()), _Snapshot()

    def _sync_on_disk(self, earlier: _Snapshot, goal: _Goal) -> Searcher:
        """`earlier` was read without the lock."""
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # tantivy allows one writer.
        with hold_lock(self.lock_file, PATIENCE if self._triage else None):
            # The earlier one may have unpacked its entries already.
            snapshot = earlier if (latest := self._read_snapshot()) == earlier else latest
            if searcher := self._open_if_current(snapshot, goal):
                return searcher
            if not snapshot.files:
                import shutil

                self.snapshot_file.unlink(missing_ok=True)
                shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(exist_ok=True)
            try:
                index = tantivy.Index(_build_schema(), str(self._folder))
                snapshot = self._update(index, snapshot, goal)
            except ValueError:
                self.snapshot_file.unlink(missing_ok=True)
                raise
            snapshot.files = self._stamps()
            write_cache(self.snapshot_file, snapshot)
            return self._make_searcher(index, snapshot)

    def _update(self, index: tantivy.Index, snapshot: _Snapshot, goal: _Goal) -> _Snapshot:
        entries = dict(snapshot.entries)
        is_text_only = snapshot.fingerprint.surroundings == goal.fingerprint.surroundings
        outdated = find_outdated(entries, goal.wiki, goal.pages, is_text_only)
        for path in outdated:
            del entries[path]
        paths = [path for path in goal.pages if path not in entries]
        documents = self._make_documents(goal, paths, entries)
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
        is_exact = all(entries[path].sha256 == goal.pages[path].sha256 for path in paths)
        return _Snapshot(goal.fingerprint if is_exact else Fingerprint(), {}, totals, msgspec.msgpack.encode(entries))

    def _make_documents(self, goal: _Goal, paths: list[str], entries: dict[str, Entry]) -> Iterator[tantivy.Document]:
        if not paths:
            return
        from .passages import index_pages
        from .sources import prepare_source

        wiki, counts = goal.wiki, not self._triage or len(paths) > _MAX_UNCOUNTED

        def index_batch(batch: Sequence[str]) -> list[tuple[Entry, str, str, bytes]]:
            texts = {path: wiki.store.text_and_hash(path) for path in batch}
            sources = [prepare_source(wiki, path, texts[path][0]) for path in batch]
            return [
                (make_entry(wiki, path, texts[path][1], length), path, terms, packed)
                for path, length, terms, packed in index_pages(self._language, sources, counts)
            ]

        for entry, path, terms, packed in chain.from_iterable(in_batches("Indexing pages", index_batch, paths)):
            if entry.sha256 != wiki.files[path].sha256 and not goal.allow_changed:
                raise OutdatedWikiError
            entries[path] = entry
            document = tantivy.Document(path=path, partition=entry.partition, terms=terms)
            document.add_unsigned("tiebreak", int.from_bytes(hashlib.sha256(path.encode()).digest()[:8]))
            document.add_bytes("page", packed)
            yield document

    def _make_searcher(self, index: tantivy.Index, snapshot: _Snapshot) -> Searcher:
        return CountingSearcher(index, snapshot.totals, self._project)

    def _is_intact(self, snapshot: _Snapshot) -> bool:
        stamps = self._stamps()
        return all(stamps.get(name) == stamp for name, stamp in snapshot.files.items())

    def _stamps(self) -> dict[str, tuple[int, int]]:
        try:
            files = {each.name: each.stat() for each in os.scandir(self._folder) if not each.name.endswith(".lock")}
        except OSError:
            return {}
        return {name: (status.st_size, status.st_mtime_ns) for name, status in files.items()}


def _list_backlog(snapshot: _Snapshot, pages: dict[str, Page]) -> list[str]:
    entries = snapshot.entries
    return [path for path, page in pages.items() if path not in entries or entries[path].sha256 != page.sha256]


def _build_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("path", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("partition", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    builder.add_unsigned_field("tiebreak", fast=True)
    builder.add_bytes_field("page", stored=True)
    return builder.build()


def _list_searchable(wiki: Wiki) -> dict[str, Page]:
    """Live pages, and superseded ones, since a match on one brings its replacement."""
    others = sorted(wiki.pages.keys() - wiki.live.keys()) if len(wiki.pages) > len(wiki.live) else ()
    return wiki.live | {path: wiki.files[path] for path in others if wiki.replacement(path)}
