"""The fix for a derived summary that is out of date."""

from collections.abc import Collection

from ..changeset import Changeset
from ..text.derived import refresh_summaries
from .context import Fix


def fix_summaries(changes: Changeset, paths: Collection[str] | None, rule: str) -> list[Fix]:
    """Staged directly, without a trial, as every write does."""
    return [
        Fix(rule, path, changes.wiki.files[path].line_of("summary"), "derived the summary again")
        for path in refresh_summaries(changes, paths)
    ]
