"""The engine behind the hook. Unlike `Brain`, it answers from what it has when the wiki is not ready."""

import contextlib
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from ..pages.model import Trigger
from ..recall.bundle.breaks import find_breaks, reference_keys
from ..recall.bundle.conversation import Conversation, StoredConversation
from ..recall.bundle.file_rules import live_file_rules
from ..recall.bundle.reporting import format_invitation, format_reminder
from ..recall.bundle.triggers import live_triggers
from ..recall.bundle.turns import Limit, Reply, answer_turn
from ..recall.index.triage import Triage
from ..recall.open_wiki import OpenWiki
from ..recall.reader import Reader, reader_of
from ..settings.project import CONFIG_NAMES, Project
from ..state.files import write_atomically
from ..triggers.cache import MAX_WATCHED, TriggerCache
from ..triggers.reminders import Reminders
from ..triggers.table import compile_table, match
from ..triggers.turn import Turn
from ..wiki.layout import MARKDOWN_SUFFIXES
from ..wiki.notes import cached_notes_only, needs_refill
from ..wiki.wiki import Wiki
from .source import WikiSource
from .turn_usage import record_turn


class Session:
    def __init__(self, source: WikiSource) -> None:
        self._source, self._agent, self._client = source, source.agent, source.client
        self._triage = Triage("")
        self._are_notes_outdated = False

    def answer(self, name: str, turn: Turn, limit: Limit) -> Reply | None:
        """`name` is the conversation's. Without one, the turn is a conversation of its own."""
        stored = StoredConversation(self._source.cache_dir, name)
        conversation = stored if name else _Unnamed()
        conversation.note(turn)
        if not turn.takes_answer:
            return None
        self._triage = Triage(turn.prompt)
        open_wiki = OpenWiki(lambda: self._source.project, self._triage, self._source.scan)
        # Done first, so that later tool calls are quick even if this answer misses its deadline.
        reader = reader_of(open_wiki.wiki, self._agent, self._client)
        wiki, triggers = reader.wiki, live_triggers(reader.wiki)
        version = self._cache_triggers(wiki, triggers, stored.folder)
        told = {"invitation": self._invite(reader), "reminder": self._remind(stored.folder, name, turn)}
        with cached_notes_only():
            breaks = find_breaks(wiki, turn)
            reply = answer_turn(open_wiki, self._agent, self._client, conversation, turn, limit, breaks, **told)
        self._are_notes_outdated = needs_refill(wiki, [each.path for each in reply.bundle.included])
        if turn.is_tool_call and not (reply.is_refusal or turn.only_refusal):
            conversation.spend(version, _spent_triggers(triggers, turn, reply, conversation.memory.refused))
        if not self._source.is_site:
            # Usage is optional: a wiki on a read-only disk must still answer.
            with contextlib.suppress(OSError):
                record_turn(reader, name, turn, reply.bundle.included)
        return reply

    def finish(self) -> list[str]:
        """Leave what was postponed to a background process. Returns the warnings for the user."""
        notices = self._source.notices
        if postponed := len(self._triage.postponed):
            notices.append(f"{postponed:,} new or changed pages were not searched; {self._source.catch_up()}")
        elif self._are_notes_outdated:
            self._source.catch_up()
        return notices

    def preview(self) -> Callable[[str, Turn, Limit], Reply | None]:
        """A function like `answer` that records nothing, and has no deadline."""
        open_wiki, conversations = OpenWiki(lambda: self._source.project), dict[str, Conversation]()

        def answer(name: str, turn: Turn, limit: Limit) -> Reply | None:
            (conversation := conversations.setdefault(name, Conversation())).note(turn)
            if not turn.takes_answer:
                return None
            invitation = self._invite(reader_of(open_wiki.wiki, self._agent, self._client))
            return answer_turn(open_wiki, self._agent, self._client, conversation, turn, limit, invitation=invitation)

        return answer

    def _invite(self, reader: Reader) -> str:
        return "" if self._source.is_site else format_invitation(reader)

    def _remind(self, folder: Path, name: str, turn: Turn) -> str:
        reminders = Reminders(str(folder), name)
        if self._source.learns and (occasion := reminders.observe(turn)) and reminders.take(occasion):
            return format_reminder(occasion, name.partition("\0")[0])
        return ""

    def _cache_triggers(self, wiki: Wiki, triggers: list[tuple[str, Trigger]], conversations: Path) -> str:
        """Returns the cache's version."""
        table, cache = compile_table(trigger.patterns for _, trigger in triggers), TriggerCache(self._source.options)
        rules = list(live_file_rules(wiki))
        named = sorted({name for _, rule in rules for name in rule.files})
        watched = islice(_watched_paths(self._source.project, [path for path, _ in (*triggers, *rules)]), MAX_WATCHED)
        docs_dir = "" if self._source.is_site else str(self._source.project.docs_dir)
        if data := cache.pack(
            table,
            named,
            lambda: reference_keys(wiki),
            str(conversations),
            watched,
            self._source.started,
            docs_dir,
            self._source.learns,
        ):
            with contextlib.suppress(OSError):
                Path(cache.file).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_atomically(Path(cache.file), data)
        return cache.version


def _spent_triggers(triggers: list[tuple[str, Trigger]], turn: Turn, reply: Reply, refused: set[str]) -> set[int | str]:
    """Those that the call matched, and that have neither a passage left to give nor a call to refuse."""
    unfinished = {each.path for each in reply.bundle.omitted}
    unfinished.update(path for path, trigger in triggers if trigger.stop and path not in refused)
    matches = match(compile_table(trigger.patterns for _, trigger in triggers), turn.files, turn.command, turn.output)
    edited = () if reply.bundle.omitted else turn.edits
    return {*edited, *(number for number in matches if triggers[number][0] not in unfinished)}


class _Unnamed(Conversation):
    def save(self) -> bool:
        return False


def _watched_paths(project: Project, triggering: list[str]) -> Iterator[str]:
    """What a change of triggers would touch, the most telling first.

    A folder changes when a page is added to it, and when git or an editor replaces one.
    """
    if project.config_file:
        yield from map(str, sorted({project.config_file, *project.root.glob("*.y*ml")}))
    else:
        yield from (str(project.root / name) for name in CONFIG_NAMES)
    pages: list[str] = []
    for folder, subfolders, names in os.walk(project.docs_dir, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if name[0] != "." and name != "node_modules")
        if len(pages) < MAX_WATCHED:
            own = sorted(name for name in names if name.endswith(MARKDOWN_SUFFIXES))
            pages += (os.path.join(folder, name) for name in own[:MAX_WATCHED])
        yield folder
    yield from dict.fromkeys([*(os.path.join(project.docs_dir, path) for path in triggering), *pages])
