"""Where the quicker libraries have no wheel, others must give the same results."""

import random
import sys

import pytest

from mkdocs_wikibrain.pages.keywords import Keywords
from mkdocs_wikibrain.pages.tokenizer import count_each
from tests import support


@pytest.mark.parametrize("encode", [str, str.encode])
def test_keywords_are_found_alike(monkeypatch, encode):
    pytest.importorskip("ahocorasick_rs")
    choose = random.Random(1).choices
    keywords = sorted({encode("".join(choose("abé世😀", k=size))) for size in (1, 2, 3, 4) * 10})
    text = encode("".join(choose("abé世😀 ", k=2000)))
    expected = Keywords(keywords).find(text)
    monkeypatch.setitem(sys.modules, "ahocorasick_rs", None)
    assert expected and Keywords(keywords).find(text) == expected
    assert Keywords([]).find(text) == []


def test_tokens_are_counted_alike(monkeypatch):
    pytest.importorskip("toktok")
    texts = [(support.ROOT / "README.md").read_text(encoding="utf-8"), "", "部署前先备份。 <|endoftext|> été 😀\r\n"]
    *expected, long_run = count_each([*texts, "ab" * 50_000])
    monkeypatch.setitem(sys.modules, "toktok", None)
    assert count_each(texts) == expected
    assert count_each(["ab" * 50_000])[0] == pytest.approx(long_run, rel=0.02)
