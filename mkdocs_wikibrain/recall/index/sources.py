"""What the index is given of a page: its text as every reader of it may see it."""

from ...wiki.links.rewrite import conceal_leaks
from ...wiki.scope import SHARED_LAYERS, Scope
from ...wiki.text.embeds import expand_embeds, has_embeds
from ...wiki.text.summaries import with_current_summaries
from ...wiki.wiki import Wiki
from ..listing import shown_names
from .passages import Source
from .raw_sources import read_raw_words


def prepare_source(wiki: Wiki, path: str, text: str) -> Source:
    raw_words = read_raw_words(wiki, path)
    text = conceal_leaks(wiki, path, with_current_summaries(wiki, path, text))
    if not has_embeds(wiki, path):
        return Source(path, *shown_names(wiki, path), text, raw_words=raw_words)
    expanded = expand_embeds(wiki, path, text, scope=find_common_scope(wiki, path))
    return Source(path, *shown_names(wiki, path), expanded.text, expanded.added_lines, raw_words=raw_words)


def find_common_scope(wiki: Wiki, path: str) -> Scope:
    """What every reader of a page may read. They share one index, so only that is pasted into the page."""
    place, layers = wiki.place(path), SHARED_LAYERS
    for agent in wiki.settings.agents.values():
        if agent.works_for(place.client) if place.client else place.layer in (None, *agent.layers):
            layers &= frozenset(agent.layers)
    return Scope(Scope.of(place.client).clients, layers)
