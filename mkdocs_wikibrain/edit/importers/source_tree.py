"""The repository or folder that files are imported from, and what git knows of it."""

import datetime
import os
import re
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ...pages.text import one_line
from ...settings.project import Project
from ...wiki.code import heads
from ...wiki.links.repository import Repository
from ...wiki.loading.git_history import GitHistory

# Without git, the folder above one of these is the root.
_TOP_FOLDERS = frozenset({".claude", ".cursor", ".github", ".agents", ".omc", "docs", "doc"})
# A user name and a token are left out. So is the port of ssh, which is not the web's.
_REMOTE = re.compile(
    r"(?:(https?)://(?:[^/]*@)?([^/@]+)/|ssh://(?:[^/]*@)?([^/:@]+)(?::\d+)?/|[\w.-]+@([^/:]+):/?)"
    r"([\w.~/-]+?)(?:\.git)?/?"
)


def find_root(path: Path) -> Path:
    folder = path if path.is_dir() else path.parent
    above = (folder, *folder.parents)
    return heads.find_root(folder) or next((each.parent for each in above[:3] if each.name in _TOP_FOLDERS), folder)


class SourceTree:
    def __init__(self, root: Path, project: Project) -> None:
        self.root = root
        self._project = Project(root, root, project.settings)
        self._history = GitHistory(self._project)

    def _run_git(self, *arguments: str) -> str:
        return self._history.run_git(*arguments) if (self.root / ".git").exists() else ""

    @cached_property
    def url(self) -> str:
        """Where the web shows the repository, if its remote says."""
        remote = _REMOTE.fullmatch(self._run_git("config", "--get", "remote.origin.url").strip())
        return f"{remote[1] or 'https'}://{remote[2] or remote[3] or remote[4]}/{remote[5]}" if remote else ""

    @cached_property
    def name(self) -> str:
        return self.url.rpartition("/")[2] or self.root.name

    @cached_property
    def first_commit(self) -> str:
        """It tells repositories of one name apart, and is the same in every full clone."""
        if self._run_git("rev-parse", "--is-shallow-repository").strip() != "false":
            return ""
        return self._run_git("rev-list", "--max-parents=0", "--first-parent", "HEAD")[:10]

    @cached_property
    def ignored(self) -> frozenset[Path]:
        names = self._run_git("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
        return frozenset(self.root / name for name in names.split("\0") if name)

    def label(self, file: Path) -> str:
        """A file's name in pages and reports, which says nothing of this machine."""
        return one_line(f"{self.name}/{file.relative_to(self.root).as_posix()}".encode(errors="replace").decode())

    def holds(self, file: Path) -> bool:
        """Whether a file exists, and is inside once symbolic links are followed."""
        if "\0" in str(file):
            return False
        real = Path(os.path.realpath(file))
        return real.is_relative_to(self.root) and ".git" not in real.parts and os.path.exists(real)

    def last_commit(self, path: str) -> datetime.date | None:
        return self._history.last_commit(path)

    def web_address(self, path: str, anchor: str) -> str | None:
        project = replace(self._project, site=replace(self._project.site, repo_url=self.url))
        return Repository(project).web_address(path, anchor)
