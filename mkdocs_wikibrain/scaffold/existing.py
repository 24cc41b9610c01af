"""The mkdocs.yml for a folder that already holds Markdown."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..settings.project import Project
from ..settings.validation import parse_settings
from ..wiki.layout import MARKDOWN_SUFFIXES, stem_of
from ..wiki.loading.loader import Loader
from ..wiki.wiki import Wiki

# Any repository has these, so they do not make it a wiki.
_ABOUT_THE_CODE = re.compile(
    r"readme|change(?:log|s)|history|news|licen[sc]e|contributing|code.of.conduct|security|authors|claude|agents|gemini",
    re.I,
)
_SHOWN = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|pdf|mp[34]|m4a|ogg|wav|webm|mov)$", re.I)
_INSTALLED = frozenset({"node_modules", "site-packages", "vendor"})


def find_docs_dir(folder: Path) -> str | None:
    """The folder's pages: `.`, the name of a folder in it, or None if it has none."""
    if (folder / ".obsidian").is_dir():
        return "."
    pages = [
        path for path in _list_pages(folder) if path.startswith("docs/") or not _ABOUT_THE_CODE.fullmatch(stem_of(path))
    ]
    tops = {path.partition("/")[0] if "/" in path else "." for path in pages}
    if vaults := [top for top in sorted(tops) if (folder / top / ".obsidian").is_dir()]:
        return vaults[0] if len(vaults) == 1 else "."
    if "docs" in tops and 2 * sum(path.startswith("docs/") for path in pages) >= len(pages):
        return "docs"
    return next((name for name in ("doc", "wiki") if tops == {name}), ".") if tops else None


def _list_pages(folder: Path) -> Iterator[str]:
    for location, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in _INSTALLED]
        above = Path(location).relative_to(folder)
        yield from ((above / name).as_posix() for name in names if name.endswith(MARKDOWN_SUFFIXES) and name[0] != ".")


def adapt_config(config: str, folder: Path, docs_dir: str) -> str:
    """The starters' mkdocs.yml, with what this folder needs."""
    docs = (folder / docs_dir).resolve()
    wiki = Loader(Project(docs, docs, parse_settings({"preset": "open"}, docs))).load()
    is_vault = (docs / ".obsidian").is_dir()
    places = [] if docs_dir == "docs" else [f"docs_dir: {json.dumps(docs_dir, ensure_ascii=False)}"]
    excluded = [
        f"/{_escape(name)}/" for name in [_read_setting(docs, "templates", "folder")] if isinstance(name, str) and name
    ]
    if docs_dir == ".":
        places.append("site_dir: .site  # hidden, so that it is not taken for more pages")
        excluded += ["/mkdocs.yml", *(f"{name}/" for name in sorted(_INSTALLED) if (docs / name).is_dir())]
        excluded += [f"/{_escape(name)}" for name in _list_unrelated(wiki)]
    if any(path.startswith("templates/") for path in wiki.files):
        # MkDocs leaves this folder out unless it is told otherwise.
        excluded[:0] = ["!/templates/"]
    extensions = ["footnotes", "pymdownx.details"]
    if is_vault:
        extensions += ["sane_lists", "pymdownx.saneheaders  # a line that starts with a #tag is no heading"]
    if is_vault and not _read_setting(docs, "app", "strictLineBreaks"):
        extensions.append("nl2br  # a line break is shown, as in Obsidian")
    has_dead_links = any(target.problem == "missing" for path in wiki.files for _, target in wiki.links(path))
    lenient = [
        "      # Some links lead to no page yet. Once they do, remove this rule.",
        "      rules: {broken-link: warning}",
    ]
    added = {
        "      preset: @PRESET@\n": lenient if has_dead_links else [],
        "site_name: @NAME@\n": places,
        "  - attr_list\n": [f"  - {name}" for name in extensions],
        "  **/clients/**\n": [f"  {line}" for line in excluded],
    }
    for line, more in added.items():
        config = config.replace(line, line + "".join(f"{each}\n" for each in more))
    return config


def _list_unrelated(wiki: Wiki) -> list[str]:
    """The files and folders at the top that hold no page, picture or linked file, such as code."""
    linked = {target.path for path in wiki.files for _, target in wiki.links(path) if target.path}
    wanted = {path.partition("/")[0] for path in (*wiki.files, *linked, *filter(_SHOWN.search, wiki.attachments))}
    return sorted({path.partition("/")[0] for path in wiki.attachments} - wanted - {".."})


def _escape(name: str) -> str:
    """A name as a line of exclude_docs."""
    return re.sub(r"[\\*?\[\]]", r"\\\g<0>", re.sub(r"[^\S ]", "", name.strip("/")))


def _read_setting(vault: Path, file: str, key: str) -> object:
    with contextlib.suppress(OSError, ValueError, AttributeError):
        return json.loads((vault / ".obsidian" / f"{file}.json").read_bytes()).get(key)
    return None
