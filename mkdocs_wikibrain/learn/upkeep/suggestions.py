"""Proposals based on usage and age: crosslinks, shorter index pages, archiving, research and failing pitfalls."""

import datetime
from collections import Counter, defaultdict

from ...edit.operations.model import Crosslink, Deprecate, Unlist
from ...edit.text.index_page import parent_folder
from ...lint.finding import Finding
from ...recall.bundle.reading_lists import agent_readings, identity
from ...recall.reader import agent_names, reader_of
from ...state.usage import Use, read_uses
from ...wiki.layout import folder_of, is_index
from ...wiki.metrics.confidence import retention
from ...wiki.metrics.recurrence import measure_recurrences
from ...wiki.metrics.usage import COLD, HALF_LIFE_DAYS, measure_usage
from ..evolution import dispute, is_pending_entry, research
from ..proposer import Proposer, digest
from .records import own_pages

_TOGETHER_WITHIN, _TOGETHER_TIMES = datetime.timedelta(minutes=30), 3
_ARCHIVE_RETENTION = 0.1
# The limit for each kind in each scope. More would not be reviewed.
_MAX_PENDING = 10


class Suggestions:
    def __init__(self, proposer: Proposer, findings: list[Finding]) -> None:
        self._proposer, self._wiki, self._findings = proposer, proposer.wiki, findings
        self._pages, self._usage = own_pages(self._wiki, proposer.client), measure_usage(self._wiki)
        self._uses = [use for use in read_uses(self._wiki.project) if use.client == proposer.client]

    def propose(self) -> None:
        self._propose_crosslinks()
        self._propose_unlisting()
        self._propose_research(self._propose_archiving())
        self._propose_pitfall_reviews()

    def _has_room(self, kind: str) -> bool:
        return sum(mark.startswith(f"{kind}:") for mark in self._proposer.evidence["pending"]) < _MAX_PENDING

    def _propose_pitfall_reviews(self) -> None:
        """Dispute each pitfall whose error keeps coming back, once for each wording."""
        for each in measure_recurrences(self._wiki, self._uses):
            if not each.works and self._has_room("recurrence"):
                found = f'its error "{each.error}" came back {each.came_back} times after it was delivered'
                cause = (
                    "The fix may be wrong or unclear"
                    if 2 * each.in_same_session >= each.came_back
                    else "It may come too late; a trigger on a command or a file would give it earlier"
                )
                self._proposer.offer(
                    [dispute(self._proposer, each.path, [f"A pitfall does not work: {found}. {cause}."])],
                    f"{each.path}:{each.line} does not work: {found}",
                    [f"recurrence:{each.id}"],
                )

    def _propose_crosslinks(self) -> None:
        """Link pages that are often read together. Injections do not count: search already finds those together."""
        wiki, pairs, last = self._wiki, Counter[tuple[str, str]](), dict[str | None, Use]()
        readers = defaultdict[tuple[str, str], set[str | None]](set)
        for use in (each for each in self._uses if each.event == "read"):
            if (before := last.get(use.agent)) and use.time - before.time <= _TOGETHER_WITHIN:
                one, other = sorted((before.pages[0], use.pages[0]))
                pairs[one, other] += one != other
                readers[one, other].add(use.agent)
            last[use.agent] = use
        for pair, times in pairs.most_common():
            if times >= _TOGETHER_TIMES and all(each in wiki.live for each in pair) and self._has_room("crosslink"):
                one, other = sorted(pair, key=lambda path: not self._proposer.owns(path))
                if (
                    self._proposer.owns(one)
                    and other not in wiki.graph.outbound[one]
                    and one not in wiki.graph.outbound[other]
                ):
                    reason = f"{one} and {other} were read one after the other {times} times"
                    marks = [f"crosslink:{digest(pair)}"]
                    self._proposer.offer([Crosslink(one, other)], reason, marks, contributors=readers[pair])

    def _propose_unlisting(self) -> None:
        """Unlist unused children of an index that is in use.

        This waits until usage has been recorded for long enough to tell an unused page from a new one.
        """
        wiki, usage, long = self._wiki, self._usage, 2 * HALF_LIFE_DAYS
        if not (wiki.project.preset.pages_are_folders and self._uses):
            return
        if (wiki.today - min(use.time for use in self._uses).date()).days < long:
            return
        heat_below = defaultdict[str, float](float)
        for path in self._pages:
            for depth in range(1, path.count("/") + 1):
                heat_below["/".join(path.split("/")[:depth])] += usage[path].heat
        for child in self._pages:
            folder = parent_folder(wiki, child)
            frame = None if folder is None else wiki.index_of(folder)
            heat = heat_below[folder_of(child)] if is_index(child) else usage[child].heat
            is_cold = heat < COLD and (wiki.freshness.age(child) or 0) >= long
            is_listed = frame in usage and frame and self._proposer.owns(frame) and child in wiki.graph.outbound[frame]
            if is_cold and is_listed and frame and usage[frame].heat >= COLD and self._has_room("unlist"):
                mark = f"unlist:{digest(frame, child, usage[child].last_used)}"
                self._proposer.offer(
                    [Unlist(frame, child)], f"{child} has gone cold, and {frame} still lists it", [mark]
                )

    def _propose_archiving(self) -> set[str]:
        wiki, whole, client = self._wiki, self._proposer.open_wiki.wiki, self._proposer.client
        agents = [name for name in agent_names(wiki) if not client or name in wiki.settings.agents]
        readers = [reader_of(whole, None, client), *(reader_of(whole, name, None) for name in agents)]
        # These are injected though nothing links to them.
        always_injected = {
            each.path
            for reader in readers
            for each in (*identity(reader), *agent_readings(reader))
            if each.tier != "task"
        }
        found = set()
        for path in self._pages:
            kept, place = retention(wiki, path), wiki.place(path)
            has_children = is_index(path) and (
                not wiki.project.preset.pages_are_folders or place.top or self._is_parent(path)
            )
            is_reached = (
                path in whole.graph.inbound or path in wiki.project.site.nav or path in always_injected or has_children
            )
            if (
                kept is not None
                and kept < _ARCHIVE_RETENTION
                and not (is_reached or place.transcript)
                and self._proposer.owns(path)
            ):
                found.add(path)
                if self._has_room("archive"):
                    why = f"its retention is {kept:.2f}, and no page links to it"
                    self._proposer.offer(
                        [Deprecate(path, why)],
                        f"{path}: {why}",
                        [f"archive:{digest(path, wiki.freshness.updated(path))}"],
                    )
        return found

    def _is_parent(self, index: str) -> bool:
        folder = folder_of(index) + "/"
        return any(path.startswith(folder) and path != index for path in self._wiki.pages)

    def _propose_research(self, to_archive: set[str]) -> None:
        """Propose research on stale pages. One that is barely stale, unused and owned is only listed in the report."""
        wiki, usage = self._wiki, self._usage
        outdated = {each.path for each in self._findings if each.rule in ("outdated-version", "contradiction")}
        stale = [path for path in self._pages if wiki.freshness.is_stale(path) and path not in to_archive]
        for path in sorted(stale, key=lambda path: (-usage[path].heat, wiki.files[path].meta.priority != "high", path)):
            meta, until = wiki.files[path].meta, wiki.freshness.fresh_until(path) or wiki.today
            signs = {
                "it is in use": usage[path].heat >= COLD,
                "its priority is high": meta.priority == "high",
                "it has no owner": not meta.owner,
                "it rests on sources that may have changed": meta.sources,
                "there are signs that it is wrong": path in outdated or usage[path].counts["wrong"],
                "it is long overdue": (wiki.today - until).days > wiki.settings.stale_after_days,
            }
            reasons = [why for why, holds in signs.items() if holds]
            is_list = (
                is_index(path) and not wiki.project.preset.pages_are_folders and wiki.files[path].body.prose_size < 240
            )
            if not reasons or is_list or is_pending_entry(path) or not self._has_room("research"):
                continue
            if self._proposer.is_new(mark := f"research:{digest(path, wiki.freshness.updated(path))}"):
                entry = research(self._proposer, path, reasons)
                reporters = {use.agent for use in self._uses if use.event == "wrong" and path in use.pages}
                self._proposer.offer([entry], f"{path} is stale and needs research", [mark], contributors=reporters)
