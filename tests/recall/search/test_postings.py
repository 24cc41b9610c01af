import random

import pytest

from mkdocs_wikibrain.pages.model import Meta
from mkdocs_wikibrain.recall.index.analyzer import analyzer_for
from mkdocs_wikibrain.recall.index.passages import Source, indexed_page
from mkdocs_wikibrain.recall.search.postings import count_pair, make_counter

WORDS = ["pool", "poolside", "carpool", "redis", "lib/pool", "数据库", "v1.2"]


@pytest.mark.parametrize("sections", [5, 100])
def test_a_scanned_page_and_an_inverted_one_count_alike(sections):
    rng = random.Random(sections)
    text = "".join(f"## Part\n\n{' '.join(rng.choices(WORDS, k=rng.randint(1, 9)))}\n\n" for _ in range(sections))
    page = indexed_page(Source("a.md", "A", Meta(), text), analyzer_for("english"))
    assert len(page.passages) == sections

    def expected(needle):
        return {index: each.terms.count(needle) for index, each in enumerate(page.passages) if needle in each.terms}

    count, terms = make_counter(page), {"poo", *(term for each in page.passages for term in each.terms.split())}
    for one in terms:
        assert count(one) == expected(f" {one} ")
        for other in terms:
            assert count_pair(page, f" {one}  {other} ", count(one), count(other)) == expected(f" {one}  {other} ")
