"""The token counts of whole pages, cached so that a build after a small change counts few."""

from collections.abc import Sequence

from ...pages.tokenizer import count_tokens
from ..per_page import OnePage, per_page
from ..wiki import Wiki


def token_counts(wiki: Wiki, paths: Sequence[str]) -> dict[str, int]:
    return dict.fromkeys(paths, 0) | _count_page(wiki, [wiki.files[path] for path in paths])


@per_page(int)
def _count_page(page: OnePage) -> int:
    return count_tokens(page.read_text())
