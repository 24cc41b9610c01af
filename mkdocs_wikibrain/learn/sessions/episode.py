"""The session-log page of a session that found something. Those of one scope wait for review as one digest."""

from msgspec.structs import replace

from ...edit.operations.model import Extend
from ...edit.operations.placement import find_free_path, slugify
from ...edit.review.proposals import Proposal, proposal_id, read_proposals, save_proposal
from ...lint.formats import pluralize
from ...state.journal import Journal
from ..escaping import MAY_REPEAT, as_text, fields, items, join_blocks, link, section
from ..proposer import PRODUCT, Proposer, digest
from .learnings import TENTATIVE, Learning

_WORDS = {"contradiction": "At odds with", "confirmation": "Confirms"}
# In the evidence of a proposal that further episodes may join.
_DIGEST = "digest:episodes"
_MAX_EPISODES = 100


def propose_episode(proposer: Proposer, learnings: list[Learning], topic: str, touched: list[str]) -> set[str]:
    """Returns the ids of the pending digests that the new one replaces."""
    firm = [each for each in learnings if each.says.confidence >= TENTATIVE]
    if not (new := [each for each in firm if proposer.is_new(_make_mark(each))]):
        return set()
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
    pages += [replace(pages[0], content=body, addition=body, section=name) for name, body in parts(new).items() if body]
    made = len(proposer.proposed)
    proposer.offer(pages, f"the episode of session {first.session}", [*map(_make_mark, new), _DIGEST])
    return _join_digest(proposer, _make_mark(new[0])) if len(proposer.proposed) > made else set()


def _join_digest(proposer: Proposer, mark: str) -> set[str]:
    """Merge the episode that was just proposed with those that wait."""
    project = proposer.wiki.project
    with Journal(project).locked():
        parts = [
            each
            for each in read_proposals(project)
            if each.client == proposer.client
            and _DIGEST in each.evidence
            and (len(each.targets) < _MAX_EPISODES or mark in each.evidence)
        ]
        if not parts:  # it has been reviewed already
            return set()
        if len(parts) > 1:
            save_proposal(project, joined := _merge(parts))
        else:
            joined = parts[0]
        replaced = {each.id for each in parts} - {joined.id}
        for name in replaced:
            (project.state_dir / "pending" / f"{name}.json").unlink(missing_ok=True)
    proposer.proposed[-1] = replace(proposer.proposed[-1], id=joined.id, reason=joined.context)
    return replaced


def _merge(parts: list[Proposal]) -> Proposal:
    change = tuple(dict.fromkeys(operation for each in parts for operation in each.change))
    targets = tuple(dict.fromkeys(path for each in parts for path in each.targets))
    # Whoever the author is, the agents' marks in the evidence keep each from reviewing its own episode.
    author = parts[0].author if len({each.author for each in parts}) == 1 else PRODUCT
    return replace(
        parts[0],
        # A new id, so that nobody accepts an episode that was not there when they looked.
        id=proposal_id(f"{author} {parts[0].client}", change),
        author=author,
        targets=targets,
        context=f"the episodes of {pluralize(len(targets), 'session')}",
        change=change,
        evidence=tuple(dict.fromkeys(mark for each in parts for mark in each.evidence)),
    )


def _make_mark(learning: Learning) -> str:
    return f"episode:{learning.id}"
