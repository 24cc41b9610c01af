"""Telling whether the index holds a wiki as it is now, without looking at its entries."""

import hashlib
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from ...pages.model import Page
from ...wiki.wiki import Wiki


class Fingerprint(Struct, frozen=True, array_like=True):
    # Of the searched pages' bytes.
    texts: str = ""
    # Of their paths, and all else that decides what is indexed.
    surroundings: str = ""


def take_fingerprint(wiki: Wiki, pages: dict[str, Page]) -> Fingerprint:
    # Files that are not searched, and the site's options, still decide which links are withheld.
    others = [path + wiki.files[path].sha256 for path in sorted(wiki.files.keys() - pages.keys())]
    parts = [*pages, *others, *sorted(wiki.attachments), *sorted(wiki.left_out)]
    # The nav decides nothing here, and a set is printed in another order by each process.
    parts += [repr(replace(wiki.project.site, nav=frozenset())), repr(wiki.settings.generated)]
    parts += [repr(wiki.folder_tags), *(f"{path} {each.checksum}" for path, each in wiki.included.items())]
    # Who reads which layer decides what may be embedded.
    parts += [repr((each.layers, each.clients)) for each in wiki.settings.agents.values()]
    return Fingerprint(_hash([page.sha256 for page in pages.values()]), _hash(parts))


def _hash(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
