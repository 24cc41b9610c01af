"""A Markdown wiki as a memory that AI agents can trust. What is exported here is public, and nothing else is."""

from .brain import Brain
from .errors import ConflictError, ForbiddenError, NotFoundError, RefusedError, WikibrainError

__version__ = "0.1.0"

__all__ = ["Brain", "ConflictError", "ForbiddenError", "NotFoundError", "RefusedError", "WikibrainError"]
