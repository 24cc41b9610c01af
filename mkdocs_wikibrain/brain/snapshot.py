"""What the server needs of a `Brain` to keep other processes in step with it."""

from ..wiki.wiki import Wiki
from .base import Base


def get_snapshot(brain: Base) -> Wiki:
    """A new object after each write, and after each refresh that finds a change."""
    return brain._wiki
