import os
import subprocess

import pytest

from mkdocs_wikibrain import Brain, ForbiddenError, WikibrainError
from tests.built import build
from tests.support import snapshot, wikibrain, wikibrain_json, write_files, write_wiki

GUIDE, STANDARDS = "development/reference/guide.md", "development/standards"
PNG = b"\x89PNG\0\0one"


def outcomes(result):
    return {each.source.partition("/")[2]: each.outcome for each in result.pages}


def skipped(result):
    return {each.source.partition("/")[2]: each.reason for each in result.skipped}


def commit(folder, remote=None):
    environment = os.environ | {"GIT_AUTHOR_DATE": "2025-03-04T12:00:00Z"}
    commands = [["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "a"]]
    for command in commands + [["remote", "add", "origin", remote]] * bool(remote):
        subprocess.run(["git", *command], cwd=folder, env=environment, check=True, capture_output=True)


KINDS = [
    ("docs/How To/First Steps.md", "", "development/reference/how-to/first-steps.md", ""),
    ("docs/adr/0001-use-redis.md", "", "development/decisions/0001-use-redis.md", ""),
    ("ops/runbooks/restore.md", "", "development/debugging/runbooks/restore.md", ""),
    ("docs/agents.md", "", "development/reference/agents.md", ""),
    ("CLAUDE.md", "", f"{STANDARDS}/claude.md", "{always: true}"),
    ("web/AGENTS.md", "", f"{STANDARDS}/web-agents.md", '{files: ["web/**"]}'),
    ("app/[id]/CLAUDE.md", "", f"{STANDARDS}/app-id-claude.md", r'{files: ["app/\\[id\\]/**"]}'),
    (".claude/rules/all.md", "", f"{STANDARDS}/all.md", "{always: true}"),
    (".claude/rules/db.md", "paths:\n  - db/**\n", f"{STANDARDS}/db.md", '{files: ["db/**"]}'),
    (".claude/rules/far.md", "paths: ../far/**\n", f"{STANDARDS}/far.md", ""),
    (".claude/skills/ship/SKILL.md", "description: Use when: you ship\n", "development/patterns/skills/ship.md", ""),
    (
        ".cursor/rules/ts.mdc",
        "globs: *.ts,*.tsx\nalwaysApply: false\n",
        f"{STANDARDS}/ts.md",
        '{files: ["*.ts", "*.tsx"]}',
    ),
    (".cursor/rules/on.mdc", "description:\nglobs:\nalwaysApply: true\n", f"{STANDARDS}/on.md", "{always: true}"),
    (".cursor/rules/manual.mdc", "globs:\nalwaysApply: false\n", f"{STANDARDS}/manual.md", ""),
    ("api/.cursor/rules/py.mdc", "globs: *.py\n", f"{STANDARDS}/api/py.md", '{files: ["api/**/*.py"]}'),
    (".cursorrules", "", f"{STANDARDS}/cursor-rules.md", "{always: true}"),
    (".github/copilot-instructions.md", "", f"{STANDARDS}/copilot-instructions.md", "{always: true}"),
    (".github/instructions/go.instructions.md", "applyTo: '**/*.go'\n", f"{STANDARDS}/go.md", '{files: ["**/*.go"]}'),
    (".omc/wiki/auth.md", "category: architecture\ntags: [Auth Flow]\n", "development/architecture/auth.md", ""),
]


def test_each_kind_is_placed_listed_and_given_its_trigger_and_the_site_builds(site):
    files = {
        source: f"---\n{head}---\n" * bool(head) + f"## Some heading\n\nThis is sentence {number}.\n"
        for number, (source, head, _, _) in enumerate(KINDS)
    }
    site.run(files | {".omc/wiki/index.md": "# Wiki Index\n", ".omc/plans/a.md": "# Plan\n"})
    for number, (_, _, path, when) in enumerate(KINDS):
        text = site.text(path)
        assert f"This is sentence {number}." in text and "\nformat: prose\n" in text
        assert f"\nwhen: {when}\n" in text if when else "\nwhen:" not in text
        assert str(site.source.parent) not in text
    assert "Use when: you ship" in site.text("development/patterns/skills/index.md")
    assert site.brain.health().to_convert == len(KINDS)
    assert f"{STANDARDS}/web-agents.md" in site.brain.inject(file="web/a/b.js").text
    assert set(outcomes(site.run()).values()) == {"unchanged"}
    build(site.root, "--strict")


@pytest.mark.parametrize("preset", ["open", "compiled", "fractal"])
def test_other_presets(tmp_path, preset):
    home = "INDEX.md" if preset == "fractal" else "index.md"
    brain = Brain.open(write_wiki(tmp_path / "wiki", {home: "# Home\n"}, preset=preset))
    names = ("index", "log", "raw/a", "clients/b/c", "api", "api/README", "templates/d")
    write_files(tmp_path / "shop/docs", {f"{name}.md": f"# On {name}\n\nSee [it](/api.md).\n" for name in names})
    result = brain.import_paths(tmp_path / "shop")
    assert len(result.pages) == len(names) and not result.dead_links
    assert {each.path for each in result.pages} <= {each.path for each in brain.pages()}
    assert [each for each in brain.lint().findings if each.severity != "info"] == []
    assert brain.import_paths(tmp_path / "shop").status == "unchanged"


def test_links_lead_where_they_did_and_dead_ones_keep_their_words(site):
    guide = (
        "---\nrelated: [other.md, lost.md]\n---\n# Guide\n\n"
        "See [it](other.md#a--b), [[Other|that]], [ref][r], [no part](other.md#nothing) and [decisions](adr/).\n\n"
        '![chart](img/a%20b.png) <img src="/docs/img/a b.png"> [![badge](img/a%20b.png)](gone.md) ![[a b.png]]\n\n'
        "A [dead one](gone.md), [another][d], [[Nowhere]] and [the pool](../src/pool.py#L3). `[code](x.md)`\n\n"
        "[r]: other.md\n[d]: missing.md\n"
    )
    files = {
        "docs/guide.md": guide,
        "docs/other.md": "# Other\n\n## A & B\n",
        "docs/img/a b.png": PNG,
        "src/pool.py": "",
    }
    result = site.run(files | {"docs/adr/1.md": "# One\n", "docs/adr/2.md": "# Two\n"})
    text = site.text(GUIDE)
    assert "[that](other.md), [ref][r], [no part](other.md) and [decisions](../decisions/index.md)" in text
    assert '![chart](assets/a-b.png) <img src="assets/a-b.png"> ![badge](assets/a-b.png) ![[./assets/a-b.png]]' in text
    assert "A dead one, another, Nowhere and the pool (`src/pool.py`). `[code](x.md)`" in text
    assert site.page("development/reference/assets/a-b.png").read_bytes() == PNG
    dead = {"lost.md", "gone.md", "missing.md", "Nowhere", "other.md#nothing"}
    assert {each.target for each in result.dead_links} == dead


def test_text_that_only_looks_like_a_link_or_a_date_is_kept(site):
    body = '**Last updated**: in spring\n\nCall Var[str]("id", default=None) or on[kind](event) if [[ -f x ]].\n'
    write_files(site.source, {"docs/guide.md": f"# Guide\n\n{body}"})
    commit(site.source)
    assert site.run().dead_links == []
    assert body in site.text(GUIDE).replace("\\", "")


def test_other_spellings_of_frontmatter_and_links(site):
    heads = {"a": '+++\ntitle = "A1"\n+++', "b": '---\n{"title": "B1"}\n---', "c": "---\n  title: C1\n---"}
    files = {f"docs/{name}.md": f"{head}\nText.\n" for name, head in heads.items()}
    site.run(files | {".cursor/rules/r.mdc": "See [a](mdc:docs/a.md) and [b](../../Docs/B.md).\n"})
    assert all(f"\ntitle: {name.upper()}1\n" in site.text(f"development/reference/{name}.md") for name in heads)
    assert "See [a](../reference/a.md) and [b](../reference/b.md)." in site.text(f"{STANDARDS}/r.md")


def test_git_gives_dates_the_address_of_code_and_what_to_ignore(site):
    files = {"docs/guide.md": "# Guide\n\n[pool](../pool.py#L3)\n", "pool.py": "", ".gitignore": "out/\n.omc/\n"}
    more = {"out/a.md": "# Built\n", "docs/b.md": "# B\n\n*Last updated: 2024-01-02*\n", ".omc/wiki/c.md": "# C\n"}
    write_files(site.source, files | more)
    commit(site.source, "https://me:hunter2@github.com/acme/store.git")
    assert outcomes(site.run()).keys() == {"docs/guide.md", "docs/b.md", ".omc/wiki/c.md"}
    text = site.text(GUIDE)
    assert "last_updated: 2025-03-04" in text and "hunter2" not in text
    assert "[pool](https://github.com/acme/store/blob/HEAD/pool.py#L3)" in text
    assert "last_updated: 2024-01-02" in site.text("development/reference/b.md")


def test_a_wiki_inside_the_repository_links_to_its_code_and_is_not_imported(site):
    site.source = site.root.parent
    write_files(
        site.source, {"guide.md": "# Guide\n\n[pool](pool.py), [us](wiki/docs/company/index.md)\n", "pool.py": ""}
    )
    commit(site.source)
    assert outcomes(site.run()) == {"guide.md": "added"}
    assert "[pool](../../../../pool.py), [us](../../company/index.md)" in site.text(GUIDE)


def test_a_file_that_claude_md_loads_comes_with_it(site):
    files = {"CLAUDE.md": "Read @docs/guide.md. Not `@docs/no.md`, a@b.md, @types/node or @~/mine.md\n"}
    write_files(
        site.source,
        files | {"docs/guide.md": "# Guide\n\n@deep.md\n", "docs/deep.md": "@guide.md too\n", "docs/no.md": "No\n"},
    )
    result = site.brain.import_paths([site.source / "CLAUDE.md"])
    assert outcomes(result).keys() == {"CLAUDE.md", "docs/guide.md", "docs/deep.md"}
    assert "Read [@docs/guide.md](../reference/guide.md). Not `@docs/no.md`" in site.text(f"{STANDARDS}/claude.md")
    assert "when: {always: true}" in site.text("development/reference/deep.md")
    assert any("@~/mine.md" in each for each in result.warnings)
    # Importing it another way does not take its trigger away.
    site.brain.import_paths(site.source / "docs")
    assert "when: {always: true}" in site.text(GUIDE)


def test_what_the_gate_would_refuse_is_removed_or_reported(site):
    secret = "postgres://app:t7Qm2xV9@db.example.com/app"
    result = site.run(
        {
            "docs/guide.md": f"# Guide\n\nUse {secret} now.\U000e006e\U000e006f\U000e0074\n",
            "docs/torn.md": "# Torn\n\n<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n",
            "docs/odd.md": "---\npriority: 7\nlayer: x\ntemplate: splash\nredirect: /a\ntitle: [a\n---\nOdd text.\n",
            "docs/big.md": "a " * 1_100_000,
            "docs/clients/acme/deal.md": "# Deal\n",
            "docs/old.rst": "Old\n===\n",
        }
    )
    assert "t7Qm2xV9" not in site.text(GUIDE) and site.text(GUIDE).endswith(" now.\n") and result.redacted
    assert "original_priority: 7" in site.text("development/reference/odd.md")
    reasons = skipped(result)
    assert "line 3: git left a merge conflict" in reasons["docs/torn.md"] and "2 MB" in reasons["docs/big.md"]
    assert "--client" in reasons["docs/clients/acme/deal.md"] and "not Markdown" in reasons["docs/old.rst"]


@pytest.mark.parametrize(("mark", "newline"), [("\ufeff", "\r\n"), ("", "\r")])
def test_a_file_gives_the_same_page_however_it_was_saved(site, mark, newline):
    text = "---\ntitle: Café\n---\n\nThe café’s rule.\n"
    site.run({"docs/guide.md": text})
    assert site.run({"docs/guide.md": mark + text.rstrip().replace("\n", newline)}).status == "unchanged"


def test_a_file_in_another_encoding_is_skipped_with_its_line(site):
    result = site.run({f"{name}.md": "# A\n\nCafé\n".encode(name) for name in ("utf-8", "utf-16", "cp1252")})
    assert outcomes(result) == {"utf-8.md": "added"}
    assert skipped(result) == {
        "utf-16.md": "line 1: the file is not UTF-8; save it as UTF-8",
        "cp1252.md": "line 3: the file is not UTF-8; save it as UTF-8",
    }


def test_symbolic_links_are_followed_only_inside_the_source(site, tmp_path):
    write_files(tmp_path, {"private/key.md": "# Outside\n", "private/a.png": PNG})
    write_files(site.source, {"AGENTS.md": "Be brief. ![a](a.png) ![b](../private/a.png) @key.md\n"})
    links = {"CLAUDE.md": "AGENTS.md", "key.md": "../private/key.md", "a.png": "../private/a.png", "out": "../private"}
    for name, target in (links | {"loop": ".", "self.md": "self.md"}).items():
        (site.source / name).symlink_to(target)
    result = site.run()
    assert outcomes(result) == {"AGENTS.md": "added"} and {"key.md", "out"} <= skipped(result).keys()
    assert not list(site.root.rglob("*.png"))


def test_what_connect_generated_is_skipped(site):
    site.run({"AGENTS.md": "Ours.\n", ".claude/rules/db.md": "---\npaths: db/**\n---\nNever drop a table.\n"})
    for host in ("cursor", "copilot", "agents-md"):
        wikibrain(site.root, "connect", host, "--project", str(site.source))
    assert "Never drop" in (site.source / "AGENTS.md").read_text()
    result = site.run()
    assert result.status == "unchanged" and len(result.skipped) == 4


def test_running_again_takes_only_what_changed_on_one_side(site):
    names = ("same", "theirs", "ours", "both", "gone", "renamed", "moved", "confirmed")
    site.run({f"docs/{name}.md": f"# {name}\n\nFirst {name}.\n" for name in names})
    site.brain.move("development/reference/moved.md", "development/elsewhere.md")
    site.brain.confirm("development/reference/confirmed.md")
    for page in (site.page(f"development/reference/{name}.md") for name in ("ours", "both")):
        page.write_text(page.read_text() + "\nOur addition.\n")
    (site.source / "docs/gone.md").unlink()
    (site.source / "docs/renamed.md").rename(site.source / "docs/new.md")
    changed = ("theirs", "both", "moved", "confirmed")
    result = site.run({f"docs/{name}.md": f"# {name}\n\nSecond {name}.\n" for name in changed})
    assert {name[5:-3]: outcome for name, outcome in outcomes(result).items()} == {
        **dict.fromkeys(("theirs", "moved", "new", "confirmed"), "updated"),
        "same": "unchanged",
        "ours": "edited",
        "both": "conflict",
        "gone": "gone",
    }
    assert "Second moved." in site.text("development/elsewhere.md")
    assert "Our addition." in site.text("development/reference/both.md")
    assert "Second theirs." in site.text("development/reference/index.md")
    assert "updated" not in outcomes(site.run()).values()


def test_an_imported_index_keeps_its_list(site):
    site.run({"docs/api/README.md": "# API\n\nOne.\n", "docs/api/a.md": "# A\n"})
    assert outcomes(site.run({"docs/api/b.md": "# B\n"}))["docs/api/README.md"] == "unchanged"
    assert outcomes(site.run({"docs/api/README.md": "# API\n\nTwo.\n"}))["docs/api/README.md"] == "updated"
    assert all(each in site.text("development/reference/api/index.md") for each in ("Two.", "(a.md)", "(b.md)"))


def test_a_superseded_decision_stays_so(site):
    record = "# {}\n\nDate: 2024-05-06\n\n## Status\n\n{}\n\n## Decision\n\nUse {}.\n"
    statuses = {"1-a": "Superseded by [ADR 2](2-b.md)", "2-b": "Accepted", "3-c": "Superseded by [ADR 9](9.md)"}
    site.run({f"doc/adr/{name}.md": record.format(name, status, name) for name, status in statuses.items()})
    assert [each.path for each in site.brain.search("use decision") if "index" not in each.path] == [
        "development/decisions/2-b.md"
    ]


def test_no_page_or_image_is_overwritten(site):
    site.run({"docs/guide.md": "# Guide\n\n![a](a.png)\n", "docs/a.png": PNG})
    site.source = site.source.with_name("depot")
    result = site.run(
        {"docs/guide.md": "# Depot\n\n![a](a.png)\n", "docs/a.png": PNG + b"2", "docs/Guide!.md": "# Third\n"}
    )
    assert len({GUIDE, *(each.path for each in result.pages)}) == 3 and "# Guide" in site.text(GUIDE)
    assert {each.read_bytes() for each in site.root.glob("docs/**/*.png")} == {PNG, PNG + b"2"}


def test_pages_that_repeat_the_wikis_own_keep_a_strict_build_green(site):
    body = "\n".join(f"RULE: step {number} of the release waits for check {number * 7}" for number in range(40))
    site.brain.add("Releases", body, path="development/z.md")
    result = site.run({"docs/guide.md": "# Releases\n\nThis sentence is\nwrapped. Next.\n", "docs/copy.md": body})
    assert "title: Releases (shop/docs/guide.md)" in site.text(GUIDE)
    assert "summary: This sentence is wrapped.\n" in site.text(GUIDE)
    assert any("duplicate-page is switched off" in each for each in result.warnings)
    site.run({"docs/reference/README.md": "# Standards\n", "CLAUDE.md": "Be brief.\n"})
    assert site.run().status == "unchanged"


def test_the_command_is_one_operation_for_a_client(site):
    write_files(site.source, {"docs/guide.md": "# Guide\n\n![a](a.png) [b](b.md)\n", "docs/a.png": PNG})
    before, command = snapshot(site.root / "docs"), ("import", str(site.source), "--client", "acme")
    assert wikibrain_json(site.root, *command, "--dry-run")["diff"].count("Binary files") == 1
    assert snapshot(site.root / "docs") == before
    assert "dead link: shop/docs/guide.md: b.md" in wikibrain(site.root, *command).stdout
    after = snapshot(site.root / "docs")
    assert all("acme" in str(path) for path in after if after[path] != before.get(path))
    site.brain.undo()
    assert {path: data for path, data in snapshot(site.root / "docs").items() if "log.md" not in str(path)} == before


def test_bad_requests(site):
    write_files(site.source, {"a.pdf": "x"})
    for path, cause in {"none": "no file or folder", "a.pdf": "not Markdown", ".": "no Markdown"}.items():
        with pytest.raises(WikibrainError, match=cause):
            site.brain.import_paths(site.source / path)
    with pytest.raises(ForbiddenError):
        site.brain.import_paths(site.source, agent="agent")
