"""The session-log page of a session that found something."""

from ...edit.operations.model import Extend
from ...edit.operations.placement import find_free_path, slugify
from ..escaping import MAY_REPEAT, as_text, fields, items, join_blocks, link, section
from ..proposer import Proposer, digest
from .learnings import TENTATIVE, Learning

_WORDS = {"contradiction": "At odds with", "confirmation": "Confirms"}


def propose_episode(proposer: Proposer, learnings: list[Learning], topic: str, touched: list[str]) -> None:
    firm = [each for each in learnings if each.says.confidence >= TENTATIVE]
    if not (new := [each for each in firm if proposer.is_new(_mark(each))]):
        return
    wiki, first = proposer.wiki, firm[0]
    code, topic = digest(first.session)[:6], topic or first.says.summary
    # An index repeats its title and summary, and may be injected: neither may tell what the session found.
    title = proposer.titled(f"Session {code} of {first.time:%Y-%m-%d}")
    # A session that is resumed adds to the page that it has.
    earlier = (path for path in wiki.live if wiki.is_episode(path) and wiki.title(path).startswith(f"Session {code} "))
    path = next(filter(proposer.owns, earlier), None) or find_free_path(
        wiki, proposer.home("session-log"), slugify(f"{first.time:%Y-%m-%d} {code}")
    )

    def line(learning: Learning) -> str:
        says = learning.says
        if says.is_remark:
            page = link(wiki, path, says.subject) if says.subject in wiki.live else as_text(says.subject)
            return f"{_WORDS[says.kind]} {page}" + (f": {as_text(says.summary)}" if says.summary else "")
        said = {says.kind.capitalize(): says.summary, "impact": says.impact, "fix": says.fix, "details": says.details}
        return "; ".join(f"{name}: {as_text(text.removesuffix('.'))}" for name, text in said.items() if text)

    related = touched or [page for each in firm[:5] if (page := proposer.page_about(each.says.text))]

    def parts(found: list[Learning]) -> dict[str, str]:
        return {
            "Decisions": items(line(each) for each in found if each.says.kind == "decision"),
            "Discoveries": items(line(each) for each in found if each.says.kind != "decision"),
        }

    content = join_blocks(
        f"---\n{MAY_REPEAT}\n---",
        section(
            wiki,
            "Worked on",
            fields(TASK=topic, AGENT=first.agent or "", SESSION=first.session, DATE=f"{first.time:%Y-%m-%d}"),
        ),
        *(section(wiki, name, body) for name, body in parts(firm).items()),
        section(
            wiki, "Pages touched" if touched else "Related pages", items(link(wiki, path, each) for each in related)
        ),
    )
    summary = "What one session found, whether or not another has corroborated it."
    pages = [Extend(title, content, path, "session-log", ("episode",), summary=summary)]
    pages += [Extend(title, body, path, addition=body, section=name) for name, body in parts(new).items() if body]
    proposer.offer(pages, f"the episode of session {first.session}", list(map(_mark, new)))


def _mark(learning: Learning) -> str:
    return f"episode:{learning.id}"
