"""Pointing a source's links at what they meant: a page, a copied attachment or the code."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from ...lint.rules.links import find_missing_anchors
from ...pages.model import Link
from ...pages.parse import Document, parse_page
from ...pages.text import escape_markdown, splice
from ...wiki.layout import inside
from ...wiki.links.names import normalize_name, without_suffix
from ...wiki.links.paths import encode_url, href
from ...wiki.links.resolver import BY_NAME
from ...wiki.links.rewrite import Edit, label_of
from ...wiki.scope import may_link
from ..changeset import Changeset
from ..text.index_page import find_index, parent_folder
from ..text.links import find_uses
from .model import DeadLink, Report, SourceFile
from .placement import Placer
from .source_tree import SourceTree

MAX_ATTACHMENT_BYTES = 25 * 1024 * 1024
# Other files are linked to where they are: a copy of code would go out of date, and might publish a secret.
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|ico|pdf|mp[34]|webm|mov|ogg|wav|m4a"
    r"|drawio|excalidraw|canvas|base|docx|xlsx|pptx)$",
    re.I,
)
_ENDINGS = ("", ".md", ".mdx", ".mdc", "/README.md", "/index.md", "/SKILL.md")


class Relinker:
    def __init__(
        self, changes: Changeset, sources: Sequence[SourceFile], pages: Mapping[Path, str], placer: Placer
    ) -> None:
        """`pages` has the page of each file that is or was imported, by the file's real path."""
        self._wiki, self._pages, self._placer = changes.actor.view(changes.before), pages, placer
        self._sources = sources
        self._by_lower_case = {str(file).lower(): file for file in pages}
        self._names: dict[SourceTree, dict[str, list[Path]]] = {}

    def relink(self, source: SourceFile, text: str, report: Report) -> str:
        links = Document(text).links
        edits: list[Edit] = []
        for link in links:
            if link.kind == "reference" or link.target.startswith(("#", "?")):
                continue
            name, _, anchor = link.target.partition("#")
            file = self._find_file(source, link, name)
            if file and self._is_another_clients(source, file):
                # Neither a copy nor its path may reach this page's readers.
                report.warnings.append(f"{source.label}: a link to another client's file was left as its words")
                edits += [edit for each in find_uses(links, link) for edit in _unlink(text, each, "", "(withheld)")]
                continue
            if address := self._find_address(source, link, file, anchor):
                edits.append(_repoint(text, link, address))
                continue
            if not file and link.kind in BY_NAME and self._is_wiki_page(source, link):
                continue
            if not file and _is_code(text, link):
                # Code that stands outside a code block is kept whole.
                edits.append((link.start, link.end, re.sub(r"(?<!\\)([][])", r"\\\1", text[link.start : link.end])))
                continue
            code = file.relative_to(source.tree.root).as_posix() if file else ""
            uses = [each for each in find_uses(links, link) if each.kind == "reference"]
            edits += [edit for each in (link, *uses) for edit in _unlink(text, each, code)]
            if file:
                report.warnings.append(f"{source.label}: {code} is named, not linked: the source has no web address")
            elif link.kind != "definition" or uses:
                report.dead_links.append(DeadLink(source.label, source.page, link.target))
        return splice(text, edits)

    def _is_another_clients(self, source: SourceFile, file: Path) -> bool:
        wiki, docs = self._wiki, self._wiki.project.docs_dir
        host = wiki.place(source.page)
        if file.is_relative_to(docs):
            return not may_link(host, wiki.place(file.relative_to(docs).as_posix() + "/x" * file.is_dir()))
        named = wiki.resolver.repository.names_client(file.relative_to(source.tree.root).as_posix())
        return named not in (None, host.client)

    def _is_wiki_page(self, source: SourceFile, link: Link) -> bool:
        target = self._wiki.resolver.resolve(source.page, link)
        return not target.problem and target.path in self._wiki.pages

    def _find_file(self, source: SourceFile, link: Link, written: str) -> Path | None:
        tree, here = source.tree, source.file.parent
        name = written.strip() if link.kind in BY_NAME else unquote(written.partition("?")[0]).replace("\\", "/")
        above = [folder for folder in source.file.parents if folder.is_relative_to(tree.root)]
        # A site's root is some folder above the page, and its generator serves `static/` or `public/` from there.
        roots = [folder / extra for folder in reversed(above) for extra in ("", "static", "public")]
        skills = [folder for folder in above if (folder / "SKILL.md").exists()]
        starts = roots if name.startswith("/") else [here, *skills, tree.root, here / source.file.stem]
        bare = re.sub(r"(?:\.html|/)$", "", name.lstrip("/"))
        guesses = [Path(os.path.normpath(f"{start}/{bare}{ending}")) for start in starts for ending in _ENDINGS]
        guesses += [Path(os.path.normpath(f"{start}/{name}")) for start in starts] + [Path(name)] * os.path.isabs(name)
        if link.kind in BY_NAME:
            named = self._find_names(tree).get(normalize_name(without_suffix(name).rpartition("/")[2]), [])
            guesses += sorted(named, key=lambda file: (file.parent != here, file))
        found = [Path(os.path.realpath(each)) for each in guesses if tree.holds(each)]
        # `guide/` means its README if that is imported, and otherwise the folder.
        if found and found[0].is_dir():
            return next((each for each in found if each in self._pages), None if link.kind in BY_NAME else found[0])
        # On the author's file system, letter case may not have counted.
        return found[0] if found else self._by_lower_case.get(str(guesses[0]).lower())

    def _find_names(self, tree: SourceTree) -> dict[str, list[Path]]:
        """What a wikilink may name: a document by its file name, title or alias, or an attachment."""
        if tree not in self._names:
            names = self._names[tree] = {}
            for source in (each for each in self._sources if each.tree is tree):
                meta = parse_page(source.page, source.text.encode()).meta
                for name in filter(None, (source.path.stem, meta.title, *meta.aliases)):
                    names.setdefault(normalize_name(name), []).append(source.file)
            for folder, folders, files in os.walk(tree.root):
                folders[:] = [each for each in folders if each[0] != "." and Path(folder, each) not in tree.ignored]
                for name in filter(_ATTACHMENT.search, files):
                    names.setdefault(normalize_name(name), []).append(Path(folder, name))
        return self._names[tree]

    def _find_index(self, folder: Path) -> str | None:
        """The index that will list the pages of a folder of documents."""
        pages = [page for file, page in self._pages.items() if file.parent == folder]
        homes = {parent_folder(self._wiki, page) for page in pages}
        if len(pages) < 2 or len(homes) > 1 or (home := homes.pop()) is None:
            return None
        planned = f"{home}.md" if f"{home}.md" in self._pages.values() else None
        return find_index(self._wiki, home) or planned or inside(home, self._wiki.project.preset.index_name)

    def _find_address(self, source: SourceFile, link: Link, file: Path | None, anchor: str) -> str | None:
        if not file:
            return None
        wiki, docs = self._wiki, self._wiki.project.docs_dir
        path = self._pages.get(file) or (self._find_index(file) if file.is_dir() else None)
        if not path and file.is_relative_to(docs):
            path = file.relative_to(docs).as_posix()
            path = path if path in wiki.files or path in wiki.attachments else None
        if not path and _ATTACHMENT.search(file.name) and file.is_file():
            is_small = file.stat().st_size <= MAX_ATTACHMENT_BYTES
            path = self._placer.place_attachment(source.page, file) if is_small else None
        if not path and wiki.resolver.repository.root == source.tree.root:
            path = Path(os.path.relpath(file, docs)).as_posix()
        if not path:
            return source.tree.web_address(file.relative_to(source.tree.root).as_posix(), anchor)
        if link.kind == "embed" or (link.kind in BY_NAME and link.in_frontmatter):
            location = unquote(href(source.page, path))
            return f"{'' if location.startswith('../') else './'}{location}" + f"#{anchor}" * bool(anchor)
        return href(source.page, path) + f"#{encode_url(anchor) if link.kind in BY_NAME else anchor}" * bool(anchor)


