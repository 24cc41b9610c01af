"""The fix for a tag's spelling."""

import re
from collections.abc import Iterator

from ...lint.rules.metadata import normalize_tag
from .context import FixContext, Patch, PatchGroup


def respell_tags(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    vague = {"", *map(normalize_tag, context.wiki.settings.vague_tags)}
    for path in filter(context.has_sound_frontmatter, context.pages_with(rule)):
        document = context.document(path)
        values = {key.lower(): value for key, value in (document.header.values | document.frontmatter.values).items()}
        for tag in context.wiki.files[path].meta.tags if "tags" in values else ():
            if (normal := normalize_tag(tag)) != tag and normal not in vague:
                written = re.compile(
                    rf"""(?:^|[\[,"'#:]|[-*] )[ \t]*({re.escape(tag)})(?=[ \t]*(?:[\],"'#|]|$))""", re.M
                )
                start = document.text.rfind("\n", 0, values["tags"].start) + 1
                for found in written.finditer(document.text, start, values["tags"].end):
                    yield (Patch(path, (*found.span(1), normal), rule, "respelled a tag"),)
