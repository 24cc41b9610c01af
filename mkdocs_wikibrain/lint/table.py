"""Every rule, in the order of the reference. The presets give their severities."""

from collections.abc import Callable, Iterable, Sequence

from ..pages.model import Page
from ..wiki.wiki import Wiki
from .finding import Problem
from .rules import clients, content, freshness, graph, links, metadata, presets, text, trust, wording

Rule = Callable[[Wiki, Sequence[Page]], Iterable[Problem]]

RULES: dict[str, Rule] = {
    "unreadable-page": text.unreadable_page,
    "invalid-frontmatter": text.invalid_frontmatter,
    "invalid-metadata": metadata.invalid_metadata,
    "layout": metadata.layout,
    "client-leak": links.client_leak,
    "client-mention": clients.client_mention,
    "unguarded-clients": clients.unguarded_clients,
    "broken-link": links.broken_link,
    "broken-anchor": links.broken_anchor,
    "ambiguous-link": links.ambiguous_link,
    "retired-link": links.retired_link,
    "orphan": graph.orphan,
    "url-collision": metadata.url_collision,
    "circular-dependency": graph.circular_dependency,
    "circular-link": graph.circular_link,
    "one-way-link": graph.one_way_link,
    "stale": freshness.stale,
    "undated": freshness.undated,
    "heading-format": text.heading_format,
    "field-format": text.field_format,
    "incomplete-pitfall": text.incomplete_pitfall,
    "prose": text.prose,
    "tag-format": metadata.tag_format,
    "oversized": content.oversized,
    "duplicate-page": content.duplicate_page,
    "secret": text.secret,
    "merge-conflict": text.merge_conflict,
    "hidden-text": text.hidden_text,
    "contradiction": trust.contradiction,
    "outdated-version": wording.outdated_version,
    "low-confidence": trust.low_confidence,
    "low-retention": trust.low_retention,
    "low-quality": trust.low_quality,
    "missing-summary": trust.missing_summary,
    "outdated-summary": trust.outdated_summary,
    "unlinked-mention": wording.unlinked_mention,
    "missing-page": links.missing_page,
    "banned-phrase": wording.banned_phrase,
    "missing-section": presets.missing_section,
    "thin-frame": presets.thin_frame,
    "missing-crosslink": presets.missing_crosslink,
}

# These can start to fire with no change to the wiki, so as warnings they fail nothing.
TIME_DEPENDENT = frozenset({"stale", "low-confidence", "low-retention"})
