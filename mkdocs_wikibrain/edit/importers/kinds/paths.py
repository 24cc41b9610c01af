"""What the kinds of source share in reading a path."""

from pathlib import PurePosixPath

Parts = tuple[str, ...]


def split_at(path: PurePosixPath, *folders: str) -> tuple[Parts, Parts] | None:
    """The folders above these ones, and the page's name below them. None if the file is not in them."""
    parts, size = path.parent.parts, len(folders)
    for at in range(len(parts)):
        if tuple(part.lower() for part in parts[at : at + size]) == folders:
            return parts[:at], (*parts[at + size :], page_stem(path))
    return None


def split_at_any(path: PurePosixPath, names: tuple[str, ...]) -> Parts | None:
    """The page's name below the first of these folders that the file is in."""
    return next((found[1] for name in names if (found := split_at(path, name))), None)


def page_stem(path: PurePosixPath) -> str:
    return "index" if path.stem.lower() in ("readme", "index", "_index") else path.stem
