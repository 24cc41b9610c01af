"""Which pages of a large backlog to read now, when an answer cannot wait for all of them.

The others are left out until a background process has read them. What could retire a page, withhold a link or fire a
trigger is never left out, so the answer is less complete but no less safe.
"""

import hashlib
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ...pages.text import MAX_PAGE_BYTES
from ...pages.tokenizer import preload_vocabulary
from ...settings.project import Project
from ...wiki.layout import Layout, is_index

# More changed pages than this take too long to read while an agent waits.
MAX_BACKLOG = 300
# Seconds to wait for a lock that another process holds.
PATIENCE = 0.5
_PAGES_FOR_PROMPT, _BYTES_FOR_PROMPT = 40, 200_000
_PROMPT_WORDS = 16
_STEM_LENGTH = 6

_START_PAGE = r"(?:^|/)(?:agents/|constitution\.md$|handoff\.md$)|(?i:brand)"
_FRONTMATTER = rb"(?s)\W{0,20}?(?:---|\+\+\+).*?\n(?:---|\+\+\+|\.\.\.)"
_TRIGGER_KEYS = (b"when", b"paths", b"globs", b"apply")


class Triage:
    def __init__(self, prompt: str) -> None:
        # Long words tend to be the rare ones. Each is cut, so that its other forms match.
        words = sorted(dict.fromkeys(re.findall(r"\w{3,}", prompt.lower())), key=len, reverse=True)
        stems = (word[:_STEM_LENGTH] if word.isalpha() else word for word in words[:_PROMPT_WORDS])
        self._words = [stem.encode(errors="replace") for stem in stems]
        self.postponed: set[str] = set()

    def postpone_parsing(self, project: Project, hashes: dict[str, str]) -> set[str]:
        """`hashes` has each file that may have changed, with the hash that it last had."""
        if any(hashes.values()):
            # This is the first sign of an edit, and the prompt may well be about that page.
            preload_vocabulary()
        if len(hashes) <= MAX_BACKLOG:
            return set()
        layout = Layout(project)
        optional = (path for path in hashes if not _is_needed(path, layout))
        return self._postpone(
            (path, data)
            for path, data in _read_files(project, optional)
            if not (hashes[path] and hashes[path] == hashlib.sha256(data).hexdigest()) and not _affects_others(data)
        )

    def postpone_indexing(self, project: Project, paths: list[str]) -> set[str]:
        return self._postpone(_read_files(project, paths)) if len(paths) > MAX_BACKLOG else set()

    def _postpone(self, files: Iterable[tuple[str, bytes]]) -> set[str]:
        """All but those that hold most of the prompt's rare words."""
        found: dict[str, list[bytes]] = {}
        sizes: dict[str, int] = {}
        for path, data in files:
            sizes[path] = len(data)
            text = data.lower() if self._words else b""
            found[path] = [word for word in self._words if word in text]
        if len(found) <= MAX_BACKLOG:
            return set()
        counts = Counter(word for words in found.values() for word in words)
        weights = {word: math.log(1 + len(found) / count) for word, count in counts.items()}
        # A long page holds more of the words by chance.
        scores = {path: sum(map(weights.__getitem__, found[path])) / math.log(sizes[path] + 2000) for path in found}
        postponed, room = set(found), _BYTES_FOR_PROMPT
        for path in sorted(found, key=lambda path: (-scores[path], path))[:_PAGES_FOR_PROMPT]:
            if found[path] and sizes[path] <= room:
                postponed.remove(path)
                room -= sizes[path]
        self.postponed |= postponed
        return postponed


def _is_needed(path: str, layout: Layout) -> bool:
    """A client's page decides whether a link to its title is withheld. The others are given at a session's start."""
    return bool(layout.place(path).client or is_index(path) or re.search(_START_PAGE, path))


def _affects_others(data: bytes) -> bool:
    frontmatter = found[0].lower() if (found := re.match(_FRONTMATTER, data)) else b""
    return b"WHEN_" in data or b"supersedes" in data.lower() or any(key in frontmatter for key in _TRIGGER_KEYS)


def _read_files(project: Project, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        try:
            with open(f"{project.docs_dir}/{path}", "rb", buffering=0) as file:
                yield path, file.read(min(os.fstat(file.fileno()).st_size, MAX_PAGE_BYTES))
        except OSError:
            continue
