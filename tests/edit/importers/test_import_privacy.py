"""What an import must leave alone: other clients' files, personal notes, and the pages that were there."""

from tests.support import write_files

GUIDE = "development/reference/guide.md"


def test_a_shared_page_gets_neither_a_clients_file_nor_its_path(site):
    guide = "# Guide\n\n![the plan](../clients/acme/plan.png) ![](../clients/acme/plan.png) [terms][t] ![[plan.png]]\n"
    files = {"clients/acme/plan.png": "walrus", "clients/acme/terms.md": "# Terms\n"}
    result = site.run({"docs/guide.md": f"{guide}\n[t]: ../clients/acme/terms.md\n", **files})
    assert "the plan (withheld) terms (withheld)" in site.text(GUIDE) and "acme" not in site.text(GUIDE)
    assert not list(site.root.rglob("*.png")) and any("another client's" in each for each in result.warnings)


def test_personal_notes_are_imported_only_by_name(site):
    result = site.run({"CLAUDE.md": "# Rules\n\n@CLAUDE.local.md\n", "CLAUDE.local.md": "My sandbox is walrus.\n"})
    assert [each.source for each in result.pages] == ["shop/CLAUDE.md"]
    named = site.brain.import_paths([site.source / "CLAUDE.md", site.source / "CLAUDE.local.md"])
    assert len(named.pages) == 2


def test_no_rule_is_switched_off_on_a_page_that_was_there(site):
    body = "\n".join(f"RULE: step {number} of the release waits for check {number * 7}" for number in range(40))
    own = {
        "development/index.md": "# Development\n\n- [[guide]]\n- [[z]]\n",
        "company/guide.md": "# Our ways\n",
        "development/z.md": f"# Releases\n\n{body}\n",
    }
    write_files(site.root / "docs", own)
    site.run({"docs/guide.md": "# Guide\n", "docs/copy.md": body})
    assert not any("disable" in site.text(path) for path in own)
    assert "[[company/guide]]" in site.text("development/index.md")
    assert "duplicate-page" in site.text("development/reference/copy.md")


def test_a_site_is_imported_as_it_is_published(site):
    config = "site_name: Shop\nmarkdown_extensions: [pymdownx.snippets]\ndraft_docs: wip.md\nexclude_docs: private/\n"
    names = ("conf.toml", "clients/acme/rates.txt", "plan.md")
    files = {
        "mkdocs.yml": config,
        "docs/guide.md": "# Guide\n\n" + "".join(f'--8<-- "{name}"\n\n' for name in names),
        "conf.toml": "pool = 7\n",
        "plan.md": "---\ndraft: true\n---\nA walrus.\n",
        **dict.fromkeys(("docs/wip.md", "docs/private/a.md", "clients/acme/rates.txt"), "A walrus.\n"),
    }
    result = site.run(files)
    assert [each.source for each in result.skipped] == ["shop/docs/wip.md", "shop/docs/private/a.md"]
    assert site.text(GUIDE).endswith("# Guide\n\npool = 7\n")
    assert site.run({"conf.toml": "pool = 8\n"}).status != "unchanged" and "pool = 8" in site.text(GUIDE)
    assert len(site.brain.import_paths(site.source / "docs/private").pages) == 1
