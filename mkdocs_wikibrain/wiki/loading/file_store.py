"""Reading a wiki's files from the disk."""

import hashlib
from collections.abc import Mapping
from typing import Any

from ...errors import NotFoundError
from ...pages.model import Page
from ...pages.text import UnreadableError, decode
from ...settings.project import Project
from ..layout import Layout
from ..scope import SHARED_LAYERS, Scope
from ..text.records import within_scope


class FileStore:
    """Each call reads the file as it is now, which may be newer than the parsed page. A hash tells which it is."""

    def __init__(
        self,
        project: Project,
        layout: Layout,
        files: Mapping[str, Page],
        unsaved: Mapping[str, bytes | None],
        scope: Scope | None,
    ) -> None:
        """`unsaved` is what a planned change would write. It is read in place of the disk."""
        self._docs_dir, self._layout, self._files = project.docs_dir, layout, files
        self._unsaved, self._scope = unsaved, scope

    def data(self, path: str) -> bytes:
        """A scope that lacks a shared layer gets only its own part of a log or a report."""
        scope, place = self._scope, self._layout.place(path)
        if scope and not (scope.admits(place) and ".." not in path.removeprefix("../").split("/")):
            raise NotFoundError("there is no such file")
        data = self._read(path)
        if scope is None or scope.layers >= SHARED_LAYERS or place.raw or not place.record:
            return data
        return within_scope(data.decode("utf-8-sig", "replace"), scope, self._layout).encode()

    def text_and_hash(self, path: str) -> tuple[str, str]:
        """Both are empty if the file is gone or unreadable."""
        try:
            data = self.data(path)
            return decode(data), hashlib.sha256(data).hexdigest()
        except (UnreadableError, NotFoundError):
            return "", ""

    def text(self, path: str) -> str:
        """Empty for a page that is unreadable, or was deleted a moment ago."""
        return self.text_and_hash(path)[0] if self._files[path].readable else ""

    def typed_frontmatter(self, path: str) -> dict[Any, Any]:
        """As another plugin sees it, with the keys that a parsed page does not keep."""
        from ...pages.meta.frontmatter import load_typed, read_frontmatter

        text = self.text(path)
        return load_typed(text, read_frontmatter(text))

    def _read(self, path: str) -> bytes:
        if path in self._unsaved:
            return self._unsaved[path] or b""
        try:
            with open(f"{self._docs_dir}/{path}", "rb", buffering=0) as file:
                return file.readall()
        except OSError as error:
            raise NotFoundError(f"{path} cannot be read: {error.strerror}") from None
