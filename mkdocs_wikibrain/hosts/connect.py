"""What each host needs in a project, and the changes that bring a project up to that."""

import codecs
import os
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from ..brain import Brain
from ..brain.rule_export import export_rules
from ..errors import WikibrainError
from ..settings.addresses import is_url
from ..state.files import write_atomically
from .config_files import HookFile, ServerFile, dump_config, load_config, read_text, reading
from .location import folders_upward, is_repository_root
from .options import Options
from .rule_files import RuleBlock, RuleFolder, format_copilot_frontmatter, format_cursor_frontmatter, format_mark

# Codex reads no more of AGENTS.md than this, unless `project_doc_max_bytes` is raised.
_MAX_AGENTS_BYTES = 32 * 1024


class Host(Struct, frozen=True):
    server: ServerFile | None = None
    hooks: HookFile | None = None
    rules: RuleFolder | RuleBlock | None = None
    # A person's own settings. Only these are read from the repository's root when the host starts below it.
    personal_file: str = ""
    # Settings that turn the set-up off, each with the value that does so, or that its list then holds.
    switches: Mapping[str, object] = {}
    notes: tuple[str, ...] = ()

    @property
    def config_files(self) -> list[ServerFile | HookFile]:
        return [each for each in (self.server, self.hooks) if each]


_SESSION_EVENTS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "SubagentStart", "SessionEnd", "PostToolUse"), "")

HOSTS = {
    "claude-code": Host(
        ServerFile(".mcp.json"),
        HookFile(
            ".claude/settings.json",
            _SESSION_EVENTS
            | {"PreToolUse": "Read|Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell", "PostToolUseFailure": ""},
            timeout=15,
        ),
        personal_file=".claude/settings.local.json",
        switches={"disableAllHooks": True, "disabledMcpjsonServers": "wikibrain"},
        notes=(
            "When Claude Code asks, trust the folder and approve the wikibrain server.",
            "A teammate who starts it in a subfolder gets hooks only after running `wikibrain connect claude-code`.",
        ),
    ),
    "codex": Host(
        ServerFile(".codex/config.toml", "mcp_servers", environment_key="env_vars"),
        HookFile(".codex/hooks.json", _SESSION_EVENTS | {"PreToolUse": ""}, timeout=15),
        switches={"features.hooks": False, "mcp_servers.wikibrain.enabled": False},
        notes=("In Codex, trust the project, and then each new or changed hook with /hooks. Until then none runs.",),
    ),
    "gemini": Host(
        ServerFile(".gemini/settings.json", environment_key="env"),
        HookFile(
            ".gemini/settings.json",
            dict.fromkeys(("SessionStart", "BeforeAgent", "PreCompress", "SessionEnd", "AfterTool"), "")
            | {"BeforeTool": "write_file|replace|run_shell_command|read_file|read_many_files|invoke_agent"},
            timeout=15_000,
        ),
        switches={"hooksConfig.enabled": False, "mcp.excluded": "wikibrain"},
        notes=(
            "When Gemini CLI asks, trust the folder.",
            "Start it in the project's folder: in a subfolder it reads none of these settings.",
        ),
    ),
    "cursor": Host(
        ServerFile(".cursor/mcp.json", project_variable="${workspaceFolder}"),
        rules=RuleFolder(".cursor/rules", ".mdc", format_cursor_frontmatter),
        notes=("When Cursor asks, approve the wikibrain server.",),
    ),
    "copilot": Host(rules=RuleFolder(".github/instructions", ".instructions.md", format_copilot_frontmatter)),
    "agents-md": Host(rules=RuleBlock("AGENTS.md")),
}


class Change(Struct, frozen=True):
    file: Path
    # None removes the file.
    text: str | None
    # Why the file has to change; empty if it does not.
    reasons: Sequence[str]


class Plan(Struct, frozen=True):
    changes: list[Change]
    notes: list[str]
    warnings: list[str]


def find_project_folder(name: str) -> Path:
    """The nearest folder upward that is connected to the host or is a repository's root; else the current one."""
    home = os.path.realpath(os.path.expanduser("~"))
    for folder in folders_upward("."):
        # Settings in the home folder would apply to every project.
        if folder == home:
            break
        if is_repository_root(folder) or recorded_options(name, Path(folder)):
            return Path(os.path.relpath(folder))
    return Path()


def recorded_options(name: str, project: Path) -> Options | None:
    """The options that the project was last connected with."""
    host = HOSTS[name]
    for each in host.config_files:
        with reading(file := project / each.name):
            if options := each.recorded(load_config(file)):
                return options
    return host.rules.recorded(project) if host.rules else None


def open_setup(name: str, project: Path, given: Options, token: str | None) -> tuple[Brain, Options]:
    """The wiki and the options to connect with. The last run's wiki is the default, and so are all its options."""
    recorded = None if given.wiki else recorded_options(name, project)
    if not recorded or not recorded.wiki:
        return Brain.open(given.wiki, given.preset, token=token), given
    options = recorded if given == Options() else given
    path = recorded.wiki if is_url(recorded.wiki) else project / os.path.expanduser(recorded.wiki)
    if isinstance(path, Path) and not path.exists():
        raise WikibrainError(f"the project's wiki, {recorded.wiki}, does not exist; name its new place with --wiki")
    return Brain.open(path, options.preset, token=token), options


