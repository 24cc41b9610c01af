"""Rules about files that cannot be parsed."""

from collections.abc import Iterator, Sequence

from ...pages.model import Fault, Page
from ...wiki.per_page import OnePage, per_page
from ...wiki.wiki import Wiki
from ..finding import Problem, as_problem
from ..rule import rule
from .agentic_format import FORMAT_RULES


def report_faults(name: str, wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """What the parser noted under a rule's name."""
    for path, faults in _read_faults(wiki, pages).items():
        yield from (as_problem(path, fault) for fault in faults if fault.rule == name)


@per_page(list[Fault])
def _read_faults(page: OnePage) -> list[Fault]:
    """Less those of the format: most pages have many, and most wikis do not ask about them."""
    return [fault for fault in page.body.faults if fault.rule not in FORMAT_RULES]


@rule("unreadable-page", severity="error")
def unreadable_page(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A file that is not UTF-8, or is past a limit.

    Nothing in it can be checked or given to an agent. The limits are 2 MB for a page, 64 KB and 20 levels for
    its frontmatter, and 5,000 link openers in one paragraph.

    Bad:
        ==> development/notes.md
        ---
        nested: [[[[[[[[[[[[[[[[[[[[[[[[too deep]]]]]]]]]]]]]]]]]]]]]]]]
        ---

    Good:
        ==> development/notes.md
        # Notes, saved as UTF-8
    """
    return report_faults(unreadable_page.name, wiki, pages)


@rule("invalid-frontmatter", severity="error", fix="frontmatter.quote_values")
def invalid_frontmatter(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """Frontmatter that is not valid YAML.

    MkDocs drops all of such a page's metadata without a word, so a draft would pass for current. wikibrain
    keeps the keys that it can read, and the body.

    Bad:
        ==> development/notes.md
        ---
        related: [[index]], [[company/index]]
        ---

    Good:
        ==> development/notes.md
        ---
        related: ["[[index]]", "[[company/index]]"]
        ---
    """
    return report_faults(invalid_frontmatter.name, wiki, pages)
