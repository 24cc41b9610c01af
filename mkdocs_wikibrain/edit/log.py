"""log.md: one line for each operation, as `time | operation | actor | details`. Each client has its own."""

import contextlib
import datetime
import html
import itertools
import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from ..pages.text import escape_markdown, one_line
from ..state.journal import Journal
from ..wiki.layout import LOG_NAME, folder_of, inside, is_index
from ..wiki.wiki import Wiki
from .changeset import Changeset

# A full log becomes log.1.md, log.2.md and so on, so that no write has to copy and parse a large file.
_FULL_BYTES = 128 * 1024
_LINE = re.compile(r"^(?:- )?(\d{4}-\d\d-\d\d[T ][\d:.]+Z?) \| ([^|\n]*) \| ([^|\n]*) \| ?(.*?)\r?$", re.M)


class LogEntry(Struct, frozen=True):
    time: str
    operation: str
    actor: str
    details: str
    client: str | None


def append_to_logs(
    changes: Changeset, read: Callable[[str], bytes | None], time: datetime.datetime, actor: str
) -> dict[str, bytes]:
    """The new bytes of each log that the change's lines go to."""
    wiki = changes.wiki
    logs: dict[str, bytes] = {}
    for client, operation, details, pages, reasons in changes.log:
        cells = (
            f"{time:%Y-%m-%dT%H:%M:%SZ}",
            operation,
            escape_markdown(actor),
            escape_markdown(one_line(details, 600)),
        )
        path = inside(wiki.layout.client_folder(client), LOG_NAME)
        old = logs.get(path) or _read_record(changes, path, read)
        if len(old) > _FULL_BYTES:
            logs[next(each for each in _name_older_logs(path) if read(each) is None)], old = old, b""
        logs[path] = append_line(old, "Log", cells)
        # In a tree of folders, each node also has its own record of who changed it and why.
        nodes = [page for page in pages if is_index(page) and page in wiki.pages and wiki.place(page).client == client]
        with_reasons = (*cells, *(escape_markdown(one_line(each, 600)) for each in reasons))
        for record in (
            inside(folder_of(node), "SOURCES.md") for node in nodes if wiki.project.preset.pages_are_folders
        ):
            logs[record] = append_line(logs.get(record) or _read_record(changes, record, read), "Sources", with_reasons)
    return logs


def _read_record(changes: Changeset, path: str, read: Callable[[str], bytes | None]) -> bytes:
    return (changes.files[path] if path in changes.files else read(path)) or b""


def append_line(old: bytes, title: str, cells: Iterable[str]) -> bytes:
    """An append-only record with one more entry."""
    ending = b"\r\n" if old.endswith(b"\r\n") else b"\n"
    top = old or f"# {title}\n".encode()
    top += b"" if top.endswith(b"\n") else ending
    # A list must not start straight after another tool's paragraph.
    top += b"" if top.endswith(ending * 2) or top[:-1].rpartition(b"\n")[2].startswith(b"- ") else ending
    return top + f"- {' | '.join(cells)}".encode() + ending


def _name_older_logs(path: str) -> Iterator[str]:
    return (f"{path.removesuffix('.md')}.{number}.md" for number in itertools.count(1))


def include_excluded_records(wiki: Wiki) -> Wiki:
    """Load the records that `exclude_docs` keeps off the site, which would otherwise be overwritten as missing."""
    left_out = (path for path in wiki.left_out if path.endswith(".md") and wiki.place(path).record)
    records = {path: Journal(wiki.project).current(path) for path in left_out if not wiki.place(path).raw}
    return wiki.with_changes(records) if records else wiki


def read_log(wiki: Wiki, client: str | None, limit: int) -> list[LogEntry]:
    """The latest entries of the shared log and one client's, oldest first. Other tools' lines are passed over."""
    entries = []
    for owner in dict.fromkeys([None, client]):
        path = inside(wiki.layout.client_folder(owner), LOG_NAME)
        older = itertools.takewhile(lambda each: each in wiki.files or each in wiki.left_out, _name_older_logs(path))
        earlier: set[tuple[str, ...]] = set()
        for each in (*older, path):
            lines = _LINE.findall(_read_log_text(wiki, each))
            # After a merge with a branch that began a new log, a line can be in two of them.
            is_repeated = len(earlier.intersection(lines)) > 1
            entries += [
                LogEntry(line[0], line[1], _unescape(line[2]), _unescape(line[3]), owner)
                for line in lines
                if not (is_repeated and line in earlier)
            ]
            earlier.update(lines)
    return sorted(entries, key=lambda entry: entry.time)[-limit:]


def read_additions(wiki: Wiki) -> list[tuple[str, datetime.date]]:
    """The path and the day of each addition in the logs that this wiki can see."""
    additions = []
    for client in (None, *wiki.clients):
        for entry in read_log(wiki, client, 10_000):
            # A line written by hand may have a date that does not exist.
            with contextlib.suppress(ValueError):
                if entry.operation in ("add", "ingest"):
                    additions.append((entry.details.partition(": ")[0], datetime.date.fromisoformat(entry.time[:10])))
    return additions


def _read_log_text(wiki: Wiki, path: str) -> str:
    if path in wiki.left_out:
        return wiki.store.data(path).decode(errors="replace")
    return wiki.store.text(path) if path in wiki.files else ""


def _unescape(markdown: str) -> str:
    return html.unescape(re.sub(r"\\(.)", r"\1", markdown))
