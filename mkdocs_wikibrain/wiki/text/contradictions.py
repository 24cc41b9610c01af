"""Sentences on two pages that cannot both be true. In doubt about whether they share a subject, it says nothing."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, compress, product
from typing import NamedTuple

import msgspec

from ...pages.model import Page
from ...pages.sketch import estimate_similarity
from ...pages.statements import Statement, content_words, read_statements, unpack_fingerprints
from ...pages.text import UnreadableError
from ...state.cache import read_cache, write_cache
from ...workers.batches import in_batches
from ..layout import is_index
from ..scope import cache_key
from ..wiki import Wiki

# A sentence on more pages than this, or with more values, is part of a template.
_MOST_PAGES = 12
MOST_VALUES = 3
# Words that fit any subject, so a sentence needs another to say what it is about.
_VAGUE = frozenset(
    content_words(
        "default maximum minimum max min limit value size length count number total timeout port version range valid "
        "type name required optional supported available service server time duration interval rate at most least up "
        "in on for by with and or after every than more less per has have use take run field parameter option "
        "character constraint"
    )
)
# Words of a title or a heading that tell what kind of text it is, and not what it is about.
_KINDS = frozenset(
    content_words(
        "and or in on for with about how page notes guide guidelines overview summary details rules facts settings "
        "config configuration defaults limits standards conventions policy policies reference basics index readme "
        "decisions principles practices key points general faq handbook context"
    )
)
_SETTINGS = re.compile(
    r"\b(staging|dev|local|test|qa|uat|sandbox|preview|demo|ci|prod|"
    r"windows|linux|macos|ios|android|mobile|desktop|frontend|backend|free|paid|pro|premium|enterprise|trial|"
    r"eu|europe|asia|legacy|beta|admin|guest|v?\d+(?:\.\d+)*)(?:ly|ing|uction|elopment|s)?\b"
)
# What a page that names no setting is taken to be about.
_USUAL = frozenset({"prod", "backend", "frontend"})
# With fewer changed pages than this, grouping their sentences again is quicker than writing the cache.
_WORTH_SAVING = 20
_FEW_KEYS = 8
# A sentence's key, a client, and the pages that word it in several ways: the shared ones, then that client's.
_Group = tuple[int, str | None, list[str]]
# For each page, its hash and the fingerprints of its sentences.
_Fingerprints = dict[str, tuple[str, bytes]]
# The layout that they were grouped under, and the groups.
_Candidates = tuple[str, _Fingerprints, list[_Group]]
_Statements = dict[str, dict[int, list[Statement]]]


class Located(NamedTuple):
    path: str
    statement: Statement


def find_contradictions(wiki: Wiki, pages: Sequence[Page]) -> Iterator[tuple[Located, Located]]:
    """Pairs of a statement and an earlier one at odds with it. A client's comes first, and never meets another's."""
    groups = _find_candidates(wiki, pages)
    statements = _read_candidates(wiki, groups)
    for key, client, paths in groups:
        if len(by_page := [(path, own) for path in paths if (own := statements[path].get(key))]) < 2:
            continue
        # A page that gives one sentence two values is telling cases apart.
        found = [Located(path, own[0]) for path, own in by_page if len({_gist(each) for each in own}) == 1]
        if len({_gist(each.statement) for each in found}) > MOST_VALUES:
            continue
        reported = set()
        for earlier, later in combinations(found, 2):
            if (
                wiki.place(later.path).client == client
                and later.path not in reported
                and _are_opposed(earlier.statement, later.statement)
                and _share_subject(wiki, earlier, later)
            ):
                reported.add(later.path)
                yield later, earlier


def _find_candidates(wiki: Wiki, pages: Sequence[Page]) -> list[_Group]:
    """After a small change, only the keys of the changed pages are grouped again."""
    cache_file = wiki.project.cache_dir / f"sentences-{cache_key(wiki.scope)}"
    layout = repr((wiki.settings.folders, wiki.layout.languages))
    cached: _Candidates | None = read_cache(cache_file, _Candidates)
    _, known, groups = cached if cached and cached[0] == layout else (layout, {}, [])
    current = {
        page.path: old
        if (old := known.get(page.path)) and old[0] == page.sha256
        else (page.sha256, page.body.statements)
        for page in pages
    }
    changed = [path for path in current.keys() | known.keys() if current.get(path) is not known.get(path)]
    keys: set[int] = set()
    for path in changed:
        keys |= _find_changed_keys(*(each[path][1] if path in each else b"" for each in (known, current)))
    if keys:
        regrouped = _group_pages(wiki, {path: packed for path, (_, packed) in current.items()}, keys)
        groups = [*(each for each in groups if each[0] not in keys), *regrouped]
        groups.sort(key=lambda each: (each[0], each[1] or ""))
    if len(changed) >= _WORTH_SAVING and wiki.graph.is_saved:
        write_cache(cache_file, (layout, current, groups))
    return list(groups)


def _find_changed_keys(old: bytes, new: bytes) -> set[int]:
    """Those of the sentences that two versions of a page do not share."""
    if not (old and new):
        return set(unpack_fingerprints(old or new)[1])
    (marked, *ours), (marked_now, *theirs) = unpack_fingerprints(old), unpack_fingerprints(new)
    reworded = set(zip(*ours, strict=True)).symmetric_difference(zip(*theirs, strict=True))
    return {key for key, _ in reworded} | set(marked).symmetric_difference(marked_now)


def _group_pages(wiki: Wiki, packed: dict[str, bytes], wanted: set[int]) -> Iterator[_Group]:
    if len(wanted) <= _FEW_KEYS:
        # Looking for their bytes is quicker than unpacking every page's keys.
        needles = [array("I", [key]).tobytes() for key in wanted]
        holding = {path for needle in needles for path, each in packed.items() if needle in each}
        packed = {path: each for path, each in packed.items() if path in holding}
    unpacked = ((path, *unpack_fingerprints(each)) for path, each in packed.items())
    fingerprints = [each for each in unpacked if not wanted.isdisjoint(each[2])]
    marked = wanted.intersection(chain.from_iterable(each[1] for each in fingerprints))
    counts = Counter(filter(marked.__contains__, chain.from_iterable(each[2] for each in fingerprints)))
    repeated = {key for key, count in counts.items() if count > 1}
    holders: dict[tuple[int, str | None], dict[str, int]] = defaultdict(dict)
    for path, _, keys, hashes in fingerprints:
        for key, wording in compress(zip(keys, hashes, strict=True), map(repeated.__contains__, keys)):
            holders[key, wiki.place(path).client][path] = wording
    for (key, client), own in holders.items():
        shared = holders.get((key, None), {}) if client else {}
        if len(own) + len(shared) <= _MOST_PAGES and len({*own.values(), *shared.values()}) > 1:
            yield key, client, [*shared, *own]


def _read_candidates(wiki: Wiki, groups: list[_Group]) -> _Statements:
    """Each page's statements, by key. They are cached, so that a warm lint reads no page."""
    wanted: dict[str, set[int]] = defaultdict(set)
    for key, _, paths in groups:
        for path in paths:
            wanted[path].add(key)
    cache_file = wiki.project.cache_dir / f"statements-{cache_key(wiki.scope)}"
    cached = (read_cache(cache_file, _Statements) if wanted else None) or {}
    found = {path: cached.get(wiki.files[path].sha256, {}) for path in wanted}
    due = [path for path, keys in wanted.items() if not keys <= found[path].keys()]

    def read(paths: Sequence[str]) -> bytes:
        return msgspec.msgpack.encode(
            {path: _read_page(wiki, path, wanted[path] | found[path].keys()) for path in paths}
        )

    for batch in in_batches("Comparing sentences", read, due):
        found |= msgspec.msgpack.decode(batch, type=_Statements)
    is_saved = wiki.graph.is_saved
    if len(due) >= (1 if is_saved else _WORTH_SAVING):
        by_hash = {wiki.files[path].sha256: own for path, own in found.items()}
        # A large planned change is linted several times over, and may not be made in the end.
        write_cache(cache_file, by_hash if is_saved else cached | by_hash)
    return found


