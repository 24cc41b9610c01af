"""`crystal`: a finished piece of research, or a settled discussion, as one page."""

import re
from collections import defaultdict

from msgspec import Struct
from msgspec.structs import asdict, replace

from ..edit.operations.model import Extend
from ..edit.plan import sanitize
from ..edit.writer import WriteResult
from ..errors import WikibrainError
from ..pages.safety.redaction import redact
from ..pages.text import one_line
from .escaping import as_text, items, join_blocks, link, section
from .model import prompts
from .model.client import Model, model_for
from .model.quotes import QuoteChecker
from .proposer import Proposer, digest
from .sessions.field_extraction import extract_statements
from .sessions.learnings import MAX_STATEMENTS, TENTATIVE, Statement, make_learning, read_learnings, save_new
from .sessions.model_extraction import attach_page
from .sessions.synthesis import CRYSTAL_SESSION, FIRM
from .wikilinks import as_linked_text, linked_pages, without_links

_PARTS = {
    "question": "question",
    "decision": "decision|resolution|outcome",
    "findings": "(?:key )?findings?|results?|conclusions?",
    "entities": "entity|entities(?: touched)?",
    "lessons": "lessons?(?: learned)?",
    "contradictions": "contradictions?",
    "open_questions": "open[ _]questions?",
}
_LABEL = re.compile(
    r"(?i)[#* ]*(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _PARTS.items()) + r")\**(?:$|:\**\s*)"
)


class Crystal(Struct, forbid_unknown_fields=True):
    question: str = ""
    # With one, it is filed as a precedent.
    decision: str = ""
    findings: list[str] = []
    entities: list[str] = []
    lessons: list[str] = []
    contradictions: list[str] = []
    open_questions: list[str] = []


class Quoted(Struct):
    text: str
    quote: str


class ModelCrystal(Struct):
    findings: list[Quoted]
    question: str = ""
    decision: Quoted | None = None
    entities: list[str] = []
    lessons: list[Quoted] = []
    contradictions: list[Quoted] = []
    open_questions: list[str] = []


def from_notes(proposer: Proposer, notes: str) -> Crystal:
    """Parse notes by their headings or fields. Notes with none are read by the model, or else taken as findings."""
    parts, part, is_open = defaultdict[str, list[str]](list), "findings", False
    is_labelled = False
    for line in re.sub(r"(?s)\A---\n.*?\n---\n", "", notes).split("\n"):
        if (label := _LABEL.match(line)) and label.lastgroup:
            part, line, is_open, is_labelled = label.lastgroup, line[label.end() :], False, True
        item = re.match(r"\s*(?:[-*+]|\d+[.)]) ", line)
        if re.match("#+ ", line):
            # What stands under a heading of the writer's own is a finding, not more of the question.
            part, is_open = "findings" if part in ("question", "entities") else part, False
        elif not line.strip():
            is_open = False
        elif is_open and not item:
            parts[part][-1] += f" {line.strip()}"
        else:
            parts[part].append(line[item.end() if item else 0 :].strip())
            is_open = True
    if not is_labelled and (model := model_for(proposer.wiki.project, "crystal", proposer.client)):
        return _extract_with_model(model, proposer, notes)
    entities = [name.strip() for each in parts.pop("entities", ()) for name in re.split(r",(?![^\[]*\]\])", each)]
    question, decision = (" ".join(parts.pop(name, ())) for name in ("question", "decision"))
    return Crystal(question, decision, entities=entities, **parts)


def _extract_with_model(model: Model, proposer: Proposer, notes: str) -> Crystal:
    crystal, notes = Crystal(), redact(notes, not proposer.wiki.settings.keep_contact_details)[0]
    source = QuoteChecker(notes, proposer.analyzer)

    def supported(found: list[Quoted]) -> list[str]:
        return [without_links(each.text) for each in found if source.supports(each.text, each.quote)]

    for chunk in model.split_into_chunks(notes.splitlines(keepends=True)):
        part = model.ask(prompts.CRYSTAL, {"notes": chunk}, ModelCrystal)
        crystal.question = crystal.question or without_links(part.question)
        crystal.decision = "".join(supported([part.decision] if part.decision else [])) or crystal.decision
        crystal.findings += supported(part.findings)
        crystal.entities += [name for name in part.entities if name.lower() in notes.lower()]
        crystal.lessons += supported(part.lessons)
        crystal.contradictions += supported(part.contradictions)
        crystal.open_questions += map(without_links, part.open_questions)
    if not (crystal.findings or crystal.decision):
        raise WikibrainError("nothing that the model found quotes the notes; give them headings, such as Findings")
    return crystal


