"""What the hook would have given in a past session. Nothing is recorded."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType

from msgspec import Struct

from ..brain.sessions import Session
from ..brain.source import WikiSource
from ..errors import WikibrainError
from ..learn.transcripts import codex as codex_transcripts
from ..learn.transcripts import gemini as gemini_transcripts
from ..learn.transcripts.files import read_transcript
from ..learn.transcripts.messages import Message
from ..pages.safety.secrets import redact_secrets
from ..pages.text import one_line
from ..recall.bundle.assembly import Included
from ..recall.bundle.turns import Limit
from ..triggers.turn import Turn
from . import claude_code, codex, gemini
from .events import Event, text_at

_HOSTS = {codex_transcripts: codex, gemini_transcripts: gemini}
# What Claude Code itself writes into a transcript in the user's name.
_NOT_A_PROMPT = ("<local-command-", "<command-", "<bash-", "[Request interrupted")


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
    reader, messages = read_transcript(file)
    host: ModuleType = _HOSTS.get(reader, claude_code)
    events = _as_events(messages, host is gemini)
    preview, turns = Session(WikiSource(options)).preview(), []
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


def _as_events(messages: Iterable[Message], is_gemini: bool) -> Iterator[Event]:
    """The events that the host would have sent."""
    for message in messages:
        event = {"tool_name": message.call.tool, "tool_input": message.call.arguments}
        event |= {"cwd": message.cwd, "agent_id": message.subagent}
        if message.kind == "compact":
            yield {**event, "hook_event_name": "SessionStart", "source": "compact"}
        elif message.kind == "user" and (prompt := message.text.strip()) and not prompt.startswith(_NOT_A_PROMPT):
            yield {**event, "hook_event_name": "BeforeAgent" if is_gemini else "UserPromptSubmit", "prompt": prompt}
        elif message.kind == "call":
            yield {**event, "hook_event_name": "BeforeTool" if is_gemini else "PreToolUse"}
        elif message.kind == "result" and is_gemini:
            yield {**event, "hook_event_name": "AfterTool", "tool_response": {"llmContent": message.text}}
        elif message.kind == "result":
            name = "PostToolUseFailure" if message.has_failed else "PostToolUse"
            yield {**event, "hook_event_name": name, "tool_response": message.text}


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
