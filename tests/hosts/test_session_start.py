import re

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.hosts.calls import PAGES, context, page, send, tool

LS = tool("Bash", command="ls")


def test_a_start_has_what_is_owed_and_a_table_of_the_rest(make_wiki):
    root = make_wiki(
        PAGES
        | {
            "clients/acme/index.md": "# Acme\n\nThey sell anvils.\n",
            "clients/zeta/plans.md": "# Merger\n",
            "development/handoff.md": "# Handoff\n\nThe tests are half moved.\n",
            "development/backend/queues.md": "# Queues\n\nUse one worker.\n",
            "development/backend/old.md": "---\nstatus: deprecated\n---\n# Cron\n",
        }
    )
    start = context(root, "SessionStart", {"client": "acme"})
    for text in ("Be honest", "anvils", "half moved", "- development/backend/: Queues\n", "wiki_context"):
        assert text in start
    assert not re.search("zeta|Merger|Cron|one worker", start)
    assert context(root, "SubagentStart", {"client": "acme"}, agent_id="sub") == start
    assert context(root, "SubagentStart", {"client": "acme"}, agent_id="sub") == ""


@pytest.mark.parametrize("host", [{}, {"transcript_path": None}])
def test_what_does_not_fit_comes_with_the_next_events(make_wiki, host):
    rules = "".join(f"- Rule {number}: {'берегите данные ' * 12}\n" for number in range(110))
    root = make_wiki({"company/agents/ops.md": f"# Ops\n\n{rules}"})
    events = [("SessionStart", {}), ("UserPromptSubmit", {"prompt": "hi"}), *[("PreToolUse", LS)] * 5]
    answers = [context(root, event, {"agent": "ops"}, **fields, **host) for event, fields in events]
    assert "no room here for all of company/agents/ops.md" in answers[0]
    assert re.findall(r"Rule (\d+):", "".join(answers)) == [str(number) for number in range(110)]
    assert max(len(each.encode() if host else each) for each in answers) <= 10_000
    assert answers[-1] == ""


def test_a_subagent_and_its_parent_are_each_told(make_wiki):
    root, read = make_wiki(PAGES), tool("Read", file_path="migrations/1.sql")
    assert "Never rename" in context(root, "PreToolUse", **read, agent_id="sub")
    assert "Never rename" in context(root, "PreToolUse", **read)


def test_a_gemini_subagent_is_told_apart_by_the_call_that_runs_it(make_wiki):
    root, read = make_wiki(PAGES), tool("read_file", file_path="migrations/1.sql")
    start = context(root, "SessionStart")
    assert context(root, "BeforeAgent", prompt=f"<hook_context>{start} ship it</hook_context>\n\nhi") == ""
    assert send(root, "BeforeTool", **tool("invoke_agent")) == {}
    assert re.search("(?s)Never rename.*Be honest", context(root, "AfterTool", **read))
    assert send(root, "AfterTool", **tool("invoke_agent")) == {}
    assert re.findall("Never rename|Be honest", context(root, "AfterTool", **read)) == ["Never rename"]


def test_gemini_forgets_only_when_it_really_compresses(make_wiki):
    root = make_wiki(PAGES)
    start = context(root, "SessionStart")
    for trigger, expected in (("auto", ""), ("manual", start)):
        assert send(root, "PreCompress", trigger=trigger) == {}
        assert context(root, "BeforeAgent", prompt="hi") == expected


def test_after_an_edit_only_the_changed_passage_is_new(make_wiki):
    text = f"## One\n\n{'Keep it. ' * 80}\n\n## Two\n\n{'Old words. ' * 70}"
    root = make_wiki({"a.md": page("{always: true}", text)})
    assert "Keep it" in context(root, "SessionStart")
    support.write_files(root / "docs", {"a.md": page("{always: true}", text.replace("Old", "New"))})
    assert set(re.findall("Keep it|New words", context(root, "UserPromptSubmit", prompt="hi"))) == {"New words"}


def test_a_client_that_a_prompt_names_is_hinted_at_once(make_wiki):
    brain = Brain.open(make_wiki(PAGES))
    assert "--client acme" in brain.converse("one", "What does Acme want?").text
    assert "--client acme" not in brain.converse("one", "What does Acme want?").text
