"""What `--fix` promises of any wiki: no new finding, no unreported line, and nothing left for a second run."""

import difflib
import random
from collections import Counter

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.writing import files

PATHS = ["index.md", "a.md", "b.md", "x/index.md", "x/a.md", "x/c.md", "y/d.md", "clients/k/index.md", "clients/k/e.md"]
TARGETS = ["a", "A", "b", "B", "c", "d", "e", "x/a", "X/c", "../a", "../b", "y/d", "gone", "index"]
ANCHORS = ["", "", "", "#pool-size", "#Pool size", "#POOL_SIZE", "#pool-size_1", "#nowhere"]
METADATA = [
    "tags: [Redis_Cache, pool]",
    "tags:\n  - Big Data\n  - misc",
    "related: [[{0}]], [[{1}]]",
    'links: ["[[{0}]]", {1}.md]',
    "superseded_by: [[{0}]]",
    "status: deprecated",
    "status: draft",
    "depends-on: {0}.md",
    "sources: [{0}.md, talk]",
    "summary: One line.  # a comment",
    "redirect: ./{0}.md",
    "broken: [",
]
BLOCKS = [
    "## Pool size",
    "## POOL_SIZE",
    "### Why: 日本語",
    "Pool size\n---",
    "Max size: 5\nRULE: one",
    "Pitfall: many\nRULE: x",
    "SEE: [[{0}{2}]]",
    "SEE: [Pool](<{0}.md{2}>), [[{1}|that]]",
    "- [Pool]({0}.md)",
    "[Pool][r]\n\n[r]: {0}.md",
    "## See [this]({0}.md)",
    '<a href="{0}.md">x</a>',
    "| a |\n|---|\n| [[{0}\\|x]] |",
    "```\n[[{0}]]\n## Code\n```",
    "DEPENDS_ON: [[{0}]]",
    "![i]({0}.png)",
    "A whole paragraph of prose, which points at [[{0}]] for the rest of it all.",
]


def random_page(rng):
    def filled(templates, most):
        chosen = rng.sample(templates, rng.randint(0, most))
        return [each.format(*rng.sample(TARGETS, 2), rng.choice(ANCHORS)) for each in chosen]

    metadata = {line.partition(":")[0]: line for line in filled(METADATA, 2)}.values()
    top = "---\n{}\n---\n".format("\n".join(metadata)) if metadata else ""
    text = top + "\n\n".join([f"# {rng.choice(['Pool', 'Queue', 'Cache', 'Lock', 'Log'])}", *filled(BLOCKS, 5)])
    return (text + rng.choice(["\n", "\n", ""])).replace("\n", rng.choice(["\n", "\n", "\r\n"]))


def faults(brain):
    return Counter((each.path, each.rule) for each in brain.lint().findings if each.severity != "info")


def written_lines(old, new):
    """The numbers of the new lines, less the marks and blank lines around a listing."""
    old, new = old.splitlines(), new.splitlines()
    if len(old) == len(new):
        return {at + 1 for at in range(len(new)) if old[at] != new[at]}
    steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changed = (at for kind, _, _, start, end in steps if kind != "equal" for at in range(start, end))
    return {at + 1 for at in changed if new[at] and b"wikibrain:pages" not in new[at]}


def check_promises(root, brain, unsafe):
    before, found = files(root), faults(brain)
    fixed = brain.fix(unsafe=unsafe).fixed
    assert faults(brain) - found == Counter()
    changed = {
        path: data
        for path, data in files(root).items()
        if path.endswith(".md") and path[0] != "." and data != before[path]
    }
    assert changed.keys() == {each.path for each in fixed}
    for path, data in {} if unsafe else changed.items():
        assert written_lines(before[path], data) == {each.line for each in fixed if each.path == path}, path
    after = support.snapshot(root / "docs")
    assert brain.fix(unsafe=unsafe).fixed == []
    assert support.snapshot(root / "docs") == after
    return found.total() - faults(brain).total()


@pytest.mark.parametrize("seed", range(30))
def test_random_wikis(seed, make_wiki):
    rng = random.Random(seed)
    pages = {path: random_page(rng) for path in PATHS}
    root = make_wiki(pages, preset=rng.choice(["agentic", "agentic", "open"]), fail_on=rng.choice(["error", "warning"]))
    for unsafe in (False, True):
        check_promises(root, Brain.open(root), unsafe)


@pytest.mark.parametrize(("name", "preset"), [("okf", "agentic"), ("fastapi", "open"), ("material", "open")])
def test_real_wikis(name, preset, tmp_path):
    root = support.unpack(name, tmp_path)
    brain = Brain.open(root / "docs", preset)
    assert check_promises(root, brain, unsafe=False) > 0
