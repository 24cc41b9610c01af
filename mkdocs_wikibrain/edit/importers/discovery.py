"""From the paths that were given to the files to import, each read and classified."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from ...errors import NotFoundError, WikibrainError
from ...pages.parse import Document, parse_page
from ...pages.text import UnreadableError, one_line, splice
from ...wiki.layout import MARKDOWN_SUFFIXES
from ...wiki.links.paths import encode_url
from ...wiki.loading.page_files import read_text
from ...wiki.wiki import Wiki
from .kinds import classify, cursor, instructions
from .model import Report, SkipError, SkippedFile, SourceFile
from .provenance import Provenance
from .reading import read_source
from .source_site import SourceSites
from .source_tree import SourceTree, find_root

MAX_FILES = 5_000
# As in Claude Code.
_MAX_IMPORT_DEPTH = 5

_SUFFIXES = (*MARKDOWN_SUFFIXES, ".mdc", ".mdx", ".cursorrules")
_OTHER_MARKUP = (".rst", ".adoc", ".asciidoc", ".org", ".textile")
_TOOL_FOLDERS = frozenset({".claude", ".cursor", ".github", ".agents", ".gemini", ".codex", ".omc"})
_NOT_OURS = frozenset({"node_modules", "vendor", "third_party", "site-packages", "venv", "testdata", "fixtures"})
_BOILERPLATE = "licen[cs]e|copying|notice|changelog|code.of.conduct"
_PERSONAL = r"\.local\.md$"
# These are imported only when they are named.
_LEFT_OUT = {
    rf"^(?!.*\bdocs?/).*/(?:{_BOILERPLATE})(?:[.-][\w.-]*)?\.md$": "it is boilerplate",
    r"(?:issue|pull_request)_template|(?:^|/)(?:adr-|\d+-)?template\.md$": "it is a template",
    r"(?:^|/)\.\w+/(?:commands|agents|prompts|chatmodes|output-styles|workflows|plans)/": "it is a prompt for a tool",
    _PERSONAL: "it is one person's own",
}
_IMPORT = re.compile(r"(?<![^\s(])@((?:[\w~./-]|\\ )*[\w/])")


def is_document(file: Path) -> bool:
    return file.name.lower().endswith(_SUFFIXES)


class Discovery:
    def __init__(self, wiki: Wiki, client: str | None, report: Report) -> None:
        self._wiki, self._client, self._report = wiki, client, report
        self._trees: dict[Path, SourceTree] = {}
        self._sites = SourceSites(wiki.layout)
        self._seen: set[Path] = set()
        self._by_text: dict[tuple[Path, str], SourceFile] = {}
        self._loads: dict[SourceFile, list[SourceFile]] = {}
        # By real path. A copy of a file has the entry of that file.
        self.files: dict[Path, SourceFile] = {}
        self.given: list[tuple[SourceTree, Path]] = []

    def find(self, paths: Iterable[str | os.PathLike[str]], known: Sequence[Provenance]) -> list[SourceFile]:
        self.given = [self._locate(path) for path in paths]
        if not self.given:
            raise WikibrainError("give at least one file or folder to import")
        found = [(tree, path) for tree, path in self.given if not path.is_dir()]
        for tree, folder in self.given:
            for file in self._walk(tree, folder) if folder.is_dir() else ():
                found.append((tree, file))
                if len(found) > MAX_FILES:
                    raise WikibrainError(f"this is past the limit of {MAX_FILES:,} files; import a folder at a time")
        # Of a file and a symbolic link to it, the file names the page.
        for tree, file in sorted(found, key=lambda each: each[1].is_symlink()):
            self._add(tree, file)
        self._follow_imports()
        wanted, report = dict(self.files), self._report
        # Instructions that were imported earlier may load these files too, and so decide when they apply.
        self._report = Report()
        for tree in self._trees.values():
            for each in known:
                if (
                    each.is_from(tree)
                    and instructions.place(PurePosixPath(each.path), "")
                    and tree.holds(tree.root / each.path)
                ):
                    self._add(tree, Path(os.path.normpath(tree.root / each.path)))
        self._follow_imports()
        self.files, self._report = wanted, report
        return sorted(set(self.files.values()), key=lambda each: (each.label, each.file))

    def _locate(self, given: str | os.PathLike[str]) -> tuple[SourceTree, Path]:
        path = Path(os.path.abspath(os.path.expanduser(given)))
        if not os.path.exists(path):
            raise NotFoundError(f'there is no file or folder "{one_line(str(given), 200)}"')
        if not path.is_dir() and not is_document(path):
            raise WikibrainError(f"{path.name} is not Markdown; `wikibrain ingest` takes other documents")
        path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        root = find_root(path)
        return self._trees.setdefault(root, SourceTree(root, self._wiki.project)), path

    def _skip(self, tree: SourceTree, file: Path, reason: str) -> None:
        self._report.skipped.append(SkippedFile(tree.label(file), reason))

    def _walk(self, tree: SourceTree, top: Path) -> Iterator[Path]:
        pending, visited = [top], set[Path]()
        wants_unpublished = self._sites.is_unpublished(tree, top / "page.md")
        while pending:
            if (real := (folder := pending.pop()).resolve()) in visited:
                continue
            visited.add(real)
            try:
                entries = sorted(folder.iterdir())
            except OSError as error:
                self._skip(tree, folder, f"it cannot be read: {error.strerror}")
                continue
            for entry in entries:
                # Teams often keep their agents' files out of git.
                is_for_agents = _TOOL_FOLDERS.intersection(entry.parts[-3:]) or entry.name in ("CLAUDE.md", "AGENTS.md")
                if entry in tree.ignored and folder not in tree.ignored and not is_for_agents:
                    continue
                if os.path.isdir(entry):
                    if not self._may_enter(entry):
                        continue
                    if tree.holds(entry):
                        pending.insert(0 if entry.is_symlink() else len(pending), entry)
                    else:
                        self._skip(tree, entry, "it is a symbolic link that leaves the source")
                elif entry.suffix.lower() in _OTHER_MARKUP:
                    self._skip(tree, entry, "it is not Markdown; convert it first, as pandoc does")
                elif is_document(entry) and not entry.name.startswith(("._", ".#", "~$")):
                    inner = entry.relative_to(top.parent).as_posix()
                    if reason := next((why for each, why in _LEFT_OUT.items() if re.search(each, inner, re.I)), ""):
                        self._skip(tree, entry, f"{reason}; name it to import it")
                    elif not wants_unpublished and self._sites.is_unpublished(tree, entry):
                        self._skip(tree, entry, "its own site does not publish it; name it to import it")
                    else:
                        yield entry

    def _may_enter(self, folder: Path) -> bool:
        project = self._wiki.project
        if folder.parent.name == ".omc":
            return folder.name == "wiki" and folder != project.docs_dir
        is_hidden = folder.name.startswith(".") and folder.name not in _TOOL_FOLDERS
        is_built = os.path.exists(folder / "sitemap.xml.gz")
        is_wiki = folder in (project.docs_dir, project.root / project.settings.folders.raw)
        # A submodule or a worktree is a repository of its own.
        return not (is_hidden or is_built or is_wiki or folder.name in _NOT_OURS or os.path.exists(folder / ".git"))

    def _add(self, tree: SourceTree, file: Path) -> SourceFile | None:
        real = Path(os.path.realpath(file))
        if real not in self._seen:
            self._seen.add(real)
            try:
                self.files[real] = self._read(tree, file, real)
            except SkipError as reason:
                self._skip(tree, file, str(reason))
            except UnreadableError as error:
                self._skip(tree, file, f"line {error.line}: {error}")
        elif file != real and (source := self.files.get(real)) and source.file != file:
            # CLAUDE.md is often a link to a README or a guide, which is then loaded as it would be.
            alias = classify(PurePosixPath(file.relative_to(tree.root).as_posix()), source.text)
            source.loaded_in |= {alias.base} if alias.kind == "instructions" else set()
        return self.files.get(real)

    def _read(self, tree: SourceTree, file: Path, real: Path) -> SourceFile:
        if not os.path.exists(file):
            raise SkipError("it is a symbolic link that leads nowhere")
        if not tree.holds(file):
            raise SkipError("it is a symbolic link that leaves the source")
        path, wiki = PurePosixPath(file.relative_to(tree.root).as_posix()), self._wiki
        if re.search(r"[\ud800-\udfff]", str(path)):
            raise SkipError("its name is not UTF-8; rename it")
        if real.is_relative_to(docs := wiki.project.docs_dir) and real.relative_to(docs).as_posix() in wiki.files:
            raise SkipError("it is in the wiki already")
        if wiki.resolver.repository.names_client(real.relative_to(tree.root).as_posix()) not in (None, self._client):
            raise SkipError("its folder names a client; import it with that --client")
        paste = partial(self._sites.paste_includes, tree, file, partial(self._is_private, tree))
        text = read_source(real, tree.label(file), self._report, paste)
        source = SourceFile(tree, path, cursor.respell_links(text), classify(path, text))
        if source.placement.kind != "instructions":
            return source
        first = self._by_text.setdefault((file.parent, text), source)
        if first is not source:
            self._skip(tree, file, f"it is a copy of {first.label}")
        return first

    def _is_private(self, tree: SourceTree, file: Path) -> bool:
        """Whether a file's text must stay out of a page that includes it."""
        if not tree.holds(file) or not file.is_relative_to(tree.root) or file in tree.ignored:
            return True
        client = self._wiki.resolver.repository.names_client(file.relative_to(tree.root).as_posix())
        text = read_text(file) if is_document(file) else ""
        is_draft = text.startswith(("---", "+++")) and parse_page(file.name, text.encode()).meta.status == "draft"
        return is_draft or client not in (None, self._client)

    def _follow_imports(self) -> None:
        """Make a link of each `@path`, and import that file too, to be given whenever the one that names it is."""
        starts = [each for each in dict.fromkeys(self.files.values()) if each.placement.has_imports]
        named = self._loads
        for start in starts:
            is_standing = start.placement.kind == "instructions"
            level = [start]
            for _ in range(_MAX_IMPORT_DEPTH if start.placement.is_standing else 1):
                for source in level:
                    if source not in named:
                        named[source] = self._link_imports(source)
                level = list(dict.fromkeys(each for source in level for each in named[source]))
                for source in level if is_standing else ():
                    source.loaded_in.add(start.placement.base)

    def _link_imports(self, source: SourceFile) -> list[SourceFile]:
        tree, edits, loaded = source.tree, [], list[SourceFile]()
        document = Document(source.text)
        for found in _IMPORT.finditer(document.structure.prose, document.frontmatter.body_start):
            name = found[1].replace("\\ ", " ")
            files = (Path(os.path.normpath(folder / name)) for folder in (source.file.parent, tree.root))
            file = next((each for each in files if each.is_relative_to(tree.root) and tree.holds(each)), None)
            if file and re.search(_PERSONAL, file.name, re.I) and file.resolve() not in self._seen:
                self._report.warnings.append(f"{source.label}: {found[0]} is one person's own; name it to import it")
            elif file and file.is_file() and not any(link.start <= found.start() < link.end for link in document.links):
                address = encode_url(Path(os.path.relpath(file, source.file.parent)).as_posix())
                edits.append((*found.span(), f"[{found[0]}]({address})"))
                loaded += filter(None, [self._add(tree, file)] if is_document(file) else [])
            elif not file and is_document(Path(name)):
                self._report.warnings.append(f"{source.label}: {found[0]} is not in the source, and was not imported")
        source.text = splice(source.text, edits)
        return loaded
