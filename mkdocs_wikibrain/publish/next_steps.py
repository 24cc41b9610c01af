"""What a wiki's keeper should do next, for `wikibrain health` and the site."""

from msgspec import Struct

from ..lint.formats import pluralize
from .health import STALE_TARGET, Health


class Step(Struct, frozen=True):
    # The field of `Health` that calls for it.
    figure: str
    text: str
    # Whether the wiki is unhealthy until it is done, whatever its score.
    is_urgent: bool


def next_steps(health: Health) -> list[Step]:
    """The most harmful first."""
    steps = {
        "failing": ("Fix {} on which the gate fails", "finding", True),
        "errors": ("Fix {}", "error", True),
        "drifted": ("Update {} that the code has left behind", "page", True),
        "reported_wrong": ("Correct {} reported wrong", "page", True),
        "stale": ("Confirm or update {}", "stale page", health.stale_ratio >= STALE_TARGET),
        "orphans": ("Link or retire {}", "orphan", False),
        "proposals": ("Review {}", "proposal", False),
    }
    if health.failing:
        # Every error is among those findings.
        del steps["errors"]
    return [
        Step(figure, text.format(pluralize(count, noun)), is_urgent)
        for figure, (text, noun, is_urgent) in steps.items()
        if (count := getattr(health, figure))
    ]
