"""What pymdownx.snippets and mkdocs-include-markdown-plugin paste into a page, for readers who get no HTML.

Only a file inside the project is read, and only one that every reader of the page may see. Nothing is downloaded.
"""

import glob
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from typing import TYPE_CHECKING, NamedTuple

from ...pages.text import MAX_PAGE_BYTES, splice
from ...settings.project import Project
from ...settings.site_plugins import IncludeMarkdown, Snippets
from ..layout import Layout
from ..scope import Scope, may_link

if TYPE_CHECKING:
    from pymdownx.snippets import SnippetPreprocessor

# For one page: the bytes that are read, the number of files, and how deep they may nest.
MAX_INCLUDED, MAX_FILES, MAX_DEPTH = 5 * MAX_PAGE_BYTES, 500, 20

_PRIVATE_FOLDERS = frozenset({".git", ".wikibrain"})
_FENCE = r"[ \t]*-+8<-+"
# A block of paths, or one line that may be a path, a section's marker or an escaped one of those.
_SNIPPET = re.compile(rf"^{_FENCE}\n(?>(?!{_FENCE}$).*\n)*+{_FENCE}$|^(?=.*8<-).*", re.M)
_URL = re.compile(r"""\s*-+8<-+\s+["']https?://""")
_STRING = r"""(?:"(?>\\"|[^"])*+"|'(?>\\'|[^'])*+')"""
_ARGUMENT = re.compile(rf"([\w-]+)=({_STRING}|[\w-]+)")


class Include(NamedTuple):
    start: int
    end: int
    text: str
    # The files that it read, and whether it named one that a reader of the page may not see.
    files: tuple[Path, ...]
    leaks: bool


def may_include(project: Project, text: str) -> bool:
    plugins = project.site.plugins
    directives = plugins.include_markdown
    return bool(plugins.snippets and "8<-" in text) or bool(directives and directives.opening in text)


