"""An unsafe fix that no rule asks for: tags for pages that have none."""

from collections import defaultdict
from collections.abc import Iterator

from ...wiki.layout import is_index
from ...wiki.links.names import normalize_name
from .context import FixContext, PatchGroup
from .frontmatter import add_to_lists

_INFERRED_TAGS = 3
_WORDS_IN_A_TAG = 4


def infer_tags(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    """A page with no tags gets its domain, and those of its scope's tags that its title or headings name."""
    wiki = context.wiki
    in_use: dict[str | None, set[str]] = defaultdict(set)
    for path, page in wiki.live.items():
        in_use[wiki.place(path).client].update(page.meta.tags)
    for path, page in wiki.live.items():
        if page.meta.tags or is_index(path):
            continue
        words = normalize_name(" ".join([page.meta.title, *(each.text for each in page.body.headings)])).split("-")
        runs = {"-".join(words[at : at + size + 1]) for at in range(len(words)) for size in range(_WORDS_IN_A_TAG)}
        named = sorted(runs & in_use[None] | runs & in_use[wiki.place(path).client])
        tags = dict.fromkeys([normalize_name(wiki.domain(path) or ""), *named])
        inferred = [tag for tag in tags if tag and tag not in wiki.settings.vague_tags][:_INFERRED_TAGS]
        if inferred and context.is_wanted(path):
            yield from filter(None, [add_to_lists(context, path, {"tags": inferred}, rule, "added tags")])
