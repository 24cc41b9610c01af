"""Links that leave the docs folder for the repository around it: whether they are sound, and their web address."""

import os
import posixpath
import re
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, urlsplit

from ...pages.model import Link
from ...settings.patterns import Patterns
from ...settings.project import Project
from ...state.cache import read_cache, write_cache
from ..layout import MARKDOWN_SUFFIXES
from ..loading.git_history import GitHistory

_LINES = re.compile(r"L(\d+)(?:-L?(\d+))?")
_HOST_PAGE = re.compile(
    r"\.\./\.\./(?:issues|pulls?|wiki|releases|tags|actions|discussions|projects|security|commits?|compare|labels"
    r"|milestones?|graphs|fork)(?:/|$)"
)
# By a word in the host's name: the routes to a file, a folder and a file's bytes, and the anchor of a range of lines.
_GITHUB = ("blob/{}", "tree/{}", "raw/{}", "L{}-L{}")
_GITEA = ("src/{}", "src/{}", "raw/{}", "L{}-L{}")
_HOSTS = {
    "gitlab": ("-/blob/{}", "-/tree/{}", "-/raw/{}", "L{}-{}"),
    "bitbucket": ("src/{}", "src/{}", "raw/{}", "lines-{}:{}"),
    "sr.ht": ("tree/{}/item", "tree/{}/item", "blob/{}", "L{}-{}"),
    **dict.fromkeys(("codeberg", "gitea", "forgejo"), _GITEA),
}


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../")


def _resolve(location: str) -> str:
    return Path(os.path.realpath(location)).as_posix()


