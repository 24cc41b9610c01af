"""The token counts of whole pages, cached so that a lint after a small change need not load the tokenizer."""

from collections.abc import Sequence

from ...pages.tokenizer import count_each
from ...state.cache import read_cache, write_cache
from ..wiki import Wiki


def token_counts(wiki: Wiki, paths: Sequence[str]) -> dict[str, int]:
    if not paths:
        return {}
    cache_file = wiki.project.cache_dir / "sizes"
    known: dict[str, tuple[str, int]] = read_cache(cache_file, dict[str, tuple[str, int]]) or {}
    if new := [path for path in paths if known.get(path, ("",))[0] != wiki.files[path].sha256]:
        for path, tokens in zip(new, count_each([wiki.store.text(path) for path in new]), strict=True):
            known[path] = wiki.files[path].sha256, tokens
        write_cache(cache_file, known)
    return {path: known[path][1] for path in paths}
