"""The engine behind the hook. Unlike `Brain`, it answers from what it has when the wiki is not ready."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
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
from ..settings.project import CONFIG_NAMES, Project, cache_dir_for, find_project
from ..state.files import write_atomically
from ..triggers.cache import MAX_WATCHED, TriggerCache
from ..triggers.reminders import Reminders
from ..triggers.table import compile_table, match
from ..triggers.turn import Turn
from ..wiki.layout import MARKDOWN_SUFFIXES
from ..wiki.notes import cached_notes_only, needs_refill
from ..wiki.wiki import Wiki
from .base import Site, is_url
from .indexer import index_in_background
from .turn_usage import record_turn

_SITE_SECONDS = 1.5
# The host takes no answer to these.
_UNANSWERED = ("compact", "delegate", "return")


class Session:
    def __init__(self, options: Mapping[str, str | None]) -> None:
        """`options` are the hook's: wiki, preset, token, agent and client."""
        self._options, self._started = options, time.time_ns()
        self._wiki, self._preset, self._token = options["wiki"], options["preset"], options["token"]
        self._agent, self._client = options["agent"], options["client"]
        self._site: Site | None = None
        self._triage = Triage("")
        self._are_notes_outdated = False

    @cached_property
    def _project(self) -> Project:
        if not is_url(self._wiki):
            return find_project(self._wiki, self._preset)
        from ..wiki.loading.remote import RemoteSite

        self._site = RemoteSite(self._wiki, self._token, _SITE_SECONDS)
        return self._site.project(self._client)

    @property
    def _cache_dir(self) -> Path:
        """A site's is known without reaching it."""
        is_site = is_url(self._wiki)
        return cache_dir_for(repr((self._wiki, self._token, self._client))) if is_site else self._project.cache_dir

    @property
    def _learns(self) -> bool:
        return not is_url(self._wiki) and self._project.settings.capture

    def answer(self, name: str, turn: Turn, limit: Limit) -> Reply | None:
        """`name` is the conversation's. Without one, the turn is a conversation of its own."""
        stored = StoredConversation(self._cache_dir, name)
        conversation = stored if name else _Unnamed()
        conversation.note(turn)
        if turn.kind in _UNANSWERED:
            return None
        self._triage = Triage(turn.prompt)
        open_wiki = OpenWiki(lambda: self._project, self._triage)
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
        if not self._site:
            # Usage is optional: a wiki on a read-only disk must still answer.
            with contextlib.suppress(OSError):
                record_turn(reader, name, turn, reply.bundle.included)
        return reply

    def finish(self) -> list[str]:
        """Leave what was postponed to a background process. Returns the warnings for the user."""
        # The journal prints a folder's notices itself.
        notices = sorted(set(self._site.notices.values())) if self._site else []
        if postponed := len(self._triage.postponed):
            notices.append(f"{postponed:,} new or changed pages were not searched; {self.catch_up()}")
        elif self._are_notes_outdated:
            self.catch_up()
        return notices

    def catch_up(self) -> str:
        """Start reading the wiki in the background. Returns how that stands."""
        wiki = self._wiki if is_url(self._wiki) else str(self._project.config_file or self._project.root)
        return index_in_background(self._cache_dir, wiki, self._preset, self._token, self._client)

    def preview(self) -> Callable[[str, Turn, Limit], Reply | None]:
        """A function like `answer` that records nothing, and has no deadline."""
        open_wiki, conversations = OpenWiki(lambda: self._project), dict[str, Conversation]()

        def answer(name: str, turn: Turn, limit: Limit) -> Reply | None:
            (conversation := conversations.setdefault(name, Conversation())).note(turn)
            if turn.kind in _UNANSWERED:
                return None
            invitation = self._invite(reader_of(open_wiki.wiki, self._agent, self._client))
            return answer_turn(open_wiki, self._agent, self._client, conversation, turn, limit, invitation=invitation)

        return answer

    def queue_transcript(self, file: str, session: str) -> None:
        """Queue a finished session for `learn`, if the wiki is a folder and its `capture` setting is on."""
        if self._learns:
            from ..learn.queue import Queue

            Queue(self._project).capture(Path(file).expanduser(), session, self._agent, self._client)

    def _invite(self, reader: Reader) -> str:
        return "" if is_url(self._wiki) else format_invitation(reader)

    def _remind(self, folder: Path, name: str, turn: Turn) -> str:
        reminders = Reminders(str(folder), name)
        if self._learns and (occasion := reminders.observe(turn)) and reminders.take(occasion):
            return format_reminder(occasion, name.partition("\0")[0])
        return ""

    def _cache_triggers(self, wiki: Wiki, triggers: list[tuple[str, Trigger]], conversations: Path) -> str:
        """Returns the cache's version."""
        table, cache = compile_table(trigger.patterns for _, trigger in triggers), TriggerCache(self._options)
        rules = list(live_file_rules(wiki))
        named = sorted({name for _, rule in rules for name in rule.files})
        watched = islice(_watched_paths(self._project, [path for path, _ in (*triggers, *rules)]), MAX_WATCHED)
        docs_dir = "" if self._site else str(self._project.docs_dir)
        if data := cache.pack(
            table,
            named,
            lambda: reference_keys(wiki),
            str(conversations),
            watched,
            self._started,
            docs_dir,
            self._learns,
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
        pages += (os.path.join(folder, name) for name in sorted(names) if name.endswith(MARKDOWN_SUFFIXES))
        yield folder
    yield from dict.fromkeys([*(os.path.join(project.docs_dir, path) for path in triggering), *pages])
