"""What the hook would have given in a past session. Nothing is recorded."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from types import ModuleType

from msgspec import Struct

from ..brain.sessions import Session
from ..errors import WikibrainError
from ..learn.sessions.transcript import check_size
from ..pages.safety.secrets import redact_secrets
from ..pages.text import one_line
from ..recall.bundle.assembly import Included
from ..recall.bundle.turns import Limit
from ..triggers.turn import Turn
from . import claude_code, codex, gemini
from .events import Event, text_at

_LINES_TO_TELL_THE_HOST = 20


class ReplayedTurn(Struct, frozen=True):
    event: str
    subject: str
    subagent: str
    refused: bool
    tokens: int
    included: list[Included]


class Replay(Struct, frozen=True):
    turns: list[ReplayedTurn]
    tokens: int


def replay_transcript(file: Path, options: Mapping[str, str | None]) -> Replay:
    entries = _read_entries(file)
    first = list(islice(entries, _LINES_TO_TELL_THE_HOST))
    host: ModuleType = next((each for each in (codex, gemini) if any(map(each.wrote, first))), claude_code)
    # Claude Code keeps each subagent's transcript in a folder named after the session's.
    subagents = sorted((file.parent / file.stem / "subagents").glob("agent-*.jsonl"))
    events = host.read_transcript(chain(first, entries, *map(_read_entries, subagents)))
    preview, turns = Session(options).preview(), []
    for event in _with_starts(events):
        if (turn := host.read_turn(event)) is None:
            continue
        subagent = text_at(event, "agent_id")
        reply = preview(subagent, turn, Limit(host.MAX_LENGTH, host.length_of))
        tokens, included = (reply.bundle.tokens, reply.bundle.included) if reply else (0, [])
        is_refusal = bool(reply and reply.is_refusal)
        turns.append(
            ReplayedTurn(event["hook_event_name"], _subject(event, turn), subagent, is_refusal, tokens, included)
        )
    if not turns:
        raise WikibrainError(
            f"{file} holds no prompt or tool call; name a transcript of Claude Code, Codex or Gemini CLI"
        )
    return Replay(turns, sum(turn.tokens for turn in turns))


def _read_entries(file: Path) -> Iterator[Event]:
    check_size(file)
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        is_one_document = stream.readline(100).strip() == "{"
        stream.seek(0)
        for line in [stream.read()] if is_one_document else stream:
            with contextlib.suppress(ValueError, RecursionError):
                if isinstance(entry := json.loads(line), dict):
                    yield entry


def _with_starts(events: Iterator[Event]) -> Iterator[Event]:
    """Adds the start of each conversation, which a transcript does not record."""
    first_folder, seen = "", set[str]()
    for event in events:
        if (subagent := text_at(event, "agent_id")) not in seen:
            seen.add(subagent)
            yield {"hook_event_name": "SubagentStart" if subagent else "SessionStart", "agent_id": subagent}
        # For a session on another machine, the folder that it began in stands for the repository's root.
        cwd = text_at(event, "cwd")
        first_folder = first_folder or cwd
        yield event if os.path.isdir(cwd) else {**event, "cwd": first_folder}


def _subject(event: Event, turn: Turn) -> str:
    text = f"{text_at(event, 'tool_name')} {turn.prompt or turn.command or ', '.join(turn.files)}"
    return one_line(redact_secrets(text[:2000])[0].strip(), 80)
