"""Whether this is a build or a preview, and who can see the preview."""

import logging
import tempfile
from pathlib import Path

from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import CountHandler
from msgspec import Struct

from ..settings.addresses import is_loopback


class Mode(Struct, frozen=True):
    serving: bool
    # Served to this machine alone, and so allowed to show every client.
    private: bool
    dirty: bool


def detect_mode(config: MkDocsConfig, command: str, dirty: bool) -> Mode:
    host, port = config.dev_addr
    # `serve --clean` calls itself a build, but like any serve it replaces site_url and builds to a temporary folder.
    is_clean_serve = (
        (config.site_url or "").startswith((f"http://{host}:{port}/", f"http://[{host}]:{port}/"))
        and Path(config.site_dir).resolve().parent == Path(tempfile.gettempdir()).resolve()
        and Path(config.site_dir).name.startswith(("mkdocs_", "properdocs_"))
    )
    serving = command == "serve" or (command == "build" and is_clean_serve)
    return Mode(serving, serving and is_loopback(host), dirty)


def relax_strict_mode() -> None:
    """With `strict: true`, one warning during a rebuild would leave every request to the server hanging."""
    logger = logging.getLogger(build.log.name.partition(".")[0])
    for handler in [each for each in logger.handlers if isinstance(each, CountHandler)]:
        logger.removeHandler(handler)
