import pytest

from mkdocs_wikibrain.errors import NotFoundError
from mkdocs_wikibrain.lint.explain import explain
from mkdocs_wikibrain.lint.table import RULES
from mkdocs_wikibrain.settings.presets import PRESETS, RULE_NAMES
from tests.support import LAYERS, findings, write_wiki

OPTIONS = {"oversized": {"max_page_tokens": 20}, "outdated-version": {"versions_from": ["docs/package.json"]}}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_explains_itself_with_examples_that_hold(rule, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIBRAIN_TODAY", "2026-06-15")
    explanation = explain(rule)
    assert explanation.summary and explanation.why

    def found_in(name, files):
        preset = next(name for name, each in PRESETS.items() if each.rules[rule] != "off")
        options = {"preset": preset, **OPTIONS.get(rule, {})}
        root = write_wiki(tmp_path / name, LAYERS | files, **options)
        return [path for _, path, _ in findings(root, rule) if path in files]

    assert found_in("bad", explanation.bad)
    assert explanation.good
    assert not found_in("good", explanation.good)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_gives_every_rule_a_severity(preset):
    assert set(PRESETS[preset].rules) == set(RULES) == set(RULE_NAMES)


def test_an_unknown_rule_gets_the_nearest():
    with pytest.raises(NotFoundError, match='did you mean "orphan"'):
        explain("orfan")
