"""The one engine behind every entry point. `Brain` is its public API, which the hook does without."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .brain import Brain as Brain
else:

    def __getattr__(name):
        if name != "Brain":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .brain import Brain

        return Brain
