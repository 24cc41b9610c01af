"""A seeded sample of what the code rules find in the Markdown of a real repository, at points along its history.

    python benchmarks/drift_replay.py CLONE POINTS SAMPLE_SIZE

A copy of the clone is checked out at evenly spaced commits of its `HEAD`. It is read as a bare folder, as are its
folders of agents' rules. A finding that stands at several points counts once.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.code.drift import find_drift, survey
from mkdocs_wikibrain.wiki.loading.loader import Loader

RULE_FOLDERS = (".claude", ".cursor", ".github", ".roo")


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def findings(folder: Path) -> Iterator[tuple[tuple[Path, str], str]]:
    wiki = Loader(find_project(folder)).load()
    if unchecked := survey(wiki).unchecked:
        sys.exit(f"{folder.name}: not checked: {next(iter(unchecked))}")
    for path, found in find_drift(wiki).items():
        lines = wiki.store.text(path).split("\n")
        for drift in (each for each in found if each.commit):
            text = f"{folder.name}/{path}:{drift.line} {drift.note}\n    {lines[drift.line - 1].strip()}"
            yield (folder / path, drift.reference.name), text


def main(clone: Path, points: int, size: int) -> None:
    found: dict[tuple[Path, str], str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WIKIBRAIN_CACHE"] = f"{scratch}/cache"
        git(Path(scratch), "clone", "--quiet", "--shared", "--no-checkout", str(clone), clone.name)
        root = Path(scratch, clone.name)
        commits = git(root, "rev-list", "--date-order", "--reverse", "HEAD").split()
        for point in range(1, points + 1):
            git(root, "checkout", "--quiet", "--force", commit := commits[len(commits) * point // points - 1])
            # Without its mkdocs.yml, the whole repository is the wiki.
            (root / "mkdocs.yml").unlink(missing_ok=True)
            for folder in filter(Path.is_dir, (root, *(root / each for each in RULE_FOLDERS))):
                for key, text in findings(folder):
                    found.setdefault(key, f"{commit[:7]} {text}")
    print(f"{clone.name}: {len(found)} findings")
    print(*random.Random(1).sample(list(found.values()), min(size, len(found))), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3]))
