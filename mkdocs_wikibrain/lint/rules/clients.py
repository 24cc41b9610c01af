"""Rules about clients that no link gives away."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from ...pages.model import Page
from ...pages.text import CJK, one_line
from ...pages.tokenizer import count_each
from ...settings.site import client_guard
from ...wiki.text.phrases import Occurrence, find_phrases, fold_case
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule

_MID_SENTENCE = re.compile(r"(?:\b[a-z]+,?|\w,) (?:[*_(\"“]|<\w+>)*$")
_CALLED_A_CLIENT = re.compile(r"\b(?:client|customer),? $", re.I)
_NAME_GOES_ON = re.compile(r" [A-Z\d]|:")


@rule("client-mention", severity="info")
def client_mention(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A shared page that names a client in plain words.

    Every reader gets a shared page as it is written, on the site too, even while that client is withheld. A
    client's names are its folder's and the title of its index. A name that is also an ordinary word, such as
    `apple`, counts only with a capital in the middle of a sentence. Code and addresses do not count.

    Bad:
        ==> clients/globex/index.md
        # Globex
        ==> development/deploys.md
        RULE: never deploy on Friday, as Globex asked

    Good:
        ==> clients/globex/index.md
        RULE: never deploy on Friday
        ==> development/deploys.md
        RULE: ask each client which days suit it
    """
    # A scoped reader is told only of its own clients, or a finding would reveal who else is one.
    own = set(wiki.clients)
    if not own:
        return
    names = _index_client_names(wiki)
    found = {
        path: occurrences
        for path, occurrences in find_phrases(wiki, "clients", names).items()
        if wiki.place(path).layer != "clients"
    }
    words = (each for occurrences in found.values() for each in occurrences if not _is_in_address(each))
    in_lower_case = {each.phrase for each in words if each.written.islower()}
    any_name = re.compile(rf"(?<![^\W{CJK}])(?:{'|'.join(map(re.escape, names))})(?![^\W{CJK}])")
    for page in (page for page in pages if names and page.path in wiki.live):
        if wiki.place(path := page.path).layer == "clients":
            continue
        first: dict[str, Occurrence] = {}
        for each in (*found.get(path, ()), *_find_in_metadata(page, any_name)):
            if names[each.phrase] in own and _is_a_name(each, each.phrase in in_lower_case):
                first.setdefault(names[each.phrase], each)
        for client, each in first.items():
            message = f'"{one_line(each.written)}" is a client, and every reader gets this page; reword it or move it'
            yield Problem(path, each.line, message, client)


def _index_client_names(wiki: Wiki) -> dict[str, str]:
    """The client that each folded name stands for."""
    names = {}
    for client in wiki.clients:
        if index := wiki.index_of(wiki.layout.client_folder(client)):
            title = fold_case(wiki.title(index))
            # A title such as "Overview" is no name.
            if " " in title or not _is_ordinary(title):
                names[title] = client
        names |= dict.fromkeys((fold_case(client), fold_case(re.sub("[-_]", " ", client))), client)
    return {name: client for name, client in names.items() if len(name.encode()) > 2 and not name.isdigit()}


def _find_in_metadata(page: Page, any_name: re.Pattern[str]) -> Iterator[Occurrence]:
    """A title and a summary are published too, in indexes and the manifest."""
    for field, text in (("title", page.meta.title), ("summary", page.meta.summary)):
        for each in any_name.finditer(fold_case(text)):
            start, end = each.span()
            yield Occurrence(each[0], page.body.meta_lines.get(field, 1), text[:start], text[start:end], text[end:])


def _is_in_address(found: Occurrence) -> bool:
    return bool(re.match(r"[/_]\w|\.\w", found.after) or re.search(r"\w[-/_.@]$|[/`]$|=[\"']$", found.before))


def _is_a_name(found: Occurrence, is_used_in_lower_case: bool) -> bool:
    if _is_in_address(found):
        return False
    if re.search(f"[{CJK}]", found.phrase) or not _is_ordinary(found.phrase):
        return True
    words = found.written.split()
    if not words[0][0].isupper() or _NAME_GOES_ON.match(found.after):
        return False
    if _CALLED_A_CLIENT.search(found.before):
        return True
    has_capitals = len(words) > 1 and all(word.istitle() for word in words)
    return not is_used_in_lower_case and (has_capitals or bool(_MID_SENTENCE.search(found.before)))


@cache
def _is_ordinary(name: str) -> bool:
    """The tokenizer serves as a dictionary: a common word is one token."""
    return all(count == 1 for count in count_each([f" {word}" for word in re.findall(r"\w+", name)]))


@rule("unguarded-clients", severity="info")
def unguarded_clients(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A withheld client that only the plugin keeps off the site.

    A generator that reads mkdocs.yml but does not run the plugin, such as Zensical, would publish it in silence.
    The line below keeps every client out of such a build. wikibrain itself ignores that line, so clients are still
    linted, given to agents, and published as `publish_clients` says.

    Bad:
        ==> clients/globex/index.md
        # Globex

    Good:
        ==> ../mkdocs.yml
        exclude_docs: |
          **/clients/**
    """
    site, folder = wiki.project.site, wiki.settings.folders.clients
    withheld = {client for client in wiki.clients if not wiki.settings.publishes(client)}
    if wiki.scope or not site.is_mkdocs or not withheld:
        return
    for path in (*wiki.files, *sorted(wiki.attachments)):
        if wiki.place(path).client in withheld and path[:3] != "../" and not site.excluded_as_written.match(path):
            line = client_guard(next(part for part in path.split("/") if part.lower() == folder.lower()))
            message = (
                "a build without the plugin, such as Zensical's, would publish withheld clients; "
                f"in mkdocs.yml, put the line {line} last under `exclude_docs: |`"
            )
            yield Problem(path, 1, message, line)
            return
