"""Answering one hook event, from whichever host sent it."""

from __future__ import annotations

import json
import os
import sys

from ..triggers.cache import TriggerCache
from . import claude_code, codex, gemini
from .events import conversation_of, text_at
from .location import locate_wiki

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import ModuleType

    from ..triggers.turn import Turn
    from .events import Event

    Options = Mapping[str, str | None]


def run_hook(options: Options) -> None:
    """Answer the event on standard input. A failure is one line on stderr, since it must not stop the agent."""
    try:
        if answer := _answer(_read_event(sys.stdin.buffer.read()), options):
            sys.stdout.buffer.write(json.dumps(answer, ensure_ascii=False).encode(errors="replace") + b"\n")
            sys.stdout.buffer.flush()
    except Exception as error:
        _warn(str(error) or repr(error))


def _read_event(data: bytes) -> Event:
    try:
        event: Event = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"standard input is not a hook event: {error}") from None
    if not text_at(event, "hook_event_name"):
        raise ValueError("standard input is not a hook event: it has no hook_event_name")
    return event


def _answer(event: Event, options: Options) -> Event | None:
    host: ModuleType = gemini if gemini.is_sender(event) else codex if codex.is_sender(event) else claude_code
    if (turn := host.read_turn(event)) is None:
        return None
    token = options["token"] or os.environ.get("WIKIBRAIN_TOKEN")
    options = {**options, "wiki": _find_wiki(options["wiki"], text_at(event, "cwd")), "token": token}
    if turn.is_tool_call and TriggerCache(options).rules_out(turn, conversation_of(event)):
        return None
    return _ask_wiki(host, event, turn, options)


def _find_wiki(wiki: str | None, cwd: str) -> str | None:
    if not os.path.isdir(cwd):
        cwd = os.getcwd()
    if wiki is None:
        os.chdir(cwd)
    found = locate_wiki(wiki, cwd)
    # A hook may be started in another folder than the one that the agent has moved to.
    return found if not found or os.path.exists(found) else locate_wiki(wiki, os.getcwd())


def _ask_wiki(host: ModuleType, event: Event, turn: Turn, options: Options) -> Event | None:
    _import_msgspec()
    from ..brain.source import WikiSource
    from .deadline import SECONDS, DeadlinePassed, deadline

    source = WikiSource(options)
    if turn.kind == "end":
        # The hosts allow this event about a second, so the wiki is not opened.
        if transcript := text_at(event, "transcript_path"):
            source.queue_transcript(transcript, text_at(event, "session_id"))
        return None
    try:
        with deadline():
            if turn.takes_answer:
                source.start_scan()
            from ..brain.sessions import Session
            from ..recall.bundle.turns import Limit

            session = Session(source)
            reply = session.answer(conversation_of(event), turn, Limit(host.MAX_LENGTH, host.length_of))
    except DeadlinePassed:
        _warn(f"the wiki gave no answer within {SECONDS} seconds; {source.catch_up()}")
        return None
    for notice in session.finish():
        _warn(notice)
    return host.format_answer(event, reply.bundle.text, reply.is_refusal) if reply and reply.bundle.text else None


def _import_msgspec() -> None:
    """Without typing_extensions, which it takes if that is installed, for older Pythons. That halves the time."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]


def _warn(message: str) -> None:
    from ..pages.text import one_line, printable

    print(f"wikibrain: {printable(one_line(message))}", file=sys.stderr)
