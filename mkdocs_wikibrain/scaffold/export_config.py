"""The mkdocs.yml of an export: the site's own, less this plugin and whatever names a withheld client."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from ..publish.nav import PublishedNav, withheld_options
from ..publish.publication import Publication
from ..render.obsidian import extensions_for
from ..settings.project import read_site_config
from ..settings.site import named_entries
from ..settings.site_plugins import plugin_name
from ..settings.yaml_file import PythonName, read_yaml

STYLESHEET = "assets/wikibrain/wikibrain.css"
# These name files that are not exported, or do what the export has done.
_DROPPED_KEYS = ("docs_dir", "site_dir", "exclude_docs", "draft_docs", "hooks", "watch")
_DROPPED_NAMES = ("wikibrain", "include-markdown", "pymdownx.snippets", "same-dir")


class _Dumper(yaml.SafeDumper):
    def represent_python_name(self, value: PythonName) -> yaml.Node:
        tag = f"tag:yaml.org,2002:python/object/apply:{value.name}"
        return self.represent_mapping(tag, {"kwds": value.call_with or {}})


_Dumper.add_multi_representer(yaml.Node, lambda dumper, node: node)
_Dumper.add_representer(PythonName, _Dumper.represent_python_name)


def build_config(publication: Publication, pages: Iterable[str]) -> dict[str, Any]:
    """`pages` is the text of each. A `!ENV` stays as it is written, since its value may be a secret."""
    project = publication.source.project
    own = read_site_config(project.config_file, keeps_tags=True) if project.config_file else {}
    config = {"site_name": project.site.name, **{key: own[key] for key in own if key not in _DROPPED_KEYS}}
    nav = PublishedNav(publication)
    if isinstance(config.get("nav"), list | dict):
        config["nav"] = nav.prune(config["nav"])
    for key in ("extra_css", "extra_javascript"):
        listed = given if isinstance(given := config.get(key), list) else []
        config[key] = [each for each in listed if not isinstance(each, str) or publication.shows(each)]
    config["extra_css"].insert(0, STYLESHEET)
    if "plugins" in config:
        config["plugins"] = list(_keep_plugins(publication, config["plugins"]))
    extensions = named_entries(config.get("markdown_extensions"))
    for text in pages:
        extensions = extensions_for(text) | extensions
    config["markdown_extensions"] = [
        {name: options} if options else name for name, options in extensions.items() if name not in _DROPPED_NAMES
    ]
    return {key: value for key, value in config.items() if value != [] or key == "plugins"}


def _keep_plugins(publication: Publication, entries: Any) -> Iterator[Any]:
    for entry in entries if isinstance(entries, list) else [entries]:
        for name, options in named_entries([entry] if entry else []).items():
            options = dict(options) if isinstance(options, Mapping) else {}
            options |= withheld_options(publication, plugin_name(name), options)
            for language in options.get("languages") or () if name == "i18n" else ():
                if isinstance(language, dict) and isinstance(language.get("nav"), list):
                    language["nav"] = PublishedNav(publication).prune(language["nav"])
            if name not in _DROPPED_NAMES and options.get("enabled") is not False:
                yield {name: options} if options else name


def prune_nav_file(publication: Publication, file: Path) -> bytes:
    """One of awesome-nav's files, less its entries for withheld clients."""
    options = read_yaml(file, keeps_tags=True)
    if isinstance(options, dict) and isinstance(options.get("nav"), list):
        options["nav"] = PublishedNav(publication).prune(options["nav"])
    return dump_config(options or {})


def dump_config(config: dict[str, Any]) -> bytes:
    return yaml.dump(config, Dumper=_Dumper, allow_unicode=True, sort_keys=False).encode()
