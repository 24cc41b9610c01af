"""Which clients a site shows, and each page's text as that site may carry it."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial

from msgspec.structs import replace

from ..errors import did_you_mean
from ..lint.finding import Finding
from ..pages.safety.secrets import redact_secrets
from ..pages.text import escape_markdown
from ..wiki.layout import is_index
from ..wiki.links.paths import markdown_link
from ..wiki.links.rewrite import conceal_leaks
from ..wiki.notes import CODE_RULES, Note, Notes
from ..wiki.scope import Scope
from ..wiki.text.summaries import drafts_of, outdated_summaries, with_current_summaries, without_entries
from ..wiki.wiki import Wiki


class Publication:
    def __init__(self, wiki: Wiki, *, all_clients: bool = False, url_of: Callable[[str], str] | None = None) -> None:
        self._original = wiki
        self.clients = [client for client in wiki.clients if all_clients or wiki.settings.publishes(client)]
        self.withheld = [client for client in wiki.clients if client not in self.clients]
        self._all_clients = all_clients
        self._removed: frozenset[str] = frozenset()
        self.notes = Notes(wiki, is_public=not all_clients)
        self.url_of = url_of or wiki.url
        # The Markdown of each page as it is served, for as many as have been asked for.
        self.served: dict[str, str] = {}

    @cached_property
    def source(self) -> Wiki:
        """The wiki with every client, needed to tell a leak from a broken link. It must never be shown.

        A leak that the gate let through is taken out here, so that no title or summary repeats it.
        """
        wiki = self._original
        # A derived summary may still hold text that was since removed from its page by hand.
        if outdated := [*outdated_summaries(wiki), *drafts_of(wiki, wiki.pages)]:
            paths = {*outdated, *(source for path in outdated for source in wiki.graph.inbound.get(path, ()))}
            if current := _rewritten(wiki, paths, partial(with_current_summaries, wiki)):
                wiki = wiki.with_changes(current)
        leaking = [path for path in wiki.files if wiki.leaking_includes(path) or wiki.has_leaking_link(path)]
        changes = {path: conceal_leaks(wiki, path, wiki.store.text(path)).encode() for path in leaking}
        return wiki.with_changes(changes) if changes else wiki

    def without(self, paths: list[str]) -> "Publication":
        sources = {source for path in paths for source in self.source.graph.inbound.get(path, ())}
        indexes = _rewritten(self.source, sources, lambda index, text: without_entries(index, text, paths))
        wiki = self.source.with_changes({**indexes, **dict.fromkeys(paths)})
        smaller = Publication(wiki, all_clients=self._all_clients, url_of=self.url_of)
        smaller._removed = self._removed.union(paths)
        return smaller

    def unknown_clients(self) -> list[str]:
        """A warning for each name in `publish_clients` that is no client's."""
        known = self.source.clients
        names = [name for name in self.source.settings.publish_clients if name not in ("all", *known)]
        return [f'publish_clients: there is no client "{name}"{did_you_mean(name, known)}' for name in names]

    @cached_property
    def visible(self) -> Wiki:
        return self.source.scoped(Scope(frozenset(self.clients)))

    def shows(self, path: str) -> bool:
        """Whether a file may be on the site at all. It need not be a file of the wiki."""
        place = self._original.place(path)
        if path in self._removed or any(f"{path}/".startswith(f"{leak}/") for leak in self._original.leaks):
            return False
        if place.roster:
            return is_index(path) or not self.withheld
        return place.client is None or self._all_clients or self._original.settings.publishes(place.client)

    def text(self, path: str) -> str:
        wiki = self.source
        if wiki.place(path).roster and self.withheld:
            return self._roster(path)
        # A raw source is never linted or edited, so this is the only guard on a secret in one.
        return redact_secrets(wiki.store.text(path))[0] if wiki.place(path).raw else wiki.store.text(path)

    def notes_of(self, path: str) -> tuple[Note, ...]:
        """What the site may say against a page. A file's new name could be that of a withheld client."""
        return tuple(
            replace(each, text="a reference to the code is out of date")
            if each.rule in CODE_RULES and self.names_withheld_client(each.text)
            else each
            for each in self.notes.of(path)
        )

    def counts(self, finding: Finding) -> bool:
        """Whether a finding may be in the site's figures. One that tells of a client's own repository may not."""
        return self._all_clients or not self.notes.is_private(finding.path, finding.rule)

    def _roster(self, path: str) -> str:
        """A generated list of clients. Any line of the hand-written page might reveal a withheld client."""
        lines = []
        for client in self.clients:
            index = self.source.index_of(self.source.layout.client_folder(client))
            lines.append(
                f"- {markdown_link(path, index, self.source.title(index)) if index else escape_markdown(client)}"
            )
        return "# Clients\n\n" + ("\n".join(lines) or "No client is published on this site.") + "\n"

    def names_withheld_client(self, text: str) -> bool:
        return bool(self.withheld and self._withheld_names.search(text))

    @cached_property
    def _withheld_names(self) -> re.Pattern[str]:
        return client_names_pattern(self.source, self.withheld)


def _rewritten(wiki: Wiki, paths: Iterable[str], rewrite: Callable[[str, str], str]) -> dict[str, bytes]:
    """The new bytes of those pages that `rewrite`, given a path and its text, changes."""
    texts = {path: wiki.store.text(path) for path in paths if wiki.files[path].readable}
    return {path: new.encode() for path, text in texts.items() if (new := rewrite(path, text)) != text}


def client_names_pattern(wiki: Wiki, clients: list[str]) -> re.Pattern[str]:
    """Matches the clients' folder names, and the titles of their indexes, as whole words."""
    indexes = (wiki.index_of(wiki.layout.client_folder(client)) for client in clients)
    names = [*clients, *(wiki.title(index) for index in indexes if index)]
    spellings = (r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", name))) for name in names)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(spellings)})(?![^\W_])", re.I)
