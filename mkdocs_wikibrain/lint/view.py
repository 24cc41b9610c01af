"""The read-only view of a wiki that a custom rule is given. docs/custom-rules.md describes it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import yaml
from msgspec import Struct

from ..pages.meta.frontmatter import Value
from ..pages.parse import Document
from ..pages.text import UnreadableError
from ..wiki.wiki import Wiki

_FIELD = re.compile(r"^[ \t]*+(?:[-*+][ \t]++)?([A-Z][A-Z0-9_]*+):(?=[ \t]|$).*", re.M)
_MAY_BE_TYPED = re.compile(r"(?i:true|false|yes|no|on|off)|[-+.]?\d[\w .:+-]{0,40}")


class LinkView(Struct, frozen=True):
    # As it is written.
    target: str
    text: str
    line: int
    # The file that it leads to. None if it is broken.
    path: str | None


class HeadingView(Struct, frozen=True):
    level: int
    text: str
    line: int


class FieldView(Struct, frozen=True):
    key: str
    value: str
    line: int


class PageView:
    __slots__ = ("__document", "__path", "__wiki")

    def __init__(self, wiki: Wiki, path: str) -> None:
        self.__wiki, self.__path = wiki, path
        self.__document: Document | None = None

    def __repr__(self) -> str:
        return f"PageView({self.__path!r})"

    @property
    def path(self) -> str:
        return self.__path

    @property
    def title(self) -> str:
        return self.__wiki.title(self.__path)

    @property
    def text(self) -> str:
        """The whole file, frontmatter included, with `\\n` line endings."""
        return self.__wiki.store.text(self.__path)

    @property
    def metadata(self) -> Mapping[str, Any]:
        """The frontmatter, over the header's fields. Built on each use, so changing a list in it has no effect."""
        document = self.__parse()
        header = {key.lower(): value.plain() for key, value in document.header.values.items()}
        own = {key: _convert_value(value, document.text) for key, value in document.undisputed.values.items()}
        return MappingProxyType(header | own)

    @property
    def links(self) -> tuple[LinkView, ...]:
        wiki, path = self.__wiki, self.__path
        return tuple(
            LinkView(link.target, link.label, link.line, target.path)
            for link, target in wiki.links(path)
            # A scoped reader is not told what the page's author wrote about another client.
            if link.kind != "definition" and not (wiki.scope and wiki.link_problem(path, link) == "leak")
        )

    @property
    def headings(self) -> tuple[HeadingView, ...]:
        headings = self.__wiki.files[self.__path].body.headings
        return tuple(HeadingView(each.level, each.text, each.line) for each in headings)

    @property
    def fields(self) -> tuple[FieldView, ...]:
        """The `KEY: value` lines outside code and frontmatter."""
        document = self.__parse()
        return tuple(
            FieldView(
                each[1], document.text[each.end(1) + 1 : each.end()].strip(), document.lines.line_at(each.start())
            )
            for each in _FIELD.finditer(document.structure.prose, document.frontmatter.body_start)
        )

    def __parse(self) -> Document:
        if self.__document is None:
            try:
                self.__document = Document(self.text.removesuffix("\n") + "\n")
            except UnreadableError:  # the file has changed since the wiki was loaded
                self.__document = Document("\n")
        return self.__document


class WikiView:
    __slots__ = ("__pages",)

    def __init__(self, wiki: Wiki) -> None:
        self.__pages = tuple(PageView(wiki, path) for path, page in wiki.pages.items() if page.readable)

    @property
    def pages(self) -> tuple[PageView, ...]:
        """The reader's pages in path order, without logs, reports, raw sources, redirects and unreadable files."""
        return self.__pages


def _convert_value(value: Value, text: str) -> Any:
    """With YAML's types, as in MkDocs' `page.meta`. The parser keeps every value as text."""
    if isinstance(value.data, list):
        return [_convert_value(item, text) for item in value.data]
    if isinstance(value.data, dict):
        return {key: _convert_value(item, text) for key, item in value.data.items()}
    is_unquoted = value.data == text[value.start : value.end]
    return _load_scalar(value.data) if is_unquoted and _MAY_BE_TYPED.fullmatch(value.data) else value.data


@lru_cache(maxsize=4096)
def _load_scalar(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (ValueError, yaml.YAMLError):  # such as a date in month 13
        return text
