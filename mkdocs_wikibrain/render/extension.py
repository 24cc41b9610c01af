"""The Markdown extension: fields as definition lists, pitfalls that stand out, and placeholders that stay.

The plugin turns it on, and resolves wikilinks against the whole wiki before it runs. On its own, as
`markdown_extensions: [wikibrain]`, it takes `[[name]]` for the page `name.md` beside this one.
"""

from markdown import Markdown
from markdown.extensions import Extension

from .fields import FieldLists
from .labels import look_ahead_for_labels
from .on_demand import load_extensions_on_demand
from .source import KeepEveryLine


class WikibrainExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # After snippets are pasted in (32), and before fenced code is taken out (25).
        md.preprocessors.register(KeepEveryLine(md), "wikibrain-source", 29)
        # Before inline markup is read (20), while a paragraph is still one piece of text.
        md.treeprocessors.register(FieldLists(md), "wikibrain-fields", 22)
        look_ahead_for_labels(md)
        load_extensions_on_demand(md)
