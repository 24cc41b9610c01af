"""Every file that agents fetch, and writing them to a folder."""

import posixpath
import shutil
from collections.abc import Container
from pathlib import Path
from urllib.parse import unquote

import msgspec

from ..errors import WikibrainError
from ..lint.finding import Finding
from ..pages.parse import Document
from ..pages.text import splice
from ..state.files import write_atomically
from ..state.mirror import MIRROR_NAME
from ..wiki.layout import LLMS_NAME, MANIFEST_NAME, folder_of, inside
from .llms import llms_txt
from .manifest import SCHEMA_NAME, Manifest, Manifests
from .markdown import served_markdown, served_paths
from .mirror import build_mirror
from .publication import Publication


def manifest_schema() -> bytes:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Manifest)}
    return msgspec.json.format(msgspec.json.encode(schema)) + b"\n"


def agent_files(publication: Publication, findings: list[Finding], suffix: str = "") -> dict[str, bytes]:
    """By path from the site's root. Each manifest comes after the files that it names.

    `suffix` is added to the name of each page's Markdown, where a generator would otherwise render it.
    """
    wiki = publication.source
    markdown = {path: served_markdown(publication, path) for path in served_paths(publication)}
    if suffix:
        markdown = {path: _add_suffix(path, text, markdown, suffix) for path, text in markdown.items()}
    files = {path + suffix: text.encode() for path, text in markdown.items()}
    files[SCHEMA_NAME] = manifest_schema()
    manifests = Manifests(publication, markdown, findings, suffix)
    for client in (*publication.clients, None):
        folder = wiki.layout.client_folder(client)
        mirror = files[inside(folder, MIRROR_NAME)] = build_mirror(publication, client)
        manifest = manifests.build(client, mirror)
        # An llms.txt that the wiki's authors wrote is theirs.
        if (llms := inside(folder, LLMS_NAME)) not in wiki.attachments:
            files[llms] = llms_txt(wiki.project.site, manifest).encode()
        files[inside(folder, MANIFEST_NAME)] = msgspec.json.encode(manifest) + b"\n"
    return files


def _add_suffix(path: str, text: str, pages: Container[str], suffix: str) -> str:
    """To each link to one of the pages."""
    ends = {
        link.target_start + len(written)
        for link in Document(text).links
        if not link.in_frontmatter
        and (written := text[link.target_start : link.target_end].partition("#")[0])
        and posixpath.normpath(inside(folder_of(path), unquote(written))) in pages
    }
    return splice(text, [(end, end, suffix) for end in ends])


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for path, data in files.items():
        if path.endswith(MANIFEST_NAME):
            write_atomically(folder / path, data)
        else:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)


def export(publication: Publication, findings: list[Finding], folder: Path) -> list[str]:
    """Write the agents' files, and the attachments that they link to, where no MkDocs build does."""
    wiki, folder = publication.visible, folder.resolve()
    docs_dir = wiki.project.docs_dir
    if folder.is_relative_to(docs_dir) or docs_dir.is_relative_to(folder):
        raise WikibrainError(f"{folder} and the wiki's pages are inside one another; name a folder of its own")
    files = agent_files(publication, findings)
    linked = {
        target.path for path in files if path in wiki.files for _, target in wiki.links(path) if not target.problem
    }
    attachments = [
        path for path in sorted(wiki.attachments) if (path in linked or path == LLMS_NAME) and path[:3] != "../"
    ]
    _remove_outdated(publication, folder, files)
    for path in attachments:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(docs_dir / path, folder / path)
    write_files(folder, files)
    return [*attachments, *files]


class _Listed(msgspec.Struct):
    path: str


class _EarlierManifest(msgspec.Struct):
    pages: list[_Listed] = []
    retired: list[_Listed] = []


def _remove_outdated(publication: Publication, folder: Path, files: dict[str, bytes]) -> None:
    """Remove what an earlier export wrote and this one does not: deleted pages, and clients now withheld."""
    of_clients = folder.glob(f"{publication.source.settings.folders.clients}/*/{MANIFEST_NAME}")
    for manifest in filter(Path.is_file, [*of_clients, folder / MANIFEST_NAME]):
        if manifest.relative_to(folder).as_posix() not in files:
            shutil.rmtree(manifest.parent)
            continue
        try:
            earlier = msgspec.json.decode(manifest.read_bytes(), type=_EarlierManifest)
        except msgspec.DecodeError:
            continue
        for page in (*earlier.pages, *earlier.retired):
            if page.path not in files and (file := (folder / page.path).resolve()).is_relative_to(folder):
                file.unlink(missing_ok=True)
