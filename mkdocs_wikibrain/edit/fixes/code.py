"""Following the renames of the files that a page names."""

import re
from collections.abc import Iterator

from ...wiki.code.drift import survey
from ...wiki.code.model import Drift
from ...wiki.links.rewrite import Edit
from ..text.links import repoint_link
from .context import FixContext, Patch, PatchGroup


def follow_renames(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    for path in context.pages_with(rule):
        for drift in survey(context.wiki).drift.get(path, ()):
            if drift.renamed_to and context.is_found(rule, path, drift.line):
                edits = _find_edits(context, path, drift)
                if group := tuple(Patch(path, each, rule, "followed a file's rename") for each in edits):
                    yield group


def _find_edits(context: FixContext, path: str, drift: Drift) -> Iterator[Edit]:
    document, reference = context.document(path), drift.reference
    if reference.linked:
        for link in context.links(path):
            if (link.line, link.target) == (reference.line, reference.text) and link.kind != "reference":
                yield repoint_link(context.wiki, path, link, drift.renamed_to)
    # In a command or in frontmatter, a name with a space or a quote in it would mean something else.
    elif re.fullmatch(r"[\w./@+-]+", drift.renamed_to):
        start, end = document.lines.starts[reference.line - 1 : reference.line + 1]
        name = re.compile(rf"(?<![\w./-]){re.escape(reference.name)}(?![\w/-]|\.\w)")
        for found in name.finditer(document.text, start, end):
            if not any(link.target_start <= found.start() < link.target_end for link in document.links):
                yield found.start(), found.end(), drift.renamed_to
