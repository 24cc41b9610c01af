"""Finding where a link's label ends.

Python-Markdown pairs all of a paragraph's brackets anew after each link that it reads, so a paragraph of 5,000 links
would take minutes. Looking just ahead gives the same answer for nearly every label.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from markdown import Markdown
from markdown.inlinepatterns import LinkInlineProcessor

_BRACKET = re.compile(r"[\[\]]")
_BRACKETS_AHEAD = 7

# The label, the offset after its closing bracket, and whether it has one.
_Label = tuple[str, int, bool]


def look_ahead_for_labels(md: Markdown) -> None:
    for processor in md.inlinePatterns:
        if isinstance(processor, LinkInlineProcessor):
            processor.getText = partial(_label_at, processor.getText)  # type: ignore[method-assign]


def _label_at(otherwise: Callable[[str, int], _Label], data: str, index: int) -> _Label:
    depth = 1
    for bracket in islice(_BRACKET.finditer(data, index), _BRACKETS_AHEAD):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return data[index : bracket.start()], bracket.end(), True
    return otherwise(data, index)
