import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from mkdocs_wikibrain.settings.project import find_project
from tests.support import write_files


def project_with(root, config, **files):
    write_files(root, {"mkdocs.yml": config, "docs/index.md": "# Home\n\n[a](#home)\n", **files})
    return root


def entry(options):
    return f"plugins:\n  - wikibrain: {options}\n"


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (entry("{stale_afer_days: 9}"), 'unknown key "stale_afer_days"; did you mean "stale_after_days"?'),
        (entry("{rules: {orfan: error}}"), 'unknown rule "orfan"; did you mean "orphan"?'),
        (entry("{rules: {prose: warn}}"), 'setting rules.prose: unknown value "warn"; did you mean "warning"?'),
        (entry("{paths: {a/: {rules: {prosa: off}}}}"), "setting paths.a/.rules: unknown rule"),
        (entry("{preset: opne}"), 'did you mean "open"?'),
        (entry("{budget: 0}"), "setting budget"),
        (entry("{budget: lots}"), "setting budget"),
        (entry("{agents: {web: {domain: [a]}}}"), 'setting agents.web: unknown key "domain"'),
        (entry("{agents: gone.json}"), "gone.json: cannot be read"),
        (entry("{folders: {clients: ../x}}"), "setting folders.clients"),
        (entry("{rules: [prose]}"), "setting rules: expected `key: value` lines"),
        (entry("yes"), "expected `key: value` lines"),
        ("a: b\nc: d: e\n", "mkdocs.yml:2: not valid YAML"),
        ("- a\n", "expected `key: value` lines"),
        ("site_name: café".encode("latin-1"), "save it as UTF-8"),
        ("docs_dir: gone\n", "does not exist"),
        ("INHERIT: mkdocs.yml\n", "INHERIT leads back"),
        ("site_url: http://[host/\n", "site_url is not an address"),
        ("markdown_extensions: [toc: yes]\n", "the options of toc"),
        ("markdown_extensions: [toc: {slugify: lower}]\n", "slugify option cannot be used"),
        ("markdown_extensions: [toc: {slugify: !!python/name:absent.slugify ''}]\n", "No module named 'absent'"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(tmp_path, config, words):
    with pytest.raises(WikibrainError) as caught:
        Brain.open(project_with(tmp_path, config)).lint()
    assert words in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("config", "preset"),
    [
        ("plugins: [wikibrain]\n", "agentic"),
        ("plugins:\n  - wikibrain:\n", "agentic"),
        ("plugins:\n  wikibrain: {preset: open, enabled: false}\n", "open"),
        ("plugins: [search]\n", "open"),
        ("", "open"),
    ],
)
def test_the_preset_follows_the_plugins_entry(tmp_path, config, preset):
    assert find_project(project_with(tmp_path, config)).settings.preset == preset


def test_a_wiki_is_found_by_file_folder_or_from_below(tmp_path, monkeypatch):
    root = project_with(tmp_path, "plugins: [wikibrain]\n")
    monkeypatch.chdir(root / "docs")
    assert find_project() == find_project(root) == find_project(root / "mkdocs.yml")
    assert find_project(root / "docs").settings.preset == find_project(root, "open").settings.preset == "open"
    for wrong in ("gone", "index.md"):
        with pytest.raises(WikibrainError, match=r"name an mkdocs\.yml or a folder"):
            find_project(wrong)


def test_settings_are_read_as_people_write_them(tmp_path, monkeypatch):
    monkeypatch.setenv("BUDGET", "900")
    files = {"base.yml": "plugins:\n  wikibrain: {rules: {prose: off}}\n", "team.json": '{"web": {"domains": "a, b"}}'}
    config = (
        "INHERIT: base.yml\nplugins:\n  wikibrain: {budget: !ENV BUDGET, publish_clients: all, agents: team.json}\n"
    )
    settings = find_project(project_with(tmp_path, config, **files)).settings
    assert (settings.rules, settings.budget, settings.agents["web"].domains) == ({"prose": "off"}, 900, ("a", "b"))
    assert settings.publishes("acme")


def test_a_python_tag_is_not_run_by_reading_it(tmp_path):
    find_project(project_with(tmp_path, f"extra: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']\n"))
    assert not (tmp_path / "made").exists()


def test_a_bad_date_for_today_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIBRAIN_TODAY", "tomorrow")
    with pytest.raises(WikibrainError, match="WIKIBRAIN_TODAY"):
        Brain.open(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("site_name: A\nplugins:\xa0[wikibrain]\nnav: []\n", ":2: .*no-break space"),
        ("plugins:\n  - wikibrain:\n\xa0\xa0\xa0\xa0preset: open\n", ":3: .*no-break space"),
        ("nav: []\nsite_name: \x1b[1mA\n", ":2: .*control character U.001B"),
        ("Plugins: [wikibrain]\n", 'write "plugins"'),
        ("plugins: [WikiBrain]\n", 'write "wikibrain"'),
    ],
)
def test_a_slip_that_is_hard_to_see_is_named(tmp_path, text, message):
    (tmp_path / "docs").mkdir()
    (tmp_path / "mkdocs.yml").write_text(text, encoding="utf-8")
    with pytest.raises(WikibrainError, match=message):
        find_project(tmp_path)
