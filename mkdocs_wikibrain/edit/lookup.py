"""Finding the one page that a write names."""

import re

from ..errors import NotFoundError, WikibrainError
from ..pages.text import first_few, one_line
from ..wiki.layout import stem_of
from ..wiki.links.lookup import find_page
from ..wiki.text.sections import name_key
from ..wiki.wiki import Wiki


def list_name_keys(wiki: Wiki, path: str) -> set[tuple[str, ...]]:
    meta = wiki.files[path].meta
    return {name_key(name) for name in (meta.title, *meta.aliases) if name}


def find_unique_page(wiki: Wiki, name: str) -> str:
    """Resolve a name to exactly one page. Unlike a read, a write never settles for the likeliest match."""
    bare = name.strip().removeprefix("[[").removesuffix("]]")
    key = name_key(bare)
    is_path = bare in wiki.files or f"{bare}.md" in wiki.files
    titled = [] if is_path else [path for path in wiki.live if key in list_name_keys(wiki, path)]
    if "#" in bare and len(titled) == 1:
        return titled[0]
    path = find_page(wiki, name)
    if "#" in bare and not is_path and not titled and key not in list_name_keys(wiki, path):
        raise WikibrainError(f'"{one_line(bare, 200)}" names a part of {path}; give the page and the section apart')
    if is_path or (not titled and re.search(r"[/\\]|\.md$", bare)):
        return path
    if len(candidates := sorted({path, *titled})) > 1:
        raise WikibrainError(f'"{one_line(bare, 200)}" could be {first_few(candidates, 8)}; give its path')
    signs = [token for token in key if not token[0].isalnum()]
    if signs and key not in list_name_keys(wiki, path) | {name_key(stem_of(path))}:
        raise NotFoundError(f'there is no page "{one_line(bare, 200)}"; did you mean "{path}"?')
    return path
