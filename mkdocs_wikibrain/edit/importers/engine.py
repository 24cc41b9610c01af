"""One import, as one operation: find the files, stage their pages, and keep the gate green."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import field
from msgspec.structs import asdict, replace

from ...errors import WikibrainError
from ...lint.finding import Finding
from ...lint.run import run_rules, select_failing
from ...pages.meta.frontmatter import read_frontmatter
from ...pages.parse import Document, parse_page
from ...pages.text import UnreadableError, first_few, splice
from ...settings.model import Level
from ...wiki.text.sections import name_key
from ..changeset import Changeset, LogLine
from ..text.frontmatter import set_key
from ..text.index_page import find_listing, list_pages
from ..text.links import is_in_listing, keep_links, mark_retired
from ..writer import Writer, WriteResult
from .discovery import Discovery
from .links import Relinker, fix_anchors
from .metadata import compose_page, set_in_frontmatter, with_summary
from .model import DeadLink, ImportedPage, Outcome, Report, SkipError, SkippedFile, SourceFile
from .placement import Placer
from .provenance import Provenance, hash_page, hash_text, keep_listing, keep_reviews, read_provenance, with_provenance

_LEVELS: tuple[Level, ...] = ("error", "warning")
# A page never opts out of these: the import is refused instead.
_SAFETY_RULES = ("secret", "hidden-text", "merge-conflict", "client-leak", "unreadable-page")


class ImportResult(WriteResult, frozen=True):
    pages: list[ImportedPage] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    # Links that led nowhere at the source. Their words are kept.
    dead_links: list[DeadLink] = field(default_factory=list)


def import_paths(writer: Writer, paths: Sequence[str | os.PathLike[str]]) -> ImportResult:
    report = Report()
    result = writer.edit(lambda changes: _Import(changes, report).stage(paths))
    result = replace(result, redacted=report.redacted, warnings=list(dict.fromkeys(report.warnings + result.warnings)))
    pages = sorted(report.pages, key=lambda each: each.source)
    return ImportResult(**asdict(result), pages=pages, skipped=report.skipped, dead_links=report.dead_links)


class _Import:
    def __init__(self, changes: Changeset, report: Report) -> None:
        self._changes, self._report, self._client = changes, report, changes.actor.client
        self._known = read_provenance(changes.actor.view(changes.before), self._client)
        self._own = [each for each in self._known if changes.before.place(each.page).client == self._client]
        self._discovery = Discovery(changes.before, self._client, report)
        self._placer = Placer(changes)
        self._earlier: dict[SourceFile, Provenance] = {}

    def stage(self, paths: Sequence[str | os.PathLike[str]]) -> None:
        changes, sources = self._changes, self._discovery.find(paths, self._own)
        if not sources and not self._report.skipped and not self._own:
            raise WikibrainError("there is no Markdown to import there")
        self._match(sources)
        pending = [source for source in sources if self._place(source)]
        texts = self._compose(sources, pending)
        staged = {source.page: source for source in pending}
        for path, text in texts.items():
            changes.put(path, text)
        changes.targets = list(staged)
        if attachments := self._placer.attachments:
            changes.attach_all(attachments)
        fix_anchors(changes, staged, self._report)
        list_pages(changes, sorted(staged.keys() - changes.before.files.keys()))
        self._mark_retired()
        # First, so that a link that a new page's name would make ambiguous is no finding.
        keep_links(changes, changes.before, {})
        self._opt_out(staged)
        self._finish(staged)

    def _note(self, source: SourceFile, outcome: Outcome) -> None:
        self._report.pages.append(ImportedPage(source.label, source.page, source.placement.kind, outcome))

    def _match(self, sources: list[SourceFile]) -> None:
        """Find the page that an earlier import made of each file, and the pages whose file has gone."""
        left = list(self._own)
        for by_path in (True, False):
            for source in (each for each in sources if each not in self._earlier):
                tree, path, digest = source.tree, source.label.partition("/")[2], hash_text(source.text)
                if by_path:
                    same = (each for each in left if each.path == path and each.is_from(tree))
                else:
                    # The file, or a source with no git, was renamed.
                    same = (
                        each
                        for each in left
                        if each.source_hash == digest
                        and (
                            not tree.holds(tree.root / each.path)
                            if each.is_from(tree)
                            else each.path == path and not (each.repository and tree.first_commit)
                        )
                    )
                if earlier := next(same, None):
                    self._earlier[source] = earlier
                    left.remove(earlier)
        for each in (each for each in left if each.page in self._changes.before.live):
            for tree, given in self._discovery.given:
                file = tree.root / each.path
                if each.is_from(tree) and file.is_relative_to(given) and not tree.holds(file):
                    self._report.pages.append(ImportedPage(each.source, each.page, "", "gone"))
                    break

    def _place(self, source: SourceFile) -> bool:
        """Give a source its page, and return whether that may be written."""
        changes = self._changes
        if not (earlier := self._earlier.get(source)):
            try:
                source.page = self._placer.place_page(source)
            except SkipError as reason:
                self._report.skipped.append(SkippedFile(source.label, str(reason)))
            return bool(source.page)
        source.page, digest = earlier.page, hash_text(source.text)
        if not changes.obstacle(source.page) and hash_page(changes.text(source.page)) == earlier.page_hash:
            return True
        self._note(source, "edited" if digest == earlier.source_hash else "conflict")
        if digest != earlier.source_hash:
            self._report.warnings.append(
                f"{source.page} and {source.label} were both edited, so the page was left alone; "
                f'merge them by hand, then set its source_hash to "{digest}"'
            )
        return False

    def _compose(self, sources: list[SourceFile], pending: list[SourceFile]) -> dict[str, str]:
        """The text of each page. A source that fails is dropped from `pending`."""
        changes, report, texts = self._changes, Report(), {}
        trees = {tree for tree, _ in self._discovery.given}
        pages = {Path(tree.root, each.path): each.page for tree in trees for each in self._known if each.is_from(tree)}
        pages |= {file: source.page for file, source in self._discovery.files.items() if source.page}
        self._placer.attachments.clear()
        relinker = Relinker(changes, sources, pages, self._placer)
        count = len(pending)
        wiki = changes.actor.view(changes.before)
        titles = {name_key(wiki.title(path)) for path in wiki.live}
        for source in list(pending):
            try:
                text = self._compose_page(source, relinker, report)
                title = parse_page(source.page, text.encode()).meta.title
                # A title that is taken gets the file's name. A later import keeps that choice.
                if earlier := self._earlier.get(source):
                    is_taken = wiki.title(source.page).endswith(f" ({earlier.source})")
                else:
                    is_taken = name_key(title) in titles
                titles.add(name_key(title))
                texts[source.page] = (
                    set_in_frontmatter(text, "title", f"{title} ({source.label})") if is_taken else text
                )
            except (SkipError, UnreadableError, WikibrainError, OSError) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                self._report.skipped.append(SkippedFile(source.label, str(reason)))
                pending.remove(source)
                source.page = source.page if source in self._earlier else ""
        if len(pending) < count:
            # Again, since other pages may link to it.
            return self._compose(sources, pending)
        self._report.warnings += report.warnings
        self._report.dead_links += report.dead_links
        return texts

    def _compose_page(self, source: SourceFile, relinker: Relinker, report: Report) -> str:
        draft = compose_page(source, report)
        text = with_summary(relinker.relink(source, draft, report))
        before, after = (parse_page(source.page, each.encode()) for each in (draft, text))
        if not after.readable:
            raise SkipError(after.body.faults[0].message)
        if before.meta.status != after.meta.status:
            # A page stays superseded though the link to its successor is dead.
            text = set_in_frontmatter(text, "status", before.meta.status)
        return keep_listing(text, self._changes.text(source.page))

    def _mark_retired(self) -> None:
        """A superseded ADR is listed too, and its entry says that it is retired."""
        changes, wiki = self._changes, self._changes.wiki
        for index in [path for path in changes.files if path in wiki.pages and find_listing(changes.text(path))]:
            document = Document(changes.text(index))
            listed = [
                (link, to.path) for link, to in wiki.links(index) if to.path in changes.files and not link.historical
            ]
            marks = [
                mark_retired(document, link)
                for link, to in listed
                if to and wiki.is_retired(to) and is_in_listing(document, link)
            ]
            changes.put(index, splice(document.text, marks))

    def _find_new_findings(self, staged: dict[str, SourceFile]) -> list[Finding]:
        """In the whole wiki. The write check looks for warnings only in the pages that are written."""
        changes = self._changes
        found = run_rules(changes.wiki, None, _LEVELS) if staged else []
        others = {finding.path for finding, _ in found} - staged.keys()
        known = {(each.path, each.rule) for each, _ in run_rules(changes.before, others, _LEVELS)}
        return [each for each, _ in found if (each.path, each.rule) not in known]

    def _opt_out(self, staged: dict[str, SourceFile]) -> None:
        """Switch off, for one page, each rule that would fail the gate there and that only its author can satisfy."""
        changes, failing = self._changes, dict[str, dict[str, Finding]]()
        planned = changes.wiki
        # Warnings too, since `mkdocs build --strict` fails on them.
        for finding in select_failing(planned, self._find_new_findings(staged), "warning"):
            # What pages cause together, such as too much always-on text, may be reported on one that was here.
            path = finding.path
            is_ours = path in planned.pages and planned.place(path).client == self._client
            if is_ours and finding.rule not in _SAFETY_RULES and (path in staged or not changes.obstacle(path)):
                failing.setdefault(finding.path, {}).setdefault(finding.rule, finding)
        for path, findings in failing.items():
            text = changes.text(path)
            off = {each.rule for each in planned.files[path].body.opt_outs if not each.line}
            changes.put(path, set_key(text, "wikibrain", {"disable": sorted(off | findings.keys())}))
            self._report.warnings += [
                f"{path}: {rule} is switched off in its frontmatter until this is fixed: {finding.message}"
                for rule, finding in findings.items()
            ]

    def _finish(self, staged: dict[str, SourceFile]) -> None:
        changes, written = self._changes, []
        for path, source in staged.items():
            old = changes.before.store.text(path) if source in self._earlier else ""
            text = with_provenance(changes.text(path), source)
            was, now = (read_frontmatter(each).values.get("imported") for each in (old, text))
            if was and now and was.plain() == now.plain():
                self._note(source, "unchanged")
                changes.put(path, keep_listing(old, text))
                if changes.files.get(path) == changes.before.store.data(path):
                    del changes.files[path]
            else:
                self._note(source, "updated" if old else "added")
                changes.put(path, keep_reviews(text, old))
                written.append(path)
        # Only new pages are targets. The writer adds to a changed target, and the next import would see an edit.
        changes.targets = [path for path in written if path not in changes.before.files]
        names = first_few(sorted({tree.name for tree, _ in self._discovery.given}), 3)
        details = f"{len(written)} page{'s' * (len(written) != 1)} from {names}"
        changes.log.append(LogLine(self._client, "import", details, tuple(written)))
