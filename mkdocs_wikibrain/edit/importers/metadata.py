"""An imported page's frontmatter: the source's own keys, with its title, date and triggers."""

import contextlib
import datetime
import re
import textwrap
from typing import Any

from ...lint.rules.metadata import normalize_tag
from ...pages.meta.dates import parse_date
from ...pages.meta.frontmatter import read_frontmatter
from ...pages.meta.metadata import normalize_key, read_metadata
from ...pages.meta.summary import first_sentence
from ...pages.meta.when import FILE_KEYS, TriggerReader
from ...pages.model import Trigger
from ...pages.parse import Document, parse_page
from ...pages.text import one_line
from ..text.derived import with_summary_origin
from ..text.frontmatter import as_yaml, merge_frontmatter
from .model import Report, SourceFile
from .provenance import KEY

_TRIGGER_KEYS = ("when", *FILE_KEYS, "alwaysapply", "always_apply")
# These would mean something else to the wiki or to MkDocs than they did at the source.
_RESERVED = ("format", "layer", "redirect", "template", KEY)
_TOP_LEVEL_KEY = re.compile(r"^(?=[^\s#:\-][^:\n]*:(?:\s|$))", re.M)
_DATE_LINE = re.compile(
    r"^[\W_]{0,6}(?:(?:last[ _-])?(?:updated?|modified|edited|revised)(?: on)?|date)[*_: ]+([^|\n]{6,30}?)[*_. ]*$",
    re.I | re.M,
)


def compose_page(source: SourceFile, report: Report) -> str:
    """The source's text under the frontmatter of a page. Its links are still the source's."""
    document, reader = Document(source.text), TriggerReader()
    stated = next(iter(reader.read_frontmatter(document.frontmatter.values, document.lines)), Trigger())
    report.warnings += [f"{source.label}:{each.line}: {each.message}" for each in reader.faults]
    own = "".join(_keep_entry(entry, keep_triggers=bool(reader.faults)) for entry in _split_entries(document))
    text = f"---\n{own}format: prose\n---\n\n{document.body.lstrip(chr(10))}"
    meta = parse_page(source.page, text.encode()).meta
    is_untitled = not meta.title or (meta.title == source.path.name and source.placement.title)
    fields: dict[str, Any] = {
        "title": _make_title(source) if is_untitled else None,
        "category": None if meta.category else source.placement.category,
        "last_updated": None if meta.updated else _find_date(source, document),
        "when": _make_when(source, stated, has_patterns=bool(stated.files or reader.faults)),
    }
    tags = tuple(dict.fromkeys(filter(None, map(normalize_tag, meta.tags))))
    for key, value in (fields | {"tags": tags if tags != meta.tags else None}).items():
        text = set_in_frontmatter(text, key, value) if value else text
    return text


def set_in_frontmatter(text: str, key: str, value: Any) -> str:
    """Unlike `set_key`, this never rewrites a line of the body, such as `**Last updated**: in spring`."""
    return merge_frontmatter(text, f"---\n{key}: {as_yaml(value)}\n---\n")


def with_summary(text: str) -> str:
    if parse_page("page.md", text.encode()).meta.summary or not (summary := first_sentence(Document(text))):
        return text
    return with_summary_origin(set_in_frontmatter(text, "summary", summary), "body")


def _split_entries(document: Document) -> list[str]:
    """Each top-level key with its value, as YAML."""
    frontmatter = document.frontmatter
    written = document.text[frontmatter.start : frontmatter.end] if frontmatter.body_start else ""
    if not frontmatter.fault and (frontmatter.format == "toml" or written.lstrip().startswith("{")):
        return [
            f"{as_yaml(key)}: {as_yaml(each.portable(document.text))}\n" for key, each in frontmatter.values.items()
        ]
    entries = [entry for entry in _TOP_LEVEL_KEY.split(textwrap.dedent(written)) if entry.strip()]
    if not frontmatter.fault:
        return entries
    # Cursor's rules and skills' descriptions are often not valid YAML. What YAML refuses is kept as text.
    by_key = {entry.partition(":")[0]: _quote_entry(entry) for entry in entries}
    return list(by_key.values())


def _quote_entry(entry: str) -> str:
    parsed = read_frontmatter(f"---\n{entry}---\n")
    if not parsed.fault and _TOP_LEVEL_KEY.match(entry) and entry[0] != "{":
        return entry
    key, _, value = entry.partition(":") if re.match(r"[\w -]+:", entry) else ("original_frontmatter", "", entry)
    return f"{key}: {as_yaml(value)}\n"


def _keep_entry(entry: str, keep_triggers: bool) -> str:
    """The entry as it is, or under another key if the wiki would misread or refuse it."""
    written, colon, value = entry.partition(":")
    key, alone = normalize_key(written.strip("\"'")), Document(f"---\n{entry}---\n")
    if entry.startswith("#") or not colon:
        return entry
    if key in _TRIGGER_KEYS:
        if not keep_triggers and (
            key != "paths" or TriggerReader().read_frontmatter(alone.frontmatter.values, alone.lines)
        ):
            is_date = key == "when" and re.search(r"^ *\d", value)
            return f"original_{key}:{value}" if is_date else ""
    elif key not in _RESERVED and not read_metadata(alone.frontmatter.values, {}, alone.lines)[2]:
        return entry
    return f"original_{key}:{value}"


def _make_title(source: SourceFile) -> str:
    placement = source.placement
    name = next((part for part in reversed(placement.name) if part != "index"), source.tree.name)
    words = one_line(re.sub(r"[-_]", " ", name))
    if placement.kind == "instructions":
        return f"{source.tree.name}: {placement.title}"
    return placement.title or (words.capitalize() if words.islower() else words)


def _find_date(source: SourceFile, document: Document) -> datetime.date | None:
    """A line such as `Last updated: 3 March 2026` near the top or the end, else the file's name, else git."""
    prose = document.structure.prose[document.frontmatter.body_start :].split("\n")
    lines = _DATE_LINE.findall("\n".join([*prose[:12], *prose[-6:]]))
    for written in [*lines, *re.findall(r"^\d{4}-\d\d-\d\d", source.path.name)]:
        with contextlib.suppress(ValueError):
            return parse_date(written)
    return source.tree.last_commit(source.path.as_posix())


def _make_when(source: SourceFile, stated: Trigger, has_patterns: bool) -> dict[str, Any]:
    base = source.placement.base
    folders = set(source.loaded_in)
    if stated.always or (source.placement.is_standing and not has_patterns and not stated.patterns):
        folders.add(base)
    files = [_rebase(base, pattern) for pattern in stated.files]
    files += [_rebase(folder, "**") for folder in sorted(folders) if folder]
    when = {"always": "" in folders, **stated.patterns, "files": list(dict.fromkeys(files)), "stop": stated.stop}
    return {key: value for key, value in when.items() if value}


def _rebase(base: str, pattern: str) -> str:
    """A pattern that starts from a folder, as one that starts from the repository's root."""
    if not base:
        return pattern
    folder = re.sub(r"[][{}*?!#,]", lambda found: "?" if found[0] == "," else f"\\{found[0]}", base)
    negation, glob = "!" * pattern.startswith("!"), pattern.removeprefix("!").removeprefix("./")
    if glob.startswith(f"{base}/"):
        return pattern
    is_anchored = "/" in glob.rstrip("/") or glob == "**"
    return f"{negation}{folder}/{'' if is_anchored else '**/'}{glob.lstrip('/')}"
