"""A real Obsidian vault as a wiki of any size, and tasks that are about its notes."""

import itertools
import random
import re
import shutil

import generated

PLUGIN = ", wikibrain: {preset: open, fail_on: never}"
# A line of plain words, with no link or markup.
SENTENCE = re.compile(r"^[A-Z][\w ,.'-]{50,200}$", re.M)


def copy(source, root, pages=None):
    """Fewer pages are spread evenly over the vault, and more are further copies of it. Returns their number."""
    docs = shutil.copytree(source, root / "docs", ignore=shutil.ignore_patterns(".*"))
    (docs / ".obsidian").mkdir()
    notes = sorted(docs.rglob("*.md"))
    pages = pages or len(notes)
    for note in set(notes) - {notes[number * len(notes) // pages] for number in range(pages)}:
        note.unlink()
    for number, note in zip(range(len(notes), pages), itertools.cycle(notes)):
        # Under another name, or every wikilink would be ambiguous.
        shutil.copy(note, note.with_stem(f"{note.stem} {number // len(notes) + 1}"))
    (root / "mkdocs.yml").write_text(generated.CONFIG % PLUGIN)
    (root / "plain.yml").write_text(generated.CONFIG % "")
    return len(list(docs.rglob("*.md")))


def tasks(root, count, seed=2):
    """Each is a note's name and one of its sentences that no other note has."""
    found = {}
    for note in sorted((root / "docs").rglob("*.md")):
        for sentence in SENTENCE.findall(note.read_text(encoding="utf-8", errors="replace")):
            found.setdefault(sentence, []).append(note.stem)
    own = [f"{names[0]}: {sentence}" for sentence, names in found.items() if len(names) == 1]
    return random.Random(seed).sample(own, min(count, len(own)))
