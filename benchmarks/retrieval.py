"""Retrieval quality on labelled sets, beside bm25s in the same run.

    python benchmarks/retrieval.py DATA [SET ...]

DATA holds SET.tar.xz, each with `docs/` and a `queries.jsonl` of `query`, `relevant` and perhaps `answer`.
docs/figures.md defines the measures.
"""

import json
import math
import os
import re
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import mean

import bm25s
import Stemmer
from bm25s.stopwords import STOPWORDS_EN

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.tokenizer import count_each

BUDGETS = (2_000, 15_000)


def ndcg(ranking, relevant):
    gain = sum(1 / math.log2(rank + 2) for rank, path in enumerate(ranking[:10]) if path in relevant)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(10, len(relevant))))


def words(text):
    return set(re.findall(r"[^\W_]+", text.lower())) - set(STOPWORDS_EN)


def delivered(question, pages, given):
    """Whether what was given of a relevant page holds 90% of the answer's words that the page has."""
    for path in question["relevant"]:
        needed = words(question["answer"]) & words(pages[path])
        if path in given and len(needed & words(given[path])) >= 0.9 * len(needed):
            return True
    return False


class Peer:
    """bm25s at its defaults over whole pages. It fills a budget in rank order, skipping pages that do not fit."""

    def __init__(self, pages, stemmed, bigrams):
        self.pages, self.paths, self.bigrams = pages, list(pages), bigrams
        self.sizes = dict(zip(pages, count_each(list(pages.values())), strict=True))
        self.stemmer = Stemmer.Stemmer("english") if stemmed else None
        self.index = bm25s.BM25()
        self.index.index(self.tokens(list(pages.values())), show_progress=False)

    def tokens(self, texts):
        if self.bigrams:
            runs = [re.findall(r"\w+", text) for text in texts]
            return [[run[at : at + 2] for run in each for at in range(max(1, len(run) - 1))] for each in runs]
        return bm25s.tokenize(texts, stopwords="en", stemmer=self.stemmer, return_ids=False, show_progress=False)

    def ranking(self, query):
        found, _ = self.index.retrieve(self.tokens([query]), k=100, show_progress=False)
        return [self.paths[number] for number in found[0]]

    def bundle(self, query, budget):
        given = {}
        for path in self.ranking(query):
            if self.sizes[path] <= budget:
                given[path], budget = self.pages[path], budget - self.sizes[path]
        return given


class Ours:
    def __init__(self, docs):
        self.brain = Brain.open(docs)

    def ranking(self, query):
        return [hit.path for hit in self.brain.search(query)]

    def bundle(self, query, budget):
        return {each.path: each.text for each in self.brain.inject(query, budget=budget, record=False).included}


def measure(name, folder):
    docs = folder / "docs"
    pages = {file.relative_to(docs).as_posix(): file.read_text(encoding="utf-8") for file in sorted(docs.rglob("*.md"))}
    questions = [json.loads(line) for line in (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines()]
    systems = {"wikibrain": Ours(docs)}
    if name.endswith("-zh"):
        systems["bm25s, bigrams"] = Peer(pages, False, True)
    else:
        systems |= {"bm25s": Peer(pages, False, False), "bm25s, stemmed": Peer(pages, True, False)}
    for label, system in systems.items():
        cells = [f"{mean(ndcg(system.ranking(each['query']), each['relevant']) for each in questions):.3f}"]
        for budget in BUDGETS:
            answers = [
                delivered(each, pages, system.bundle(each["query"], budget)) for each in questions if "answer" in each
            ]
            cells.append(f"{mean(answers):.0%}" if answers else "")
        print(f"| {name} | {label} | {' | '.join(cells)} |", flush=True)


def main(data, *names):
    print("| Set | System | nDCG@10 | Answer in 2,000 tokens | in 15,000 |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WIKIBRAIN_CACHE"] = f"{scratch}/cache"
        for name in names or ("aws", "scifact", "xquad-zh"):
            with tarfile.open(Path(data) / f"{name}.tar.xz") as archive:
                archive.extractall(scratch, filter="data")
            measure(name, Path(scratch) / name)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
