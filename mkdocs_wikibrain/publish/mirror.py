"""One scope of the wiki as a mirror file, for `--wiki URL`."""

import msgspec
from msgspec.structs import replace

from ..pages.parse import Document
from ..pages.safety.hidden import obsidian_comments, source_text
from ..pages.text import splice
from ..settings.patterns import Patterns
from ..state.mirror import SHARED_SETTINGS, Mirror, pack_mirror
from ..wiki.notes import CODE_RULES
from ..wiki.scope import Scope
from ..wiki.text.pasting import include_edits
from .publication import Publication


def build_mirror(publication: Publication, client: str | None) -> bytes:
    wiki = publication.source.scoped(Scope.of(client))
    paths = [
        path
        for path, page in wiki.files.items()
        if page.meta.redirect or (path in wiki.pages and page.readable and wiki.status(path) != "draft")
    ]
    # An agent's clients and a path pattern can name a client outside this scope.
    agents = {
        name: replace(agent, clients=(client,) if client and agent.works_for(client) else ())
        for name, agent in wiki.settings.agents.items()
    }
    # Only this key: a reader of an older version refuses one that it does not know.
    windows = {
        pattern: {"stale_after_days": each.stale_after_days}
        for pattern, each in wiki.settings.paths.items()
        if each.stale_after_days and any(map(Patterns.from_lines([pattern]).match, paths))
    }
    settings = msgspec.to_builtins(replace(wiki.settings, agents=agents)) | {"paths": windows}
    undated = [
        path
        for path in paths
        if wiki.freshness.updated(path) not in (wiki.files[path].meta.updated, wiki.files[path].meta.confirmed)
    ]
    notes = {
        path: [(each.rule, each.line, each.text) for each in publication.notes_of(path) if each.rule in CODE_RULES]
        for path in paths
    }
    return pack_mirror(
        Mirror(
            format=1,
            settings={key: settings[key] for key in SHARED_SETTINGS},
            pages={path: _mirror_text(publication, path) for path in paths},
            dates={path: day for path in undated if (day := wiki.freshness.updated(path))},
            languages=wiki.layout.languages,
            notes={path: each for path, each in notes.items() if each},
        )
    )


def _mirror_text(publication: Publication, path: str) -> str:
    """A page's text without Obsidian's private comments.

    Hidden markup stays, since a mirror's reader handles it just as it does in a local wiki.
    """
    text = publication.text(path)
    if path in publication.source.included:
        # Its reader has none of the included files.
        text = splice(text, include_edits(publication.source, path, Document(text)))
    if not publication.source.files[path].body.has_unseen:
        return text
    structure = Document(text).structure
    return source_text(text, structure, obsidian_comments(text, structure))
