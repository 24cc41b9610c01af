"""llms.txt: the manifest's pages as a list that a model can read (llmstxt.org)."""

from ..pages.text import escape_markdown, one_line
from ..settings.site import Site
from ..wiki.layout import MANIFEST_NAME
from .manifest import Manifest


def llms_txt(site: Site, manifest: Manifest) -> str:
    sections: dict[str, list[str]] = {}
    for page in manifest.pages:
        notes = " ".join(filter(None, [escape_markdown(page.summary), "(stale)" if page.stale else ""]))
        entry = f"- [{escape_markdown(page.title)}]({page.markdown})" + (f": {notes}" if notes else "")
        sections.setdefault((page.layer or "pages").capitalize(), []).append(entry)
    parts = [
        f"# {one_line(site.name)}",
        f"> {one_line(site.description) or 'A wiki for people and AI agents.'}",
        f"Token counts, dates and a reading list for each agent are in [{MANIFEST_NAME}]({MANIFEST_NAME}).",
        *(f"## {name}\n\n" + "\n".join(entries) for name, entries in sorted(sections.items())),
    ]
    return "\n\n".join(parts) + "\n"
