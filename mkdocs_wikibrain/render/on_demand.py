"""Turning an extension on for just the pages that use its syntax, so that every other page stays as it was."""

from collections.abc import Callable
from functools import partial

from markdown import Markdown

from .obsidian import extensions_for

# Where each extension registers itself. One that the site has set up keeps the site's options.
_REGISTERED_AS = {"footnotes": "footnote", "attr_list": "attr_list"}


def load_extensions_on_demand(md: Markdown) -> None:
    # A preprocessor would be too late to add another preprocessor.
    md.convert = partial(_convert, md, md.convert)  # type: ignore[method-assign]


def _convert(md: Markdown, convert: Callable[[str], str], source: str) -> str:
    for name, options in extensions_for(source).items():
        if not _is_loaded(md, name):
            md.registerExtensions([name], {name: options})
    return convert(source)


def _is_loaded(md: Markdown, name: str) -> bool:
    if name in _REGISTERED_AS:
        return _REGISTERED_AS[name] in md.treeprocessors
    return any(type(each).__module__ == name for each in md.registeredExtensions)
