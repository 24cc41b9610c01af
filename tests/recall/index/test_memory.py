"""A process that follows a changing wiki does not grow."""

import sys

import pytest

from tests import support

FOLLOW = """
import pathlib, resource
from mkdocs_wikibrain import Brain

brain = Brain.open()
for number in range(25):
    pathlib.Path("docs/index.md").write_text(f"# Home\\n\\nEdit {number}.\\n")
    brain.refresh()
    brain.build_index()
    print(int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_updating_the_index_keeps_no_buffers(make_wiki):
    sizes = list(map(int, support.run([sys.executable, "-c", FOLLOW], make_wiki(support.LAYERS)).stdout.split()))
    assert len(sizes) == 25
    assert sizes[-1] - sizes[2] < 25_000_000
