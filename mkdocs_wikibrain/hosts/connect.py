"""Merging wikibrain into an agent host's configuration files, and leaving the rest of them as it is."""

import json
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ..errors import WikibrainError
from ..pages.text import UnreadableError, decode
from ..state.files import write_atomically

HOSTS = ("claude-code", "cursor", "codex")

_EVENTS = ("SessionStart", "UserPromptSubmit", "SessionEnd")
_OUR_HOOK = re.compile(r"""wikibrain["']? hook\b""")


def connect(host: str, project: Path, wiki: str, options: list[str]) -> dict[Path, bool]:
    """For each of the host's files, whether it changed. `wiki` is a URL, or a path from the project's folder."""
    server = {"command": "wikibrain", "args": ["mcp", "--wiki", wiki, *options]}
    merges: dict[str, Callable[[Any], None]]
    if host == "claude-code":
        # A hook runs wherever the agent last changed directory to.
        base = "" if "://" in wiki or Path(wiki).is_absolute() else '"$CLAUDE_PROJECT_DIR"/'
        command = f"wikibrain hook --wiki {base}{shlex.join([wiki, *options])}"
        merges = {
            ".mcp.json": _build_server_merge("mcpServers", server),
            ".claude/settings.json": _build_hook_merge(command),
        }
    elif host == "cursor":
        if "://" not in wiki and not Path(wiki).is_absolute():
            server["args"] = ["mcp", "--wiki", f"${{workspaceFolder}}/{wiki}", *options]
        merges = {".cursor/mcp.json": _build_server_merge("mcpServers", server)}
    else:
        merges = {".codex/config.toml": _build_server_merge("mcp_servers", server)}
    # All are read before any is written, so a damaged one changes nothing.
    merged = {project / name: _merge_file(project / name, merge) for name, merge in merges.items()}
    for file, text in merged.items():
        if text is not None:
            write_atomically(file.resolve(), text.encode(), mode=file.stat().st_mode if file.exists() else 0o666)
    return {file: text is not None for file, text in merged.items()}


def _merge_file(file: Path, merge: Callable[[Any], None]) -> str | None:
    """None if the file is already as it should be."""
    load: Any = tomlkit.loads if file.suffix == ".toml" else lambda text: json.loads(text.strip() or "{}")
    try:
        text = decode(file.read_bytes()) if file.exists() else ""
        config = load(text)
        merge(config)
    except (ValueError, TOMLKitError, UnreadableError) as error:
        raise WikibrainError(f"{file} cannot be read ({error}); fix it first. Nothing was changed") from None
    except (AttributeError, TypeError):
        raise WikibrainError(f"{file} is not in the shape that its host documents. Nothing was changed") from None
    if config == load(text):
        return None
    return tomlkit.dumps(config) if file.suffix == ".toml" else json.dumps(config, indent=2, ensure_ascii=False) + "\n"


def _build_server_merge(key: str, server: dict[str, Any]) -> Callable[[Any], None]:
    def merge(config: Any) -> None:
        config.setdefault(key, {})
        config[key].setdefault("wikibrain", {})
        config[key]["wikibrain"].update(server)

    return merge


def _build_hook_merge(command: str) -> Callable[[Any], None]:
    def merge(config: Any) -> None:
        for event in _EVENTS:
            groups = config.setdefault("hooks", {}).setdefault(event, [])
            ours = [
                hook for group in groups for hook in group.get("hooks", ()) if _OUR_HOOK.search(hook.get("command", ""))
            ]
            for hook in ours:
                hook["command"] = command
            if not ours:
                groups.append({"hooks": [{"type": "command", "command": command}]})

    return merge
