"""Where a corroborated lesson belongs, and how it is written there."""

import re
from collections import Counter
from collections.abc import Iterator

from ...edit.operations.model import Extend
from ...edit.operations.placement import slugify
from ...lint.formats import pluralize
from ...recall.bundle.reading_lists import learnings_path
from ...wiki.layout import inside, is_index, name_of
from ...wiki.links.paths import markdown_link
from ..escaping import MAY_REPEAT, as_text, fields, first_words, items, section, sentences, show_title
from ..evolution import is_pending_entry
from ..proposer import Proposer
from .learnings import Learning, Statement

_KEPT_IN_LEARNINGS = 20
_UNKNOWN = "not recorded"


def lesson_operations(proposer: Proposer, says: Statement, group: list[Learning]) -> Iterator[Extend]:
    wiki, domain = proposer.wiki, _choose_domain(proposer, says, group)
    path, title, category = _choose_page(proposer, says, domain)
    sessions = len({each.session for each in group})
    seen = f"SEEN: in {pluralize(sessions, 'session')}, last on {max(each.time for each in group):%Y-%m-%d}"
    text = section(wiki, first_words(says.summary.replace(":", " "), 7), f"{_format_fields(says)}\n{seen}")
    summary = says.summary if says.kind == "procedure" else f"{title}, as corroborated in agents' sessions."
    title = title if path in wiki.files else proposer.titled(title)
    # The same lesson may later be added to a shared page too.
    content = f"---\n{MAY_REPEAT}\n---\n\n{text}" if proposer.client else text
    yield Extend(title, content, path, category, summary=summary, addition=text)
    # The agent's name becomes a folder name, so skip unsafe ones.
    for agent in sorted({each.agent for each in group if each.agent and re.fullmatch(r"\w[\w.-]*\w|\w", each.agent)}):
        own = learnings_path(wiki, agent, proposer.client)
        lesson = " → ".join(as_text(first_words(each, 30)) for each in (says.summary, says.fix) if each)
        line = items([f"{wiki.today}: {says.kind}: {lesson} ({markdown_link(own, path, title)})"])
        summary = f"The latest corroborated lessons of the {agent} agent."
        if own not in wiki.files or own in wiki.live:
            name, content = proposer.titled(f"Learnings of {agent}"), f"---\n{MAY_REPEAT}\n---\n\n{line}"
            yield Extend(name, content, own, summary=summary, addition=line, keep=_KEPT_IN_LEARNINGS)


def _format_fields(says: Statement) -> str:
    if says.kind == "pitfall":
        said = fields(PITFALL=says.summary, IMPACT=says.impact or _UNKNOWN, FIX=says.fix or _UNKNOWN, NOTE=says.details)
        return "\n".join([said, *(f"{key}: `{pattern}`" for key, pattern in says.triggers)])
    if says.kind == "procedure":
        steps = [step for each in re.split(r"(?:^|\s)\d+[.)] |; |,? then ", says.details) for step in sentences(each)]
        return "\n".join([fields(PURPOSE=says.summary), *(fields(STEP=step) for step in steps)])
    return fields(**{says.kind.upper(): says.summary, "NOTE" if says.kind == "fact" else "WHY": says.details})


def _choose_domain(proposer: Proposer, says: Statement, group: list[Learning]) -> str:
    """The one that most sessions name; else that of the best match, if the agents work in it; else the agents' own."""
    wiki = proposer.wiki
    known = {slugify(name): name for name in wiki.groups.by_domain}
    if named := Counter(slugify(each.says.domain) for each in group if each.says.domain):
        name = max(named, key=lambda name: (name in known, named[name]))
        return known.get(name, name)
    agents = [wiki.settings.agents[each.agent] for each in group if each.agent in wiki.settings.agents and each.agent]
    own = [domain for agent in agents for domain in agent.domains]
    own += [each.agent for each in group if each.agent and each.agent in wiki.groups.by_domain]
    # The rest of an error's pitfall is the same for every error.
    text = f"{failure.command} {failure.phrase}" if (failure := group[0].says.failure) else says.text
    said = set(proposer.analyzer.query_terms(text))
    # One word in common is chance.
    close = (
        path for path in proposer.related(text) if len(said & set(proposer.analyzer.terms(wiki.store.text(path)))) > 1
    )
    matched = list(filter(None, map(wiki.domain, close)))
    return next(iter([domain for domain in matched if domain in own] or own or matched), "general")


def _choose_page(proposer: Proposer, says: Statement, domain: str) -> tuple[str, str, str]:
    """The page's path, and its title and category if it has to be made."""
    wiki, name = proposer.wiki, domain.replace("-", " ").capitalize()
    if says.kind == "pitfall":
        pages = [
            path for path in wiki.groups.by_domain.get(domain, ()) if wiki.place(path).pitfalls and proposer.owns(path)
        ]
        if wiki.project.preset.pages_are_folders:
            usual = proposer.folder(f"{slugify(domain)}/pitfalls/{wiki.project.preset.index_name}")
        else:
            usual = inside(proposer.folder("pitfalls"), f"{slugify(domain)}.md")
        path = min(pages, key=lambda path: (path != usual, path), default=usual)
        return path, show_title(wiki, path) if pages else f"{name} pitfalls", "debugging"
    title, category = {
        "rule": (f"{name} rules", "convention"),
        "decision": (f"{name} decisions", "decision"),
        "fact": (
            says.subject[:80] or f"{name} facts",
            "entity" if "entity" in wiki.project.preset.homes else "reference",
        ),
        "procedure": (first_words(says.summary, 8), "pattern"),
    }[says.kind]
    path = _find_page_about(proposer, says) or proposer.path_for(title, proposer.home(category))
    return path, show_title(wiki, path) if path in wiki.files else title, category


def _find_page_about(proposer: Proposer, says: Statement) -> str | None:
    """The page that it names, or a close match whose name it uses."""
    wiki, terms = proposer.wiki, proposer.analyzer.query_terms
    if says.subject and (named := proposer.page_named(says.subject)) and proposer.owns(named):
        return named
    said = set(terms(f"{says.subject} {says.text}"))
    for path in filter(proposer.owns, proposer.related(says.text)[:3]):
        place, title = wiki.place(path), wiki.title(path).removesuffix(proposer.titled(""))
        is_list = (is_index(path) and not wiki.project.preset.pages_are_folders) or name_of(path) == "LEARNINGS.md"
        names = [set(terms(name)) for name in (title, *wiki.files[path].meta.aliases)]
        is_for_lessons = not (is_list or place.pitfalls or place.transcript or is_pending_entry(path))
        if is_for_lessons and any(2 * len(each & said) > len(each) for each in names):
            return path
    return None
