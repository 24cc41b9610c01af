"""The last survey's results, and whether they are still current. Nothing here runs git."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ...state.cache import read_cache, write_cache
from ..wiki import Wiki
from .model import Drift


class PageDrift(Struct, frozen=True, array_like=True, gc=False):
    sha256: str
    # Stands for the state of its repositories. Empty for a page that was not checked.
    state: str = ""
    drift: tuple[Drift, ...] = ()
    # The root of each repository that it depends on, and what `read_head` gave.
    heads: tuple[tuple[str, str], ...] = ()


def read_results(wiki: Wiki) -> dict[str, PageDrift]:
    return read_cache(wiki.project.cache_dir / "drift", dict[str, PageDrift]) or {}


def write_results(wiki: Wiki, results: dict[str, PageDrift]) -> None:
    write_cache(wiki.project.cache_dir / "drift", results)


def find_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def has_code(wiki: Wiki) -> bool:
    settings = wiki.settings
    is_set = settings.code or any(each.code for each in settings.paths.values())
    return wiki.project.known_dates is None and bool(is_set or find_root(wiki.project.docs_dir))


def read_head(root: Path) -> str:
    """Something that changes whenever `HEAD` moves."""
    folder, parts = root / ".git", []
    with suppress(OSError, ValueError):
        if folder.is_file():  # a worktree or a submodule
            folder = root / folder.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        parts.append(head := (folder / "HEAD").read_text(encoding="utf-8").strip())
        if (folder / "commondir").is_file():
            folder /= (folder / "commondir").read_text(encoding="utf-8").strip()
        for name in (head.removeprefix("ref: "), "packed-refs", "reftable/tables.list"):
            if (file := folder / name).is_file():
                status = file.stat()
                parts.append(f"{status.st_mtime_ns}:{status.st_ino}")
    return " ".join(parts)
