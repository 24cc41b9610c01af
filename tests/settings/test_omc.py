"""oh-my-claudecode's switch for capturing sessions holds for its wiki."""

import pytest

from mkdocs_wikibrain.settings.project import find_project

OFF, ON = '{"wiki": {"autoCapture": false}}', '{"wiki": {"autoCapture": true}}'


@pytest.mark.parametrize(
    ("own", "users", "captures"),
    [(OFF, ON, False), (ON, OFF, True), ("{}", OFF, False), ("\ufeff" + OFF, "", False), ("[1", "[]", True)],
)
def test_auto_capture_sets_capture(tmp_path, monkeypatch, own, users, captures):
    for folder, text in ((".omc", own), ("user", users)):
        (tmp_path / folder / "wiki").mkdir(parents=True)
        (tmp_path / folder / ".omc-config.json").write_text(text, encoding="utf-8")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "user"))
    assert find_project(tmp_path / ".omc/wiki").settings.capture is captures
    assert find_project(tmp_path / "user/wiki").settings.capture


def test_the_plugins_own_setting_wins(tmp_path):
    (tmp_path / ".omc/wiki").mkdir(parents=True)
    (tmp_path / ".omc/.omc-config.json").write_text(OFF)
    for options, captures in (("{}", False), ("{capture: true}", True)):
        (tmp_path / "mkdocs.yml").write_text(f"docs_dir: .omc/wiki\nplugins:\n  - wikibrain: {options}\n")
        assert find_project(tmp_path).settings.capture is captures
