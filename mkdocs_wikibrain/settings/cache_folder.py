"""Where caches are kept. The hook asks on every tool call, so this imports next to nothing."""

import os
import sys


def find_cache_folder() -> str:
    """What platformdirs gives, where that is simple: importing it is slow."""
    if folder := os.environ.get("WIKIBRAIN_CACHE"):
        return folder
    if usual := {"linux": "~/.cache", "darwin": "~/Library/Caches"}.get(sys.platform):
        return os.path.join(os.environ.get("XDG_CACHE_HOME", "").strip() or os.path.expanduser(usual), "wikibrain")
    from platformdirs import user_cache_dir

    return user_cache_dir("wikibrain")
