"""A page's Markdown made ready for the site: its links resolved, and a banner if it should not be trusted."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from urllib.parse import quote

from ..pages.headings import RUNS_A_SCRIPT
from ..pages.links import relation_named
from ..pages.model import Link
from ..pages.parse import Document
from ..pages.safety.hidden import comment_removals
from ..pages.text import escape_markdown, splice
from ..wiki.links.paths import href, relative_path
from ..wiki.links.repository import is_outside
from ..wiki.links.resolver import BY_NAME
from ..wiki.links.rewrite import Edit, label_of, to_relative_link, to_repository_link, withhold
from ..wiki.notes import CODE_RULES, Note, summarize_notes
from ..wiki.text.embeds import expand_embeds
from ..wiki.wiki import Wiki
from .media import player
from .obsidian import is_obsidian, respell

_RETIRED_BANNER = re.compile(r'<div class="wikibrain-banner wikibrain-retired".*?</div>')
_RELATION = re.compile(r"(?:~~| \(retired\))?(?P<typed>[ ,]*(?P<bracket>\()?rel: ?(?P<rel>[A-Za-z_-]+)(?(bracket)\)?))")


class SitePages:
    def __init__(
        self,
        wiki: Wiki,
        url_of: Callable[[str], str],
        notes_of: Callable[[str], Sequence[Note]],
        replaces_roster: bool = True,
    ) -> None:
        """With `replaces_roster`, the list of clients is a generated one, of which the page's dates say nothing."""
        self._wiki, self._url_of, self._notes_of = wiki, cache(url_of), notes_of
        self._replaces_roster = replaces_roster
        self._is_vault = any((folder / ".obsidian").is_dir() for folder in (wiki.project.docs_dir, wiki.project.root))

    def prepare(self, path: str, markdown: str) -> str:
        document = Document(markdown, has_frontmatter=False)
        if comments := list(comment_removals(markdown, document.structure)):
            document = Document(splice(markdown, comments), has_frontmatter=False)
        in_vault = self._is_vault or is_obsidian(document.structure.prose)
        if (expanded := expand_embeds(self._wiki, path, document.text, for_site=True).text) != document.text:
            document = Document(expanded, has_frontmatter=False)
        edits = [
            edit
            for link in document.links
            if (edit := self._player(path, link, document.text) or self._link(path, link))
        ]
        edits += filter(None, (_relation_label(link, document.text) for link in document.links if link.rel))
        blocks, headings = document.structure.blocks, document.headings
        title = headings[0] if headings and headings[0].level == 1 else None
        if title and RUNS_A_SCRIPT.search(prose := document.structure.prose, title.start, title.end):
            # A title may hold a logo or an anchor, but one that would run a script is shown as it was typed.
            edits += [(at, at + 1, "&lt;") for at in range(title.start, title.end) if prose[at] == "<"]
        if banner := "\n\n".join(
            filter(None, [*self._note_banners(path), self._contradiction(path), self._banner(path)])
        ):
            at = title.end if title and title.start == blocks[0].start else 0
            edits.append((at, at, f"\n\n{banner}\n\n"))
        return respell(splice(document.text, edits), in_vault)

    def prepare_as_front_page(self, path: str, markdown: str) -> str:
        at_root = SitePages(self._wiki, lambda each: "" if each == path else self._url_of(each), self._notes_of)
        return at_root.prepare(path, markdown)

    def redirect(self, path: str) -> str | None:
        """The whole content of the page at a moved page's old address."""
        page = self._wiki.files.get(path)
        target = self._wiki.resolver.named(path, f"/{path}") if page and page.meta.redirect else None
        if not target or not target.path or target.problem:
            return None
        refresh = f'<meta http-equiv="refresh" content="0; url={self.url(path, target.path)}">'
        return f"# Moved\n\n<div>{refresh}This page is now {self.anchor(path, target.path)}.</div>\n"

    def url(self, source: str, target: str) -> str:
        """For HTML, which MkDocs does not rewrite as it does Markdown links."""
        relative = relative_path(self._url_of(source), self._url_of(target))
        return "./" if relative == "." else quote(relative)

    def anchor(self, source: str, target: str) -> str:
        return f'<a href="{self.url(source, target)}">{escape(self._wiki.title(target))}</a>'

    def _player(self, path: str, link: Link, text: str) -> Edit | None:
        # `![type:video](a.mp4)` and `![](a.pdf){ type=application/pdf }` are other plugins' embeds.
        if link.kind not in ("embed", "image") or link.label.startswith("type:") or text.startswith("{", link.end):
            return None
        target = self._wiki.resolver.resolve(path, link)
        if target.problem or not target.path or target.path not in self._wiki.attachments or is_outside(target.path):
            return None
        html = player(self.url(path, target.path), target.anchor, link.label)
        return (link.start, link.end, html) if html else None

    def _link(self, path: str, link: Link) -> Edit | None:
        target = self._wiki.resolver.resolve(path, link)
        if target.problem == "leak":
            return withhold(link)
        if link.kind not in BY_NAME and (moved := self._wiki.resolver.site_paths.moved_off_site(target.path or "")):
            return link.target_start, link.target_end, moved
        if edit := to_repository_link(self._wiki, link, target):
            return edit
        is_off_site = is_outside(target.path or next(iter(target.candidates), ""))
        if is_off_site or (target.path is None and link.kind in BY_NAME):
            title = "This file is not on the site" if is_off_site else "This link leads to no single page"
            dead = f'<span class="wikibrain-unlinked" tabindex="0" title="{title}">{label_of(link)}</span>'
            return link.start, link.end, "" if link.kind == "definition" else dead
        if link.kind == "html" and target.path and link.target[0] != "#":
            fragment = f"#{quote(target.anchor)}" if target.anchor else ""
            return link.target_start, link.target_end, self.url(path, target.path) + fragment
        if link.kind == "image" and target.path and target.path in self._wiki.files:
            # A page that could not be embedded.
            label = link.label or escape_markdown(self._wiki.title(target.path))
            return link.start, link.end, f"[{label}]({href(path, target.path, target.anchor)})"
        return to_relative_link(self._wiki, path, link, target, sizes_images=True)

    def _note_banners(self, path: str) -> list[str]:
        notes, banners = self._notes_of(path), []
        for label, is_code in (("Reported wrong", False), ("Behind the code", True)):
            if texts := summarize_notes([each for each in notes if (each.rule in CODE_RULES) == is_code], 5):
                html = "; ".join(escape(text.removeprefix("reported wrong on ").rstrip(".")) for text in texts)
                banners.append(_box("drift", label, re.sub(r"`([^`]+)`", r"<code>\1</code>", html) + "."))
        return banners

    def _contradiction(self, path: str) -> str:
        wiki = self._wiki
        if path not in wiki.contradicted:
            return ""
        # A client's page is never named on a shared one.
        near = [each for each in wiki.graph.inbound.get(path, ()) if wiki.place(each).client == wiki.place(path).client]
        others = [
            *wiki.related(path, "contradicts"),
            *(each for each in near if path in wiki.related(each, "contradicts")),
        ]
        links = ", ".join(
            self.anchor(path, each) for each in dict.fromkeys(others) if each in wiki.live and each != path
        )
        return _box("contradicted", "Contradicted", f"This page disagrees with {links}. Check which is right.")

    def _banner(self, path: str) -> str:
        wiki = self._wiki
        if (
            path not in wiki.pages
            or not wiki.files[path].readable
            or (wiki.place(path).roster and self._replaces_roster)
        ):
            return ""
        status, reason = wiki.status(path), escape(wiki.files[path].meta.retired_because)
        if status == "draft":
            return _box("draft", "Draft", "Agents are not given this page.")
        if status != "current":
            replacement = wiki.replacement(path)
            instead = f"Replaced by {self.anchor(path, replacement)}. " if replacement else ""
            because = f"{reason.rstrip('.')}. " if reason else ""
            return _box("retired", status.capitalize(), f"{instead}{because}Agents are not given this page.")
        if wiki.freshness.is_stale(path):
            due = wiki.files[path].meta.stale_after
            since = (
                f"Due for review since {due}, its <code>stale_after</code> date"
                if due and due < wiki.today
                else f"Last updated or confirmed on {wiki.freshness.updated(path)}"
            )
            return _box("stale", "Stale", f"{since}. Check it before you act on it.")
        return ""


def _relation_label(link: Link, text: str) -> Edit | None:
    """`rel:extends` after a link, as a label."""
    found = _RELATION.match(text, link.end)
    if not found or not (rel := relation_named(found["rel"])):
        return None
    return found.start("typed"), found.end(), f' <span class="wikibrain-rel">{rel.replace("-", " ")}</span>'


def _box(kind: str, label: str, html: str) -> str:
    return f'<div class="wikibrain-banner wikibrain-{kind}" role="note"><strong>{label}.</strong> {html}</div>'


def strike_through(html: str) -> str:
    """A superseded page's content, from its banner on, marked as no longer true."""
    if not (banner := _RETIRED_BANNER.search(html)):
        return html
    return f'{html[: banner.end()]}<del class="wikibrain-superseded">{html[banner.end() :]}</del>'
