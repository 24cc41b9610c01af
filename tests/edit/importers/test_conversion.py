import pytest

from tests.support import configure

PAGE = "development/reference/deploys.md"
PROSE = """# Deploys

## Rolling out

We wait 30 seconds, and keep 1,000 rows in order_items, in `us-east`. Then run `make deploy ENV=prod`.
See [the guide](guide.md) and https://example.org/ops.

```sh
kubectl rollout status web
```
"""
CONVERTED = """## ROLLING_OUT

RULE: wait 30s
RULE: keep 1000 rows in `order_items`, in us-east
RUN: `make deploy ENV=prod`
CHECK: `kubectl rollout status web`
SEE: [[guide]], https://example.org/ops
"""


@pytest.fixture
def brain(site):
    configure(site.root, agents={"writer": {"write": ["development"]}})
    site.run({"docs/deploys.md": PROSE, "docs/guide.md": "# Guide\n"})
    return site.brain


def losses(result):
    return [each.partition(" lost the ")[2] for each in result.warnings if "conversion" in each]


@pytest.mark.parametrize("head", ["", "---\nformat: agentic\n---\n"])
def test_a_faithful_conversion_is_proposed_and_ends_the_exemption(brain, head):
    result = brain.update(PAGE, head + CONVERTED, agent="writer")
    assert result.status == "proposed" and losses(brain.proposal(result.proposal)) == []
    brain.accept(result.proposal)
    assert brain.health().to_convert == 1


def test_the_reviewer_is_told_of_each_loss(brain):
    for old, new, lost in [
        ("30s", "300s", 'number "30"'),
        ("order_items", "order_item", 'identifier "order_items"'),
        ("us-east", "us-east-b", 'identifier "us-east"'),
        ("ENV=prod", "ENV=production", 'command "make deploy ENV=prod"'),
        ("status web", "status", 'command "kubectl rollout status web"'),
        ("[[guide]], ", "", 'link "guide.md"'),
        ("/ops", "/ops2", 'link "https://example.org/ops"'),
        ("RULE: wait 30s", "RULE: wait <!-- 30 -->", 'number "30"'),
    ]:
        result = brain.update(PAGE, CONVERTED.replace(old, new), agent="writer")
        assert losses(brain.proposal(result.proposal)) == [lost]


def test_an_ordinary_edit_is_no_conversion(brain):
    result = brain.update(PAGE, "45 seconds", replace="30 seconds", agent="writer")
    assert result.status == "written" and losses(result) == [] and brain.health().to_convert == 2


def test_an_agent_cannot_exempt_its_own_page(brain):
    content = "---\nformat: prose\n---\n## Free text\n\nAnything at all.\n"
    assert brain.add("Notes", content, agent="writer").status == "proposed"
