"""What a path on a page means in a repository, and what became of it."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property

from ...pages.model import Reference
from .probes import is_incidental
from .repository import Change
from .sources import Source, index_by_name


def exact_paths(source: Source, page: str, reference: Reference) -> list[str]:
    """The places that it names in full: from the code's folder, the root or the page."""
    name = reference.name
    if reference.linked:
        bases = [source.docs] if source.docs is not None else []
    else:
        beside = [source.docs + posixpath.dirname(page)] if source.docs is not None and name.startswith(".") else []
        bases = [source.prefix, "", *beside]
    paths = (posixpath.normpath(posixpath.join(base, name)) for base in bases)
    return [each for each in dict.fromkeys(paths) if source.admits(each) and each.partition("/")[0] not in (".", "..")]


def short_name(reference: Reference) -> str:
    """What the end of a longer path would be. Empty for a link, which means one place."""
    return "" if reference.linked else reference.name.removeprefix("./").rstrip("/")


def exists(source: Source, page: str, reference: Reference) -> bool:
    """At a place that it names in full; or, for a bare name, anywhere."""
    root, name = source.repository.root, short_name(reference)
    # An ignored file counts. A folder does not: a deleted one often stays on the disk for a cache in it.
    if any(source.has(each) or os.path.isfile(root / each) for each in exact_paths(source, page, reference)):
        return True
    return bool(name) and "/" not in name and bool(source.ending_in(name))


def current_paths(source: Source, page: str, reference: Reference) -> list[str]:
    """The files or folders that it means now. A name that several have means none."""
    if "*" in reference.name:
        pattern = source.prefix + reference.name.replace("**/", "*").replace("[", "[[]")
        return [each for each in source.files if fnmatchcase(each, pattern)]
    exact = [each for each in exact_paths(source, page, reference) if source.has(each)]
    others = source.ending_in(short_name(reference))
    return exact[:1] or (others if len(others) == 1 else [])


class Departures:
    """The files that some changes, newest first, deleted or renamed."""

    def __init__(self, source: Source, changes: Iterable[Change]) -> None:
        self._source = source
        self._left: dict[str, Change] = {}
        for change in changes:
            if change.old and change.old != change.new and source.admits(change.old):
                self._left.setdefault(change.old, change)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return index_by_name(set(self._left))

    @cached_property
    def _last_in_folder(self) -> dict[str, list[Change]]:
        inside = defaultdict(list)
        for path, change in self._left.items():
            while path := path.rpartition("/")[0]:
                inside[path].append(change)
        return inside

    def candidates(self, page: str, reference: Reference) -> list[str]:
        """The paths, gone now, that it may have meant."""
        source, name = self._source, short_name(reference)
        exact = exact_paths(source, page, reference)
        found = [each for each in exact if each in self._by_name.get(posixpath.basename(each), ())]
        # A lone folder's name, such as `build/`, is too common to mean one deep in the tree.
        if name and not source.ending_in(name) and ("/" in name or not reference.name.endswith("/")):
            others = (each for each in self._by_name.get(posixpath.basename(name), ()) if each.endswith(f"/{name}"))
            found += (each for each in others if "/" in name or not is_incidental(posixpath.dirname(each) + "/"))
        return [each for each in dict.fromkeys(found) if not source.has(each)]

    def change(self, path: str) -> Change:
        return self._left.get(path) or self._last_in_folder[path][0]

    def renamed_to(self, path: str) -> str:
        """Where it is now, however often it has moved. A folder has moved if all its renamed files went to one."""
        if path not in self._left:
            moves = [(each.old[len(path) :], self.renamed_to(each.old)) for each in self._last_in_folder[path]]
            folders = {new.removesuffix(rest) if new.endswith(rest) else "" for rest, new in moves if new}
            return folders.pop() if len(folders) == 1 and 2 * sum(bool(new) for _, new in moves) > len(moves) else ""
        seen = set()
        while path in self._left and path not in seen and path not in self._source.files:
            seen.add(path)
            path = self._left[path].new
        return path if path in self._source.files else ""


def respell(source: Source, page: str, reference: Reference, old: str, new: str) -> str:
    """The new path, written from the same place as the page wrote the old."""
    slash = "/" if reference.name.endswith("/") else ""
    if reference.linked:
        return posixpath.relpath(f"/{new}", f"/{source.docs}")
    if source.docs is not None and reference.name.startswith("../"):
        return posixpath.relpath(f"/{new}", f"/{source.docs}{posixpath.dirname(page)}") + slash
    name = short_name(reference)
    base = old.removesuffix(name)
    if not new.startswith(base) or (base != source.prefix and len(source.ending_in(new.removeprefix(base))) > 1):
        base = source.prefix
    return ("./" if reference.name.startswith("./") else "") + new.removeprefix(base) + slash
