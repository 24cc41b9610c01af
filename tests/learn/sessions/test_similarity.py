import random
from pathlib import Path

import pytest
import yaml

from mkdocs_wikibrain.learn.sessions import similarity
from mkdocs_wikibrain.learn.sessions.field_extraction import extract_statements
from mkdocs_wikibrain.recall.index.analyzer import analyzer_for

GROUPS = yaml.safe_load((Path(__file__).parent / "paraphrases.yaml").read_text(encoding="utf-8"))


def features(text, **synonyms):
    fields = "PITFALL: {}\nIMPACT: {}\nFIX: {}".format(*text.split(" | ")) if " | " in text else text
    return similarity.Vocabulary(analyzer_for("english"), synonyms).features(next(extract_statements(fields)))


@pytest.mark.parametrize("seed", range(3))
def test_most_paraphrases_are_joined_and_no_two_lessons_are(seed):
    labelled = [(number, text) for number, group in enumerate(GROUPS) for text in group]
    random.Random(seed).shuffle(labelled)
    groups = [
        [labelled[each][0] for each in group]
        for group in similarity.group_similar([features(t) for _, t in labelled], {})
    ]
    assert [group for group in groups if len(set(group)) > 1] == []
    assert sum(len(group) == 3 for group in groups) >= 17


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("RULE: always squash commits before merging", "RULE: never squash commits before merging"),
        ("RULE: keep the session lifetime at 24 hours", "RULE: keep the session lifetime at 2 hours"),
        ("DECISION: indent with tabs, not spaces", "DECISION: indent with spaces instead of tabs"),
    ],
)
def test_opposites_do_not_corroborate(one, other):
    assert similarity.are_opposed(features(one), features(other))
    assert similarity.group_similar([features(one), features(other)], {1: 0}) == [[0], [1]]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (
            "DECISION: use RabbitMQ for the mail delivery queue",
            "DECISION: use Kafka for the mail delivery queue",
            False,
        ),
        ("RULE: always store timestamps in UTC", "RULE: store timestamps in UTC, never in local time", True),
        (
            "a Redis key with no prefix | checkout breaks for shoppers | ask the platform team",
            "a Redis script with a loop | checkout breaks for shoppers | ask the platform team",
            False,
        ),
        ("RULE: 所有时间戳都必须使用协调世界时保存", "RULE: 保存时间戳时一律使用协调世界时", True),
    ],
)
def test_pairs(one, other, is_same):
    assert (similarity.similarity(features(one), features(other)) >= similarity.SAME) == is_same


def test_a_teams_synonyms_count():
    texts = "RULE: drain a k8s node politely", "RULE: drain each Kubernetes worker"
    assert len(similarity.group_similar([features(each) for each in texts], {})) == 2
    assert len(similarity.group_similar([features(each, kubernetes=("k8s",)) for each in texts], {})) == 1
