import random

import pytest

from mkdocs_wikibrain.pages.keywords import Keywords


@pytest.mark.parametrize("encode", [str, str.encode])
def test_every_match_is_found_also_where_they_overlap(encode):
    choose = random.Random(1).choices
    keywords = [encode("".join(choose("abé世😀", k=size))) for size in (1, 2, 3, 4) * 10]
    text = encode("".join(choose("abé世😀 ", k=500)))
    places = [(index, at, at + len(each)) for index, each in enumerate(keywords) for at in range(len(text))]
    assert sorted(Keywords(keywords).find(text)) == [
        each for each in places if text[each[1] : each[2]] == keywords[each[0]]
    ]
    assert Keywords([]).find(text) == []
