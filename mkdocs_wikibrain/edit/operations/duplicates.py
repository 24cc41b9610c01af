"""Finding the pages that already cover what a new one would."""

from ...recall.index.analyzer import analyzer_for
from ...wiki.layout import is_index
from ...wiki.links.names import normalize_name
from ...wiki.scope import Scope
from ...wiki.wiki import Wiki
from ..changeset import Changeset

_MIN_TRIGRAMS = 15
_DUPLICATE_SHARE = 0.8


def find_duplicates(changes: Changeset, title: str, body: str, client: str | None) -> list[str]:
    """The pages in the new one's scope with its title in any word order, or with most of its text."""
    wiki, admits = changes.wiki, Scope.of(client).admits
    named = [
        path
        for path in find_titled(wiki, title)
        if path in wiki.live
        and admits(wiki.place(path))
        and changes.actor.sees(wiki, path)
        and (not is_index(path) or wiki.project.preset.pages_are_folders)
    ]
    if named:
        return sorted(named, key=lambda path: wiki.place(path).client != client)
    terms = analyzer_for(wiki.settings.language).terms
    if len(new := _make_trigrams(terms(body))) >= _MIN_TRIGRAMS:
        for path in changes.search(f"{title} {body[:5000]}", client):
            is_seen = path in wiki.live and changes.actor.sees(wiki, path)
            if is_seen and len(new & _make_trigrams(terms(wiki.store.text(path)))) >= _DUPLICATE_SHARE * len(new):
                return [path]
    return []


def find_titled(wiki: Wiki, title: str) -> list[str]:
    """The files with this title or alias, however it is spelled and in any word order."""
    terms = analyzer_for(wiki.settings.language).terms
    key, words = normalize_name(title), sorted(terms(title))
    # Analysing every title is slow, so a plain one must first hold the longest word or the start of the longest stem.
    # The English stemmer respells at most the last two letters that it keeps.
    word = max(key.split("-"), key=len)
    stem = word if len(words) < 2 else max(words, key=len)[:-2] if wiki.settings.language == "english" else ""

    def is_same(name: str) -> bool:
        lowered = name.lower()
        if word not in lowered and stem not in lowered and name.isascii() and "+" not in name and "#" not in name:
            return False
        return (
            name == title
            or (bool(key) and normalize_name(name) == key)
            or (len(words) > 1 and sorted(terms(name)) == words)
        )

    return [
        path
        for path, page in wiki.files.items()
        if is_same(page.meta.title) or (page.meta.aliases and any(map(is_same, page.meta.aliases)))
    ]


def _make_trigrams(terms: list[str]) -> set[tuple[str, ...]]:
    return set(zip(terms, terms[1:], terms[2:], strict=False))
