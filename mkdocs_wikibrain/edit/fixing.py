"""`lint --fix`: mending in rounds until nothing is left that has one right answer."""

from collections import Counter, defaultdict
from collections.abc import Collection

from msgspec import Struct

from ..lint.finding import Finding, Summary
from ..lint.rules.content import duplicates
from ..lint.run import run_rules
from ..pages.parse import Document
from ..pages.text import splice
from ..wiki.layout import is_index
from ..wiki.names import loose
from ..wiki.resolver import BY_NAME
from ..wiki.wiki import Wiki
from .body import appended
from .changeset import Changeset, LogLine
from .listing import list_page, parent_folder
from .mending import MENDABLE, Mend, Mender, mended, renamed_anchors, with_anchor
from .metadata import add_to_list
from .retirement import redirect_text

_MOST_ROUNDS = 8
_INFERRED_TAGS = 3


class Fix(Struct, frozen=True):
    rule: str
    path: str
    line: int
    message: str


class FixReport(Struct, frozen=True):
    fixed: list[Fix]
    # What is left, as `lint` reports it.
    findings: list[Finding]
    summary: Summary
    failed: bool
    health: float
    # Only for a dry run.
    diff: str


class Fixer:
    def __init__(self, changes: Changeset, paths: Collection[str] | None, unsafe: bool) -> None:
        self._changes, self._paths, self._unsafe = changes, paths, unsafe
        self.fixed: list[Fix] = []
        # (path, rule) of mends that would bring a new finding.
        self._held_back: set[tuple[str, str]] = set()

    def run(self) -> None:
        if self._unsafe:
            self._merge_duplicates()
            self._infer_tags()
        for _ in range(_MOST_ROUNDS):
            found = [finding for finding, _ in run_rules(self._changes.wiki, self._paths, ("error", "warning", "info"))]
            if not (self._mend_text(found) or self._list_orphans(found)):
                break
        wiki = self._changes.before
        for client, count in Counter(
            wiki.place(fix.path).client for fix in self.fixed if not wiki.place(fix.path).roster
        ).items():
            self._changes.log.append(LogLine(client, "fix", f"findings mended: {count}"))
        if self.fixed and not self._changes.log:
            self._changes.log.append(LogLine(None, "fix", "the list of clients"))

    def _is_wanted(self, wiki: Wiki, path: str) -> bool:
        """A transcript is verbatim, and nothing is written through a symbolic link."""
        file = wiki.project.docs_dir / path
        is_editable = path in wiki.pages and wiki.files[path].readable and not wiki.place(path).transcript
        return is_editable and (self._paths is None or path in self._paths) and file.resolve() == file

    def _mend_text(self, found: list[Finding]) -> bool:
        changes, wiki = self._changes, self._changes.wiki
        places = {(each.rule, each.path, each.line) for each in found}
        mender = Mender(wiki, lambda *place: place in places, self._unsafe)
        suspects = {each.path for each in found if each.rule in MENDABLE}
        suspects |= {path for path in wiki.pages if any(target.via for _, target in wiki.links(path))}
        documents = {path: Document(changes.text(path)) for path in sorted(suspects) if self._is_wanted(wiki, path)}
        mends = {path: list(mender.mends(path, document)) for path, document in documents.items()}
        known = _counts(wiki) if any(mends.values()) else Counter()
        while True:
            mends = {
                path: kept
                for path, each in mends.items()
                if (kept := [mend for mend in each if (path, mend.rule) not in self._held_back])
            }
            texts = {path: mended(documents[path], each) for path, each in mends.items()}
            texts = {path: text for path, text in texts.items() if text != documents[path].text}
            fixes = [
                Fix(mend.rule, path, line, mend.message)
                for path in texts
                for mend in mends[path]
                for line in _lines(documents[path], mend)
            ]
            fixes += self._follow_anchors(wiki, texts)
            if not texts:
                return False
            worse = _counts(wiki.with_changes({path: text.encode() for path, text in texts.items()})) - known
            if not (culprits := self._culprits(worse, mends)):
                break
            self._held_back |= culprits
        for path, text in texts.items():
            changes.put(path, text)
        self.fixed += dict.fromkeys(fixes)
        return True

    def _culprits(self, worse: Counter[tuple[str, str]], mends: dict[str, list[Mend]]) -> set[tuple[str, str]]:
        """As when `Pitfall:` would become a PITFALL with no fix, or a link to a replacement would close a cycle."""
        culprits = set()
        for path, rule in worse:
            likely = "field-format" if rule in ("incomplete-pitfall", "invalid-metadata") else "retired-link"
            own = {(path, mend.rule) for mend in mends.get(path, ())}
            if own:
                culprits |= {(path, likely)} & own or own
            elif rule != "orphan":
                culprits |= {
                    (each, mend.rule) for each, found in mends.items() for mend in found if mend.rule.endswith("-link")
                }
        return culprits

    def _follow_anchors(self, wiki: Wiki, texts: dict[str, str]) -> list[Fix]:
        """Respell the links to the headings that `texts` respell, in `texts`."""
        renamed = {path: ids for path, text in texts.items() if (ids := renamed_anchors(wiki, path, text))}
        after = wiki.with_changes({path: texts[path].encode() for path in renamed}) if renamed else wiki
        fixes = []
        for path in wiki.pages if renamed else ():
            if not any(target.anchor and target.path in renamed for _, target in wiki.links(path)):
                continue
            document, edits = Document(texts.get(path) or self._changes.text(path)), []
            for link in document.links:
                target, by_name = wiki.resolver.resolve(path, link), link.kind in BY_NAME
                if target.anchor and target.path in renamed and link.kind != "reference":
                    meant = renamed[target.path].get(
                        wiki.anchors.find(wiki.files[target.path], target.anchor, by_name) or ""
                    )
                    if meant and after.anchors.find(after.files[target.path], target.anchor, by_name) != meant:
                        edits.append(with_anchor(link, meant))
                        fixes.append(Fix("heading-format", path, link.line, "followed a respelled heading"))
            if edits:
                texts[path] = splice(document.text, edits)
        return fixes

    def _list_orphans(self, found: list[Finding]) -> bool:
        changes, wiki = self._changes, self._changes.wiki
        indexes = {}
        for path in (each.path for each in found if each.rule == "orphan" and each.path in wiki.live):
            index = wiki.index_of(parent_folder(wiki, path) or "")
            if (
                index in wiki.live
                and not wiki.place(index).roster
                and not changes.obstacle(index)
                and (wiki.project.docs_dir / index).resolve() == wiki.project.docs_dir / index
            ):
                indexes[path] = index
        # Listing these may bring back the ones that they link to.
        first = [path for path in indexes if path not in wiki.inbound] or list(indexes)
        for path in first:
            list_page(changes, path)
        for path in first:
            lines = [link.line for link, target in changes.wiki.links(indexes[path]) if target.path == path]
            self.fixed += [Fix("orphan", indexes[path], line, f"listed {path}") for line in lines[-1:]]
        return changes.wiki is not wiki

    def _merge_duplicates(self) -> None:
        """What only the copy says is added to the original, and the copy becomes a redirect."""
        changes, wiki = self._changes, self._changes.wiki
        reported = {each.path for each, _ in run_rules(wiki, self._paths) if each.rule == "duplicate-page"}
        pairs = {copy: original for copy, (original, _) in duplicates(wiki).items() if copy in reported}
        for copy, original in sorted(pairs.items()):
            is_safe = (
                wiki.place(copy).client == wiki.place(original).client and not is_index(copy) and original not in pairs
            )
            if is_safe and self._is_wanted(wiki, copy) and not (changes.obstacle(copy) or changes.obstacle(original)):
                text, document = changes.text(original), Document(changes.text(copy))
                own = _own_blocks(document, text)
                text = add_to_list(appended(text, own) if own else text, "tags", wiki.files[copy].meta.tags)
                changes.put(copy, redirect_text(copy, original, wiki.title(original)))
                changes.put(original, text)
                self.fixed.append(Fix("duplicate-page", copy, 1, f"merged it into {original}, and left a redirect"))

    def _infer_tags(self) -> None:
        """A page with no tags gets its domain, and those of its scope's tags that its title or headings name."""
        changes, wiki = self._changes, self._changes.wiki
        in_use: dict[str | None, set[str]] = defaultdict(set)
        for path, page in wiki.live.items():
            in_use[wiki.place(path).client].update(tag for tag in page.meta.tags if tag == loose(tag))
        for path, page in wiki.live.items():
            if not page.meta.tags and not is_index(path) and self._is_wanted(wiki, path) and not changes.obstacle(path):
                words = f"-{loose(' '.join([page.meta.title, *(each.text for each in page.body.headings)]))}-"
                known = sorted(in_use[None] | in_use[wiki.place(path).client])
                tags = [*filter(None, [loose(wiki.domain(path) or "")]), *(tag for tag in known if f"-{tag}-" in words)]
                if tags := [tag for tag in dict.fromkeys(tags) if tag not in wiki.settings.vague_tags][:_INFERRED_TAGS]:
                    changes.put(path, text := add_to_list(changes.text(path), "tags", tags))
                    line = text.count("\n", 0, text.lower().find("tags:")) + 1
                    self.fixed.append(Fix("missing-tags", path, line, f"inferred the tags {', '.join(tags)}"))


def _counts(wiki: Wiki) -> Counter[tuple[str, str]]:
    return Counter((each.path, each.rule) for each, _ in run_rules(wiki, levels=("error", "warning")))


def _lines(document: Document, mend: Mend) -> list[int]:
    return sorted({document.lines.line_at(start) for start, _, _ in mend.edits})


def _own_blocks(copy: Document, original: str) -> str:
    """The copy's blocks that the original lacks, each under its heading."""
    said, kept, heading = " ".join(original.split()), list[str](), ""
    for block in copy.structure.blocks:
        text = copy.text[block.start : block.end].strip("\n")
        if block.kind == "Heading":
            heading = text if text.startswith("##") else ""
        elif " ".join(text.split()) not in said:
            kept, heading = [*kept, *filter(None, [heading]), text], ""
    return "\n\n".join(kept)
