"""Merging the MCP server and the hooks into a host's settings, and leaving the rest of them as it is."""

import contextlib
import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import Struct, structs
from tomlkit.exceptions import TOMLKitError

from ..errors import WikibrainError
from ..pages.text import UnreadableError, decode
from .options import FLAGS, Options, split_options

_PROGRAM = re.compile(r"wikibrain(?:\.exe)?$")
_HOOK = re.compile(r"""(.*?wikibrain(?:\.exe)?["']?) hook(?!\S)(?! --replay)(.*)""", re.S)
_HOOK_OPTION = re.compile(rf"""\s+(?:{"|".join(FLAGS)})[= ](?:[^\s'"|&;<>()]|'[^']*'|"[^"]*")+""")


class ServerFile(Struct, frozen=True):
    """A file that lists MCP servers under `key`."""

    name: str
    key: str = "mcpServers"
    # What the host replaces with the project's folder.
    project_variable: str = ""
    # The key under which the host is told to pass on variables that it would strip.
    environment_key: str = ""

    def recorded(self, config: Any) -> Options | None:
        server = config.get(self.key, {}).get("wikibrain", {})
        return split_options([str(word) for word in server["args"]])[0] if "args" in server else None

    def merge(self, config: Any, options: Options) -> Iterator[str]:
        """Yields what was wrong."""
        is_site = "://" in (options.wiki or "")
        if self.project_variable and not is_site:
            options = structs.replace(options, wiki=f"{self.project_variable}/{options.wiki}")
        config.setdefault(self.key, {})
        config[self.key].setdefault("wikibrain", {})
        server = config[self.key]["wikibrain"]
        old = [str(word) for word in (server.get("command", ""), *server.get("args", ()))]
        # The user's way to start it, such as `uv run wikibrain`, and their further options stay.
        at = old.index("mcp", 1) if "mcp" in old[1:] else 0
        is_kept = at and _PROGRAM.search(old[at - 1]) and not _is_missing(old[0])
        launcher, others = (old[:at], split_options(old[at + 1 :])[1]) if is_kept else (["wikibrain"], [])
        if (new := [*launcher, "mcp", *options.words(), *others]) != old:
            yield f"the MCP server is not `{shlex.join(new)}`" if server else "the MCP server is missing"
            server.update({"command": new[0], "args": new[1:]})
        if self.environment_key == "env_vars":
            names = list(server.get("env_vars", ()))
            if missing := [name for name in ("WIKIBRAIN_TOKEN", "WIKIBRAIN_CACHE") if name not in names]:
                yield f"the MCP server is not given {' and '.join(missing)}"
                server["env_vars"] = names + missing
        elif self.environment_key == "env" and is_site and "WIKIBRAIN_TOKEN" not in server.get("env", {}):
            yield "the MCP server is not given WIKIBRAIN_TOKEN"
            server.setdefault("env", {})["WIKIBRAIN_TOKEN"] = "$WIKIBRAIN_TOKEN"


class HookFile(Struct, frozen=True):
    """A file that lists hooks by event, in the shape that Claude Code, Codex and Gemini CLI share."""

    name: str
    # The tools that each event is for; empty for all.
    matchers: Mapping[str, str]
    # In the host's unit. A session's end keeps the host's own limit, so that it never delays the exit.
    timeout: int

    def recorded(self, config: Any) -> Options | None:
        found = next(_find_commands(config), None)
        return split_options(shlex.split("".join(_HOOK_OPTION.findall(found[2]))))[0] if found else None

    def merge(self, config: Any, options: Options) -> Iterator[str]:
        """Yields what was wrong."""
        launcher = next((found[1] for found in _find_commands(config)), "wikibrain")
        launcher = "wikibrain" if re.search(r"[|&;<>(]", launcher) else launcher
        missing, outdated = [], []
        for event, matcher in self.matchers.items():
            groups = config.setdefault("hooks", {}).setdefault(event, [])
            before = json.dumps(groups)
            ours = [hook for group in groups for hook in group.get("hooks", ()) if _match_hook(hook)]
            hook = ours[0] if ours else {"type": "command", "command": f"{launcher} hook"}
            hook.update(type="command", command=_with_options(hook["command"], options))
            if event != "SessionEnd":
                hook.setdefault("timeout", self.timeout)
            _place_hook(groups, hook, matcher)
            if not ours:
                missing.append(event)
            elif json.dumps(groups) != before:
                outdated.append(event)
        if missing:
            yield f"there is no hook for {', '.join(missing)}"
        if outdated:
            yield f"the hook is out of date for {', '.join(outdated)}"


def _match_hook(hook: Any) -> re.Match[str] | None:
    return _HOOK.fullmatch(hook.get("command", ""))


def _find_commands(config: Any) -> Iterator[re.Match[str]]:
    # Gemini CLI once kept switches among the events.
    events = [groups for groups in config.get("hooks", {}).values() if isinstance(groups, list)]
    groups = [group for groups in events for group in groups if isinstance(group, dict)]
    return filter(None, (_match_hook(hook) for group in groups for hook in group.get("hooks", ())))


def _with_options(command: str, options: Options) -> str:
    """What the user put around the command stays, unless it names a program that has gone."""
    before, after = found.groups() if (found := _HOOK.fullmatch(command)) else ("wikibrain", "")
    launcher = "wikibrain" if _is_missing(before.strip("\"'")) else before
    return f"{launcher} hook {shlex.join(options.words())}{_HOOK_OPTION.sub('', after)}"


def _is_missing(program: str) -> bool:
    return os.path.isabs(program) and not any(map(os.path.exists, (program, program.split()[0])))


def _place_hook(groups: list[Any], hook: Any, matcher: str) -> None:
    """Leave `hook` as the event's only hook of ours, in a group with this matcher."""
    home = next((group for group in groups if any(each is hook for each in group.get("hooks", ()))), None)
    if home and home.get("matcher", "") not in ((matcher,) if matcher else ("", "*")):
        home = None
    for group in [group for group in groups if any(map(_match_hook, group.get("hooks", ())))]:
        group["hooks"] = [each for each in group["hooks"] if not _match_hook(each) or (each is hook and group is home)]
        if not group["hooks"]:
            groups.remove(group)
    if not home:
        groups.append({"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]})


def read_text(file: Path) -> str:
    """Empty for a file that does not exist."""
    with reading(file):
        return decode(file.read_bytes()) if file.exists() else ""


def load_config(file: Path) -> Any:
    text = read_text(file)
    with reading(file):
        return tomlkit.loads(text) if file.suffix == ".toml" else json.loads(text.strip() or "{}")


def dump_config(file: Path, config: Any) -> str:
    """With the indentation that the file has."""
    if file.suffix == ".toml":
        return tomlkit.dumps(config)
    indent = re.search(r"^[ \t]+(?=\S)", read_text(file), re.M)
    return json.dumps(config, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


@contextlib.contextmanager
def reading(file: Path) -> Iterator[None]:
    """Turns what a damaged file raises into an error that names it."""
    try:
        yield
    except (ValueError, RecursionError, TOMLKitError, UnreadableError) as error:
        is_comment = isinstance(error, json.JSONDecodeError) and error.doc.startswith(("//", "/*"), error.pos)
        advice = "its comments would be lost, so remove them first" if is_comment else "fix it first"
        raise WikibrainError(f"{file} cannot be read ({error}); {advice}. Nothing was changed") from None
    except (AttributeError, TypeError):
        raise WikibrainError(f"{file} is not in the shape that its host documents. Nothing was changed") from None
