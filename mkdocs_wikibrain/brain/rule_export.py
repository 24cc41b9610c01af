"""What `connect` needs of a `Brain` to write a host's rule files."""

from ..recall.standing_rules import StandingRule, standing_rules
from .base import Base


def export_rules(brain: Base, agent: str | None, client: str | None) -> list[StandingRule]:
    return standing_rules(*brain._open(client).reader_and_searcher(agent, client))
