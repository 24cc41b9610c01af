"""What a source's own mkdocs.yml says about a file: whether its site shows it, and what it includes."""

from collections.abc import Callable
from pathlib import Path

from ...errors import WikibrainError
from ...pages.safety.secrets import without_secrets
from ...pages.text import splice
from ...settings.project import CONFIG_NAMES, Project, find_project
from ...wiki.layout import Layout
from ...wiki.text.includes import Includes, may_include
from ...wiki.text.pasting import find_included_secrets
from .source_tree import SourceTree


class SourceSites:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._by_folder: dict[Path, Project | None] = {}

    def _find(self, tree: SourceTree, file: Path) -> tuple[Project, str] | None:
        """The site that holds a file, and the file's path in it."""
        for folder in (each for each in file.parents if each.is_relative_to(tree.root)):
            if folder not in self._by_folder:
                self._by_folder[folder] = _load_site(folder)
            if (site := self._by_folder[folder]) and file.is_relative_to(site.docs_dir):
                return site, file.relative_to(site.docs_dir).as_posix()
        return None

    def is_unpublished(self, tree: SourceTree, file: Path) -> bool:
        if not (found := self._find(tree, file)):
            return False
        project, path = found
        # A site of a whole repository excludes what is no page of its own, such as agents' instructions.
        is_excluded = project.docs_dir != project.root and project.site.excluded_as_written.match(path)
        return bool(is_excluded or project.site.drafts.match(path))

    def paste_includes(self, tree: SourceTree, file: Path, skips: Callable[[Path], bool], text: str) -> str:
        """In the wiki an include would show nothing, or another file of that name."""
        if not (found := self._find(tree, file)) or not may_include(found[0], text):
            return text
        includes = Includes(found[0], self._layout, found[1], None, skips).find(text)
        return splice(
            text,
            [
                (each.start, each.end, without_secrets(each.text, find_included_secrets(each))[0].rstrip("\n"))
                for each in includes
            ],
        )


def _load_site(folder: Path) -> Project | None:
    try:
        return find_project(folder) if any((folder / name).is_file() for name in CONFIG_NAMES) else None
    except WikibrainError:
        return None  # its pages can be imported all the same
