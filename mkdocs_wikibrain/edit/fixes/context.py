"""What a fix is given, and the patches that it yields."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from ...lint.finding import Finding
from ...pages.capitals import without_markup
from ...pages.model import Link
from ...pages.parse import Document
from ...wiki.links.rewrite import Edit
from ...wiki.wiki import Wiki


class Fix(Struct, frozen=True):
    rule: str
    path: str
    # In the page as it is after every fix.
    line: int
    message: str


class Patch(NamedTuple):
    path: str
    edit: Edit
    rule: str
    # Never a page's own words, which could hold a secret. Empty for a patch that only goes with another.
    message: str


# Patches that are made together or not at all.
PatchGroup = tuple[Patch, ...]


class FixContext:
    """A wiki with its findings, and the pages that a fix was asked for."""

    def __init__(self, wiki: Wiki, findings: Iterable[Finding], paths: Collection[str] | None) -> None:
        self.wiki, self._paths = wiki, None if paths is None else set(paths)
        self._lines: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for each in findings:
            self._lines[each.rule][each.path].add(each.line)
        self._documents: dict[str, Document] = {}

    def is_found(self, rule: str, path: str, line: int) -> bool:
        """Whether the linter reports it, with the wiki's severities and opt-outs."""
        return line in self._lines[rule].get(path, ())

    def pages_with(self, *rules: str) -> list[str]:
        return list(filter(self.is_editable, self.reported(*rules)))

    def reported(self, *rules: str) -> list[str]:
        return sorted({path for rule in rules for path in self._lines[rule] if self._is_asked_for(path)})

    def is_wanted(self, path: str) -> bool:
        return self._is_asked_for(path) and self.is_editable(path)

    def _is_asked_for(self, path: str) -> bool:
        return self._paths is None or path in self._paths

    def is_editable(self, path: str) -> bool:
        """A transcript is verbatim, and nothing is written through a symbolic link."""
        wiki, file = self.wiki, self.wiki.project.docs_dir / path
        is_text = path in wiki.pages and wiki.files[path].readable
        return is_text and not wiki.place(path).transcript and file.resolve() == file

    def has_sound_frontmatter(self, path: str) -> bool:
        return all(fault.rule != "invalid-frontmatter" for fault in self.wiki.files[path].body.faults)

    def document(self, path: str) -> Document:
        if path not in self._documents:
            self._documents[path] = Document(self.wiki.store.text(path))
        return self._documents[path]

    def is_changed_by(self, patch: Patch) -> bool:
        start, end, replacement = patch.edit
        return self.document(patch.path).text[start:end] != replacement

    def links(self, path: str) -> list[Link]:
        """Those that can be edited. While the frontmatter is invalid, the places of its links are guesses."""
        document = self.document(path)
        return [link for link in document.links if not (link.in_frontmatter and document.frontmatter.fault)]


def find_respellings(context: FixContext, path: str, rule: str, message: str) -> Iterator[Patch]:
    document = context.document(path)
    for fault in context.wiki.files[path].body.faults:
        if fault.rule == rule and fault.wrong not in ("", fault.right) and context.is_found(rule, path, fault.line):
            start, end = document.lines.starts[fault.line - 1 : fault.line + 1]
            # The same words may be in code, an HTML anchor or a link's target.
            if (at := without_markup(document.text[start : min(end, start + 2000)]).find(fault.wrong)) >= 0:
                yield Patch(path, (start + at, start + at + len(fault.wrong), fault.right), rule, message)
