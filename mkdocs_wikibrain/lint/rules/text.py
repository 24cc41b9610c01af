"""Rules whose faults the parser has already noted."""

from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...wiki.wiki import Wiki
from ..finding import Problem


def parser_faults(rule: str, pages: Sequence[Page]) -> Iterator[Problem]:
    for page in pages:
        for fault in page.body.faults:
            if fault.rule == rule:
                yield Problem(page.path, fault.line, fault.message, fault.mark and f"{fault.message} [{fault.mark}]")


def formatted_pages(wiki: Wiki, pages: Sequence[Page]) -> list[Page]:
    def is_exempt(page: Page) -> bool:
        place = wiki.place(page.path)
        return page.meta.human or place.transcript or place.archived or page.path not in wiki.pages

    return [page for page in pages if page.body.faults and not is_exempt(page)]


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
    return parser_faults("unreadable-page", pages)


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
    return parser_faults("invalid-frontmatter", pages)


def heading_format(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A heading below the title that is not segments in capitals, joined by colons.

    A heading in one form is an address that an agent can search for and cite.

    Bad:
        ==> development/redis.md
        # Redis

        ## Connection pooling

    Good:
        ==> development/redis.md
        # Redis

        ## REDIS:CONNECTION_POOLING
    """
    return parser_faults("heading-format", formatted_pages(wiki, pages))


def field_format(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A line that is nearly a field, such as `Rule: x` or `RULE:x`.

    Whatever looks for `RULE: ` passes it by, and the rule is lost.

    Bad:
        ==> development/redis.md
        ## KEYS

        Rule: every key has a lifetime

    Good:
        ==> development/redis.md
        ## KEYS

        RULE: every key has a lifetime
    """
    return parser_faults("field-format", formatted_pages(wiki, pages))


def incomplete_pitfall(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A PITFALL with no IMPACT or no FIX before the next pitfall or heading.

    An agent that is told only of the danger can neither weigh it nor avoid it.

    Bad:
        ==> development/pitfalls/backend.md
        PITFALL: running KEYS on the live server

    Good:
        ==> development/pitfalls/backend.md
        PITFALL: running KEYS on the live server
        IMPACT: every other client waits
        FIX: use SCAN
    """
    return parser_faults("incomplete-pitfall", formatted_pages(wiki, pages))


def prose(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A paragraph of prose where fields belong.

    Prose costs more tokens and hides whether a sentence is a rule or a remark. Transcripts, the archive and
    pages with `relevance: {human: true}` are exempt from this rule and the other rules of the format.

    Bad:
        ==> development/redis.md
        We have found that it is usually best to give every key a lifetime.

    Good:
        ==> development/redis.md
        RECOMMENDATION: give every key a lifetime
    """
    return parser_faults("prose", formatted_pages(wiki, pages))


def secret(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A key, a token, a private key, or a password in a URL. Placeholders are left alone.

    A page is published and handed to agents, and from there it goes to their models and transcripts. The
    finding never repeats the secret.

    Bad:
        ==> development/database.md
        URL: postgres://app:t7Qm2xV9@db.example.com/app

    Good:
        ==> development/database.md
        URL: postgres://app:{password}@db.example.com/app
    """
    return parser_faults("secret", pages)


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
    return parser_faults("merge-conflict", pages)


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
    return parser_faults("hidden-text", pages)