class Includes:
    """The includes of one page, `host`. A file for which `skips` is true is not pasted in."""

    def __init__(
        self,
        project: Project,
        layout: Layout,
        host: str,
        scope: Scope | None = None,
        skips: Callable[[Path], bool] | None = None,
    ) -> None:
        self._skips = skips
        self._project, self._layout, self._host, self._scope = project, layout, host, scope
        self._plugins, self._file = project.site.plugins, project.docs_dir / host
        self._read: list[Path] = []
        self._size = self._leaks = 0
        # Every file that was looked for and every folder that was listed: a change of one may change the text.
        self.watched: set[Path] = set()

    def find(self, text: str, start: int = 0) -> Iterator[Include]:
        """From `start` on, in no order. Both plugins act inside code blocks too."""
        found = [(each, True) for each in self._find_directives(text, start)]
        found += [(each, False) for each in _SNIPPET.finditer(text, start)] if self._plugins.snippets else []
        for match, is_directive in found:
            read, leaks = len(self._read), self._leaks
            pasted = self._paste_snippets(self._paste(match, self._file, ()) if is_directive else match[0])
            if pasted != match[0]:
                yield Include(*match.span(), pasted, tuple(self._read[read:]), self._leaks > leaks)

    def _admits(self, file: Path) -> bool:
        """Checks the path as it is written, and where its symbolic links lead."""
        project = self._project
        for each in (Path(os.path.abspath(file)), real := Path(os.path.realpath(file))):
            home = next((home for home in (project.docs_dir, project.root) if each.is_relative_to(home)), None)
            if not home or not _PRIVATE_FOLDERS.isdisjoint(each.relative_to(home).parts):
                return False
            if not self._is_in_scope(Path(os.path.relpath(each, project.docs_dir)).as_posix()):
                return False
        size = real.stat().st_size
        if size > MAX_PAGE_BYTES or self._size + size > MAX_INCLUDED or len(self._read) >= MAX_FILES:
            return False
        if self._skips and (self._skips(Path(os.path.abspath(file))) or self._skips(real)):
            return False
        self._size += size
        self._read.append(real)
        return True

    def _is_in_scope(self, path: str) -> bool:
        host, place = self._layout.place(self._host), self._layout.place(path)
        if path.startswith("../") and not place.raw:
            # Outside the docs, a `clients/` folder is only code, unless it is named after one of the wiki's.
            folder = self._layout.folders.clients
            named = {name for above, name in pairwise(path.split("/")) if above.lower() == folder.lower()}
            is_leak = any(name != host.client and (self._project.docs_dir / folder / name).is_dir() for name in named)
        else:
            is_leak = not may_link(host, place) or (place.roster and not host.roster)
        self._leaks += is_leak
        return not is_leak and (not self._scope or path.startswith("../") or self._scope.admits(place))

    # pymdownx.snippets

    def _paste_snippets(self, text: str) -> str:
        if not (options := self._plugins.snippets) or "8<-" not in text or _URL.match(text):
            return text
        try:
            return "\n".join(self._make_preprocessor(options).run(text.split("\n"))).replace("\ufeff", "")
        except (OSError, ValueError, LookupError, RecursionError):
            return ""  # not text in the site's encoding, on which the build fails

    def _make_preprocessor(self, options: Snippets) -> "SnippetPreprocessor":
        """The extension's own code, so that every form of its syntax is read as the site reads it."""
        from types import SimpleNamespace

        from pymdownx.snippets import SnippetExtension, SnippetPreprocessor

        project = self._project
        folders = (each.replace("$docs_dir", str(project.docs_dir)) for each in options.base_paths)
        bases = [project.root / each.replace("$page_dir", str(self._file.parent)) for each in folders]
        config = SnippetExtension(
            base_path=list(map(str, bases)),
            restrict_base_path=options.restrict_base_path,
            dedent_subsections=options.dedent_subsections,
            encoding=options.encoding,
        ).getConfigs()
        preprocessor = SnippetPreprocessor(config, SimpleNamespace(tab_length=4))
        locate = preprocessor.get_snippet_path

        def locate_if_admitted(path: str) -> str | None:
            self.watched.update(base / path for base in bases)
            found = locate(path)
            self.watched.update([Path(found)] if found else [])
            return found if found and os.path.isfile(found) and self._admits(Path(found)) else None

        preprocessor.get_snippet_path = locate_if_admitted
        return preprocessor

    # mkdocs-include-markdown-plugin

    def _find_directives(self, text: str, start: int = 0) -> Iterator[re.Match[str]]:
        if options := self._plugins.include_markdown:
            names = "|".join(map(re.escape, (options.markdown_directive, options.plain_directive)))
            arguments = rf"(?P<arguments>(?>\s++[\w-]++=(?:{_STRING}|[\w-]++))*+)"
            opening, closing = re.escape(options.opening), re.escape(options.closing)
            pattern = rf"{opening}\s*(?P<name>{names})\s+(?P<path>{_STRING}){arguments}\s*{closing}"
            yield from re.compile(pattern).finditer(text, start)

    def _paste(self, match: re.Match[str], includer: Path, trail: tuple[Path, ...]) -> str:
        options, name = self._plugins.include_markdown, _unquote(match["path"])
        if not options or re.match(r"https?://", name):
            return match[0]
        given = {key: _unquote(value) for key, value in _ARGUMENT.findall(match["arguments"])}
        arguments = {**dict(options.defaults), **given}
        is_markdown = match["name"] == options.markdown_directive
        parts = []
        for file in self._select_files(options, name, arguments, includer):
            if file == includer or file in trail or len(trail) >= MAX_DEPTH or not self._admits(file):
                continue
            try:
                text = file.read_text(encoding=arguments.get("encoding", "utf-8")).removeprefix("\ufeff")
            except (OSError, ValueError, LookupError):
                continue
            text = _between(text, arguments.get("start"), arguments.get("end"))
            if arguments.get("recursive") != "false":
                inner = list(self._find_directives(text))
                text = splice(text, [(*each.span(), self._paste(each, file, (*trail, includer))) for each in inner])
            if arguments.get("trailing-newlines") == "false":
                text = text.rstrip("\n")
            if is_markdown and arguments.get("rewrite-relative-urls") != "false":
                text = _rebase_links(text, Path(os.path.relpath(file.parent, includer.parent)).as_posix())
            if arguments.get("dedent") == "true":
                text = dedent(text)
            if is_markdown and re.fullmatch(r"-?[1-9]", offset := arguments.get("heading-offset", "")):
                text = _shift_headings(text, int(offset))
            parts.append(text)
        before = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
        keeps_indent = arguments.get("preserve-includer-indent") != "false"
        indent = re.sub(r"[^>\t]", " ", before) if keeps_indent else ""
        return re.sub(r"\n(?!\Z)", f"\n{indent}", "".join(parts))

    def _select_files(
        self, options: IncludeMarkdown, name: str, arguments: dict[str, str], includer: Path
    ) -> list[Path]:
        docs = self._project.docs_dir
        excluded = {file for each in options.excluded for file in self._glob(docs, each)}

        def expand(pattern: str) -> list[Path]:
            return self._glob(includer.parent if pattern.startswith(("./", "../")) else docs, pattern)

        excluded.update(expand(arguments["exclude"]) if "exclude" in arguments else ())
        order = arguments.get("order", "")

        def sort_key(file: Path) -> str:
            key = file.name if order.endswith("name") else str(file)
            return re.sub(r"\d+", lambda number: number[0].zfill(20), key) if "natural" in order else key

        return sorted(set(expand(name)) - excluded, key=sort_key, reverse=order.startswith("-"))

    def _glob(self, folder: Path, pattern: str) -> list[Path]:
        path = Path(os.path.abspath(folder / pattern))
        if "\0" in pattern or not any(map(path.is_relative_to, (self._project.root, self._project.docs_dir))):
            return []
        self.watched.add(path)
        if os.path.isfile(path):
            return [path]
        if braces := re.search(r"\{([^{},]*,[^{}]*)\}", pattern) if pattern.count(",") < 16 else None:
            choices = (pattern.replace(braces[0], each, 1) for each in braces[1].split(","))
            return [file for each in choices for file in self._glob(folder, each)]

        def expand(each: str) -> Iterator[Path]:
            return (Path(os.path.abspath(folder / name)) for name in glob.iglob(each, root_dir=folder, recursive=True))

        # A new file that fits changes one of these folders.
        for above in Path(pattern).parents:
            self.watched.update(expand(f"{above}/"))
        self.watched.update(files := [file for file in expand(pattern) if os.path.isfile(file)])
        return files


