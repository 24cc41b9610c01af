"""Rules of the agentic format: headings, fields and pitfalls."""

from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule
from .parsing import parser_faults

FORMAT_RULES = ("heading-format", "field-format", "incomplete-pitfall", "prose")


def select_formatted_pages(wiki: Wiki, pages: Sequence[Page]) -> list[Page]:
    def is_exempt(page: Page) -> bool:
        place = wiki.place(page.path)
        is_marked = page.meta.human or page.meta.prose
        return is_marked or place.transcript or place.archived or page.path not in wiki.pages

    return [page for page in pages if page.body.faults and not is_exempt(page)]


@rule("heading-format", severity="off", presets={"agentic": "error"}, fix="headings.respell_headings")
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
    return parser_faults(heading_format.name, select_formatted_pages(wiki, pages))


@rule("field-format", severity="off", presets={"agentic": "error"}, fix="fields.respell_keys")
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
    return parser_faults(field_format.name, select_formatted_pages(wiki, pages))


@rule("incomplete-pitfall", severity="off", presets={"agentic": "error"})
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
    return parser_faults(incomplete_pitfall.name, select_formatted_pages(wiki, pages))


@rule("prose", severity="off", presets={"agentic": "warning"})
def prose(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A paragraph of prose where fields belong.

    Prose costs more tokens and hides whether a sentence is a rule or a remark. Transcripts, the archive and
    pages with `relevance: {human: true}` or `format: prose` are exempt from this rule and the other rules of the
    format.

    Bad:
        ==> development/redis.md
        We have found that it is usually best to give every key a lifetime.

    Good:
        ==> development/redis.md
        RECOMMENDATION: give every key a lifetime
    """
    return parser_faults(prose.name, select_formatted_pages(wiki, pages))