def from_learnings(proposer: Proposer, topic: str) -> Crystal:
    """What the scope's sessions have found on the topic."""
    terms, crystal = proposer.analyzer.query_terms, Crystal()
    wanted = set(terms(topic))
    for each in read_learnings(proposer.wiki.project):
        says = each.says
        if (
            each.client == proposer.client
            and says.confidence >= TENTATIVE
            and 2 * len(wanted & set(terms(says.text))) > len(wanted)
        ):
            proposer.contributors.add(each.agent)
            if says.kind == "contradiction":
                crystal.contradictions.append(says.summary)
            elif not says.is_remark:
                crystal.findings.append(says.summary)
            if says.fix:
                crystal.lessons.append(says.fix)
    return crystal


def file_crystal(proposer: Proposer, topic: str, crystal: Crystal, learn_from: bool) -> WriteResult:
    """With `learn_from`, its lessons and contradictions also become learnings, as those of one session do."""
    wiki, redacted = proposer.wiki, list[str]()
    # Redact before the topic becomes a file name and the rest is escaped.
    hide_contacts = not wiki.settings.keep_contact_details
    title = one_line(sanitize(topic, hide_contacts, redacted, eager=True))
    crystal = sanitize(crystal, hide_contacts, redacted, eager=True)
    crystal.findings, crystal.decision = list(filter(str.strip, crystal.findings)), crystal.decision.strip()
    if not title or len(title) > 200:
        raise WikibrainError("a crystal needs a topic, of at most 200 characters")
    if not (crystal.findings or crystal.decision):
        raise WikibrainError(
            "there is nothing to file: give findings or a decision, on the command line as notes on standard input"
        )
    categories = ("decision",) if crystal.decision else ("synthesis", "reference")
    path = proposer.path_for(title, proposer.home(*categories))

    def linked(text: str) -> str:
        return as_linked_text(wiki, path, text)

    def entity(name: str) -> str:
        page = proposer.page_named(name) or (name if name in wiki.live else None)
        return link(wiki, path, page) if page and page != path and "[[" not in name else linked(name)

    def listed(lines: list[str]) -> str:
        # As a field, `PITFALL:` would need an impact and a fix below it.
        return items(re.sub("^PITFALL(?=:)", "Pitfall", linked(each)) for each in lines)

    parts = {
        "Question": f"QUESTION: {linked(crystal.question) or as_text(title)}",
        "Decision": f"DECISION: {linked(crystal.decision)}\nDATE: {wiki.today}" if crystal.decision else "",
        "Findings": listed(crystal.findings),
        "Entities": items(map(entity, crystal.entities)),
        "Lessons": listed(crystal.lessons),
        "Contradictions": listed(crystal.contradictions),
        "Open questions": listed(crystal.open_questions),
    }
    content = join_blocks(*(section(wiki, name, body) for name, body in parts.items()))
    category = next(filter(wiki.project.preset.homes.__contains__, categories))
    summary = one_line(without_links(crystal.decision or crystal.findings[0]), 300)
    pages = [Extend(proposer.titled(title), content, path, category, ("crystal",), summary=summary)]
    # On a page that has the topic already, each part joins the section of its name.
    pages += [Extend(title, body, path, addition=body, section=name) for name, body in parts.items() if body]
    if not proposer.is_new(mark := f"crystal:{digest(title, asdict(crystal))}"):
        return WriteResult("unchanged", path, None, [], None, [], [], "")
    result = proposer.propose(pages, f"the crystal of {title}", [mark])
    everything = " ".join([*crystal.entities, *crystal.findings, *crystal.lessons, *crystal.contradictions])
    missing = dict.fromkeys(name for name, page in linked_pages(wiki, path, everything) if not page)
    warnings = [f'"{one_line(name, 80)}" names no one page, so it is not linked' for name in missing]
    warnings += _learn_from(proposer, path, crystal) if learn_from else []
    return replace(result, redacted=redacted + result.redacted, warnings=result.warnings + warnings)


def _learn_from(proposer: Proposer, path: str, crystal: Crystal) -> list[str]:
    """Returns a warning for each contradiction whose page is not known."""
    statements, warnings = list[Statement](), []
    for lesson in filter(str.strip, map(without_links, crystal.lessons)):
        statements += list(extract_statements(lesson)) or [Statement("rule", lesson, FIRM)]
    for text in filter(str.strip, crystal.contradictions):
        pages = [page for _, page in linked_pages(proposer.wiki, path, text) if page]
        remarks = [Statement("contradiction", without_links(text), FIRM, subject=page) for page in pages or [""]]
        if found := [each for remark in remarks if (each := attach_page(proposer, remark)) and each.subject != path]:
            statements += found
        else:
            warnings.append(f'"{one_line(text, 80)}" disputes no page; name the page in it, as [[Title]]')
    project, session = proposer.wiki.project, CRYSTAL_SESSION + digest(path)
    who = (session, proposer.reader_name, proposer.client)
    save_new(project, [make_learning(project, each, *who) for each in statements[:MAX_STATEMENTS]])
    return warnings
