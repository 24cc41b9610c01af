"""Fixes in frontmatter."""

import contextlib
from collections.abc import Iterator
from typing import Any

from ...errors import WikibrainError
from ...pages.meta.frontmatter import read_frontmatter
from ...pages.text import splice
from ..text.frontmatter import add_to_list
from ..text.line_endings import count_common_prefix
from .context import FixContext, Patch, PatchGroup


def quote_values(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    for path in context.pages_with(rule):
        document, patches = context.document(path), dict[int, Patch]()
        starts, fault = document.lines.starts, document.frontmatter.fault
        # YAML reports one fault at a time.
        while fault and fault.wrong and fault.line not in patches:
            edit = starts[fault.line - 1], starts[fault.line - 1] + len(fault.wrong), fault.right
            what = "wikilinks" if "[[" in fault.wrong else "patterns"
            patches[fault.line] = Patch(path, edit, fault.rule, f"quoted the {what}")
            fault = read_frontmatter(splice(document.text, [each.edit for each in patches.values()])).fault
        if patches and not fault:
            yield tuple(patches.values())


def add_to_lists(context: FixContext, path: str, lists: dict[str, list[Any]], rule: str, message: str) -> PatchGroup:
    """A patch that adds items to lists in the frontmatter, or none if it cannot be edited."""
    old = new = context.document(path).text
    for key, items in lists.items() if context.has_sound_frontmatter(path) else ():
        with contextlib.suppress(WikibrainError):
            new = add_to_list(new, key, items) if items else new
    # Whole lines at the start, so that the patch is reported on the line that it changes.
    start = old.rfind("\n", 0, count_common_prefix(old, new)) + 1
    same = count_common_prefix(old[start:][::-1], new[start:][::-1])
    return (Patch(path, (start, len(old) - same, new[start : len(new) - same]), rule, message),) if new != old else ()
