"""The records that `maintain` writes: lint-report.md for each scope, and METADATA.md for each node of a tree."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...edit.changeset import Changeset, LogLine
from ...edit.log import append_line
from ...lint.finding import Finding
from ...pages.text import escape_markdown
from ...wiki.layout import REPORT_NAME, folder_of, inside, is_index
from ...wiki.metrics.usage import measure_usage
from ...wiki.scope import Scope
from ...wiki.wiki import Wiki
from ..escaping import items, join_blocks

_MAX_LISTED = 500


def own_pages(wiki: Wiki, client: str | None) -> list[str]:
    """A scope's live pages, without the shared ones if it is a client's."""
    return [path for path in wiki.live if wiki.place(path).client == client and not wiki.place(path).roster]


def stale_by_owner(wiki: Wiki, client: str | None) -> dict[str, list[str]]:
    owners = defaultdict(list)
    for path in filter(wiki.freshness.is_stale, own_pages(wiki, client)):
        owners[wiki.files[path].meta.owner or "No owner"].append(path)
    return dict(sorted(owners.items()))


def write_records(changes: Changeset, findings: dict[str | None, list[Finding]]) -> None:
    whole = changes.before
    for client, found in findings.items():
        wiki, count = whole.scoped(Scope.of(client)), len(changes.files)
        report = inside(wiki.layout.client_folder(client), REPORT_NAME)
        changes.put(report, join_blocks(*_format_report(wiki, client, found)) + "\n")
        if "METADATA.md" in wiki.project.preset.record_names:
            _record_usage(changes, wiki, client)
        if len(changes.files) > count:
            changes.log.append(LogLine(client, "maintain", f"records written: {len(changes.files) - count}"))


def _format_report(wiki: Wiki, client: str | None, findings: list[Finding]) -> Iterator[str]:
    """It has no date and no link, so it changes only when the findings do, and a move cannot break it."""
    counts = Counter(each.severity for each in findings)
    yield "# Lint report"
    yield (
        f"Written by `wikibrain maintain`. Pages: {len(own_pages(wiki, client)):,}. "
        f"Errors: {counts['error']:,}. Warnings: {counts['warning']:,}. Notes: {counts['info']:,}."
    )
    if owners := stale_by_owner(wiki, client):
        yield "## Stale pages, by owner"
    for owner, paths in owners.items():
        yield f"### {escape_markdown(owner)}"
        yield _format_list(
            [f"{escape_markdown(path)}: last updated {wiki.freshness.updated(path) or 'never'}" for path in paths]
        )
    by_rule = defaultdict(list)
    for each in sorted(findings, key=lambda each: ("error", "warning", "info").index(each.severity)):
        if each.rule != "stale":
            by_rule[each.rule, each.severity].append(escape_markdown(f"{each.path}:{each.line}: {each.message}"))
    for (rule, severity), lines in by_rule.items():
        yield f"## {rule} ({severity}, {len(lines):,})"
        yield _format_list(lines[:_MAX_LISTED] if severity != "info" else lines[:50], len(lines))


def _format_list(lines: list[str], total: int | None = None) -> str:
    shown = [line[:400] for line in lines[:_MAX_LISTED]]
    more = (total or len(lines)) - len(shown)
    return items([*shown, f"and {more:,} more"] if more else shown)


def _record_usage(changes: Changeset, wiki: Wiki, client: str | None) -> None:
    """Append the usage counts to each node's METADATA.md, if they have changed."""
    usages = measure_usage(wiki)
    for path in filter(is_index, own_pages(wiki, client)):
        if (usage := usages[path]).last_used:
            record = inside(folder_of(path), "METADATA.md")
            counts = (
                f"injected {usage.counts['injected']}",
                f"read {usage.counts['read']}",
                f"last used {usage.last_used}",
            )
            old = changes.data(record) or b""
            if not old.rstrip().endswith(" | ".join(counts).encode()):
                changes.put_data(record, append_line(old, "Metadata", (str(wiki.today), *counts)))