def _read_page(wiki: Wiki, path: str, keys: set[int]) -> dict[int, list[Statement]]:
    from ...pages.parse import Document
    from ...pages.safety.hidden import visible_text

    text, sha256 = wiki.store.text_and_hash(path)
    if sha256 != wiki.files[path].sha256:
        return {}
    found: dict[int, list[Statement]] = {key: [] for key in keys}
    try:
        document = Document(text.removesuffix("\n") + "\n")
        statements = list(read_statements(document.text, document.structure, document.headings, keys))
        # Agents read findings, which quote these.
        visible = " ".join(visible_text(document.text, document.structure).split()) if statements else ""
    except UnreadableError:
        return found
    for each in statements:
        if each.text in visible:
            found[each.key].append(each)
    return found


def _gist(statement: Statement) -> object:
    return statement.is_denial, tuple((each.amount, each.unit) for each in statement.quantities)


def _are_opposed(one: Statement, other: Statement) -> bool:
    words = set(one.words)
    if words != set(other.words) or len(words) < 2 or words <= _VAGUE or len(one.quantities) != len(other.quantities):
        return False
    pairs = zip(one.quantities, other.quantities, strict=True)
    different = [(a, b) for a, b in pairs if (a.amount, a.unit) != (b.amount, b.unit)]
    if one.is_denial != other.is_denial:
        is_general = (other if one.is_denial else one).is_general or len(one.words) > 3
        return not different and one.words == other.words and is_general
    # "Never wait 5 s" and "never wait 10 s" agree, and with two numbers changed the subject is probably another.
    if len(different) != 1 or (one.is_denial and not {b"than", b"exceed"} & words):
        return False
    ((a, b),) = different
    # In another order, more words than a name's may mean another thing: "A calls B", "B calls A".
    is_same_order = one.words == other.words or len(words) <= 3
    return a.is_value and b.is_value and a.unit == b.unit and is_same_order


