"""Judging references against one repository's history."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...pages.model import Page, Reference
from ...pages.references import is_compound
from ...pages.safety.secrets import find_secrets
from ...pages.text import one_line
from .authorship import Authorship
from .model import Drift, DriftRule
from .paths import Departures, current_paths, exists, respell, short_name
from .probes import Probe, is_plain_value, make_probe, read_definition, read_values
from .removals import Question, find_removals
from .repository import UNREAD, Change
from .search import locate
from .sources import Source

_SECRET_NAME = re.compile(r"secret|passw|token|credential|(?:api|private|access)_?key", re.I)


class Mention(NamedTuple):
    page: Page
    reference: Reference


def list_probes(reference: Reference) -> list[Probe]:
    if reference.kind == "path":
        return []
    more = [Probe("setting", reference.name)] if reference.kind == "value" else []
    return [make_probe(reference), *more, *([Probe("definition", reference.name)] if reference.described else [])]


class Presence:
    """What a repository's working tree has. It reads no history."""

    def __init__(self, source: Source, mentions: list[Mention]) -> None:
        self.source = source
        self.found = locate(source, {probe for each in mentions for probe in list_probes(each.reference)})

    def has(self, mention: Mention) -> bool:
        page, reference = mention
        if reference.kind == "path":
            return "*" in reference.name or exists(self.source, page.path, reference)
        return bool(self.found[make_probe(reference)]) or (
            reference.kind == "identifier" and reference.name in self._stems
        )

    @cached_property
    def _stems(self) -> set[str]:
        """A module or a component may be named only by its file or folder."""
        return {part.partition(".")[0] for path in self.source.files for part in path.split("/")}

    def new_value(self, reference: Reference, path: str) -> str | None:
        """What the name is now, in the file that gave it the page's value, or in the one that it moved to."""
        read, name = self.source.repository.read, reference.name
        if not (values := read_values(name, read(path) or b"")) and is_compound(name):
            path = self.found[Probe("setting", name)]
            values = read_values(name, read(path) or b"")
        plain = [each for each in values.values() if is_plain_value(path, each)]
        if len(plain) != 1:
            return None
        is_secret = find_secrets(f"{name} = {plain[0]}") or (_SECRET_NAME.search(name) and not plain[0].isdigit())
        return "another value" if is_secret else one_line(plain[0], 60)


def label(reference: Reference) -> str:
    if reference.kind == "target":
        return f"`{reference.detail}{' run' if reference.detail == 'npm' else ''} {reference.name}`"
    return f"`{one_line(reference.name.lstrip('./') if reference.linked else reference.name, 120)}`"


def _make_drift(rule: DriftRule, reference: Reference, what: str, change: Change, renamed_to: str = "") -> Drift:
    when = f"on {change.day} (commit {change.commit[:7]})" if change.commit else "in the working tree"
    return Drift(rule, reference, f"{label(reference)} {what} {when}", change.commit, change.day, renamed_to)