class Repository:
    """The git repository that holds the wiki, or else the folder of mkdocs.yml. Paths are from the docs folder."""

    def __init__(self, project: Project) -> None:
        self._project, self._docs = project, project.docs_dir.as_posix()
        self._listings: dict[str, frozenset[str]] = {}
        self._resolve_folder = cache(_resolve)

    @cached_property
    def root(self) -> Path:
        docs = self._project.docs_dir
        is_mirror = self._project.known_dates is not None
        folders = () if is_mirror else (docs, *docs.parents)
        return next((each for each in folders if (each / ".git").exists()), self._project.root)

    def back_inside(self, path: str) -> str:
        """A path that leaves the docs folder and comes back, by name or by a symbolic link, as a path within it."""
        if not is_outside(path) or "\0" in path:
            return path
        location = posixpath.normpath(f"{self._docs}/{path}")
        folder, name = posixpath.split(location)
        real = _resolve(location) if os.path.islink(location) else posixpath.join(self._resolve_folder(folder), name)
        for each in (location, real):
            if f"{each}/".startswith(f"{self._docs}/"):
                return each[len(self._docs) + 1 :] or "."
        return path

    def path_from_root(self, path: str) -> str | None:
        """None if the path is not in the repository."""
        location = Path(posixpath.normpath(f"{self._docs}/{path}"))
        return location.relative_to(self.root).as_posix() if location.is_relative_to(self.root) else None

    def paths_meant_from_root(self, name: str) -> list[str]:
        """Where a path leads if it starts at the repository's root, at mkdocs.yml, or at the docs folder's own name."""
        docs, parts = self._project.docs_dir, tuple(posixpath.normpath(name.lstrip("/")).split("/"))
        if ".." in parts:
            return []
        inner = ["/".join(parts[size:]) for size in range(1, len(parts)) if docs.parts[-size:] == parts[:size]]
        return [*inner, *(self.back_inside(up + "/".join(parts)) for up in self._ways_up)]

    @cached_property
    def _ways_up(self) -> list[str]:
        """From the docs folder to the repository's root and to mkdocs.yml, which are often one folder."""
        docs = self._project.docs_dir
        roots = [each for each in dict.fromkeys((self.root, self._project.root)) if each in docs.parents]
        return ["../" * len(docs.relative_to(each).parts) for each in roots]

    def is_host_page(self, path: str) -> bool:
        """`../../issues` in a README: GitHub shows a file two levels below the repository's own address."""
        from_root = posixpath.relpath(f"/x/x/x{self._docs}/{path}", f"/x/x/x{self.root.as_posix()}")
        return bool(_HOST_PAGE.match(from_root)) and (self.root / ".git").exists()

    def is_ignored(self, path: str) -> bool:
        """Whether a `.gitignore` in a folder above the file keeps it out of the repository."""
        parts = (self.path_from_root(path) or "").split("/")
        is_ignored = False
        for depth in range(len(parts)):
            try:
                lines = self.root.joinpath(*parts[:depth], ".gitignore").read_text("utf-8-sig").splitlines()
            except (OSError, ValueError):
                continue
            is_ignored = Patterns.from_lines(lines).match("/".join(parts[depth:]), default=is_ignored)
        return is_ignored

    def holds(self, path: str) -> bool:
        """Letter case counts on every file system, as it does on the code host."""
        if (inner := self.path_from_root(path)) is None:
            return False
        folder = str(self.root)
        for name in () if inner == "." else inner.split("/"):
            if name == ".git" or name not in self._list(folder):
                return False
            folder = f"{folder}/{name}"
        return True

    def names_client(self, path: str) -> str | None:
        """The client of the wiki that an outside path names. Any other `clients/` folder is only code."""
        folder, parts = self._project.settings.folders.clients.lower(), path.split("/")
        named = [name for above, name in pairwise(parts) if above.lower() == folder]
        homes = [f"{self._docs}/{name}" for name in self._list(self._docs) if name.lower() == folder] if named else []
        known = {name.lower(): name for home in homes for name in self._list(home) if os.path.isdir(f"{home}/{name}")}
        return next((known[name.lower()] for name in named if name.lower() in known), None)

    def _list(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = frozenset(os.listdir(folder))
            except OSError:
                self._listings[folder] = frozenset()
        return self._listings[folder]

    def is_code_link(self, link: Link, path: str) -> bool:
        """Whether a link means a file of the repository that is not the wiki's own."""
        if is_outside(path):
            return self.path_from_root(path) is not None
        # Where a bare folder is the whole repository, the code lies among the pages.
        is_among_pages = not self._project.site.is_mkdocs and self.root == self._project.docs_dir
        return is_among_pages and link.kind not in ("image", "embed", "wiki") and not path.endswith(MARKDOWN_SUFFIXES)

    def once_had(self, path: str) -> bool | None:
        """None in a shallow clone, which cannot tell."""
        if self._former is None:
            return None
        return self.path_from_root(path) in self._former

    @cached_property
    def _former(self) -> frozenset[str] | None:
        """Every file that was deleted or renamed, in a commit or since the last one, and the folders above it."""
        git = GitHistory(Project(self.root, self.root, self._project.settings)).run_git
        state = git("rev-parse", "--is-shallow-repository", "HEAD").split() if (self.root / ".git").exists() else []
        if len(state) != 2:
            return frozenset()
        if state[0] == "true":
            return None
        deleted = ("--name-only", "--no-renames", "--diff-filter=D", "-z")
        cache_file = self._project.cache_dir / "deleted"
        head, committed = read_cache(cache_file, tuple[str, str]) or ("", "")
        if head != state[1]:
            committed = git("log", "--format=", "--no-show-signature", "--diff-merges=first-parent", *deleted)
            write_cache(cache_file, (state[1], committed))
        files = {each.strip("\n") for each in f"{committed}\0{git('diff', *deleted, 'HEAD')}".split("\0")}
        folders = {each.rpartition("/")[0] for each in files}
        above = {each[: slash.start()] for each in folders for slash in re.finditer("/", each)}
        return frozenset((files | folders | above) - {""})

    def web_address(self, path: str, anchor: str = "", *, raw: bool = False) -> str | None:
        """Where `repo_url` shows a file or a folder. An unknown host is taken to have GitHub's routes."""
        site, inner = self._project.site, self.path_from_root(path)
        if not site.repo_url or inner is None:
            return None
        base = site.repo_url.rstrip("/").removesuffix(".git")
        if inner == ".":
            return base
        host = urlsplit(base).hostname or ""
        routes = next((routes for word, routes in _HOSTS.items() if word in host), _GITHUB)
        file, folder, content, line_range = routes
        route = folder if (self.root / inner).is_dir() else content if raw else file
        if lines := _LINES.fullmatch(anchor):
            anchor = line_range.format(*lines.groups()) if lines[2] else line_range.partition("{")[0] + lines[1]
        branch = site.edit_branch.removesuffix(f"/{self.path_from_root('.')}")
        # Without the docs folder at its end, there is no telling where a branch's name stops.
        branch = branch if branch != site.edit_branch else branch.partition("/")[0]
        address = f"{base}/{route.format(branch or 'HEAD')}/{quote(inner)}"
        return f"{address}#{quote(anchor, safe=':')}" if anchor else address
