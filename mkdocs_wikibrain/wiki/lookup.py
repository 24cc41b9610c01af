"""From what a person or an agent calls a page to its path."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import NotFoundError, WikibrainError
from ..pages.text import one_line
from .layout import inside
from .suggest import Suggester
from .wiki import Wiki

_MAX_NAME = 1000


def find_page(wiki: Wiki, name: str) -> str:
    """By its path, its path on disk, or any name that a wikilink could use. Redirects are followed.

    A page outside the wiki's scope gets the same answer as one that does not exist.
    """
    name = name.strip().removeprefix("[[").removesuffix("]]").replace("\\", "/")
    if not name.strip("#") or len(name) > _MAX_NAME or "\0" in name:
        raise NotFoundError("name a page by its path or its title")
    # Seen from the list of clients, a name may stand for any page in this scope.
    viewpoint = inside(wiki.settings.folders.clients, "?")
    path = name if name in wiki.files else _on_disk(wiki, name)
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
    """The pages among files and folders. A file that is no part of the wiki is passed over, as hooks hand in any."""
    selected = []
    for name in names:
        path = name.strip("/") if name in wiki.files or not os.path.exists(name) else _on_disk(wiki, name)
        prefix = "" if path == "." else f"{path}/"
        if path in wiki.files:
            selected.append(path)
        elif path is not None and (below := [each for each in wiki.files if each.startswith(prefix)]):
            selected += below
        elif wiki.scope or not os.path.exists(name):
            selected.append(find_page(wiki, name))
    return selected


def _on_disk(wiki: Wiki, name: str) -> str | None:
    try:
        file = Path(os.path.normpath(Path(name).parent.resolve() / Path(name).name))
    except (OSError, RuntimeError):
        return None
    docs_dir = wiki.project.docs_dir
    if docs_dir.is_relative_to(file):
        return "."
    return file.relative_to(docs_dir).as_posix() if file.is_relative_to(docs_dir) else None
