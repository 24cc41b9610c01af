"""What one turn of a session adds to the usage records."""

from collections.abc import Iterable, Sequence

from ..pages.text import short_hash
from ..recall.bundle.assembly import Included
from ..recall.bundle.triggers import live_triggers
from ..recall.reader import Reader
from ..state.usage import Event, record_use
from ..triggers.cache import opened_pages
from ..triggers.table import compile_table, match
from ..triggers.turn import Turn
from ..wiki.metrics.recurrence import Pitfall, list_pitfalls, pitfalls_given
from ..wiki.wiki import Wiki


def record_turn(reader: Reader, conversation: str, turn: Turn, included: Sequence[Included]) -> None:
    wiki, session = reader.wiki, conversation and short_hash(ascii(conversation))

    def record(event: Event, pages: Iterable[str], pitfalls: tuple[str, ...]) -> None:
        if paths := tuple(dict.fromkeys(pages)):
            record_use(wiki.project, event, paths, reader.name, reader.client, pitfalls=pitfalls, session=session)

    # Errors come first: the one that brings a pitfall has not come back after it.
    hit = _pitfalls_hit(wiki, turn.output) if turn.output and turn.is_attempt else []
    record("failed", (each.path for each in hit), tuple(each.id for each in hit))
    for path in dict.fromkeys(opened_pages(turn, str(wiki.project.docs_dir))):
        if path in wiki.files:
            record("read", [path], pitfalls_given(wiki, [(path, None)]))
    texts = [(each.path, each.text) for each in included]
    record("injected", (path for path, _ in texts), pitfalls_given(wiki, texts))


def _pitfalls_hit(wiki: Wiki, output: str) -> list[Pitfall]:
    triggers = live_triggers(wiki)
    numbers = match(compile_table({"errors": trigger.errors} for _, trigger in triggers), error=output)
    found = {(triggers[number][0], triggers[number][1].errors) for number in numbers}
    paths = sorted({path for path, _ in found})
    return [each for path in paths for each in list_pitfalls(wiki, path) if (path, each.errors) in found]
