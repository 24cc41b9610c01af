"""What oh-my-claudecode's own settings say about its wiki folder."""

import json
import os
from pathlib import Path

_CONFIG_NAME = ".omc-config.json"


def omc_options(docs_dir: Path) -> dict[str, bool]:
    """Defaults for the plugin's options. As in that tool, the project's file wins over the user's."""
    if docs_dir.parts[-2:] != (".omc", "wiki"):
        return {}
    users_own = Path(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))
    for folder in (docs_dir.parent, docs_dir.parent.parent, users_own):
        try:
            config = json.loads((folder / _CONFIG_NAME).read_bytes())
        except (OSError, ValueError, RecursionError):
            continue  # that tool also passes over a file that it cannot read
        section = config.get("wiki", config) if isinstance(config, dict) else None
        if isinstance(section, dict) and (section is not config or "autoCapture" in section):
            return {"capture": bool(section.get("autoCapture", True))}
    return {}
