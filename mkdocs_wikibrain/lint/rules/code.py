"""Rules about what became of the code that a page names."""

from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...wiki.code.drift import survey
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule


def _report(wiki: Wiki, name: str, advice: str) -> Iterator[Problem]:
    for path, found in survey(wiki).drift.items():
        # A link whose text is its path names the file twice.
        for drift in {(each.line, each.note): each for each in found if each.rule == name}.values():
            what_to_do = "update the path (fixable with --fix)" if drift.renamed_to else advice
            yield Problem(path, drift.line, f"{drift.note}; {what_to_do}", drift.reference.name)


@rule("missing-code", severity="warning", time_dependent=True, fix="code.follow_renames")
def missing_code(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A path, identifier or target that the repository had when it was written or confirmed, and has no more.

    An agent goes looking for it, or writes it anew. What the repository never had is no finding, nor is a line that
    says that the thing was removed. `--fix` follows a file's rename. This rule fails a build only where it is set to
    `error`. In the examples, a later commit has renamed `src/auth.py` to `src/login.py`.

    Bad:
        ==> development/sessions.md
        Sessions start in `src/auth.py`.

    Good:
        ==> development/sessions.md
        Sessions start in `src/login.py`.
    """
    return _report(wiki, "missing-code", "update the line, or say that it was removed")


@rule("changed-value", severity="warning", time_dependent=True)
def changed_value(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A `NAME = value` or `NAME: value` that the code agreed with when it was written or confirmed, and now does not.

    An agent reasons from the old number. This rule fails a build only where it is set to `error`. In the examples,
    a later commit has changed `TIMEOUT_SECONDS` from 10 to 30.

    Bad:
        ==> development/sessions.md
        TIMEOUT_SECONDS: 10

    Good:
        ==> development/sessions.md
        TIMEOUT_SECONDS: 30
    """
    return _report(wiki, "changed-value", "update the page")


@rule("changed-code", severity="info", time_dependent=True)
def changed_code(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A file or symbol under `describes:` that has changed since the page was confirmed.

    Most changes leave a page true, so this only orders the review queue. In the examples, `src/limits.py` was last
    changed in May 2026.

    Bad:
        ==> development/limits.md
        ---
        describes: [src/limits.py]
        last_confirmed: 2026-04-01
        ---

    Good:
        ==> development/limits.md
        ---
        describes: [src/limits.py]
        last_confirmed: 2026-06-01
        ---
    """
    return _report(wiki, "changed-code", "update the page, or confirm that it still holds")


@rule("unchecked-code", severity="info", time_dependent=True)
def unchecked_code(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """References to code that could not be checked: there is no git, the clone is shallow or a repository is absent.

    Without this line, no findings would look like no drift. A page with more than 2,000 references gets it too. Each
    cause is reported once, at the first reference that it concerns. Set `code: []` for a wiki that has no repository.
    In the examples, the wiki is not in git.

    Bad:
        ==> development/sessions.md
        Sessions start in `src/auth.py`.

    Good:
        ==> development/sessions.md
        Sessions start at login.
    """
    for cause, (path, line) in survey(wiki).unchecked.items():
        yield Problem(path, line, f"references to code were not checked: {cause}")


# A write is never held up by these, nor refused for them.
NAMES = frozenset(each.name for each in (missing_code, changed_value, changed_code, unchecked_code))
