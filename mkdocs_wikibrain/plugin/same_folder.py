"""Letting mkdocs.yml stand among the pages, as it must in a vault, where no folder can be moved.

MkDocs refuses `docs_dir: .` because each build would copy the last one into the site. It skips hidden folders, so that
cannot happen with `site_dir: .site`, or with one that lies elsewhere.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig


@cache
def allow_same_folder() -> None:
    for option in (MkDocsConfig.docs_dir, MkDocsConfig.site_dir):
        option.post_validation = partial(_validate, option.post_validation)  # type: ignore[method-assign]


def _validate(as_usual: Callable[[Any, str], None], config: Any, key_name: str) -> None:
    docs, site = Path(config["docs_dir"]), Path(config["site_dir"])
    is_same = config.config_file_path and Path(config.config_file_path).parent == docs
    is_apart = (
        site.parent == docs and site.name == ".site" if site.is_relative_to(docs) else not docs.is_relative_to(site)
    )
    if not (is_same and is_apart and "wikibrain" in config["plugins"]):
        as_usual(config, key_name)
