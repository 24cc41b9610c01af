"""The files that agents fetch, made when a running server is asked for them."""

import threading
from functools import cached_property, lru_cache

from ..errors import NotFoundError
from ..lint.finding import Finding
from ..lint.run import lint
from ..state.mirror import MIRROR_NAME
from ..wiki.layout import LLMS_NAME, MANIFEST_NAME, name_of
from ..wiki.scope import Scope
from ..wiki.wiki import Wiki
from .manifest import SCHEMA_NAME
from .markdown import served_markdown
from .output import agent_files
from .publication import Publication

_GENERATED = (MANIFEST_NAME, MIRROR_NAME, SCHEMA_NAME, LLMS_NAME)


class _Site:
    """One state of the wiki, published once for each scope that is asked for."""

    def __init__(self, whole: Wiki) -> None:
        self._original = whole
        # Leaks are taken out before the scope is applied: within one, they look like broken links.
        self._whole = Publication(whole).source
        self._publications: dict[Scope, Publication] = {}
        self._generated: dict[Scope, dict[str, bytes]] = {}
        self._generating = threading.Lock()

    def publication(self, scope: Scope) -> Publication:
        return self._publications.setdefault(scope, Publication(self._whole.scoped(scope), all_clients=True))

    def generated(self, scope: Scope) -> dict[str, bytes]:
        with self._generating:
            if scope not in self._generated:
                publication = self.publication(scope)
                pages = publication.source.files
                files = agent_files(publication, [each for each in self._findings if each.path in pages])
                self._generated[scope] = {name: data for name, data in files.items() if name not in pages}
            return self._generated[scope]

    @cached_property
    def _findings(self) -> list[Finding]:
        return lint(self._original).findings


_site_of = lru_cache(maxsize=1)(_Site)


def served_file(whole: Wiki, scope: Scope, path: str) -> bytes:
    """The bytes of a published file. One outside the scope is reported as not found."""
    wiki = whole.scoped(scope)
    if path in wiki.files and wiki.files[path].readable:
        return served_markdown(_site_of(whole).publication(scope), path).encode()
    if path in wiki.attachments and not path.startswith("../"):
        return wiki.store.data(path)
    if name_of(path) in _GENERATED and (data := _site_of(whole).generated(scope).get(path)):
        return data
    raise NotFoundError("there is no such file")
