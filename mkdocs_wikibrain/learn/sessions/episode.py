"""The session-log page of a session that found something."""

from ...edit.naming import free_path, slug_of
from ...edit.operations import Extend
from ..proposer import Proposer, digest
from ..prose import as_text, fields, first_words, items, joined, link, section
from .learnings import TENTATIVE, Learning

_WORDS = {"contradiction": "At odds with", "confirmation": "Confirms"}


def propose_episode(proposer: Proposer, learnings: list[Learning], topic: str, touched: list[str]) -> None:
    firm = [each for each in learnings if each.says.confidence >= TENTATIVE]
    if not (new := [each for each in firm if proposer.is_new(_mark(each))]):
        return
    wiki, first = proposer.wiki, firm[0]
    code, topic = digest(first.session)[:6], topic or first.says.summary
    title = f"Session {code}: {first_words(topic, 8)}"
    # A session that is resumed adds to the page that it has.
    earlier = (path for path in wiki.live if wiki.is_episode(path) and wiki.title(path).startswith(f"Session {code}:"))
    path = next(filter(proposer.owns, earlier), None) or free_path(
        wiki, proposer.home("session-log"), slug_of(f"{first.time:%Y-%m-%d} {code}")
    )

    def line(learning: Learning) -> str:
        says = learning.says
        if says.kind in _WORDS:
            page = link(wiki, path, says.subject) if says.subject in wiki.live else as_text(says.subject)
            return f"{_WORDS[says.kind]} {page}" + f": {as_text(says.summary)}" * bool(says.summary)
        parts = {"impact": says.impact, "fix": says.fix, "details": says.details}
        more = "".join(f"; {name}: {as_text(text)}" for name, text in parts.items() if text)
        return f"{says.kind.capitalize()}: {as_text(says.summary)}{more}"

    related = touched or [page for each in firm[:5] if (page := proposer.page_about(each.says.text))]
    content = joined(
        section(
            wiki,
            "Worked on",
            fields(TASK=topic, AGENT=first.agent or "", SESSION=first.session, DATE=f"{first.time:%Y-%m-%d}"),
        ),
        section(wiki, "Decisions", items(line(each) for each in firm if each.says.kind == "decision")),
        section(wiki, "Discoveries", items(line(each) for each in firm if each.says.kind != "decision")),
        section(
            wiki, "Pages touched" if touched else "Related pages", items(link(wiki, path, each) for each in related)
        ),
    )
    page = Extend(
        title,
        content,
        path,
        "session-log",
        tags=("episode",),
        summary=f"What a session of {first.time:%Y-%m-%d} found while working on: {first_words(topic, 20)}",
        addition=items(map(line, new)),
        section="Discoveries",
    )
    proposer.offer([page], f"the episode of session {first.session}", list(map(_mark, new)))


def _mark(learning: Learning) -> str:
    return f"episode:{learning.id}"
