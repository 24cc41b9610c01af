"""The files that agents fetch, made when a running server is asked for them."""

import threading
from weakref import WeakKeyDictionary

from ..errors import NotFoundError
from ..lint.run import lint
from ..state.mirror import MIRROR_NAME
from ..wiki.layout import LLMS_NAME, MANIFEST_NAME, name_of
from ..wiki.wiki import Wiki
from .manifest import SCHEMA_NAME
from .markdown import served_markdown
from .output import agent_files
from .publication import Publication

_made: WeakKeyDictionary[Wiki, dict[str, bytes]] = WeakKeyDictionary()
_making = threading.Lock()


def served_file(wiki: Wiki, path: str) -> bytes:
    """`wiki` is a reader's scope, so what they may not see is simply not there."""
    publication = Publication(wiki, all_clients=True)
    if path in wiki.files and wiki.files[path].readable:
        return served_markdown(publication, path).encode()
    if name_of(path) in (MANIFEST_NAME, MIRROR_NAME, SCHEMA_NAME, LLMS_NAME) and path not in wiki.attachments:
        with _making:
            if wiki not in _made:
                files = agent_files(publication, lint(wiki).findings)
                _made[wiki] = {name: data for name, data in files.items() if name not in wiki.files}
        if path in _made[wiki]:
            return _made[wiki][path]
    if path in wiki.attachments and not path.startswith("../"):
        return wiki.data(path)
    raise NotFoundError("there is no such file")
