"""Many triggers as plain JSON data, and the search for those that an event matches."""

from __future__ import annotations

from . import commands, globs, phrases

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import Any

    # For each kind, rows of: text that every match holds, the trigger's number, the pattern, and its exceptions.
    Table = dict[str, list[list[Any]]]

KINDS = ("files", "commands", "errors", "prompts")


def compile_table(triggers: Iterable[Mapping[str, Sequence[str]]]) -> Table:
    """Each trigger maps some of KINDS to patterns. Triggers are numbered from 0, in the order given."""
    table: Table = {kind: [] for kind in KINDS}
    for number, trigger in enumerate(triggers):
        files = trigger.get("files", ())
        for position, pattern in enumerate(files):
            if not pattern.startswith("!"):
                exceptions = [each[1:] for each in files[position:] if each.startswith("!")]
                table["files"] += ([each, number, pattern, exceptions] for each in globs.literals(pattern))
        table["commands"] += ([commands.literal(each), number, each] for each in trigger.get("commands", ()))
        for kind in ("errors", "prompts"):
            table[kind] += ([phrases.literal(each), number, each] for each in trigger.get(kind, ()))
    return table


def match(
    table: Table, files: Iterable[str] = (), command: str = "", error: str = "", prompt: str = ""
) -> dict[int, tuple[str, str]]:
    """The number of each trigger that matches, with the kind and the pattern that matched first.

    `files` are relative to the root of the agent's repository. Errors are also looked for in the prompt.
    """
    found: dict[int, tuple[str, str]] = {}
    for kind, rows in (
        ("files", _match_files(table["files"], files)),
        ("commands", _match_command(table["commands"], command)),
        ("errors", _match_text(table["errors"], error, whole_words=False)),
        ("errors", _match_text(table["errors"], prompt, whole_words=False)),
        ("prompts", _match_text(table["prompts"], prompt, whole_words=True)),
    ):
        for row in rows:
            found.setdefault(row[1], (kind, row[2]))
    return found


def _match_files(rows: list[list[Any]], files: Iterable[str]) -> Iterator[list[Any]]:
    for path in filter(None, map(globs.normalize_path, files)):
        for row in rows:
            if row[0] in path and globs.matches(row[2], path) and not any(globs.matches(x, path) for x in row[3]):
                yield row


def _match_command(rows: list[list[Any]], command: str) -> Iterator[list[Any]]:
    # To the shell, `"HEAD":main` is `HEAD:main`.
    unquoted = command.replace("\\\n", "").replace("\\", "").replace('"', "").replace("'", "")
    if rows := [row for row in rows if command and (row[0] in command or row[0] in unquoted)]:
        calls = commands.read_calls(command)
        yield from (row for row in rows if commands.matches(row[2], calls))


def _match_text(rows: list[list[Any]], text: str, whole_words: bool) -> Iterator[list[Any]]:
    if rows and text:
        text = phrases.normalize_text(text)
        squeezed = "".join(text.split())
        yield from (row for row in rows if row[0] in squeezed and phrases.matches(row[2], text, whole_words))
