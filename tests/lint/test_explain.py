import importlib
import pkgutil

import pytest

from mkdocs_wikibrain.errors import NotFoundError
from mkdocs_wikibrain.lint import rules
from mkdocs_wikibrain.lint.custom.loader import rules_in
from mkdocs_wikibrain.lint.explain import explain
from mkdocs_wikibrain.lint.registry import builtin_rules
from tests.repositories import commit
from tests.support import LAYERS, findings, write_wiki

OPTIONS = {
    "always-on-too-large": {"budget": 10},
    "oversized": {"max_page_tokens": 20},
    "outdated-version": {"versions_from": ["docs/package.json"]},
    "unchecked-versions": {"versions_from": ["docs/package.json"]},
}


@pytest.mark.parametrize("rule", builtin_rules())
def test_a_rule_explains_itself_with_examples_that_hold(rule, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIBRAIN_TODAY", "2026-06-15")
    explanation = explain(rule)
    assert explanation.summary and explanation.why

    def found_in(name, files):
        preset = next(name for name, level in explanation.severities.items() if level != "off")
        options = {"preset": preset, **OPTIONS.get(rule, {})}
        root = write_wiki(tmp_path / name, LAYERS | files, **options)
        if rule in ("missing-code", "changed-value", "changed-code"):
            commit(root, {"src/auth.py": "import os\n", "src/limits.py": "TIMEOUT_SECONDS = 10\n"}, "2026-03-01")
            later = {"src/auth.py": None, "src/login.py": "import os\n", "src/limits.py": "TIMEOUT_SECONDS = 30\n"}
            commit(root, later, "2026-05-01")
        return [path for _, path, _ in findings(root, rule) if path in files]

    assert found_in("bad", explanation.bad)
    assert explanation.good
    assert not found_in("good", explanation.good)


def test_every_rule_in_the_package_is_registered_under_a_name_of_its_own():
    modules = [
        importlib.import_module(f"{rules.__name__}.{each.name}") for each in pkgutil.iter_modules(rules.__path__)
    ]
    assert sorted(rule.name for module in modules for rule in rules_in(module)) == sorted(builtin_rules())


def test_an_unknown_rule_gets_the_nearest():
    with pytest.raises(NotFoundError, match='did you mean "orphan"'):
        explain("orfan")
