"""Rules about text that no agent should be given."""

from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...pages.text import short_hash
from ...wiki.text.pasting import find_included_secrets, list_includes
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule
from .parsing import report_faults


@rule("secret", severity="error")
def secret(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A key, a token, a private key, or a password in a URL. Placeholders are left alone.

    A page is published and handed to agents, and from there it goes to their models and transcripts. The
    finding never repeats the secret. What a page includes from another file is checked too.

    Bad:
        ==> development/database.md
        URL: postgres://app:t7Qm2xV9@db.example.com/app

    Good:
        ==> development/database.md
        URL: postgres://app:{password}@db.example.com/app
    """
    yield from report_faults(secret.name, wiki, pages)
    for path, line, include in list_includes(wiki, pages):
        for found in find_included_secrets(include)[:1]:
            message = f"this includes what looks like a secret ({found.kind}); remove it from that file, and revoke it"
            yield Problem(path, line, message, short_hash(include.text[found.start : found.end]))


@rule("merge-conflict", severity="error", fix="conflicts.resolve_conflicts")
def merge_conflict(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """The markers of a merge conflict that nobody resolved, in the body or the frontmatter.

    The page says two things at once, so agents are given neither. A code block that holds a whole conflict is
    taken to show one, and is left alone.

    Bad:
        ==> development/refunds.md
        <<<<<<< HEAD
        RULE: refund up to 500 EUR
        =======
        RULE: every refund needs approval
        >>>>>>> approvals

    Good:
        ==> development/refunds.md
        RULE: every refund needs approval
    """
    return report_faults(merge_conflict.name, wiki, pages)


@rule("hidden-text", severity="error")
def hidden_text(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """Invisible characters that carry text or reorder it, typed or written as HTML entities.

    A model reads what Unicode tag characters, runs of variation selectors or zero-width characters, and overrides
    of direction hide from a reviewer. Emoji sequences, flags, joiners and the marks of right-to-left scripts are fine.

    Bad:
        ==> development/refunds.md
        RULE: every refund needs approval&#xE006E;&#xE006F;&#xE0074;

    Good:
        ==> development/refunds.md
        RULE: every refund needs approval
    """
    return report_faults(hidden_text.name, wiki, pages)
