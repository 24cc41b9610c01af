"""Links in frontmatter: `related`, `links`, `sources`, `redirect` and the typed keys."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ..links import is_external, read_links, relation_named
from ..model import Link
from ..text import LineIndex
from .frontmatter import Frontmatter, Value
from .metadata import normalize_key
from .status import names_replacement

_UNTYPED = {"related": "", "links": "", "see_also": "", "redirect": "redirect"}
_TARGET_KEYS = ("resource", "path", "page", "file", "link", "url", "to", "target")
# A source is free text, such as a session's id or a code file, unless it plainly names a file of the wiki.
_SOURCE_PATH = re.compile(r"(?:\.\.?/|raw/).*|\S+\.md(?:#\S*)?")


def read_meta_links(text: str, frontmatter: Frontmatter, lines: LineIndex) -> list[Link]:
    links = []
    for key, value in frontmatter.values.items():
        name = normalize_key(key)
        rel = _UNTYPED.get(name, relation_named(name) or None)
        if name == "status" and _links_to_replacement(value):
            rel = "superseded-by"
        if rel is None or name == "source":
            continue
        for scalar in _walk_scalars(value, rel):
            for link in _read_scalar_links(text, scalar, rel, is_listed=scalar is not value):
                links.append(replace(link, line=lines.line_at(link.start), rel=link.rel or rel, in_frontmatter=True))
    return links


def _links_to_replacement(status: Value) -> bool:
    """MADR's `status: superseded by [ADR 5](0005-queue.md)`."""
    text = status.data
    return isinstance(text, str) and ("](" in text or "[[" in text) and names_replacement(text)


def _walk_scalars(value: Value, rel: str) -> Iterator[Value]:
    if isinstance(value.data, str):
        yield value
    elif isinstance(value.data, list):
        for item in value.data:
            yield from _walk_scalars(item, rel)
    elif value.data:
        named = [value.data[key] for key in _TARGET_KEYS if key in value.data]
        # With no such key it is `Title: path`, as in a nav.
        for item in named[:1] or (() if rel == "source" else value.data.values()):
            yield from _walk_scalars(item, rel)


def _read_scalar_links(text: str, scalar: Value, rel: str, is_listed: bool) -> Iterator[Link]:
    source = text[scalar.start : scalar.end]
    if "[[" in scalar.data or "](" in scalar.data:
        for link in read_links(source, source, LineIndex(source)):
            spans = {
                name: getattr(link, name) + scalar.start for name in ("start", "end", "target_start", "target_end")
            }
            yield replace(link, **spans)
        return
    if scalar.data.lower() in ("true", "false"):
        return  # a theme's switch, as in `related: true`
    names = [scalar.data] if is_listed or rel == "redirect" else scalar.data.split(",")
    searched = 0
    for name in map(str.strip, names):
        if name and not is_external(name) and (rel != "source" or _SOURCE_PATH.fullmatch(name)):
            # A name with YAML escapes in it is not in the source as such; its span is then the whole value.
            if (at := source.find(name, searched)) >= 0:
                searched = at + len(name)
            start, end = (scalar.start + at, scalar.start + at + len(name)) if at >= 0 else (scalar.start, scalar.end)
            yield Link(name, "meta", 0, start, end, start, end)
