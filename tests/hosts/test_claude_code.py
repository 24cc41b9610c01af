import json

import pytest

from tests import support
from tests.entry_points import hook

SCOPE = ("--agent", "backend", "--client", "acme")
PROMPT = "Customers are charged twice at checkout"


def test_a_conversation_is_told_each_thing_once_until_it_is_compacted(sample):
    start = hook(sample, "SessionStart", *SCOPE, source="startup")
    assert start.startswith("Agent: backend")
    assert "Source: company/agents/backend.md" in start
    assert "PITFALL:" not in start
    first = hook(sample, "UserPromptSubmit", *SCOPE, prompt=PROMPT)
    assert "Source: development/pitfalls/payments.md" in first
    assert "Source: clients/acme/checkout.md" in first
    assert not [line for line in first.splitlines() if line.startswith("Source:") and line in start]
    assert hook(sample, "SessionStart", *SCOPE, source="resume") == ""
    assert hook(sample, "UserPromptSubmit", *SCOPE, prompt=PROMPT) == ""
    assert hook(sample, "SessionStart", *SCOPE, source="compact") == start
    assert hook(sample, "UserPromptSubmit", *SCOPE, prompt=PROMPT) == first


def test_conversations_are_apart_and_an_edited_page_is_new_again(make_wiki):
    root = make_wiki({"a.md": "# Tapirs\n\nThey eat figs.\n"})
    for session in ("one", "../two"):
        assert "figs" in hook(root, "UserPromptSubmit", prompt="tapirs", session=session)
    support.write_files(root / "docs", {"a.md": "# Tapirs\n\nThey eat leaves.\n"})
    assert "leaves" in hook(root, "UserPromptSubmit", prompt="tapirs")


@pytest.mark.parametrize("prompt", ["thanks", "Thank you, that's great work!", "ok, do it", "bake a banana loaf", ""])
def test_a_prompt_that_asks_for_nothing_gets_nothing(sample, prompt):
    support.write_files(sample / "docs", {"company/thanks.md": "# Thanks\n\nThank you for your great work.\n"})
    assert hook(sample, "UserPromptSubmit", *SCOPE, prompt=prompt) == ""


@pytest.mark.parametrize(
    "line", ["Tapirs internationalization responsibilities.", "Tapirs " + "😀" * 9 + " " * 60 + "."]
)
def test_an_answer_fits_in_10000_characters(make_wiki, line):
    text = f"{line}\n\n" * 2000
    root = make_wiki({"company/rules/constitution.md": text, "a.md": text})
    assert 5_000 < len(hook(root, "SessionStart").encode("utf-16-le")) // 2 <= 10_000
    told = hook(root, "UserPromptSubmit", prompt="tapirs " * 50_000, session="two")
    assert 0 < len(told.encode("utf-16-le")) // 2 <= 10_000


@pytest.mark.parametrize(
    ("flags", "stdin"),
    [((), ""), ((), "[1"), (("--nope",), None), (("--wiki", "absent"), None), (("--client", "nobody"), None)],
)
def test_a_failure_never_blocks_the_prompt(sample, flags, stdin):
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": PROMPT})
    done = support.wikibrain(sample, "hook", *flags, stdin=event if stdin is None else stdin)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
