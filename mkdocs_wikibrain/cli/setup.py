"""Commands that set things up."""

import shlex
from pathlib import Path

import click

from ..errors import WikibrainError
from ..hosts.connect import HOSTS, apply_changes, find_obstacles, find_project_folder, open_setup, plan_setup
from ..hosts.options import Options
from ..scaffold.init import init_wiki
from .common import PRESET_NAMES, emit, format_option, scope_options, warn, wiki_options


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--preset", metavar="NAME", help=f"The layout: {PRESET_NAMES}. Default: agentic, or open for existing pages."
)
@format_option()
def init(folder: Path, preset: str | None, output: str) -> None:
    """Write a small wiki and its mkdocs.yml into DIR. Nothing is overwritten.

    If DIR already holds Markdown, only an mkdocs.yml that suits it is written.
    """
    written = [path.as_posix() for path in init_wiki(folder, preset)]
    next_step = f"Browse it: cd {shlex.quote(str(folder))} && mkdocs serve"
    emit(output, {"files": written}, [*(f"created {path}" for path in written), next_step])


@click.command()
@click.argument("host", type=click.Choice(list(HOSTS)))
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that the agent works in. Default: the repository's root, or else this folder.",
)
@click.option("--check", is_flag=True, help="Change nothing; exit 1 if the set-up is broken or out of date.")
@scope_options
@format_option()
@wiki_options
def connect(host: str, project: Path | None, check: bool, token: str | None, output: str, **given: str | None) -> int:
    """Set HOST up to use the wiki in a project. Other settings stay.

    Run it again to bring the set-up up to date. With no options, it keeps those of the last run.
    """
    if check:
        return _check_setup(host, project, Options(**given), token, output)
    project = project or find_project_folder(host)
    plan = plan_setup(host, project, *open_setup(host, project, Options(**given), token))
    apply_changes(plan.changes)
    files = {change.file.as_posix(): bool(change.reasons) for change in plan.changes}
    removed = [change.file.as_posix() for change in plan.changes if change.text is None]
    verbs = {file: "updated" if changed else "unchanged" for file, changed in files.items()}
    lines = [f"{verb} {file}" for file, verb in (verbs | dict.fromkeys(removed, "removed")).items()]
    emit(output, {"files": files, "removed": removed, "notes": plan.notes}, [*lines, *plan.notes])
    for warning in (*plan.warnings, *find_obstacles(host, project)):
        warn(warning)
    return 0


def _check_setup(host: str, project: Path | None, given: Options, token: str | None, output: str) -> int:
    try:
        project = project or find_project_folder(host)
        plan = plan_setup(host, project, *open_setup(host, project, given, token), is_check=True)
        outdated = [f"{change.file.as_posix()}: {reason}" for change in plan.changes for reason in change.reasons]
        problems = [*outdated, *find_obstacles(host, project)]
    except WikibrainError as error:
        outdated, problems = [], [str(error)]
    advice = [f"`wikibrain connect {host}` brings the files up to date."] if outdated else []
    emit(output, {"ok": not problems, "problems": problems}, [*problems, *advice] or [f"{host} is up to date"])
    return int(bool(problems))
