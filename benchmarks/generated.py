"""A seeded wiki of any size in the agentic format, with faults planted in it.

python benchmarks/generated.py FOLDER PAGES
"""

import datetime
import itertools
import posixpath
import random
import sys
from pathlib import Path

TODAY = datetime.date(2026, 6, 1)
DOMAINS, CLIENTS, PAGES_IN_A_FOLDER = 20, 4, 100
CONFIG = """\
site_name: Generated
theme: {name: material, font: false, features: [navigation.prune]}
markdown_extensions: [admonition]
plugins: [search%s]
"""
PLUGIN = ", wikibrain: {fail_on: never, publish_clients: all}"
# Rule -> a line that breaks it.
FAULTS = {
    "broken-link": "SEE: [gone](gone.md)",
    "broken-anchor": "SEE: [the index](index.md#nowhere)",
    "client-leak": "SEE: [[clients/c0/index]]",
    "heading-format": "## Not in capitals",
    "field-format": "Rule: a key in lower case",
    "incomplete-pitfall": "PITFALL: it has no impact and no fix",
    "prose": "This paragraph is prose, which the format does not have.",
    "secret": "TOKEN: ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8",
}


class Words:
    """Made-up words, as unevenly frequent as real ones."""

    def __init__(self, rng):
        syllables = [one + other for one in "bdfgklmnprstvz" for other in "aeiou"]
        self.rng, self.all = rng, list({"".join(rng.choices(syllables, k=rng.randint(2, 4))): 0 for _ in range(40_000)})
        self.weights = list(itertools.accumulate(1 / (rank + 3) for rank in range(len(self.all))))

    def __call__(self, count):
        return " ".join(self.rng.choices(self.all, cum_weights=self.weights, k=count))


def tasks(root, count, seed=2):
    """Each is the start of one page's rule, so it has words of every frequency, as a real one does."""
    pages = random.Random(seed).choices(sorted((root / "docs/domains").rglob("page-*.md")), k=count)
    return [" ".join(page.read_text(encoding="utf-8").partition("RULE:")[2].split()[:12]) for page in pages]


def link(source, target, label, anchor=""):
    return f"[{label}]({posixpath.relpath(target, posixpath.dirname(source) or '.')}{anchor})"


def page(rng, words, path, title, targets):
    links = [link(path, each, words(2), "#notes" * (n < 2)) for n, each in enumerate(targets[:6])]
    links += [f"[[{posixpath.basename(targets[6])[:-3]}]]", f"[[{targets[7][:-3]}|{words(2)}]]"]
    lines = [
        *("---", f"title: {title}", f"summary: {words(14).capitalize()}.", f"owner: team-{rng.randrange(12)}"),
        *(f"tags: [{words(3).replace(' ', ', ')}]", f"last_updated: {TODAY - datetime.timedelta(rng.randrange(95))}"),
        *("---", "", f"# {title}", ""),
    ]
    for number, heading in enumerate([*(words(2).upper().replace(" ", ":") for _ in range(3)), "NOTES"]):
        lines += [f"## {heading}", "", f"RULE: {words(16)}", f"WHY: {words(16)}, at `{words(1)}={rng.randrange(999)}`"]
        lines += [f"SEE: {links[2 * number]} {words(6)}", "", f"PITFALL: {words(10)}", f"IMPACT: {words(10)}"]
        lines += [f"FIX: {words(10)}", "", *(f"- {words(8)}" for _ in range(2)), ""]
        if number % 2:
            lines += ["!!! note", "", f"    NOTE: {words(8)} {links[2 * number + 1]}", ""]
        else:
            lines += [f"SEE_ALSO: {links[2 * number + 1]}", "", "```sh", f"{words(2)} --{words(2)}", "```", ""]
    return lines


def generate(root, count, seed=1):
    """Returns the planted faults, as (rule, path, line)."""
    rng = random.Random(seed)
    words, docs, planted = Words(rng), Path(root) / "docs", set()
    folders = [
        f"clients/c{n // 10 % CLIENTS}/part-{n}" if n % 10 == 9 else f"domains/d{n % DOMAINS}/part-{n}"
        for n in range(-(-count // PAGES_IN_A_FOLDER))
    ]
    paths = [f"{folders[n // PAGES_IN_A_FOLDER]}/page-{n}.md" for n in range(count)]
    shared = [path for path in paths if path.startswith("domains")]
    files, listed = {}, {"": [], "company": [], "development": [], "clients/c0": []}
    for number, path in enumerate(paths):
        title = f"{words(3).capitalize()} {number}"
        lines = files[path] = page(rng, words, path, title, rng.sample(shared, 8))
        if number % 100 == 7 and path in shared:
            rule = list(FAULTS)[number // 100 % len(FAULTS)]
            lines += [FAULTS[rule], ""]
            planted.add((rule, path, len(lines) - 1))
        listed.setdefault(posixpath.dirname(path), []).append((path, title))
    for folder in list(listed):
        while folder and folder != "clients" and (index := (f"{folder}/index.md", folder)):
            folder = posixpath.dirname(folder)
            if index not in listed.setdefault(folder, []) and index[1] != "clients":
                listed[folder].append(index)
    for folder, entries in listed.items():
        index = posixpath.join(folder, "index.md")
        top = ["---", f"last_updated: {TODAY}", "---", "", f"# Index of {folder or 'all'}", ""]
        files[index] = [*top, *(f"- {link(index, *entry)}" for entry in entries), ""]
    for path, lines in files.items():
        (docs / path).parent.mkdir(parents=True, exist_ok=True)
        (docs / path).write_text("\n".join(lines), encoding="utf-8")
    (docs.parent / "mkdocs.yml").write_text(CONFIG % PLUGIN)
    (docs.parent / "plain.yml").write_text(CONFIG % "")
    return planted


if __name__ == "__main__":
    print(len(generate(sys.argv[1], int(sys.argv[2]))), "faults planted") if len(sys.argv) == 3 else sys.exit(__doc__)
