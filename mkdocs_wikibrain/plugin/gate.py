"""Reporting findings in the build's log, each of them once, and failing the build."""

import logging
import re
from urllib.parse import unquote

from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure import files, pages

from ..lint.finding import LintReport
from ..lint.formats import as_line, as_summary, limit_infos, pluralize
from ..lint.run import select_failing, time_dependent_rules
from ..wiki.wiki import Wiki

log = get_plugin_logger("wikibrain")

_ABOUT_A_LINK = re.compile(r"Doc file '(.+?)' contains (?:an? [\w ]*?link(?: to)?) '(.*?)'(?:, | which)", re.S)
_ABOUT_A_COLLISION = re.compile(r"Excluding '.+' from the site because it conflicts with")


def report_findings(wiki: Wiki, report: LintReport, *, strict: bool, serving: bool) -> None:
    """Raises if the gate fails. Only a PluginError stops a build under every flag: `--strict -q` does not."""
    failing = select_failing(wiki, report.findings, "warning" if strict else wiki.settings.fail_on)
    fatal, time_dependent = set(() if serving else failing), time_dependent_rules(wiki)
    shown, remainders = limit_infos(report.findings)
    for finding in shown:
        # MkDocs' strict mode counts what is logged as a warning, and time passing must not fail a build.
        is_informational = finding.severity == "info" or (
            finding.severity == "warning" and finding.rule in time_dependent
        )
        is_error = finding in fatal or finding.severity == "error"
        level = logging.ERROR if is_error else logging.INFO if is_informational else logging.WARNING
        log.log(level, "%s", as_line(finding, wiki.project.docs_dir))
    for line in (*remainders, as_summary(report.summary)):
        log.info("%s", line)
    if fatal:
        raise PluginError(
            f"wikibrain: the gate failed on {pluralize(len(fatal), 'finding')}, so no site was built. "
            f"`wikibrain explain RULE` tells how to fix each.{_preset_hint(wiki)}"
        )


def _preset_hint(wiki: Wiki) -> str:
    """An existing site that names no preset fails on nearly every line."""
    if not wiki.project.preset.required_layers or any(wiki.place(path).layer == "company" for path in wiki.pages):
        return ""
    return " If this site is not meant to have the agentic layers and format, set `preset: open` in the plugin's entry."


class AlreadyChecked(logging.Filter):
    """Drops MkDocs' own warnings about what the linter already checks, so that opt-outs and the baseline apply."""

    wiki: Wiki | None = None

    def start(self) -> None:
        for logger in (files.log, pages.log):
            logger.addFilter(self)

    def stop(self) -> None:
        for logger in (files.log, pages.log):
            logger.removeFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        if _ABOUT_A_COLLISION.match(record.getMessage()):
            return False
        if not self.wiki or not (found := _ABOUT_A_LINK.match(record.getMessage())):
            return True
        path, address = found[1], _location(found[2])
        if path not in self.wiki.files:
            return path not in self.wiki.left_out
        if path not in self.wiki.pages:
            return False
        return not any(
            address in (_location(link.target), target.path, *target.candidates)
            or (target.path and address.endswith(target.path.rpartition("/")[2]))
            for link, target in self.wiki.links(path)
        )


def _location(address: str) -> str:
    # Python-Markdown marks a backslash escape as STX, the character's number, ETX.
    plain = re.sub("\x02(\\d+)\x03", lambda escape: chr(int(escape[1])), address)
    return unquote(plain.partition("#")[0])
