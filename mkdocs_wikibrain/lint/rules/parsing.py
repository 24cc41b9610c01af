"""Rules about files that cannot be parsed."""

from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule


def parser_faults(name: str, pages: Sequence[Page]) -> Iterator[Problem]:
    for page in pages:
        for fault in page.body.faults:
            if fault.rule == name:
                about = fault.mark and f"{fault.message} [{fault.mark}]"
                yield Problem(page.path, fault.line, fault.message, about, is_doubtful=fault.is_doubtful)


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
    return parser_faults(unreadable_page.name, pages)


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
    return parser_faults(invalid_frontmatter.name, pages)
