"""What a page compiled from sources must have: a review mark, a confidence, and sections that own up to its limits."""

from ..pages.parse import Document
from ..pages.text import escape_markdown
from ..wiki.names import loose
from ..wiki.paths import markdown_link
from ..wiki.wiki import Wiki
from .changeset import Changeset
from .content import appended, heading
from .metadata import set_key

_EMPTY = "None recorded yet."


def as_generated(wiki: Wiki, path: str, text: str, sources: tuple[str, ...], earlier: str = "") -> str:
    """The text with whatever it lacks: a section as it was in the `earlier` text, or else saying that it is empty."""
    document, old = Document(text), Document(earlier)
    present = {loose(each.text) for each in document.headings}
    for name in wiki.project.preset.generated_sections:
        if loose(name) not in present:
            text = appended(text, _section_of(old, name) or _new_section(wiki, path, name, sources))
    if "confidence" not in document.frontmatter.values:
        text = set_key(text, "confidence", "medium" if len(sources) > 1 else "low")
    return text if "explored" in document.frontmatter.values else set_key(text, "explored", False)


def _section_of(document: Document, name: str) -> str:
    for index, found in enumerate(document.headings):
        if loose(found.text) == loose(name):
            end = next((each.start for each in document.headings[index + 1 :] if each.level <= found.level), None)
            return document.text[found.start : end].rstrip()
    return ""


def _new_section(wiki: Wiki, path: str, name: str, sources: tuple[str, ...]) -> str:
    if name != "Sources":
        return f"{heading(wiki, name)}\n\n{_EMPTY}"
    files = {source: wiki.resolver.named(path, source).path for source in sources}
    raw = {source: file for source, file in files.items() if file and wiki.place(file).raw}
    lines = [f"- {markdown_link(path, raw[each], each) if each in raw else escape_markdown(each)}" for each in sources]
    # Written straight into the wiki, the page has nothing in raw/ to link to, and says so.
    note = "" if raw else " <!-- wikibrain: disable-line missing-section -->"
    return f"{heading(wiki, name)}{note}\n\n" + "\n".join(lines or [_EMPTY])


def keep_sections(changes: Changeset, path: str) -> None:
    """An update that replaces a generated page's body does not take those sections with it."""
    before = changes.before
    if before.is_generated(path) and before.files[path].meta.explored is not None:
        old = before.text(path)
        if all(_section_of(Document(old), name) for name in before.project.preset.generated_sections):
            changes.put(path, as_generated(changes.wiki, path, changes.text(path), (), old))
