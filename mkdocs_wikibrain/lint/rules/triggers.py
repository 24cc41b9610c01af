"""Rules about when a page applies."""

from collections.abc import Iterator, Sequence

from ...pages.meta.frontmatter import read_frontmatter
from ...pages.model import Page
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule
from .parsing import report_faults

# In characters: what a host takes from a hook in one answer.
_SESSION_START = 10_000


@rule("invalid-trigger")
def invalid_trigger(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A trigger that cannot fire as it is written.

    That is an unknown key in `when`, a value of the wrong type, an empty pattern, a regular expression, a path outside
    the repository, curly quotes around it, a bracket that is never closed, or `stop` with no file or command. The
    page's other triggers still work. The limits are 200 patterns for a page, 500 characters for a pattern, and 256
    alternatives for its braces. Where a key may mean something else, as in `when: every spring`, the finding is only
    info.

    Bad:
        ==> development/notes.md
        ---
        when:
          file: ["migrations/**"]
        ---

    Good:
        ==> development/notes.md
        ---
        when:
          files: ["migrations/**"]
        ---
    """
    return report_faults(invalid_trigger.name, wiki, pages)


@rule("always-on-too-large")
def always_on_too_large(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """Always-on pages that together pass the 10,000 characters of a session's start.

    Every session and subagent pays for them, and what does not fit arrives late. A client's pages are counted with the
    shared ones, and the finding is on the largest page. A small `budget` lowers the limit to four characters a token.
    If only other tools' keys, such as `alwaysApply`, make them always on, the finding is info.
    The examples take `budget: 10`.

    Bad:
        ==> development/style.md
        ---
        when: {always: true}
        ---
        STYLE: name a function for what it does, and a module for what it holds

    Good:
        ==> development/style.md
        ---
        when: {files: ["*.py"]}
        ---
        STYLE: name a function for what it does, and a module for what it holds
    """
    sizes: dict[str | None, dict[str, int]] = {}
    declared: set[str | None] = set()
    for path in (path for path in wiki.groups.with_triggers if wiki.files[path].meta.is_always_on):
        text = wiki.store.text(path)
        frontmatter, client = read_frontmatter(text), wiki.place(path).client
        sizes.setdefault(client, {})[path] = len(text[frontmatter.body_start :].strip())
        if "when" in frontmatter.values:
            declared.add(client)
    limit = min(_SESSION_START, 4 * wiki.settings.budget)
    shared = sum(sizes.get(None, {}).values())
    for client, own in sizes.items():
        total = sum(own.values()) + (shared if client else 0)
        if total > limit and not (client and shared > limit):
            path = max(sorted(own), key=own.__getitem__)
            message = (
                f"the always-on pages come to {total:,} characters, and a session's start holds {limit:,}; "
                f"shorten this one ({own[path]:,}), or give it a narrower trigger"
            )
            line = wiki.files[path].meta.triggers[0].line
            yield Problem(path, line, message, "always-on pages", is_doubtful=declared.isdisjoint((None, client)))
