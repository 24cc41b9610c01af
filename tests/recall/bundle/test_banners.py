import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.tokenizer import count_tokens
from tests import entry_points, support

BANNERS = [
    "HISTORICAL: replaced by the new rule.",
    "> **HISTORICAL:** replaced by the new rule.",
    "**Deprecated.** See the new rule.",
    "⚠️ WARNING: see the new rule.",
    "> [!CAUTION]\n> See the new rule.",
    '!!! warning "Old"\n\n    See the new rule.',
    "!!! note\n    This was superseded by the new rule.",
    "This page is out of date; see the new rule.",
    "_Superseded by the new rule._",
    "OWNER: platform\nNOTE: deprecated, see the new rule",
    "An introduction.\n\nOBSOLETE - see the new rule.",
    "## Status\n\nOut of date: see the new rule.",
    "> Kept for the record, and no longer true: see the new rule.",
    "HISTORICAL: see the new rule. " + "Much more is said of it. " * 60,
    "HISTORICAL: see the new rule.\n" + "\n".join(f"RULE: item {number} is kept in order" for number in range(60)),
]
SECTIONS = "\n\n".join(f"## Part {number}\n\n" + "Nothing much happens here. " * 25 for number in range(12))


def animal(number):
    return f"tapir{chr(97 + number)}x"


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    pages = {
        f"{number}.md": f"# Page\n\n{banner}\n\n{SECTIONS}\n\n## Food\n\nThe {animal(number)} eats figs.\n"
        for number, banner in enumerate(BANNERS)
    }
    pages["plain.md"] = f"# Page\n\nImportant people wrote the new rule.\n\n{SECTIONS}\n\n## Food\n\nOkapis eat.\n"
    pages["section.md"] = (
        f"# Page\n\n## Old\n\nDEPRECATED: see the new rule.\n\n{SECTIONS.replace('## ', '### ')}\n\n"
        "### Food\n\nQuokkas eat.\n\n## Current\n\nWombats eat.\n"
    )
    pages["alone.md"] = "# Page\n\nHISTORICAL: numbats are gone.\n"
    root = support.write_wiki(tmp_path_factory.mktemp("banners"), pages, preset="open")
    with entry_points.environment(root / "cache"):
        yield Brain.open(root)


@pytest.mark.parametrize("number", range(len(BANNERS)))
def test_a_passage_keeps_its_pages_banner(brain, number):
    for bundle in (brain.inject(animal(number), budget=250), brain.converse(str(number), animal(number))):
        assert bundle.text.count("the new rule") == 1
        assert bundle.text.index("the new rule") < bundle.text.index("eats figs")
        assert "[…]" in bundle.text
        assert bundle.tokens == count_tokens(bundle.text)


def test_no_budget_gives_the_passage_without_the_banner(brain):
    texts = [brain.inject(animal(0), budget=budget).text for budget in range(10, 120, 5)]
    assert all("HISTORICAL" in text for text in texts if "figs" in text)
    assert "figs" in texts[-1]


@pytest.mark.parametrize(("task", "is_warned"), [("okapis", False), ("quokkas", True), ("wombats", False)])
def test_a_sections_banner_covers_that_section_and_plain_text_is_no_banner(brain, task, is_warned):
    text = brain.inject(task, budget=120).text
    assert f"{task} eat" in text.lower()
    assert ("the new rule" in text) == is_warned


def test_a_page_that_is_only_a_banner_is_given(brain):
    assert "numbats are gone" in brain.inject("numbats").text
