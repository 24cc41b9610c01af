"""What git runs on an index or a record of `.wikibrain/` in which its own merge has left conflicts.

`python -m mkdocs_wikibrain.edit.git.merge_driver FILE` resolves what it can in place, and exits with 1 if any is left.
"""

import re
import sys
from pathlib import Path

from ...pages.text import splice
from .conflicts import resolve_index, resolve_json


def resolve_file(file: Path) -> bool:
    """Returns whether no conflict is left."""
    text = file.read_bytes().decode(errors="surrogateescape")
    ending = "\r\n" if text.count("\r\n") == text.count("\n") else "\n"
    text = text.replace(ending, "\n")
    is_json = re.match(r"(<{7} .*\n)?\{\n", text)
    if edits := list(resolve_json(text) if is_json else resolve_index(text)):
        text = splice(text, edits)
        file.write_bytes(text.replace("\n", ending).encode(errors="surrogateescape"))
    # Look for git's own label: a real conflict can lie in a code block, next to an example of one.
    return bool(edits) and not re.search(r"^<{7} ours\r?$", text, re.M)


if __name__ == "__main__":
    sys.exit(0 if resolve_file(Path(sys.argv[1])) else 1)
