"""Finding the wiki that a host's settings name by a relative path, wherever the host was started."""

import os

# The files in which `connect` names a wiki.
SETTINGS_FILES = (
    ".mcp.json",
    ".claude/settings.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".cursor/mcp.json",
)


def locate_wiki(wiki: str | None, start: str) -> str | None:
    """A relative path is taken from the nearest folder, at `start` or above it, whose host settings mention it.

    Without such settings, it is taken from `start` or the nearest folder above that has it, within the repository.
    """
    if not wiki or "://" in wiki or os.path.isabs(os.path.expanduser(wiki)):
        return wiki
    folders = folders_upward(start)
    # The home folder's settings are for every project, so their paths do not start there.
    home = os.path.realpath(os.path.expanduser("~"))
    if named := next((folder for folder in folders if folder != home and _mentions(folder, wiki)), None):
        # Even if the wiki is missing there: another of the same name could be another team's.
        return os.path.join(named, wiki)
    for folder in folders:
        if os.path.exists(path := os.path.join(folder, wiki)):
            return path
        if is_repository_root(folder):
            break
    return os.path.join(folders[0], wiki)


def folders_upward(start: str) -> list[str]:
    folders = [os.path.realpath(start)]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def is_repository_root(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def _mentions(folder: str, wiki: str) -> bool:
    # The text is searched and not parsed, since this runs before every tool call.
    spellings = (f'"{wiki}"', f"'{wiki}'", f"--wiki {wiki} ", f'--wiki {wiki}"')
    for name in SETTINGS_FILES:
        try:
            with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
                text = file.read()
        except OSError:
            continue
        if "wikibrain" in text and any(each in text for each in spellings):
            return True
    return False
