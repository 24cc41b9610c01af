"""Running a custom rule: it gets a read-only view, and what it yields or raises is checked."""

import inspect
from collections.abc import Iterable, Sequence

import msgspec

from ...errors import WikibrainError
from ...pages.model import Page
from ...pages.safety.secrets import find_secrets
from ...pages.text import one_line
from ...wiki.scope import Scope
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import Check, Rule
from ..view import WikiView
from .loader import describe_error, locate_error


class _RuleFailedError(Exception):
    """`details` may quote a page, and `summary` never does."""

    def __init__(self, summary: str, details: str) -> None:
        self.summary, self.details = summary, details


def locate_rule(rule: Rule) -> str:
    code = inspect.unwrap(rule.check).__code__
    return f"{code.co_filename}:{code.co_firstlineno}"


def guard_check(rule: Rule) -> Check:
    """A check that is called like a built-in one. The rule always sees every page, since it may compare them."""

    def check(wiki: Wiki, pages: Sequence[Page]) -> list[Problem]:
        try:
            problems = _run(rule, wiki)
        except _RuleFailedError as failure:
            raise WikibrainError(_describe_failure(rule, wiki, failure)) from None
        return [each for each in problems if wiki.scope is None or wiki.scope.admits(wiki.place(each.path))]

    return check


def _run(rule: Rule, wiki: Wiki) -> list[Problem]:
    problems = []
    try:
        result: object = rule.check(WikiView(wiki))
        if result is not None and (isinstance(result, str) or not isinstance(result, Iterable)):
            summary = f'{locate_rule(rule)}: rule "{rule.name}" returned {type(result).__name__}'
            raise _RuleFailedError(f"{summary}; yield each Problem(path, line, message)", "")
        for problem in result or ():
            if fault := _find_fault(problem):
                frame = getattr(result, "gi_frame", None)
                place = f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else locate_rule(rule)
                raise _RuleFailedError(f'{place}: rule "{rule.name}" yielded {fault}', one_line(repr(problem), 300))
            problems.append(problem)
    except _RuleFailedError:
        raise
    except (Exception, SystemExit) as error:
        place = locate_error(error, inspect.unwrap(rule.check).__code__.co_filename) or locate_rule(rule)
        kind = type(error).__name__
        details = describe_error(error).removeprefix(kind).removeprefix(": ")
        raise _RuleFailedError(f'{place}: rule "{rule.name}" raised {kind}', details) from None
    return problems


def _find_fault(problem: object) -> str:
    if not isinstance(problem, Problem):
        return f"{type(problem).__name__}, not a Problem(path, line, message)"
    try:
        msgspec.convert(msgspec.structs.asdict(problem), Problem)
        msgspec.json.encode(problem)
    except (msgspec.ValidationError, UnicodeError) as error:
        return f"a Problem with a wrong value ({str(error).replace('$.', '')})"
    if not {"", ".", ".."}.isdisjoint(problem.path.removesuffix("/").split("/")):
        return "a Problem whose path is not from the docs folder, as page.path is"
    if problem.line < 1:
        return "a Problem whose line is below 1"
    return "" if problem.message.strip() else "a Problem with no message"


def _describe_failure(rule: Rule, wiki: Wiki, failure: _RuleFailedError) -> str:
    """A scoped writer's change is checked against the whole wiki, so the error must not quote a client's page."""
    if failure.details and wiki.scope is None and wiki.clients:
        try:
            _run(rule, wiki.scoped(Scope()))
        except _RuleFailedError as on_shared_pages:
            failure = on_shared_pages
        else:
            return f"{failure.summary}, on a client's pages; `wikibrain lint --client NAME` gives the details"
    is_shown = failure.details and not any(True for _ in find_secrets(failure.details))
    return f"{failure.summary}: {failure.details}" if is_shown else failure.summary
