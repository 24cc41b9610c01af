"""Why the triggers that a tool call matches, or nearly matches, give it nothing."""

from collections.abc import Collection, Iterator

from ...pages.model import Page
from ...triggers.globs import names_file
from ...triggers.table import compile_table, match
from ...triggers.turn import Turn
from ...wiki.wiki import Wiki
from ..reader import Reader
from .file_rules import MAX_RULES, live_file_rules
from .reading_lists import is_skipped, may_trigger


def explain_silence(whole: Wiki, reader: Reader, turn: Turn, given: Collection[str]) -> dict[str, str]:
    """A reason for each page that the turn concerns, if it is not given. `given` is what the conversation had before.

    It names pages outside the reader's scope, so it is for the wiki's keeper alone.
    """
    reasons = {}
    for path, page in whole.pages.items():
        if near_miss := next(_near_misses(reader, page, turn, path in given), None):
            reasons[path] = _obstacle(whole, reader, path) or near_miss
    return reasons


def _near_misses(reader: Reader, page: Page, turn: Turn, was_given: bool) -> Iterator[str]:
    had = "the session was given it at its start"
    patterns = [each.patterns for each in page.meta.triggers]
    if match(compile_table(patterns), turn.files, turn.command, turn.output):
        yield had if was_given else "the part that its trigger gives has no text for an agent"
    for rule in page.meta.file_rules:
        if not any(names_file(name, file) for name in rule.files for file in turn.files):
            continue
        if not turn.edits:
            yield "a rule there names the file, and such a rule is given for an edit, not for a read"
        elif (page.path, rule) not in live_file_rules(reader.wiki):
            yield "a rule there names the file, but the page's own file patterns decide, and they do not match"
        else:
            yield had if was_given else f"a rule there names the file, but only the closest {MAX_RULES} are given"
    for files in (each.get("files", ()) for each in patterns):
        if match(compile_table([{"files": [each for each in files if not each.startswith("!")]}]), turn.files):
            yield f"the file is one of its exceptions: {', '.join(each for each in files if each.startswith('!'))}"


def _obstacle(whole: Wiki, reader: Reader, path: str) -> str:
    """Why none of a page's triggers fire for this reader, if that is so."""
    if path not in reader.wiki.files:
        client = whole.place(path).client
        return f"it is for the client {client}" if client else "its layer is not among the agent's `layers`"
    if path not in reader.wiki.live:
        return f"its status is {whole.status(path)}" if whole.files[path].readable else "it cannot be read"
    if is_skipped(whole, path):
        return "it is stale, and `stale_pages` is skip"
    return "" if may_trigger(whole, path) else "the triggers of a source or an episode do not count"
