"""`wikibrain export`: the published wiki as a project that a generator with no plugins can build."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from importlib.resources import files as package_files
from pathlib import Path, PurePosixPath
from typing import Any

from ..errors import WikibrainError
from ..lint.finding import Finding
from ..publish.leaks import LeakCheck
from ..publish.output import agent_files, write_files
from ..publish.publication import Publication
from ..render.front_page import FRONT_PAGE, contents_page, find_home
from ..wiki.layout import LLMS_NAME, name_of
from ..wiki.links.repository import is_outside
from ..wiki.wiki import Wiki
from .export_config import STYLESHEET, build_config, dump_config, prune_nav_file
from .export_folder import read_record, replace_files
from .export_pages import ExportedPages

# A generator renders every `.md` file, and copies any other.
AGENTS_SUFFIX = ".txt"


def export_project(wiki: Wiki, findings: list[Finding], folder: Path) -> list[str]:
    """Returns the paths written. Nothing is, unless all of it passes the check for leaks."""
    folder = folder.expanduser().resolve()
    try:
        earlier = read_record(folder, wiki.project.docs_dir)
        publication = Publication(wiki)
        drafts = [path for path in wiki.pages if wiki.status(path) == "draft"]
        if unpublished := _list_unpublished(wiki, drafts):
            publication = publication.without(unpublished)
        with tempfile.TemporaryDirectory(prefix="wikibrain-export-") as staging:
            paths = _stage(publication, [each for each in findings if each.path not in unpublished], Path(staging))
            replace_files(folder, earlier, Path(staging), paths)
    except OSError as error:
        raise WikibrainError(f"{error.filename or folder}: cannot be exported: {error.strerror or error}") from None
    return paths


def _list_unpublished(wiki: Wiki, drafts: list[str]) -> list[str]:
    """The drafts, and the attachments that only they show."""

    def linked_from(pages: Iterable[str]) -> set[str]:
        return {target.path or "" for page in pages for _, target in wiki.links(page)} & wiki.attachments

    private = linked_from(drafts)
    if private:
        private -= linked_from(wiki.files.keys() - set(drafts))
    return [*drafts, *private, *(path for path, why in wiki.left_out.items() if why == "draft_docs")]


def _check_in_project(wiki: Wiki, files: Iterable[Path]) -> None:
    homes = (wiki.project.docs_dir, wiki.project.root, wiki.resolver.repository.root)
    for file in files:
        if not any(map(file.resolve().is_relative_to, homes)):
            raise WikibrainError(f"{file} leads outside the project, so nothing was written; copy it in, or exclude it")


def _stage(publication: Publication, findings: list[Finding], staging: Path) -> list[str]:
    wiki = publication.source
    shown = dict.fromkeys(filter(publication.shows, wiki.files))
    exporter = ExportedPages(publication, shown)
    pages = {path: exporter.export(path) for path in shown}
    if not wiki.project.site.plugins.i18n and not {FRONT_PAGE, "README.md"} & pages.keys():
        live = [path for path in publication.visible.live if path in shown]
        home = find_home(wiki, live)
        pages[FRONT_PAGE] = pages[home] if home else contents_page(publication.visible, live)
    config = build_config(publication, pages.values())
    docs = {path: text.encode() for path, text in pages.items()}
    docs[STYLESHEET] = (package_files("mkdocs_wikibrain.render") / "assets" / name_of(STYLESHEET)).read_bytes()
    docs |= agent_files(publication, findings, AGENTS_SUFFIX)
    for blog in wiki.project.site.plugins.blogs:
        # The blog moves its posts' other files up into its own folder. These copies land where the manifest says.
        for path in [path for path in docs if path.startswith(f"{blog.posts}/") and path.endswith(AGENTS_SUFFIX)]:
            docs[f"{blog.posts}/{path.removeprefix(f'{blog.folder}/')}"] = docs[path]
    if wiki.project.site.plugins.writes_llms_txt:
        docs.pop(LLMS_NAME, None)
    copies = {f"docs/{path}": wiki.project.docs_dir / path for path in _list_attachments(publication)}
    for path in [path for path in copies if name_of(path) == wiki.project.site.plugins.nav_file]:
        docs[path.removeprefix("docs/")] = prune_nav_file(publication, copies.pop(path))
    # Unlike the wiki's own attachments, these could be copies of anything.
    overrides = dict(_list_theme_files(wiki, config))
    pages_read = (wiki.project.docs_dir / path for path in shown)
    _check_in_project(wiki, [*pages_read, *copies.values(), *filter(Path.is_symlink, overrides.values())])
    for path, source in (copies | overrides).items():
        (staging / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, staging / path)
    write_files(staging, {"mkdocs.yml": dump_config(config), **{f"docs/{path}": data for path, data in docs.items()}})
    if publication.withheld:
        settings = (str(config.get(key)) for key in ("site_name", "site_description", "copyright", "extra", "nav"))
        public = "\n".join(settings)
        if leaks := LeakCheck(publication, copies, lambda: [public]).find(staging):
            found = "; ".join(f"{leak.file} {leak.what}" for leak in leaks[:5])
            raise WikibrainError(f"a withheld client would be in the export, so nothing was written: {found}")
    return sorted({"mkdocs.yml", *copies, *overrides, *(f"docs/{path}" for path in docs)})


def _list_attachments(publication: Publication) -> Iterator[str]:
    """With the hidden files that other plugins read."""
    wiki = publication.source
    plugins, docs_dir = wiki.project.site.plugins, wiki.project.docs_dir
    paths = [path for path in wiki.attachments if not is_outside(path) and (docs_dir / path).is_file()]
    if not wiki.project.site.is_mkdocs:
        # A bare folder may be a whole repository, with its own code and configuration.
        pages = filter(publication.shows, wiki.files)
        linked = {target.path for path in pages for _, target in wiki.links(path)}
        paths = [path for path in paths if path in linked or path == LLMS_NAME]
    folders = {above for path in wiki.files for above in PurePosixPath(path).parents}
    names = [name for name in (plugins.meta_file, plugins.nav_file, ".authors.yml" * bool(plugins.blogs)) if name]
    hidden = (str(folder / name) for folder in folders for name in names)
    yield from filter(publication.shows, [*paths, *(path for path in hidden if (docs_dir / path).is_file())])


def _list_theme_files(wiki: Wiki, config: dict[str, Any]) -> Iterator[tuple[str, Path]]:
    """The theme's `custom_dir`, which is exported as `overrides`."""
    theme = config.get("theme")
    if isinstance(theme, dict) and isinstance(theme.get("custom_dir"), str):
        source = wiki.project.root / theme.pop("custom_dir")
        for file in filter(Path.is_file, sorted(source.rglob("*"))):
            theme["custom_dir"] = "overrides"
            yield f"overrides/{file.relative_to(source).as_posix()}", file
