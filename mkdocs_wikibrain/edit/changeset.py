"""The file changes of an operation, collected before any is written."""

import difflib
from collections.abc import Callable
from typing import NamedTuple

from ..errors import ConflictError, ForbiddenError, WikibrainError
from ..pages.text import decode
from ..state.journal import FileChangedError, sha256_of
from ..wiki.wiki import Wiki
from .actor import Actor
from .lookup import find_unique_page
from .text.line_endings import LINE, encode_like

# Given some text and a client, the paths of the pages in that scope that match it best.
Search = Callable[[str, str | None], list[str]]


class LogLine(NamedTuple):
    client: str | None
    operation: str
    details: str
    paths: tuple[str, ...] = ()
    # Its sources and context, written to the node's SOURCES.md in a tree of folders.
    reasons: tuple[str, ...] = ()


class Changeset:
    def __init__(self, wiki: Wiki, actor: Actor, search: Search) -> None:
        self.before, self.actor, self.search = wiki, actor, search
        # Markdown files by path; None removes one.
        self.files: dict[str, bytes | None] = {}
        # Files that are not the wiki's Markdown, by their path in the journal.
        self.others: dict[str, bytes | None] = {}
        # The pages that the operations are about. Other files change only to keep links and indexes right.
        self.targets: list[str] = []
        # Old path -> new path.
        self.moves: dict[str, str] = {}
        self.log: list[LogLine] = []
        # Pages that their folder's index must list.
        self.to_list: list[str] = []
        self.purges: list[str] = []
        # Warnings for the author and the reviewer. They do not block the change.
        self.warnings: list[str] = []
        self._wiki, self._unparsed = wiki, dict[str, bytes | None]()

    @property
    def wiki(self) -> Wiki:
        """The whole wiki with the staged changes applied."""
        if self._unparsed:
            self._wiki, self._unparsed = self._wiki.with_changes(self._unparsed), {}
        return self._wiki

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.others or self.purges)

    @property
    def origins(self) -> dict[str, str]:
        """New path -> old path."""
        return {new: old for old, new in self.moves.items()}

    def find(self, name: str, expected_hash: str | None = None, for_editing: bool = True) -> str:
        """The path of a page that the actor may see, and that is fit to be edited."""
        wiki = self.wiki
        path = find_unique_page(self.actor.view(wiki), name)
        page = wiki.files[path]
        if path not in wiki.pages:
            raise ForbiddenError(f"{path} is a record, not a page, and records are not edited")
        if expected_hash and expected_hash.strip().lower() != page.sha256:
            raise ConflictError(f"{path} has changed since it was read; read it again, and redo the edit")
        if for_editing and (fault := self.obstacle(path)):
            raise WikibrainError(f"{fault}. Fix that by hand first; nothing was written")
        return path

    def find_in_use(self, name: str, expected_hash: str | None = None) -> str:
        """Like `find`, but an agent is refused a retired page, since nobody would read the edit."""
        path, view = self.find(name, expected_hash), self.actor.view(self.wiki)
        if self.actor.is_agent and view.is_retired(path):
            advice = f"write to {instead}" if (instead := view.replacement(path)) else "add a new page"
            raise ConflictError(f"{path} is {view.status(path)}; {advice} instead")
        return path

    def obstacle(self, path: str) -> str:
        """Why a page cannot be edited safely, if there is a reason."""
        faults = (
            each
            for each in self.wiki.files[path].body.faults
            if each.rule in ("unreadable-page", "invalid-frontmatter")
        )
        return next((f"{path}:{each.line}: {each.message}" for each in faults), "")

    def data(self, path: str) -> bytes | None:
        if path in self.files:
            return self.files[path]
        if not (page := self.before.files.get(path)):
            return None
        # An editor may be saving the file just now.
        if sha256_of(data := self.before.store.data(path)) != page.sha256 and page.readable:
            raise FileChangedError(path)
        return data

    def text(self, path: str) -> str:
        return decode(self.data(path) or b"")

    def put(self, path: str, text: str) -> None:
        """Stage a page's text. Unchanged lines keep their bytes, and new ones get the file's usual line ending."""
        old = self.data(path)
        if old is None or decode(old) != text:
            self.put_data(path, encode_like(old or b"", text))

    def put_parsed(self, texts: dict[str, str], wiki: Wiki) -> None:
        """Stage pages' texts. `wiki` is `self.wiki` with those texts, which spares parsing them again."""
        for path, text in texts.items():
            self.put(path, text)
        staged = {path: self.data(path) or b"" for path in texts}
        self._wiki = wiki
        self._unparsed = {path: data for path, data in staged.items() if sha256_of(data) != wiki.files[path].sha256}

    def put_data(self, path: str, data: bytes | None) -> None:
        self.files[path] = self._unparsed[path] = data

    def attach(self, path: str, data: bytes) -> None:
        """Stage an attachment: a file that pages may link to, but that is not the wiki's Markdown."""
        self.attach_all({path: data})

    def attach_all(self, attachments: dict[str, bytes]) -> None:
        self.others.update(attachments)
        self._wiki = self.wiki.with_changes({}, frozenset(attachments))

    def note(self, operation: str, details: str, *paths: str, sources: tuple[str, ...] = ()) -> None:
        """Name the operation's targets, and log it: in a client's log if any of them is a client's."""
        self.targets += [path for path in paths if path not in self.targets]
        client = next(filter(None, (self.before.place(path).client for path in paths)), None)
        self.log.append(LogLine(client, operation, details, paths, (f"from {', '.join(sources)}",) if sources else ()))

    def explain(self, context: str, client: str | None) -> None:
        """Add the reason for the change to its log lines.

        A reason given in a client's scope stays in that client's records.
        """
        self.log = [
            line._replace(reasons=(*line.reasons, context)) if context and client in (None, line.client) else line
            for line in self.log
        ]

    def diff(self, reader: Actor) -> str:
        """A unified diff of the files that the reader may see."""
        chunks: list[str] = []
        for path in sorted(self.files, key=lambda path: path not in self.targets):
            if reader.sees(self.before, path):
                sides = {"a": self.before, "b": self.wiki}
                old, new = (
                    LINE.findall(reader.redact_page(wiki, path, wiki.store.text(path))) if path in wiki.files else []
                    for wiki in sides.values()
                )
                a, b = (f"{side}/{path}" if path in wiki.files else "/dev/null" for side, wiki in sides.items())
                chunks += (line.removesuffix("\n") + "\n" for line in difflib.unified_diff(old, new, a, b))
        return "".join(chunks)
