"""What a page compiled from sources must have: a review flag, a confidence, and sections on its limitations."""

from ...pages.parse import parse_page
from ...pages.text import escape_markdown
from ...wiki.links.paths import markdown_link
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from .body import EMPTY, append_block, format_heading, section_span
from .frontmatter import set_key


def complete_compiled_page(wiki: Wiki, path: str, text: str, sources: tuple[str, ...], earlier: str = "") -> str:
    """Add what the page lacks. A missing section is restored from the `earlier` text, or else gets a placeholder."""
    for name in wiki.project.preset.generated_sections:
        if not section_span(text, name):
            old = section_span(earlier, name)
            text = append_block(
                text, earlier[old[0] : old[2]].rstrip() if old else _compose_section(wiki, path, name, sources)
            )
    meta = parse_page(path, text.encode()).meta
    if meta.confidence is None:
        text = set_key(text, "confidence", "medium" if len(sources) > 1 else "low")
    return set_key(text, "explored", False) if meta.explored is None else text


def _compose_section(wiki: Wiki, path: str, name: str, sources: tuple[str, ...]) -> str:
    if name != "Sources":
        return f"{format_heading(wiki, name)}\n\n{EMPTY}"
    files = {source: wiki.resolver.named(path, source).path for source in sources}
    raw = {source: file for source, file in files.items() if file and wiki.place(file).raw}
    lines = [f"- {markdown_link(path, raw[each], each) if each in raw else escape_markdown(each)}" for each in sources]
    # Written straight into the wiki, the page has nothing in raw/ to link to, and says so.
    note = "" if raw else " <!-- wikibrain-disable-line missing-section -->"
    return f"{format_heading(wiki, name)}{note}\n\n" + "\n".join(lines or [EMPTY])


def keep_sections(changes: Changeset, path: str) -> None:
    """Restore the required sections of a generated page after an update replaces its body."""
    before = changes.before
    if before.is_generated(path) and before.files[path].meta.explored is not None:
        old = before.store.text(path)
        if all(section_span(old, name) for name in before.project.preset.generated_sections):
            changes.put(path, complete_compiled_page(changes.wiki, path, changes.text(path), (), old))
