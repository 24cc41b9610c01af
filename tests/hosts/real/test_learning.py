"""The learning loop in a real host. tests/hosts/test_learning_loop.py is its quick twin."""

import json

import pytest

from tests.hosts.lesson import RIGHT, WRONG, install_program
from tests.hosts.real.model import Call

pytestmark = pytest.mark.hosts


@pytest.fixture
def project(connected):
    install_program(folder := connected({}))
    return folder


@pytest.fixture
def person(host, project):
    return lambda *arguments: json.loads(host.wikibrain(project / "wiki", *arguments, "--format", "json").stdout)


def test_an_error_that_two_sessions_fixed_gives_a_third_the_fix(host, project, person):
    for prompt in ("Build the report", "Build it once more"):
        session = host.run(project, prompt, host.shell(WRONG), host.shell(RIGHT))
        assert [session.text(turn).count("works in another form") for turn in range(3)] == [0, 0, 1]
    (proposal,) = person("maintain")["proposals"]
    person("review", "accept", proposal["id"])

    session = host.run(project, "Carry on", host.shell(WRONG), host.shell("true"), host.shell(WRONG))
    assert [RIGHT in session.text(turn) for turn in range(2)] == [False, True]
    assert [each["delivered"] for each in person("health")["pitfalls"] if each["in_same_session"]] == [1]


def test_a_lesson_that_the_agent_reports_reaches_a_person(host, project, person):
    rule = "Enum values are added with ALTER TYPE"
    report = Call("wiki_learn", {"learnings": [{"type": "rule", "summary": rule}]})
    session = host.run(project, "Remember this", report)
    assert "The user asked for something to be remembered" in session.text(0)
    (lesson,) = person("synthesize")["lessons"]
    assert (lesson["status"], lesson["summary"]) == ("waiting", rule)
    (proposal,) = person("synthesize", "--promote", lesson["learnings"][0])["proposals"]
    person("review", "accept", proposal["id"])
    assert rule in (project / "wiki/docs" / proposal["path"]).read_text("utf-8")
