"""The results of learning and upkeep as lines of text, for a terminal or a model."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..edit.formatting import result_lines
from ..lint.formats import as_summary, pluralize
from ..pages.text import first_few, one_line
from .ask import Answer
from .proposer import Proposed
from .sessions.learner import LOOKED_FOR, LearnResult
from .sessions.synthesis import FIRM, Lesson, Synthesis
from .sources.ingest import IngestResult
from .upkeep.maintain import Maintenance


def _format_proposed(proposals: Iterable[Proposed]) -> Iterator[str]:
    return (f"proposed {each.id} for {each.path}: {one_line(each.reason, 160)}" for each in proposals)


def _format_dropped(count: int, why: str) -> list[str]:
    return [f"dropped: {count} {why}"] if count else []


def learn_lines(result: LearnResult) -> Iterator[str]:
    again = f"; {result.repeated} had been read before" if result.repeated else ""
    yield f"{pluralize(len(result.learnings), 'learning')} from {pluralize(result.inputs, 'input')}{again}"
    for says in (each.says for each in result.learnings):
        yield f"  {says.kind} ({says.confidence:g}): {one_line(says.summary or says.subject, 120)}"
    if result.failures:
        yield f"noted: {pluralize(result.failures, 'error')}, which `synthesize` proposes if they recur"
    yield from [result.note] if result.note else []
    yield from _format_dropped(result.dropped, "that did not quote the session, or named no page of the wiki")
    yield from _format_proposed(result.proposals)


def synthesis_lines(result: Synthesis) -> Iterator[str]:
    counts = Counter(each.status for each in result.lessons)
    yield pluralize(len(result.lessons), "lesson") + "".join(
        f", {count} {status}" for status, count in sorted(counts.items())
    )
    for lesson in [each for each in result.lessons if each.status == "known"][:10]:
        yield f"  already in {lesson.page}: {one_line(lesson.summary, 120)}"
    if waiting := [each for each in result.lessons if each.status == "waiting"]:
        yield "waiting for more sessions; `wikibrain synthesize --promote ID` proposes one now:"
        yield from map(_format_waiting, sorted(waiting, key=lambda each: -len(each.learnings)))
    for shared in result.across_clients:
        yield f"a {shared.kind} seen at {len(shared.clients)} clients; to share it, add it without their details:"
        yield from (
            f"  {name}: {one_line(said, 160)}" for name, said in zip(shared.clients, shared.wordings, strict=True)
        )
    yield from (f"flagged for review: {path}" for path in result.flagged)
    yield from _format_proposed(result.proposals)


def _format_waiting(lesson: Lesson) -> str:
    where = f" at {lesson.client}" if lesson.client else ""
    seen = pluralize(len(lesson.learnings), "time")
    unsure = "" if lesson.sessions else f" (only a confidence of {FIRM} or more counts, and it has none)"
    return f"  {lesson.id}  {lesson.kind}, seen {seen}{where}: {one_line(lesson.summary, 160)}{unsure}"


def ingest_lines(result: IngestResult) -> Iterator[str]:
    if result.status == "unchanged":
        where = f"in {result.path}" if result.path else "waiting for review, or was rejected"
        yield f"unchanged: this source is {where}"
    else:
        yield from result_lines(result)
    yield from _format_dropped(result.dropped, "that did not quote the source")


def answer_lines(answer: Answer) -> Iterator[str]:
    yield answer.text
    yield from ["", *result_lines(answer.saved)] if answer.saved else []


def maintenance_lines(result: Maintenance) -> Iterator[str]:
    yield f"queue: {pluralize(result.learnings, 'learning')} from {pluralize(result.inputs, 'input')}"
    yield from [f"  {LOOKED_FOR}"] if result.inputs and not (result.learnings or result.proposals) else []
    yield f"lint: {as_summary(result.summary)}"
    for owner, paths in result.stale.items():
        yield f"stale, {one_line(owner, 60)}: {first_few(paths, 5)}"
    yield from [f"written: {first_few(result.written, 10)}"] if result.written else []
    yield from [f"walked: {', '.join(result.walked)}"] if result.walked else []
    yield from _format_proposed(result.proposals)
    if result.waiting:
        yield f"waiting: {pluralize(result.waiting, 'lesson')}, which `wikibrain synthesize` lists"
    yield from [f"posted: {pluralize(result.posted, 'message')}"] if result.posted else []
    yield from [f"spent this month: {result.spent}"] if str(result.spent) else []
