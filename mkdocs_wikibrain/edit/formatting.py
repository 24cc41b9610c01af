"""The results of writing and reviewing as lines of text, for a terminal or a model."""

from collections.abc import Iterator

from ..lint.finding import Finding
from ..pages.text import first_few
from .log import LogEntry
from .review.review import ProposalInfo, Review
from .writer import WriteResult


def result_lines(result: WriteResult) -> Iterator[str]:
    others = [path for path in result.changed if path != result.path]
    also = f" (and {first_few(others, 5)})" if others else ""
    if result.status == "proposed":
        yield f"proposed {result.proposal} for {result.path}; it waits for review"
    elif result.status == "dry-run":
        yield result.diff.removesuffix("\n") or "nothing would change"
    elif result.status == "unchanged":
        yield f"unchanged: {result.path or 'there was nothing to do'}"
    else:
        yield f"{'written' if result.sha256 else 'removed'}: {result.path}{also}" if result.changed else "done"
    if result.redacted:
        yield f"redacted: {', '.join(dict.fromkeys(result.redacted))}"
    yield from (f"warning: {warning}" for warning in result.warnings)
    yield from map(_format_finding, result.findings)


def _format_finding(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}: {finding.severity} {finding.rule}: {finding.message}"


def log_line(entry: LogEntry) -> str:
    return f"{entry.time} | {entry.operation} | {entry.actor} | {entry.details}"


def proposal_line(proposal: ProposalInfo) -> str:
    what = "+".join(dict.fromkeys(proposal.operations))
    sure = "" if proposal.confidence is None else f"  confidence {proposal.confidence:g}"
    return (
        f"{proposal.id}  {proposal.time:%Y-%m-%d %H:%M}  {proposal.author}  {what} {', '.join(proposal.targets)}{sure}"
    )


def review_lines(review: Review) -> Iterator[str]:
    yield proposal_line(review)
    yield from [f"context: {review.context}"] if review.context else []
    yield from (f"warning: {warning}" for warning in review.warnings)
    yield from [f"conflict: {review.conflict}"] if review.conflict else []
    yield from [f"\nwhat {review.author} wrote:\n{review.proposed}"] if review.proposed else []
    yield f"\n{review.diff}"
    yield from map(_format_finding, review.findings)
    yield from [f"related: {', '.join(review.related)}"] if review.related else []
    if "accept" not in review.actions:
        choices = [{"edit": "accept --edit"}.get(action, action) for action in review.actions]
        yield f"you can: {' or '.join(choices)}" if choices else "someone else must review it"
