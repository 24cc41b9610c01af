"""The fix for a line that is nearly a field."""

import re
from collections.abc import Iterator
from operator import attrgetter

from ...pages.parse import parse_page
from ...pages.text import splice
from ...wiki.links.rewrite import Edit
from .context import FixContext, PatchGroup, find_respellings

# Metadata that decides who is given a page, and how far it is trusted.
_GET_TRUST_METADATA = attrgetter("status", "agents", "scope", "priority", "confidence", "sources", "stale_after")
_HEADER_KEY = re.compile(r"^\W*(?:status|agents|scope|priority|confidence|sources|stale.after)\W*[:：]", re.I | re.M)


def respell_keys(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    for path in context.pages_with(rule):
        document, trust = context.document(path), _GET_TRUST_METADATA(context.wiki.files[path].meta)
        made: list[Edit] = []
        for patch in find_respellings(context, path, rule, "respelled the key"):
            # Above the first section, "Status: deprecated" in capitals would retire the page that it only describes.
            if patch.edit[0] < document.header.end and _HEADER_KEY.search(document.text, 0, document.header.end):
                after = parse_page(path, splice(document.text[: document.header.end], [*made, patch.edit]).encode())
                if _GET_TRUST_METADATA(after.meta) != trust:
                    continue
                made.append(patch.edit)
            yield (patch,)
