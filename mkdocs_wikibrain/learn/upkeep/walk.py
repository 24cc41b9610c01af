"""`maintain --walk`: models take turns to read the pages that most need it."""

from msgspec import Struct

from ...edit.operations.model import Crosslink
from ...errors import WikibrainError
from ...lint.finding import Finding
from ...pages.parse import Document
from ...wiki.layout import folder_of, is_index
from ...wiki.metrics.usage import COLD, measure_depth, measure_usage
from ..escaping import as_text, fields
from ..evolution import dispute
from ..model import prompts
from ..model.client import DeclinedError, Model, UnavailableError
from ..model.quotes import QuoteChecker
from ..model.spending import Account, OverCapError
from ..proposer import Proposer, digest
from ..rewording import reword
from .last_run import LastRun, Walked
from .records import own_pages

_PAGES, _NEIGHBOURS = 5, 8
_NEED = {"contradiction": 3, "thin-frame": 3, "missing-crosslink": 2, "stale": 2, "orphan": 2, "low-quality": 1}
_NEED |= {"missing-code": 3, "changed-value": 3}


class Sentence(Struct):
    text: str
    quote: str


class Neighbour(Struct):
    page: str
    quote: str


class Clash(Neighbour):
    own_quote: str


class Advice(Struct):
    frame: list[Sentence] = []
    crosslinks: list[Neighbour] = []
    contradictions: list[Clash] = []


def walk(proposer: Proposer, findings: list[Finding], last_run: LastRun, down: set[str]) -> tuple[list[str], list[str]]:
    """One operation for each scope: it ends early at the cap. Returns the pages that were read, and the errors.

    `down` has the models that have stopped answering during this run.
    """
    wiki, models = proposer.wiki, [each.name for each in proposer.wiki.settings.model]
    account, walked, errors = Account(wiki.project, "walk", proposer.client), list[str](), list[str]()

    def list_readers(path: str) -> tuple[str, ...]:
        earlier = last_run.walked.get(path)
        return earlier.models if earlier and earlier.sha256 == wiki.files[path].sha256 else ()

    for path in sorted(_rank_by_need(proposer, findings), key=lambda path: len(list_readers(path)))[:_PAGES]:
        turns = range(last_run.turn, last_run.turn + len(models))
        turn = next((each for each in turns if models[each % len(models)] not in {*down, *list_readers(path)}), None)
        if turn is None:
            continue
        model, last_run.turn = Model(wiki.project, account, turn), (turn + 1) % len(models)
        once_read = Walked(wiki.files[path].sha256, (*list_readers(path), model.settings.name))
        try:
            _review_page(proposer, model, path)
        except OverCapError as error:
            return walked, errors if walked else [*errors, f"{path}: {error}"]
        except DeclinedError as error:
            # It counts as read, so that it is not paid for again until it changes.
            last_run.walked[path] = once_read
            errors.append(f"{path}: {error}")
        except WikibrainError as error:
            errors.append(f"{path}: {error}")
            down.update([model.settings.name] if isinstance(error, UnavailableError) else [])
        else:
            last_run.walked[path] = once_read
            walked.append(path)
    return walked, errors


def _rank_by_need(proposer: Proposer, findings: list[Finding]) -> list[str]:
    wiki, usage = proposer.wiki, measure_usage(proposer.wiki)
    need = {
        path: (usage[path].heat < COLD) + min(3, usage[path].counts["wrong"] + usage[path].counts["overridden"])
        for path in own_pages(wiki, proposer.client)
        if proposer.owns(path)
        and wiki.files[path].readable
        and not (wiki.place(path).transcript or wiki.is_episode(path))
    }
    for path, rule in {(each.path, each.rule) for each in findings if each.path in need}:
        need[path] += _NEED.get(rule, 0)
    return sorted(filter(need.get, need), key=lambda path: (-need[path] / (1 + measure_depth(wiki, path)), path))


def _review_page(proposer: Proposer, model: Model, path: str) -> None:
    wiki, limit = proposer.wiki, model.portion_tokens
    text = wiki.store.text(path)
    body = model.redacted(Document(text).body)
    children = sorted(each for each in wiki.graph.outbound[path] if is_index(path) and each.startswith(folder_of(path)))
    near = dict.fromkeys([*children[: _NEIGHBOURS // 2], *proposer.related(body), *children])
    paths = [each for each in near if each != path and each in wiki.live and not wiki.place(each).roster][:_NEIGHBOURS]
    # At about three characters a token, a third of what the model reads is the page.
    shown = {each: model.redacted(Document(wiki.store.text(each)).body)[: 2 * limit // len(paths)] for each in paths}
    material = {
        "page": f"Source: {path}\nFrame: {'yes' if is_index(path) else 'no'}\n{body[:limit]}",
        "neighbours": "\n\n".join(f"Source: {each}\n{start}" for each, start in shown.items()),
    }
    advice = model.ask(prompts.WALK, material, Advice)
    own, by = QuoteChecker(body, proposer.analyzer), f"({model.settings.name})"
    others = {each: QuoteChecker(start, proposer.analyzer) for each, start in shown.items()}
    for found in advice.crosslinks:
        if found.page in others and others[found.page].has(found.quote) and found.page not in wiki.graph.outbound[path]:
            reason = f"{found.page} bears on {path}: “{found.quote}” {by}"
            proposer.offer([Crosslink(path, found.page)], reason, [f"crosslink:{digest(sorted((path, found.page)))}"])
    for clash in advice.contradictions:
        if clash.page in others and others[clash.page].has(clash.quote) and own.has(clash.own_quote):
            entry = dispute(proposer, path, [f"It says “{clash.own_quote}”, against “{clash.quote}”"], clash.page)
            mark = f"clash:{digest(sorted((each, wiki.files[each].sha256) for each in (path, clash.page)))}"
            proposer.offer([entry], f"{path} and {clash.page} disagree {by}", [mark])
    supported = [
        each.text for each in advice.frame if any(it.supports(each.text, each.quote) for it in (own, *others.values()))
    ]
    # A frame with a statement missing may no longer make sense.
    if is_index(path) and supported and len(supported) == len(advice.frame):
        lines = (
            [fields(WHAT=each) for each in supported]
            if wiki.project.preset.agentic_format
            else [" ".join(map(as_text, supported))]
        )
        mark = f"frame:{digest(path, wiki.files[path].sha256)}"
        proposer.offer(
            [reword(wiki, path, _replace_frame(text, "\n".join(lines)))], f"a better frame for {path} {by}", [mark]
        )


def _replace_frame(text: str, frame: str) -> str:
    """The body, with the frame in place of its opening paragraphs. Those that hold a link or a field stay."""
    document = Document(text)
    title = document.headings[0] if document.headings and document.headings[0].level == 1 else None
    start = end = title.end if title else document.frontmatter.body_start
    for block in (each for each in document.structure.blocks if each.start >= start):
        is_plain = block.kind == "Paragraph" and not any(
            block.start <= link.start < block.end for link in document.links
        )
        if not is_plain or text[end : block.start].strip() or text[block.start : block.end].split(":")[0].isupper():
            break
        end = block.end
    return f"{text[document.frontmatter.body_start : start].strip()}\n\n{frame}\n\n{text[end:].lstrip()}".strip()