def _repoint(text: str, link: Link, address: str) -> Edit:
    if link.kind == "wiki" and not link.in_frontmatter and "#%5E" not in address and "#^" not in address:
        # The page's name has changed, and the words must not.
        return link.start, link.end, f"[{label_of(link)}]({address})"
    if link.kind in ("wiki", "embed") and "://" in address:
        return link.start, link.end, address
    return link.target_start, link.target_end, address


def _is_code(text: str, link: Link) -> bool:
    """Whether what reads as a link is more likely `handlers[kind](event)` or `[[ -f file ]]`."""
    if link.in_frontmatter or link.kind not in ("markdown", "wiki"):
        return False
    if link.kind == "wiki":
        return text[link.target_start - 1] != "[" or bool(re.search(r"""^[\d"'$]+\s*,|^["'$:]""", link.target))
    is_path = re.search(r"/|\.[a-z]{1,4}(?:#|$)", link.target) and not re.search(r"""["'=]""", link.target)
    return not is_path and bool(re.match(r"[\w\])]", text[link.start - 1]) or re.search(r"""[ "'=,]""", link.target))


def _unlink(text: str, link: Link, code: str, target: str = "") -> Iterator[Edit]:
    """Leave the link's words, and the path of the code that it led to. A link inside the words has its own edit.

    `target` stands in for an address that may not be shown.
    """
    if link.in_frontmatter:
        # With a scheme it is a name outside the wiki.
        yield link.start, link.end, f"file:{code or target or link.target}"
    elif link.kind == "definition":
        yield link.start, link.end, ""
    elif link.kind in BY_NAME:
        # An embed's label is its size.
        yield link.start, link.end, target or (escape_markdown(link.target) if link.kind == "embed" else label_of(link))
    elif (
        link.label.strip()
        and (
            at := text.rfind(link.label, link.start, link.end)
            if link.kind == "html"
            else text.find(link.label, link.start + 1, link.end)
        )
        >= 0
    ):
        yield link.start, at, ""
        yield at + len(link.label), link.end, f" (`{code}`)" if code and code not in link.label else ""
    else:
        alt = re.search(r"""\balt=["']([^"']+)""", text[link.start : link.end])
        yield link.start, link.end, alt[1] if alt else target or f"`{code or link.target}`"


def fix_anchors(changes: Changeset, sources: Mapping[str, SourceFile], report: Report) -> None:
    """Respell GitHub's anchors as the site makes them. A link to no heading at all leads to the top of its page."""
    wiki, edits = changes.wiki, dict[str, dict[Edit, None]]()
    for path, link, page, anchor in find_missing_anchors(wiki, [wiki.files[path] for path in sources]):
        text = changes.text(path)
        right = wiki.anchors.respelled(page, anchor) or wiki.anchors.heading_named(page, anchor)
        if (mark := text.find("#", link.target_start, link.target_end)) < 0:
            continue
        if not right:
            report.dead_links.append(DeadLink(sources[path].label, path, link.target))
        address = f"#{encode_url(right)}" if right else href(path, path) * (mark == link.target_start)
        edits.setdefault(path, {})[mark, link.target_end, address] = None
    for path, own in edits.items():
        changes.put(path, splice(changes.text(path), own))
