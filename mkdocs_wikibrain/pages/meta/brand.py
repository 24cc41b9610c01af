"""A brand foundation: the frontmatter of a client's brand.md, or of the company's brand page."""

from ..model import Brand
from ..text import one_line
from .frontmatter import Value

_TEXTS = ("positioning", "icp_summary")
_WORD_LISTS = ("banned_phrases", "banned_words", "banned_competitors_to_mention")
_SENTENCE_LISTS = ("voice_rules", "house_style_examples")
BRAND_KEYS = frozenset((*_TEXTS, *_WORD_LISTS, *_SENTENCE_LISTS))


def read_brand(values: dict[str, Value]) -> Brand | None:
    """None if the foundation is empty or missing."""
    if BRAND_KEYS.isdisjoint(values):
        return None
    lists = {key: _read_lines(values[key], key in _WORD_LISTS) for key in BRAND_KEYS if key in values}
    if not any(lists.values()):
        return None
    texts = {key: " ".join(_read_lines(values[key])) for key in (*_TEXTS, "updated_at", "updated_by") if key in values}
    return Brand(**(lists | texts))  # type: ignore[arg-type]


def _read_lines(value: Value, at_commas: bool = False) -> tuple[str, ...]:
    if isinstance(value.data, list):
        return tuple(line for item in value.data for line in _read_lines(item))
    if isinstance(value.data, dict):
        # `- Tone: warm` is a mapping to YAML and a sentence to its author.
        return tuple(f"{key}: {' '.join(_read_lines(item))}" for key, item in value.data.items())
    pieces = (value.data or "").split(",") if at_commas else [value.data or ""]
    return tuple(filter(None, map(one_line, pieces)))
