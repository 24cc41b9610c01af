"""Finding a page's path from the name that a person or an agent gives."""

import os
from collections.abc import Iterable
from pathlib import Path

from ...errors import NotFoundError, WikibrainError
from ...pages.text import one_line
from ..layout import inside
from ..wiki import Wiki
from .suggest import Suggester

_MAX_NAME = 1000
_MAX_DEPTH = 50


def find_page(wiki: Wiki, name: str) -> str:
    """By its path, its path on disk, or any name that a wikilink could use. Redirects are followed.

    A page outside the wiki's scope gets the same answer as one that does not exist.
    """
    name = name.strip().removeprefix("[[").removesuffix("]]").replace("\\", "/")
    if not name.strip("#") or len(name) > _MAX_NAME or "\0" in name:
        raise NotFoundError("name a page by its path or its title")
    # Seen from the list of clients, a name may stand for any page in this scope.
    viewpoint = inside(wiki.settings.folders.clients, "?")
    path = name if name in wiki.files else _find_on_disk(wiki, name)
    target = wiki.resolver.named(viewpoint, f"/{path}" if path in wiki.files else f"/{name}")
    if target.path not in wiki.files:
        target = wiki.resolver.named(viewpoint, name)
    if target.path in wiki.files:
        return target.path
    if target.problem == "ambiguous":
        raise WikibrainError(f'"{one_line(name)}" could be {", ".join(target.candidates[:8])}; give its path')
    nearest = Suggester(wiki).nearest(viewpoint, name)
    advice = f'; did you mean "{nearest}"?' if nearest in wiki.files else ""
    raise NotFoundError(f'there is no page "{one_line(name, 200)}"{advice}')


def select_pages(wiki: Wiki, names: Iterable[str]) -> list[str]:
    """The pages among files and folders. Files outside the wiki are skipped, because git hooks pass any file."""
    selected = []
    for name in names:
        if name in wiki.files:
            selected.append(name)
        elif not wiki.scope and os.path.exists(name):
            selected += _list_files_at(wiki, _find_on_disk(wiki, name))
        else:
            # A scoped reader's name is never looked for on disk: the answer would tell what else is there.
            found = _list_files_at(wiki, _find_on_disk(wiki, name)) if wiki.scope else []
            selected += found or _list_files_at(wiki, name.strip("/")) or [find_page(wiki, name)]
    return selected


def _list_files_at(wiki: Wiki, path: str | None) -> list[str]:
    if path is None or path in wiki.files:
        return [path] if path else []
    return [each for each in wiki.files if path == "." or each.startswith(f"{path}/")]


def _find_on_disk(wiki: Wiki, name: str) -> str | None:
    docs_dir = wiki.project.docs_dir
    try:
        if wiki.scope:
            file = _resolve_up_to_docs(docs_dir, Path(os.path.abspath(name)))
        else:
            file = Path(os.path.normpath(Path(name).parent.resolve() / Path(name).name))
    except (OSError, RuntimeError, ValueError):
        return None
    if docs_dir.is_relative_to(file):
        return "."
    return file.relative_to(docs_dir).as_posix() if file.is_relative_to(docs_dir) else None


def _resolve_up_to_docs(docs_dir: Path, file: Path) -> Path:
    """Symbolic links are followed only as far as the docs folder, so nothing inside it can affect the result."""
    for folder in (*reversed(file.parents), file)[:_MAX_DEPTH]:
        if folder.resolve() == docs_dir:
            return docs_dir / file.relative_to(folder)
    return file