class Checker:
    def __init__(self, presence: Presence, authorship: Authorship) -> None:
        self._presence, self._authorship = presence, authorship
        self._source, self._repository = presence.source, presence.source.repository

    def _list_states(self, mention: Mention) -> tuple[str, ...]:
        authorship, (page, reference) = self._authorship, mention
        written = authorship.written(page, reference)
        moments = [*written[:2], *written[2:][-1:], *authorship.confirmed(page)]
        return tuple(dict.fromkeys(each for moment in moments for each in authorship.states(moment, self._repository)))

    def judge_absent(self, mentions: list[Mention]) -> Iterator[tuple[Mention, Drift]]:
        """Of references that no repository has now, those that this one had."""
        yield from self._judge_paths([each for each in mentions if each.reference.kind == "path"])
        asked = [
            (each, Question(make_probe(each.reference), states))
            for each in mentions
            if each.reference.kind != "path"
            and (each.reference.kind != "value" or self._presence.found[Probe("setting", each.reference.name)])
            and (states := self._list_states(each))
        ]
        removals = find_removals(self._source, {question for _, question in asked})
        for mention, question in asked:
            if not (change := removals[question]):
                continue
            if (reference := mention.reference).kind != "value":
                yield mention, _make_drift("missing-code", reference, "was removed", change)
            elif value := self._presence.new_value(reference, change.old):
                what = f"changed from {one_line(reference.detail, 60)} to {value}"
                yield mention, _make_drift("changed-value", reference, what, change)

    @cached_property
    def _changes(self) -> list[Change]:
        return self._repository.uncommitted + self._repository.changes

    def _judge_paths(self, mentions: list[Mention]) -> Iterator[tuple[Mention, Drift]]:
        if not mentions:
            return
        source, departures, gone = self._source, Departures(self._source, self._changes), []
        for mention in mentions:
            if candidates := departures.candidates(mention.page.path, mention.reference)[:20]:
                states = self._list_states(mention)
                had = [each for each in candidates if any(self._repository.read(each, at) is not None for at in states)]
                # A link to a file that is gone is dead, whenever it was written.
                had = candidates if mention.reference.linked else had
                gone += [(mention, had)] if had else []
        # A file that git now ignores is made at run time, or by each user.
        ignored = self._repository.ignored([had[0] + end for _, had in gone for end in ("", "/")])
        for mention, had in gone:
            (page, reference), old = mention, had[0]
            if {old, f"{old}/"} & ignored and not (reference.linked or departures.renamed_to(old)):
                continue
            new = departures.renamed_to(old) if len(had) == 1 or old == short_name(reference) else ""
            what = f"was renamed to `{one_line(new.removeprefix(source.prefix), 120)}`" if new else "was removed"
            spelled = respell(source, page.path, reference, old, new) if new else ""
            yield mention, _make_drift("missing-code", reference, what, departures.change(old), spelled)

    @cached_property
    def _last_change(self) -> dict[str, tuple[int, Change]]:
        return {change.new or change.old: (at, change) for at, change in reversed(list(enumerate(self._changes)))}

    def judge_described(self, mention: Mention) -> Drift | None:
        (page, reference), repository, authorship = mention, self._repository, self._authorship
        moments = [authorship.written(page, reference)[0], *authorship.confirmed(page)]
        states = [each for moment in moments for each in authorship.states(moment, repository)[-1:]]
        if not states:
            return None
        state = min(states, key=lambda each: repository.order.get(each, 0))
        # A confirmation that is not committed yet was made with the working tree in view.
        if page.meta.confirmed == authorship.today and moments[-1] == page.meta.confirmed:
            return None
        for _, change in sorted(self._list_described_changes(mention), key=lambda each: each[0]):
            path = change.new or change.old
            before, now = repository.read(path, state), repository.read(path)
            if before is None and change.old:
                before = repository.read(change.old, state)
            if reference.kind == "path":
                if before != now or (
                    before == UNREAD and repository.order.get(change.commit, -1) < repository.order[state]
                ):
                    return _make_drift("changed-code", reference, "changed", change)
            elif (was := read_definition(reference.name, before)) and was != read_definition(reference.name, now):
                return _make_drift("changed-code", reference, "changed; its file was last edited", change)
        return None

    def _list_described_changes(self, mention: Mention) -> list[tuple[int, Change]]:
        (page, reference), source = mention, self._source
        if reference.kind == "path" or reference.detail:
            named = Reference("path", "", 0, reference.detail or reference.name)
            paths = current_paths(source, page.path, named)
        else:
            paths = [self._presence.found[Probe("definition", reference.name)]]
        if folders := tuple(f"{each}/" for each in paths if each and each not in source.files):
            paths = [each for each in self._last_change if each.startswith(folders) and source.admits(each)]
        return [
            self._last_change[each]
            for each in paths
            if each in self._last_change and each != f"{source.docs}{page.path}"
        ]
