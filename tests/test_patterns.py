"""Before Python 3.11.5, and so on Debian 12, `(?:...)*+` keeps what its last, failed round consumed.

`(?>...)*+` means the same, and is right in every version.
"""

import re
from pathlib import Path

import mkdocs_wikibrain

PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\\n])*\]|[()]")
POSSESSIVE = re.compile(r"(?:[*+?]|\{+[\d,]+\}+)\+")


def find_possessive_groups(source):
    for opener in re.finditer(r"\(\?:", source):
        depth = 0
        for piece in PIECE.finditer(source, opener.start()):
            depth += {"(": 1, ")": -1}.get(piece[0], 0)
            if not depth:
                if POSSESSIVE.match(source, piece.end()):
                    yield opener.start()
                break


def test_a_group_that_is_repeated_possessively_is_atomic():
    assert list(find_possessive_groups(r"(?:a(?:[)]|\()*b){1,9}+(?>c)++")) == [0]
    sources = {file: file.read_text("utf-8") for file in Path(mkdocs_wikibrain.__file__).parent.rglob("*.py")}
    places = [
        (file, text.count("\n", 0, at) + 1) for file, text in sources.items() for at in find_possessive_groups(text)
    ]
    assert places == []
