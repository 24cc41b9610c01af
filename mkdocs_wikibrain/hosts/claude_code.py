"""Answering Claude Code's hook events."""

import os
import sys
from itertools import islice
from pathlib import Path

import msgspec

from ..brain import Brain
from ..errors import WikibrainError
from ..recall.bundle.conversation import Conversation
from ..recall.index.store import SearchIndex
from ..settings.project import Project, find_project

MAX_CHARACTERS = 10_000
# A wiki of more pages than this takes too long to index while a prompt waits.
_INDEXED_AT_ONCE = 300


class Event(msgspec.Struct):
    hook_event_name: str
    session_id: str = ""
    transcript_path: str = ""
    cwd: str = ""
    prompt: str = ""
    source: str = ""


def answer(
    data: bytes, wiki: str | None, preset: str | None, token: str | None, agent: str | None, client: str | None
) -> bytes:
    """What to print for an event: nothing, if there is nothing to add."""
    try:
        event = msgspec.json.decode(data.decode("utf-8-sig"), type=Event)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise WikibrainError(f"standard input is not a hook event: {error}") from None
    if event.hook_event_name not in ("SessionStart", "UserPromptSubmit", "SessionEnd"):
        return b""
    if wiki is None and os.path.isdir(event.cwd):
        os.chdir(event.cwd)
    # With no id, no two events can be known to share a conversation.
    conversation = event.session_id or os.urandom(8).hex()
    is_site = (wiki or "").lower().startswith(("http://", "https://"))
    if event.hook_event_name == "SessionEnd":
        # It has a second and a half, so the wiki is not opened.
        if not is_site and event.transcript_path and (project := find_project(wiki, preset)).settings.capture:
            from ..learn.queue import Queue

            Queue(project).capture(Path(event.transcript_path).expanduser(), event.session_id, agent, client)
        return b""
    if not is_site and _is_indexed_in_background(project := find_project(wiki, preset)):
        if event.hook_event_name == "SessionStart":
            Conversation(project, conversation).postpone_start()
        raise WikibrainError("the search index is being built in the background; a later prompt will get its context")
    brain = Brain.open(wiki, preset, token=token)
    if event.hook_event_name == "SessionStart" and event.source != "resume":
        brain.forget(conversation, client=client)
    prompt = event.prompt[:25_000] if event.hook_event_name == "UserPromptSubmit" else None
    bundle = brain.converse(conversation, prompt, agent=agent, client=client, max_characters=MAX_CHARACTERS)
    for notice in brain.notices:
        print(f"wikibrain: {notice}", file=sys.stderr)
    output = {"hookEventName": event.hook_event_name, "additionalContext": bundle.text}
    return msgspec.json.encode({"hookSpecificOutput": output}) + b"\n" if bundle.text else b""


def _is_indexed_in_background(project: Project) -> bool:
    """Starts the first build of a large wiki's index, unless a process is already at it."""
    index = SearchIndex(project)
    if index.is_built or len(list(islice(project.docs_dir.rglob("*.md"), _INDEXED_AT_ONCE + 1))) <= _INDEXED_AT_ONCE:
        return False
    import subprocess
    from tempfile import TemporaryFile

    from filelock import FileLock, Timeout

    from .indexer import indexer_lock

    try:
        project.cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(index.lock_file, timeout=0), indexer_lock(project):
            # A lock file may be writable in a folder that is not.
            TemporaryFile(dir=project.cache_dir).close()
    except Timeout:
        return True
    except OSError:
        # With a read-only cache, no other process could leave an index for this one.
        return False
    place = [str(project.config_file or project.root), project.settings.preset]
    quiet = subprocess.DEVNULL
    # -P: a module in the agent's folder must not stand in for one of ours.
    command = [sys.executable, "-P", "-m", "mkdocs_wikibrain.hosts.indexer", *place]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    return True