def plan_setup(name: str, project: Path, brain: Brain, options: Options, *, is_check: bool = False) -> Plan:
    """Reads every file and writes none, so that a damaged one changes nothing."""
    host = HOSTS[name]
    brain.check_scope(agent=options.agent, client=options.client)
    wiki = brain.url or Path(os.path.relpath(brain.config_file or brain.docs_dir, project.resolve())).as_posix()
    options = structs.replace(options, wiki=wiki)
    plan = Plan([], [f"Connected with {shlex.join(options.words())}", *host.notes], [])
    config_files = host.config_files
    if host.hooks and host.personal_file and is_repository_root(str(project)):
        personal = structs.replace(host.hooks, name=host.personal_file)
        with reading(file := project / personal.name):
            # A fresh clone lacks these hooks, and is sound without them.
            config_files += [personal] if not is_check or personal.recorded(load_config(file)) else []
        plan.changes.extend([] if is_check else [_plan_ignore(file)])
    plan.changes.extend(_plan_configs(project, config_files, options))
    plan.warnings.extend(brain.notices if brain.url else ())
    if host.rules:
        _plan_rules(plan, host.rules, project, brain, options, format_mark(name, options))
    if wiki.startswith("../"):
        plan.notes.append(f"The wiki is outside the project, so a teammate needs it at {wiki} too.")
    return plan


def _plan_configs(project: Path, config_files: Sequence[ServerFile | HookFile], options: Options) -> Iterator[Change]:
    for name in dict.fromkeys(each.name for each in config_files):
        with reading(file := project / name):
            config = load_config(file)
            reasons = [reason for each in config_files if each.name == name for reason in each.merge(config, options)]
            yield Change(file, dump_config(file, config), reasons)


def _plan_ignore(personal_file: Path) -> Change:
    file = personal_file.with_name(".gitignore")
    lines = read_text(file).splitlines()
    reasons = [] if personal_file.name in lines else [f"{personal_file.name} could be committed"]
    return Change(file, "\n".join([*lines, personal_file.name, ""]), reasons)


def _plan_rules(
    plan: Plan, target: RuleFolder | RuleBlock, project: Path, brain: Brain, options: Options, mark: str
) -> None:
    rules = export_rules(brain, options.agent, options.client)
    for file, text in target.render(project, rules, mark).items():
        if text is None:
            reasons = ["its page has gone, or no longer applies"]
        elif not file.exists():
            reasons = ["it is missing"]
        else:
            reasons = [] if text == read_text(file) else ["it is out of date: it differs from what the wiki says now"]
        plan.changes.append(Change(file, text, reasons))
        if isinstance(target, RuleBlock) and len((text or "").encode()) > _MAX_AGENTS_BYTES:
            plan.warnings.append(f"{file} is larger than the 32 KiB that Codex reads of it by default")
    if not rules:
        plan.notes.append("No page in scope is always on or has a file trigger, so there are no rules to write.")
    if private := sorted({rule.path for rule in rules if rule.is_private}):
        plan.warnings.append(
            f'the rules hold pages of the client "{options.client}" ({", ".join(private)}); '
            "commit them only if everyone who can read the repository may see those"
        )


def apply_changes(changes: Sequence[Change]) -> None:
    for change in (change for change in changes if change.reasons):
        file = change.file
        if change.text is None:
            file.unlink()
        elif file.exists():
            write_atomically(file.resolve(), _encode_like(file.read_bytes(), change.text), mode=file.stat().st_mode)
        else:
            write_atomically(file.resolve(), change.text.encode())


def _encode_like(old: bytes, text: str) -> bytes:
    """Keeps the file's byte order mark, and the endings of the lines before and after the change."""
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    lines, new = old.removeprefix(mark).splitlines(keepends=True), text.encode().splitlines(keepends=True)
    ending = b"\r\n" if old.count(b"\r\n") * 2 > old.count(b"\n") else b"\n"
    result = [line.replace(b"\n", ending) for line in new]
    shared = min(len(lines), len(new))
    for indexes in (range(shared), range(-1, -shared - 1, -1)):
        for index in takewhile(lambda at: lines[at].replace(b"\r\n", b"\n") == new[at], indexes):
            result[index] = lines[index]
    return mark + b"".join(result)


def find_obstacles(name: str, project: Path) -> Iterator[str]:
    """What keeps a set-up from working, and is not ours to change. The host would say only that something failed."""
    host = HOSTS[name]
    if not host.server:
        return
    server = load_config(project / host.server.name).get(host.server.key, {}).get("wikibrain", {})
    program = str(server.get("command", "wikibrain"))
    if "$" not in program and not shutil.which(project.resolve() / program if "/" in program else program):
        yield f"{program} is not on the PATH, so the host cannot start it"
    if not find_spec("mcp"):
        yield 'the MCP server will not start until you install mkdocs-wikibrain with its "server" extra'
    for file_name in filter(None, dict.fromkeys([*(each.name for each in host.config_files), host.personal_file])):
        config = load_config(project / file_name)
        for key, off in host.switches.items():
            value = _look_up(config, key)
            if value == off or (isinstance(value, list) and off in value):
                yield f"{(project / file_name).as_posix()}: {key} turns wikibrain off"


def _look_up(config: Any, dotted_key: str) -> Any:
    for key in dotted_key.split("."):
        config = config.get(key) if isinstance(config, Mapping) else None
    return config
