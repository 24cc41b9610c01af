"""The always-on pages and the parts that a file triggers, as text that can be stored outside the wiki."""

import re

from msgspec import Struct

from ..pages.safety.secrets import redact_secrets
from ..pages.text import one_line
from ..wiki.notes import stated_notes
from ..wiki.wiki import Wiki
from .bundle.packing import Part
from .bundle.selection import Candidate
from .bundle.triggers import live_triggers, passages_in
from .index.schema import CUT_MARK
from .reader import Reader
from .search.searcher import ScopedSearcher

# Left in, these would make a rule file that lies in the wiki a triggered page itself.
_FILE_FIELD = re.compile(r"^[ \t>]*(?:[-*+] +)?WHEN_FILE:[ \t]*\S.*\n+", re.M)


class StandingRule(Struct, frozen=True):
    path: str
    citation: str
    text: str
    # Patterns as in .gitignore; none for a rule that always applies.
    files: tuple[str, ...]
    is_private: bool = False


def standing_rules(reader: Reader, searcher: ScopedSearcher) -> list[StandingRule]:
    """Always-on pages first. Nothing depends on the date, so stored rules go out of date only when the wiki changes."""
    wiki = reader.wiki
    passages: dict[tuple[str, tuple[str, ...]], set[int]] = {}
    for path, trigger in live_triggers(wiki):
        if trigger.always or (trigger.files and not wiki.files[path].meta.is_always_on):
            chosen = passages.setdefault((path, () if trigger.always else trigger.files), set())
            chosen.update(passages_in(searcher.page(path), trigger.span))
    rules = []
    for (path, files), chosen in passages.items():
        part = Part(Candidate(path, "task", ""), searcher.page(path), "", 0, 0)
        part.chosen = chosen
        text = _FILE_FIELD.sub("", part.text().removeprefix(part.page.citation)).replace(CUT_MARK, "").strip("\n")
        if chosen and text:
            citation, text = (redact_secrets(each)[0] for each in (part.page.citation + _caution(wiki, path), text))
            rules.append(StandingRule(path, citation, text, files, bool(wiki.place(path).client)))
    return sorted(rules, key=lambda rule: (bool(rule.files), rule.path))


def _caution(wiki: Wiki, path: str) -> str:
    labels = ["contradicted by another page"] if path in wiki.contradicted else []
    labels += ["unreviewed"] if wiki.files[path].meta.explored is False else []
    labels += [one_line(each.text) for each in stated_notes(wiki, path)]
    return f"Caution: {'; '.join(labels)}\n" if labels else ""
