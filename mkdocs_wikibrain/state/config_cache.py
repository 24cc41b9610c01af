"""A parsed mkdocs.yml, cached for the hook. Importing the YAML parser and reading a long nav are both slow."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from ..settings.project import cache_dir_for, read_site_config
from ..settings.yaml_file import PythonName
from .cache import read_cache, write_cache

_PYTHON_NAME = "!!python"


def read_cached_config(file: Path) -> dict[str, Any]:
    try:
        data = file.read_bytes()
    except OSError:
        return read_site_config(file)
    if file.suffix == ".toml" or not _stands_alone(data):
        return read_site_config(file)
    cache_file, digest = cache_dir_for(str(file)).with_suffix(".config"), hashlib.sha256(data).digest()
    known, packed = read_cache(cache_file, tuple[bytes, str]) or (b"", "")
    if known == digest:
        return _unpack(packed)
    config = read_site_config(file)
    # What JSON cannot hold, such as a date or a number as a key, is not cached.
    with suppress(TypeError, ValueError, RecursionError, OSError):
        packed = json.dumps(config, default=lambda name: {_PYTHON_NAME: astuple(name)})
        if _unpack(packed) == config and file.read_bytes() == data:
            write_cache(cache_file, (digest, packed))
    return config


def _stands_alone(data: bytes) -> bool:
    """False if it may take values from another file or from a variable that is set, or has anchors, or is UTF-16."""
    if re.search(rb"INHERIT|(?<![\w;])&\w|\0", data):
        return False
    words = re.findall(r"""[^\s,'"\[\]{}]+""", data.decode(errors="replace")) if b"!ENV" in data else ()
    return not any(word in os.environ for word in words)


def _unpack(packed: str) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(
        packed, object_hook=lambda each: PythonName(*each[_PYTHON_NAME]) if _PYTHON_NAME in each else each
    )
    return config
