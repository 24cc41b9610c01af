"""Where a new file goes, and whether a path may be written at all."""

import itertools
import os
import re
import unicodedata

from ...errors import ConflictError, ForbiddenError, WikibrainError, did_you_mean
from ...pages.text import one_line
from ...wiki.layout import MARKDOWN_SUFFIXES, inside, is_index
from ...wiki.wiki import Wiki
from ..actor import Actor

_RESERVED_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.I)
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*\\#\[\]]|(?:^|/)[./ ]|[. ](?:/|$)')


def slugify(title: str) -> str:
    """A readable file name in any script: `C++ style` is `cpp-style` and `C# style` is `c-sharp-style`."""
    text = unicodedata.normalize("NFKC", title).lower().replace("++", "pp").replace("'", "").replace("’", "")
    text = re.sub(r"(?<=\w)#", "-sharp", text)
    kept = "".join(each if unicodedata.category(each)[0] in "LNM" else "-" for each in text)
    slug = re.sub("-+", "-", kept).strip("-").encode()[:100].decode(errors="ignore").strip("-") or "page"
    is_special = _RESERVED_ON_WINDOWS.fullmatch(slug) or slug in ("index", "readme", "log", "lint-report", "brand")
    return f"{slug}-page" if is_special else slug


def find_category_folder(wiki: Wiki, category: str, client: str | None) -> str:
    """The folder in which the preset keeps pages of a category."""
    homes = wiki.project.preset.homes
    if category not in homes:
        advice = did_you_mean(category, homes) or f"; choose from {', '.join(sorted(homes))}"
        raise WikibrainError(f'there is no category "{one_line(category, 60)}"{advice}')
    layer, _, rest = homes[category].partition("/")
    if layer in ("company", "development"):
        return inside(wiki.layout.client_folder(client) or getattr(wiki.settings.folders, layer), rest)
    return inside(wiki.layout.client_folder(client), homes[category]).rstrip("/")


def find_free_path(wiki: Wiki, folder: str, slug: str) -> str:
    preset = wiki.project.preset
    names = itertools.chain([slug], (f"{slug}-{number}" for number in itertools.count(2)))
    paths = (
        inside(folder, f"{name}/{preset.index_name}" if preset.pages_are_folders else f"{name}.md") for name in names
    )
    return next(path for path in paths if not find_occupant(wiki, path) and not wiki.place(path).record)


def check_new_path(wiki: Wiki, actor: Actor, written: str, replaces: str = "") -> str:
    """Validate and normalise the path of a new page. It may be occupied only by `replaces`, or a redirect to it."""
    path = unicodedata.normalize("NFC", written.strip()).removeprefix("./")
    if not path.endswith(MARKDOWN_SUFFIXES):
        preset = wiki.project.preset
        path = f"{path}/{preset.index_name}" if preset.pages_are_folders else f"{path}.md"
    parts = path.split("/")
    if (
        _UNSAFE.search(path)
        or any(_RESERVED_ON_WINDOWS.fullmatch(part) or len(part.encode()) > 200 for part in parts)
        or len(path) > 900
    ):
        raise WikibrainError(
            f'"{one_line(written, 100)}" is not a safe path; give one from the docs folder, with / and no ..'
        )
    place, site = wiki.place(path), wiki.project.site
    check_in_scope(wiki, actor, path)
    for folder in ("/".join(parts[:depth]) for depth in range(1, len(parts))):
        if folder in wiki.files or folder in wiki.attachments:
            raise ConflictError(f"{folder} is a file, not a folder; choose another path")
    if place.record:
        raise ForbiddenError(f"{path} would be a record, not a page, and records are not edited")
    if site.is_mkdocs and (site.excluded.match(path, default=parts[0] == "templates") or site.drafts.match(path)):
        raise WikibrainError(f"{path} is left out of the wiki by exclude_docs or draft_docs; choose another path")
    if (taken := find_occupant(wiki, path)) and wiki.resolver.named(taken, f"/{taken}").path != (replaces or None):
        raise ConflictError(f"{taken} already exists; update it, or choose another path")
    return path


def check_in_scope(wiki: Wiki, actor: Actor, path: str) -> None:
    """Call this before looking at the path, so that the error does not reveal whether a file is there."""
    if not actor.sees(wiki, path):
        raise ForbiddenError(f"{one_line(path, 100)} is outside what this writer may see")


def find_occupant(wiki: Wiki, path: str) -> str | None:
    """A file that a new one would overwrite: on a file system that ignores case, or at its address on the site."""
    bare = path.rpartition("/")[0] if is_index(path) else path.rpartition(".")[0]
    colliding = {path.lower(), *(f"{bare}{ending}".lower() for ending in (".md", "/index.md", "/readme.md"))}
    found = next((each for each in (path, *wiki.files) if each.lower() in colliding and each in wiki.files), None)
    return found or (path if path in wiki.left_out or path in wiki.leaks else None)


def check_no_symlink(wiki: Wiki, path: str) -> None:
    file = os.path.normpath(wiki.project.docs_dir / path)
    if os.path.realpath(file) != file:
        raise ForbiddenError(f"{path} is reached through a symbolic link, and nothing is written through one")
