"""The files that a caller names, as paths from the root of the agent's repository."""

from collections.abc import Iterable
from pathlib import Path

from ...errors import WikibrainError
from ...pages.text import one_line
from ...triggers.globs import MAX_PATH, normalize_path, relative_path


def repository_paths(files: Iterable[str], project_root: Path) -> tuple[tuple[str, ...], list[str]]:
    """The paths, and a warning for each file that is outside.

    An absolute path is looked for in the repository of the current folder, and then in that of the wiki.
    """
    paths, warnings = [], []
    for file in dict.fromkeys(filter(None, map(str, files))):
        if len(file) > MAX_PATH:
            raise WikibrainError(f"the file's path is past the limit of {MAX_PATH:,} characters")
        if Path(file).is_absolute():
            roots = map(_repository_root, (Path.cwd(), project_root))
            path = next(filter(None, (relative_path(file, str(root)) for root in roots)), "")
        else:
            path = normalize_path(file)
        if path:
            paths.append(path)
        else:
            warnings.append(f'"{one_line(file, 200)}" is not in the repository; give its path from the root')
    return tuple(paths), warnings


def _repository_root(folder: Path) -> Path:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
