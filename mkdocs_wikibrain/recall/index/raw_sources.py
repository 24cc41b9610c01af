"""The raw copy behind an ingested source's page. A search for any of its words finds that page."""

from ...errors import NotFoundError
from ...pages.safety.hidden import visible_text
from ...pages.safety.secrets import redact_secrets
from ...pages.text import MAX_PAGE_BYTES, normalise_line_ends
from ...wiki.wiki import Wiki


def read_raw_source(wiki: Wiki, path: str) -> tuple[int, str]:
    """The line of a source's page that cites its raw copy, and that copy's text. Empty for any other page."""
    # Other pages cite the copy too, but each is about only a part of it.
    for link, target in wiki.links(path) if "/sources/" in f"/{path}" else ():
        if link.rel == "source" and target.path and not target.problem and wiki.place(target.path).raw:
            try:
                data = wiki.store.data(target.path) if target.path.endswith((".md", ".txt")) else b""
            except NotFoundError:
                continue
            text = normalise_line_ends(data.decode("utf-8-sig", "replace"))
            return link.line, redact_secrets(visible_text(text))[0] if len(data) <= MAX_PAGE_BYTES else text
    return 0, ""
