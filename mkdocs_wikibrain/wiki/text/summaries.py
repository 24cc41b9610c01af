"""After a hand edit, the files still hold a page's old derived summary. Readers are given the current one."""

import json
import re
from collections.abc import Iterable

from ...pages.text import escape_markdown, one_line, splice
from ..layout import is_index
from ..links.paths import href
from ..wiki import Wiki

# An index's line for a page, up to the end of its link.
ENTRY = re.compile(r"- \[(?:\\.|[^\]\\])*\]\(([^)\s]*)\)")
_LIST = re.compile(r"^<!-- wikibrain:pages -->$.*?^<!-- /wikibrain:pages -->", re.M | re.S)


def entry_description(summary: str) -> str:
    """What follows the link in an index's line."""
    return f": {escape_markdown(one_line(summary, 200))}" if summary else ""


def outdated_summaries(wiki: Wiki) -> list[str]:
    return [path for path, page in wiki.pages.items() if page.meta.outdated_summary is not None]


def drafts_of(wiki: Wiki, paths: Iterable[str | None]) -> list[str]:
    return [path for path in paths if path in wiki.pages and path and wiki.files[path].meta.status == "draft"]


def without_entries(index: str, text: str, paths: Iterable[str], *, keeps_links: bool = False) -> str:
    """An index's text with no line for these pages in its generated list, or with only the lines' links."""
    addresses = {href(index, path) for path in paths}

    def rewrite(line: re.Match[str]) -> str:
        if (entry := ENTRY.match(line[0])) and entry[1] in addresses:
            return f"{entry[0]}\n" if keeps_links else ""
        return line[0]

    return _LIST.sub(lambda listing: re.sub(r".+\n", rewrite, listing[0]), text) if addresses else text


def find_repeated_entries(wiki: Wiki, path: str) -> list[int]:
    """The lines of an index's list that repeat an earlier line's page. A merge by union keeps the old and the new."""
    targets = [target.path for _, target in wiki.links(path)] if is_index(path) else []
    return [] if len(set(targets)) == len(targets) else find_repeated_lines(wiki.store.text(path))


def find_repeated_lines(text: str) -> list[int]:
    seen, repeated, is_in_list = set(), [], False
    for number, line in enumerate(text.split("\n"), 1):
        if line.endswith("wikibrain:pages -->"):
            is_in_list = "/" not in line
        elif is_in_list and (entry := ENTRY.match(line)):
            repeated += [number] if entry[1] in seen else []
            seen.add(entry[1])
    return repeated


def with_current_summaries(wiki: Wiki, path: str, text: str) -> str:
    """In the page's frontmatter, and in the lines that list other pages. Each line keeps its number."""
    if (page := wiki.files.get(path)) and page.meta.outdated_summary is not None:
        text = _refresh_own_summary(text)
    for _, target in wiki.links(path) if page and "wikibrain:pages" in text else ():
        if (listed := wiki.files.get(target.path or "")) and (old := listed.meta.outdated_summary):
            link, is_safe = f"]({href(path, listed.path)})", not any(to.problem for _, to in wiki.links(listed.path))
            # The new summary may repeat a link that is withheld.
            new = entry_description(listed.meta.summary) if is_safe else ""
            text = text.replace(f"{link}{entry_description(old)}\n", f"{link}{new}\n")
    if page and "wikibrain:pages" in text:
        # A line's description is the page's own words, which a draft does not give away.
        text = without_entries(path, text, drafts_of(wiki, (to.path for _, to in wiki.links(path))), keeps_links=True)
    return text


def _refresh_own_summary(text: str) -> str:
    from ...pages.meta.summary import ORIGIN_KEY, current_summary, origin_of
    from ...pages.parse import Document

    document = Document(text)
    values, summary = document.frontmatter.values, current_summary(document)
    if summary is None or "summary" not in values:
        return text
    new = {"summary": json.dumps(summary, ensure_ascii=False), ORIGIN_KEY: origin_of("body", summary)}
    spans = {key: (values[key].start, values[key].end) for key in new}
    return splice(text, [(*span, new[key] + "\n" * text.count("\n", *span)) for key, span in spans.items()])
