"""What a host's hook needs before the wiki is open, since loading it can take longer than the host waits."""

from pathlib import Path

from ..errors import WikibrainError
from ..recall.bundle.conversation import Conversation
from ..settings.project import find_project
from .base import is_url
from .indexer import index_in_background


def queue_transcript(
    wiki: str | None, preset: str | None, file: Path, session: str, agent: str | None, client: str | None
) -> None:
    """Queue a finished session for `learn`, if the wiki is a folder and its `capture` setting is on."""
    if not is_url(wiki) and (project := find_project(wiki, preset)).settings.capture:
        from ..learn.queue import Queue

        Queue(project).capture(file, session, agent, client)


def require_index(wiki: str | None, preset: str | None, conversation: str, *, is_start: bool) -> None:
    """Raise while a large wiki's first index is being built. A later prompt then gets the conversation's start."""
    if not is_url(wiki) and index_in_background(project := find_project(wiki, preset)):
        if is_start:
            Conversation(project, conversation).postpone_start()
        raise WikibrainError("the search index is being built in the background; a later prompt will get its context")
