"""Which references a diff touches or breaks. It compares two states of the code, and reads no history."""

import re
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

from ...errors import WikibrainError
from ...pages.text import one_line
from ..wiki import Wiki
from .checker import Mention, Presence, label
from .mentions import current_references
from .model import Impact
from .paths import Departures, current_paths, exists
from .probes import is_code, make_probe, provides, read_definition, words_in
from .repository import UNREAD, Change, NotCheckedError, Repository
from .sources import Source, Sources
from .survey import group_pages


def compare(wiki: Wiki, since: str | None, files: Collection[Path] | None) -> list[Impact]:
    found, bases = list[Impact](), dict[Repository, str]()
    only = None if files is None else {each.resolve() for each in files}
    with closing(Sources(wiki)) as sources:
        for (folders, client), pages in group_pages(wiki, sources).items():
            opened = []
            for folder in folders:
                with suppress(NotCheckedError):
                    source = sources.open(folder, client)
                    bases[source.repository] = bases.get(source.repository) or _find_base(source.repository, since)
                    opened.append(source)
            with suppress(NotCheckedError):
                diffs = [_Diff(each, bases[each.repository], only) for each in opened if bases[each.repository]]
                if diffs := [each for each in diffs if each.changes]:
                    mentions = [Mention(page, each) for page in pages for each in current_references(wiki, page.path)]
                    found += (impact for diff in diffs for impact in diff.impacts(mentions, opened))
    if since is not None and bases and not any(bases.values()):
        raise WikibrainError(
            f'"{one_line(since, 80)}" is no branch or commit related to HEAD; in a shallow clone, fetch it first'
        )
    unique = {(each.path, each.line, each.reference.text): each for each in sorted(found, key=lambda each: each.breaks)}
    return list({(*key[:2], unique[key].note): unique[key] for key in sorted(unique)}.values())


def _find_base(repository: Repository, since: str | None) -> str:
    if since is None or "\0" in since:
        return repository.head if since is None else ""
    return repository.run("merge-base", "--end-of-options", since, repository.head, may_fail=True).strip()


class _Diff:
    def __init__(self, source: Source, base: str, only: set[Path] | None) -> None:
        self._source, self._base, repository = source, base, source.repository
        changes = list(repository.uncommitted)
        if base != repository.head:
            listed = repository.run("diff-tree", "-r", "-M", "--name-status", "-z", base, repository.head)
            changes += (
                Change("", 0, None, old or ("" if status == "A" else path), "" if status == "D" else path)
                for old, status, path in re.findall(r"(?:R\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0", listed)
            )
        self.changes = [
            each
            for each in changes
            if source.admits(each.old or each.new)
            and (only is None or not only.isdisjoint((repository.root / each.old, repository.root / each.new)))
        ]

    def impacts(self, mentions: list[Mention], opened: list[Source]) -> Iterator[Impact]:
        yield from self._check_paths([each for each in mentions if each.reference.kind == "path"], opened)
        yield from self._check_names([each for each in mentions if each.reference.kind != "path"], opened)

    def _make_impact(self, mention: Mention, what: str, file: str, rule: str = "") -> Impact:
        page, reference = mention
        place = str(self._source.repository.root / file)
        return Impact(page.path, reference, bool(rule), f"{label(reference)} {what}", place, rule)

    def _check_paths(self, mentions: list[Mention], opened: list[Source]) -> Iterator[Impact]:
        source, departures = self._source, Departures(self._source, self.changes)
        changed = {each.new or each.old for each in self.changes}
        for mention in mentions:
            page, reference = mention.page.path, mention.reference
            gone = (
                [] if any(exists(each, page, reference) for each in opened) else departures.candidates(page, reference)
            )
            if gone := [each for each in gone if source.repository.read(each, self._base) is not None]:
                new = departures.renamed_to(gone[0]).removeprefix(source.prefix)
                what = f"was renamed to `{one_line(new, 120)}`" if new else "was removed"
                yield self._make_impact(mention, what, departures.change(gone[0]).old, "missing-code")
                continue
            paths = current_paths(source, page, reference)
            # Nearly every change is inside some folder that a page mentions.
            folders = tuple(f"{each}/" for each in paths if reference.described)
            touched = changed.intersection(paths) or {each for each in changed if folders and each.startswith(folders)}
            if touched := touched - {f"{source.docs}{page}"}:
                yield self._make_impact(mention, "changed", min(touched))

    def _check_names(self, mentions: list[Mention], opened: list[Source]) -> Iterator[Impact]:
        repository, suspects = self._source.repository, []
        words = [(each, make_probe(each.reference).word) for each in mentions]
        for change in (each for each in self.changes if each.old and is_code(each.old)):
            before, now = repository.read(change.old, self._base) or b"", repository.read(change.new) or b""
            if now == UNREAD:
                continue
            had, removed = set(words_in(before)), set(before.split(b"\n")) - set(now.split(b"\n"))
            edited = set(words_in(b"\n".join(removed)))
            for mention, word in words:
                if word in had and provides(make_probe(mention.reference), change.old, before):
                    name, is_named = mention.reference.name, mention.reference.kind == "identifier"
                    differs = is_named and read_definition(name, before) != read_definition(name, now)
                    if differs or word in edited:
                        suspects.append((mention, change, differs))
        presences = {each: Presence(each, [mention for mention, _, _ in suspects]) for each in opened if suspects}
        for mention, change, differs in suspects:
            reference = mention.reference
            if any(each.has(mention) for each in presences.values()):
                if differs:
                    yield self._make_impact(mention, "changed", change.old)
            elif reference.kind != "value":
                yield self._make_impact(mention, "was removed", change.old, "missing-code")
            elif value := presences[self._source].new_value(reference, change.new):
                what = f"changed from {one_line(reference.detail, 60)} to {value}"
                yield self._make_impact(mention, what, change.old, "changed-value")
