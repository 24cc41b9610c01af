"""Rules of the agentic format: headings, fields and pitfalls."""

from ...wiki.per_page import OnePage
from ..finding import Problem, as_problem
from ..page_rule import on_each_page
from ..rule import rule

FORMAT_RULES = ("heading-format", "field-format", "incomplete-pitfall", "prose")


def _find_format_faults(name: str, page: OnePage) -> list[Problem]:
    if not (faults := [fault for fault in page.body.faults if fault.rule == name]):
        return []
    is_exempt = page.meta.human or page.meta.prose or page.place.transcript or page.place.archived
    return [as_problem(page.path, fault) for fault in faults] if page.holds_knowledge and not is_exempt else []


@rule("heading-format", severity="off", presets={"agentic": "error"}, fix="headings.respell_headings")
@on_each_page
def heading_format(page: OnePage) -> list[Problem]:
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
    return _find_format_faults(heading_format.name, page)


@rule("field-format", severity="off", presets={"agentic": "error"}, fix="fields.respell_keys")
@on_each_page
def field_format(page: OnePage) -> list[Problem]:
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
    return _find_format_faults(field_format.name, page)


@rule("incomplete-pitfall", severity="off", presets={"agentic": "error"})
@on_each_page
def incomplete_pitfall(page: OnePage) -> list[Problem]:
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
    return _find_format_faults(incomplete_pitfall.name, page)


@rule("prose", severity="off", presets={"agentic": "warning"})
@on_each_page
def prose(page: OnePage) -> list[Problem]:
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
    return _find_format_faults(prose.name, page)
