"""Faults in the shapes that OpenAI and Anthropic send, and calls that are sized to the cap."""

import json

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.learn.model.test_model import FOUND, NOTHING, learn, queued, root, server, spent  # noqa: F401
from tests.learn.scripted import Raw, accept_all, completion
from tests.writing import text


def openai_error(status, code, message, kind="invalid_request_error"):
    return Raw(status, json.dumps({"error": {"message": message, "type": kind, "param": None, "code": code}}).encode())


def openai_refusal():
    body = json.loads(completion("").body)
    body["choices"][0]["message"] |= {"content": None, "refusal": "I'm sorry, I cannot assist with that request."}
    return Raw(body=json.dumps(body).encode())


def anthropic_error(status, kind, message):
    return Raw(status, json.dumps({"type": "error", "error": {"type": kind, "message": message}}).encode())


def anthropic_message(said, stop="end_turn"):
    content = [{"type": "text", "text": json.dumps(said)}] if said else []
    body = {"id": "1", "type": "message", "role": "assistant", "model": "claude", "content": content}
    usage = {"input_tokens": 4000, "output_tokens": 100}
    return Raw(body=json.dumps(body | {"stop_reason": stop, "usage": usage}).encode())


@pytest.fixture
def use(root, server, monkeypatch):  # noqa: F811
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)

    def configure(name, *script):
        support.configure(root, model=f"anthropic:{name}" if name else server.model())
        server.says(*script)
        return root, server

    return configure


HAIKU = "claude-haiku-4-5"
QUOTA = "You exceeded your current quota, please check your plan and billing details."
CREDIT = "Your credit balance is too low to access the Anthropic API."


@pytest.mark.parametrize(
    ("name", "step", "message"),
    [
        ("", openai_error(429, "insufficient_quota", QUOTA, "insufficient_quota"), "no quota or credit"),
        ("", openai_error(429, "rate_limit_exceeded", "Rate limit reached", "tokens"), "is rate limited"),
        (HAIKU, anthropic_error(400, "invalid_request_error", CREDIT), "no quota or credit"),
        (HAIKU, anthropic_error(402, "billing_error", "Check your payment details."), "no quota or credit"),
        (HAIKU, anthropic_error(529, "overloaded_error", "Overloaded"), "is overloaded"),
    ],
)
def test_an_empty_account_is_told_from_a_busy_one(use, name, step, message):
    wiki, _ = use(name, step)
    (error,) = learn(wiki).errors
    assert message in error and (queued(wiki), str(spent(wiki))) == (1, "")


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("", openai_refusal()),
        ("", completion("", "content_filter")),
        ("", completion("I'm sorry, but I can't help with that.")),
        ("", openai_error(400, "invalid_prompt", "Invalid prompt: your prompt was flagged.")),
        (HAIKU, anthropic_message(None, "refusal")),
    ],
)
def test_a_refusal_is_called_one_and_is_paid_for_once(use, name, step):
    wiki, model = use(name, step)
    result = learn(wiki, "RULE: paginate every listing\n")
    (warning,) = result.warnings
    assert "refused to read" in warning and (len(result.learnings), result.errors) == (1, [])
    Brain.open(wiki).learn()
    assert (len(model.requests), queued(wiki)) == (1, 0)


def test_an_unusable_answer_is_paid_for_twice_at_most(use):
    wiki, model = use("", "Sure! Here you go.")
    assert learn(wiki).errors
    assert "for the second time" in Brain.open(wiki).learn().warnings[0]
    assert (len(model.requests), queued(wiki)) == (2, 0)


def test_a_refused_source_is_filed_as_with_no_model(use):
    wiki, _ = use("", openai_refusal())
    path = (brain := Brain.open(wiki)).ingest("Kafka was the fastest of the brokers that we compared.").path
    accept_all(brain)
    assert "refused to read" in text(wiki, path) and queued(wiki) == 0


@pytest.mark.filterwarnings("ignore:.*is deprecated")
@pytest.mark.parametrize("name", ["claude-opus-4-5", "claude-opus-4-1"])
def test_a_large_model_reads_a_long_session_within_the_default_cap(use, name):
    wiki, model = use(name, anthropic_message(NOTHING))
    lines = [f"Step number {number} used the pool and the queue as it should.\n" for number in range(5000)]
    learn(wiki, "".join(lines))
    first = len(model.requests)
    assert first and lines[0] in model.prompts[0][0]["text"] and spent(wiki).dollars <= 0.15
    Brain.open(wiki).learn()
    assert lines[0] not in model.prompts[first][0]["text"]