def _unquote(value: str) -> str:
    return value[1:-1].replace(f"\\{value[0]}", value[0]) if value[0] in "\"'" else value


def _between(text: str, start: str | None, end: str | None) -> str:
    """With both marks, every part between them. With one, all that is after or before it."""
    start, end = (each and each.replace("\\n", "\n").replace("\\t", "\t") for each in (start, end))
    if start and end:
        return "".join(part.partition(end)[0] for part in text.split(start)[1:] or [text])
    return text.partition(start)[2] if start else text.partition(end)[0] if end else text


def _rebase_links(text: str, folder: str) -> str:
    """The links of a file in `folder`, written for the page that includes it."""
    from ...pages.parse import Document

    links = Document(text, has_frontmatter=False).links if folder != "." else ()
    return splice(
        text,
        [
            (link.target_start, link.target_end, posixpath.normpath(f"{folder}/{written}") + "/" * (written[-1] == "/"))
            for link in links
            if link.kind in ("markdown", "image", "definition", "html")
            if (written := text[link.target_start : link.target_end])[:1] not in ("", "#", "/")
        ],
    )


def _shift_headings(text: str, offset: int) -> str:
    from ...pages.structure import read_structure

    marks = re.finditer(r"(?m)^#+", read_structure(text).prose)
    return splice(text, [(*mark.span(), "#" * max(1, len(mark[0]) + offset)) for mark in marks])
