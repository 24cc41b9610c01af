"""A Markdown wiki as a memory that AI agents can trust. What is exported here is public, and nothing else is.

Each export is imported on first use, so importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .brain import Brain as Brain
    from .edit.fixes.engine import FixReport as FixReport
    from .edit.importers.engine import ImportResult as ImportResult
    from .edit.log import LogEntry as LogEntry
    from .edit.review.review import ProposalInfo as ProposalInfo
    from .edit.review.review import Review as Review
    from .edit.review.undo import Version as Version
    from .edit.writer import WriteResult as WriteResult
    from .errors import ConflictError as ConflictError
    from .errors import ForbiddenError as ForbiddenError
    from .errors import NotFoundError as NotFoundError
    from .errors import RefusedError as RefusedError
    from .errors import WikibrainError as WikibrainError
    from .learn.ask import Answer as Answer
    from .learn.sessions.learner import LearnResult as LearnResult
    from .learn.sessions.synthesis import Synthesis as Synthesis
    from .learn.sources.ingest import IngestResult as IngestResult
    from .learn.upkeep.maintain import Maintenance as Maintenance
    from .lint.affected import Affected as Affected
    from .lint.finding import Finding as Finding
    from .lint.finding import LintReport as LintReport
    from .lint.finding import Problem as Problem
    from .lint.rule import rule as rule
    from .lint.view import PageView as PageView
    from .lint.view import WikiView as WikiView
    from .pages.model import Brand as Brand
    from .publish.graph import Graph as Graph
    from .publish.health import Health as Health
    from .recall.brand import BrandFinding as BrandFinding
    from .recall.bundle.assembly import Bundle as Bundle
    from .recall.listing import PageInfo as PageInfo
    from .recall.listing import PageText as PageText
    from .recall.search.hits import Hit as Hit
    from .settings.model import Settings as Settings
    from .state.access_tokens import TokenStore as TokenStore

# Module -> the names that it exports. A test keeps this in step with the imports above.
_EXPORTS = {
    "brain": ("Brain",),
    "edit.fixes.engine": ("FixReport",),
    "edit.importers.engine": ("ImportResult",),
    "edit.log": ("LogEntry",),
    "edit.review.review": ("ProposalInfo", "Review"),
    "edit.review.undo": ("Version",),
    "edit.writer": ("WriteResult",),
    "errors": ("ConflictError", "ForbiddenError", "NotFoundError", "RefusedError", "WikibrainError"),
    "learn.ask": ("Answer",),
    "learn.sessions.learner": ("LearnResult",),
    "learn.sessions.synthesis": ("Synthesis",),
    "learn.sources.ingest": ("IngestResult",),
    "learn.upkeep.maintain": ("Maintenance",),
    "lint.affected": ("Affected",),
    "lint.finding": ("Finding", "LintReport", "Problem"),
    "lint.rule": ("rule",),
    "lint.view": ("PageView", "WikiView"),
    "pages.model": ("Brand",),
    "publish.graph": ("Graph",),
    "publish.health": ("Health",),
    "recall.brand": ("BrandFinding",),
    "recall.bundle.assembly": ("Bundle",),
    "recall.listing": ("PageInfo", "PageText"),
    "recall.search.hits": ("Hit",),
    "settings.model": ("Settings",),
    "state.access_tokens": ("TokenStore",),
}

# Hidden from type checkers, which would otherwise accept any name.
if not TYPE_CHECKING:
    __all__ = sorted(name for names in _EXPORTS.values() for name in names)

    def __getattr__(name):
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