def _share_subject(wiki: Wiki, one: Located, other: Located) -> bool:
    said = frozenset(one.statement.words)
    a, b = one.statement, other.statement
    if not may_share_subject(wiki, one.path, other.path, said, (*a.headings, a.lead), (*b.headings, b.lead)):
        return False
    above = [[*each.headings, _label(each.lead)] for each in (a, b)]
    if any(_are_parallel(ours, theirs, said) for ours, theirs in product(*above)):
        return False
    # Two sections, or two introductions, that each name a subject which neither the other nor the sentence has.
    for first, second in ((" ".join(a.headings[-1:]), " ".join(b.headings[-1:])), (_label(a.lead), _label(b.lead))):
        ours, theirs = (set(content_words(each)) - _KINDS for each in (first, second))
        if ours and theirs and ours.isdisjoint(theirs | said) and theirs.isdisjoint(said):
            return False
    return not _are_templated(wiki.files[one.path], wiki.files[other.path])


def _label(lead: str) -> str:
    return lead if lead.rstrip("*_ -").endswith(":") or lead.startswith(("-", "*", "=", "!")) else ""


def may_share_subject(
    wiki: Wiki, one: str, other: str, said: frozenset[bytes], above_one: Sequence[str], above_other: Sequence[str]
) -> bool:
    """False for pages about different environments, versions or things of one kind. `said` is a claim's words."""
    ours, theirs = _find_settings(wiki, one, above_one), _find_settings(wiki, other, above_other)
    if ours != theirs and ((ours and theirs) or not (ours | theirs) <= _USUAL):
        return False
    agents = [set(wiki.files[path].meta.agents) for path in (one, other)]
    if all(agents) and agents[0].isdisjoint(agents[1]) and "all" not in agents[0] | agents[1]:
        return False
    paths = [_own_path(wiki, path) for path in (one, other)]
    (folder, _, name), (other_folder, _, other_name) = (path.rpartition("/") for path in paths)
    # billing/limits.md and search/limits.md.
    if name == other_name and folder and other_folder and folder != other_folder and not is_index(one):
        return False
    return not _are_parallel(wiki.title(one), wiki.title(other), said)


def _own_path(wiki: Wiki, path: str) -> str:
    """Without the folders that only say whose page it is."""
    place = wiki.place(path)
    return path.split("/", 2 if place.client else 1 if place.layer else 0)[-1]


def _find_settings(wiki: Wiki, path: str, above: Sequence[str]) -> set[str]:
    # The number that orders a file, a record or a section is no version.
    names = (*_own_path(wiki, path).split("/"), wiki.title(path), *above)
    text = " ".join(re.sub(r"(?i)^(?:adr\W*)?\d{1,4}\W+(?=[a-z])", "", name) for name in names)
    return set(_SETTINGS.findall(text.lower().replace("_", " ")))


@lru_cache(maxsize=4096)
def _are_parallel(one: str, other: str, said: frozenset[bytes]) -> bool:
    """Whether two titles name two things of one kind, as "Billing service" and "Search service" do."""
    ours, theirs = ([word for word in content_words(each) if word not in _KINDS] for each in (one, other))
    if not ours or not theirs or set(ours) ^ set(theirs) <= said:
        return False
    return ours[-1] == theirs[-1] or bool((set(ours) & set(theirs)) - said)


def _are_templated(one: Page, other: Page) -> bool:
    """Whether much of the two pages is the same, though their titles are not."""
    if one.meta.title and one.meta.title == other.meta.title:
        return False
    ours, theirs = (set(unpack_fingerprints(page.body.statements)[2]) for page in (one, other))
    is_alike = len(ours & theirs) >= max(2, min(len(ours), len(theirs)) / 3)
    return is_alike or estimate_similarity(one.body.sketch, other.body.sketch) >= 0.5
