"""The rules and pitfalls that are due when a file that they name is edited."""

from collections.abc import Iterable, Iterator

from ...pages.model import FileRule
from ...triggers.globs import names_file
from ...wiki.wiki import Wiki
from .reading_lists import may_trigger, sort_by_priority

MAX_RULES = 2


def live_file_rules(wiki: Wiki) -> Iterator[tuple[str, FileRule]]:
    """Where an author has said for which files a part applies, that holds instead."""
    for path in wiki.groups.with_file_rules:
        meta = wiki.files[path].meta
        stated = [each.span for each in meta.triggers if each.files]
        for rule in meta.file_rules if may_trigger(wiki, path) else ():
            if not any(span is None or span[0] <= rule.span[0] <= span[1] for span in stated):
                yield path, rule


def rules_for(wiki: Wiki, files: Iterable[str]) -> Iterator[tuple[str, FileRule, str]]:
    """The page, the rule and the name in it. Always the same two for a file, so a second edit gets nothing new."""
    for file in files:
        found = [
            (path, rule, max(names, key=len))
            for path, rule in live_file_rules(wiki)
            if (names := [name for name in rule.files if names_file(name, file)])
        ]
        rank = {path: at for at, path in enumerate(sort_by_priority(wiki, {each[0] for each in found}))}
        # The fuller path is the surer match, and a rule about one file is more about it than a rule about four.
        found.sort(
            key=lambda each: (
                "/" not in each[2],
                wiki.files[each[0]].meta.priority != "high",
                len(each[1].files),
                rank[each[0]],
            )
        )
        yield from found[:MAX_RULES]
