"""A safe fix, the advice in a finding, and the links that retiring a page rewrites never change what a page says."""

import json
import random
import re

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.lint.rules.metadata import normalize_tag
from mkdocs_wikibrain.pages.capitals import capitals
from mkdocs_wikibrain.pages.parse import Document, parse_page
from tests import support
from tests.edit.fixes.test_fix import OLD, QUIET, changed_by_fix
from tests.wiki.loading.test_git_history import commit, git
from tests.writing import text

ADVISED = {
    "Error rate > 5%": "ERROR_RATE > 5%",
    "Latency < 5": "LATENCY < 5",
    "When x != 0": "WHEN `x` != 0",
    "Exit code -1": "EXIT_CODE -1",
    "Set n to N": "SET `n` TO_N",
    "Convert Mb to MB": "CONVERT `Mb` TO_MB",
    "Flag -v": "FLAG `-v`",
    "Limit 10 Mb": "LIMIT_10 `Mb`",
    "Set maxRetries": "SET `maxRetries`",
    "Edit config.yaml": "EDIT `config.yaml`",
    "Run `make all` first": "RUN `make all` FIRST",
    "Use ~~cron~~ timers": "USE ~~CRON~~ TIMERS",
    "See [the list](https://example.org/a) too": "SEE [THE_LIST](https://example.org/a) TOO",
}


def advice(root):
    return [each.message.partition("; write ")[2] for each in Brain.open(root).lint().findings if "format" in each.rule]


def test_a_heading_with_signs_or_names_is_left_and_has_a_valid_form(make_wiki):
    root = make_wiki({"a.md": "".join(f"## {each}\n\n" for each in ADVISED)}, rules=QUIET)
    assert changed_by_fix(root) == {}
    assert advice(root) == [f"## {each}" for each in ADVISED.values()]
    support.write_files(root / "docs", {"a.md": "\n\n".join(advice(root))})
    assert advice(root) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Python 3.11, steps 1-3?", "## PYTHON_3.11, STEPS_1-3?"),
        ("## Maße", "## MAẞE"),
        ("## Find n\n\n## Find N", "## Find n\n\n## FIND_N"),
        ("## Polish or polish", None),
        ("## The size of the pool, if it's full", "## THE_SIZE_OF_THE_POOL, IF_IT'S_FULL"),
        ("## [Pool size][]\n\n[pool size]: https://example.org", None),
        ("## A\n\nRULE: x\nContent-Type: json\nmax_connections: 5\nstatus:open\nIMAGE:latest", None),
        ("## A\n\n**Rule: never** on Fridays", "## A\n\nRULE: **never** on Fridays"),
        ("## A\n\nWe have long since dropped the\nrule: deploy on Fridays.", None),
        ("# Cron\n\nStatus: deprecated\nOwner: web", "# Cron\n\nStatus: deprecated\nOWNER: web"),
        ("[x](#部署流程)\n\n## 部署流程", None),
        ("[x](#Setup)\n\n## SETUP\n\n## SETUP", None),
        ("[x](<#x != 1>)\n\n## X = 1", None),
        ("[x](#_1)\n\n## Быстрый старт", None),
        ("[x](#a-e_1)\n\n## A e\n\n## A e\n\n## I o", "[x](#a-e_1)\n\n## A e\n\n## A e\n\n## I_O"),
        ("[x](#Step-1)\n\n## STEP_1", "[x](#step_1)\n\n## STEP_1"),
    ],
)
def test_headings_keys_and_anchors(before, after, make_wiki):
    root = make_wiki({"a.md": f"{before}\n"}, rules=QUIET)
    assert changed_by_fix(root) == ({"a.md": f"{after}\n"} if after else {})


def test_in_a_bare_folder_a_link_keeps_the_code_hosts_anchor(tmp_path):
    support.write_files(tmp_path / "docs", {"index.md": "# A\n\n[x](#быстрый-старт)\n\n## Быстрый старт\n"})
    Brain.open(tmp_path / "docs", "agentic").fix()
    assert text(tmp_path, "index.md") == "# A\n\n[x](#быстрый_старт)\n\n## БЫСТРЫЙ_СТАРТ\n"


def test_plain_text_becomes_a_valid_heading_with_no_markup():
    page = parse_page("a.md", f"## {capitals('See [[a]] [b](c.md) <i>d</i> %% e %% {#f} g`h')}\n".encode())
    assert (page.body.faults, page.body.links, page.body.html_ids) == ((), (), ())


def test_a_tag_keeps_its_signs():
    tags = {".NET": ".net", "P99>5%": "p99>5%", "-1": "-1", "A+B": "a+b", "CI/CD": "ci/cd", "C++": "cpp", "A b": "a-b"}
    assert {tag: normalize_tag(tag) for tag in tags} == tags


def test_a_baseline_with_other_advice_still_holds(make_wiki):
    root = make_wiki({"a.md": "## Exit code -1\n"}, rules=QUIET)
    about = 'heading "Exit code -1" is not segments in capitals joined by colons; write ## EXIT_CODE_1'
    entry = {"path": "a.md", "rule": "heading-format", "about": about}
    support.write_files(root, {".wikibrain/baseline.json": json.dumps({"format": 1, "findings": [entry]})})
    assert support.findings(root, "heading-format") == []


@pytest.fixture
def repository(make_wiki):
    root = make_wiki({}, rules=QUIET)
    git(root, "init")
    links = "[r](restore.md#GO) [[restore]] [x][r]\n\n[r]: restore.md\n"
    commit(root, {"pg/a.md": links, "pg/restore.md": "# Postgres\n\n## GO\n", "my/notes.md": "# MySQL\n"})
    # The first fix in a repository also sets up its merges.
    Brain.open(root).fix()
    commit(root, {"pg/a.md": links})
    return root


def rename(root, old, new):
    (root / "docs" / new).parent.mkdir(parents=True, exist_ok=True)
    git(root / "docs", "mv", old, new)


@pytest.mark.parametrize("committed", [True, False])
def test_a_chain_of_renames_is_followed(repository, committed):
    rename(repository, "pg/restore.md", "pg/备份.md")
    commit(repository, {})
    rename(repository, "pg/备份.md", "ops/recover.md")
    if committed:
        commit(repository, {})
    fixed = "[r](../ops/recover.md#go) [[recover]] [x][r]\n\n[r]: ../ops/recover.md\n"
    assert changed_by_fix(repository) == {"pg/a.md": fixed}


def test_a_renamed_page_keeps_the_links_that_it_had(repository):
    commit(repository, {"my/restore.md": "# Another\n"})
    rename(repository, "pg/a.md", "a.md")
    assert changed_by_fix(repository)["a.md"].startswith("[r](pg/restore.md#go) [[restore]] ")


def test_a_rename_proves_nothing_once_the_file_is_deleted(repository):
    rename(repository, "pg/restore.md", "pg/b.md")
    commit(repository, {})
    git(repository, "rm", "docs/pg/b.md")
    commit(repository, {})
    commit(repository, {"pg/b.md": "# Billing\n"})
    assert changed_by_fix(repository) == {}


def test_a_rename_into_a_clients_folder_is_not_followed(repository):
    rename(repository, "pg/restore.md", "clients/acme/b.md")
    assert changed_by_fix(repository) == {}


CITATIONS = [
    "It holds.[^a]\n\n[^a]: [[old]]",
    "It holds.[^a]\n\n[^a]: Smith,\n    page 3.\n\n    See [it](old.md).",
    "[[old]], superseded by [[new]]",
    "[Old][r] was replaced by [[new]].\n\n[r]: old.md",
    "[[new]] replaces [[old]].",
    "According to [[old]], five is enough.",
    "Five is enough (source: [[old]]).",
    "Formerly in\n[[old]].",
    "> Five is enough.\n> — [[old]]",
    "## SOURCES\n\n### PAPERS\n\n- [[old]]",
    "References:\n\n- [[old]]",
    "INSPIRED_BY: [[old]]",
]
UNCLEAR = ["| [[old]] | [[new]] |", "In 2019 we followed [[old]].", "[[old]] showed a gain.", "![[old#PART]]"]
POINTERS = ["SEE: [[old]]", "Keys are replaced daily. Follow [[old]].", "- [[old]]\n- [[new]]", "[x][r]\n\n[r]: old.md"]


def pages_of(old):
    bodies = [*CITATIONS, *UNCLEAR, *POINTERS]
    return {f"p{at}.md": f"{body}\n" for at, body in enumerate(bodies)} | {"old.md": old, "new.md": "# New\n"}


def bodies(root, pages, wanted):
    return [text(root, path)[:-1] for path, body in pages.items() if body[:-1] in wanted]


def test_a_fix_repoints_only_pointers(make_wiki):
    root = make_wiki(pages := pages_of(f"{OLD}\n## PART\n"), preset="open", rules=QUIET)
    assert changed_by_fix(root) == {k: v.replace("old", "new") for k, v in pages.items() if v[:-1] in POINTERS}
    assert {pages[path][:-1] for _, path, _ in support.findings(root, "retired-link")} == set(UNCLEAR)


@pytest.mark.parametrize("operation", ["supersede", "deprecate"])
def test_retiring_a_page_leaves_citations_and_marks_what_is_unclear(operation, make_wiki):
    root = make_wiki(pages := pages_of("# Old\n\n## PART\n"), preset="open", rules=QUIET)
    if operation == "supersede":
        Brain.open(root).supersede("old", "new", "why")
        assert bodies(root, pages, POINTERS) == [each.replace("old", "new") for each in POINTERS]
    else:
        Brain.open(root).deprecate("old", "why")
    assert [each.replace("archive/", "") for each in bodies(root, pages, CITATIONS)] == CITATIONS
    assert all(re.search(r"old(#PART)?]].*retired", each) for each in bodies(root, pages, UNCLEAR))
    assert support.findings(root, "retired-link") == []


def test_a_positional_anchor_is_not_carried_to_the_replacement(make_wiki):
    root = make_wiki({"a.md": "[x](old.md#_1)\n", "old.md": "## 部署\n", "new.md": "## 删除\n"}, preset="open")
    Brain.open(root).supersede("old", "new", "why")
    assert text(root, "a.md") == "[x](new.md)\n"


def test_deprecating_keeps_an_indexs_steps_and_anchors(make_wiki):
    index = "# Home\n\n1. [[old]]\n2. Restart\n\n## Run [[old]]\n\n- [[old]] must run first\n"
    index += "- [[old]]: a job\n\n[x](#run-old)\n"
    root = make_wiki({"index.md": index, "old.md": "# old\n"}, preset="open")
    Brain.open(root).deprecate("old", "why")
    unmarked = re.sub(r" \(retired\)|<!--.*-->|archive/(old\|)?", "", text(root, "index.md"))
    assert (unmarked, support.findings(root)) == (index.replace("- [[old]]: a job\n", ""), [])


def test_a_listed_summary_does_not_pass_to_the_replacement(make_wiki):
    index = "# Home\n\n<!-- wikibrain:pages -->\n\n- [Old](old.md): Use five.\n\n<!-- /wikibrain:pages -->\n"
    root = make_wiki({"index.md": index, "old.md": OLD, "new.md": "---\nsummary: Use ten.\n---\n# New\n"}, rules=QUIET)
    assert "\n- [New](new.md): Use ten.\n" in changed_by_fix(root)["index.md"]


def test_a_move_keeps_a_query(make_wiki):
    root = make_wiki({"index.md": "[x](a.md?h=pool#top)\n", "a.md": "# A\n"}, preset="open")
    Brain.open(root).move("a", "b")
    assert (root / "docs/index.md").read_text().startswith("[x](b.md?h=pool#top)\n")


WORDS = [
    "pool",
    "Size",
    "setup",
    "read-only",
    "部署",
    "старт",
    "(old)",
    "why?",
    "a,",
    "3.11",
    "1-3",
    "Redis:",
    "/",
    "&",
]
EXACT = [">", "<", "!=", "-1", "5%", "-v", "5ms", "maxSize", "a.yml", "`ls -l`", "$5", "~2", "≥"]


def said(heading):
    """Less case, and what only parts words."""
    return re.sub(r"[\s_:`]+", " ", heading).strip().casefold()


def headings_linked(root):
    wiki = Brain.open(root)._wiki
    return [wiki.anchors.heading_at(wiki.files["a.md"], target.anchor, False) for _, target in wiki.links("b.md")]


@pytest.mark.parametrize("seed", range(12))
def test_random_headings_keep_their_signs_names_and_links(seed, make_wiki):
    rng = random.Random(seed)
    made = [rng.sample(WORDS + EXACT * (at % 2), rng.randint(1, 3)) for at in range(12)]
    headings = [" ".join(words) for words in made + rng.sample(made, 3)]
    root = make_wiki({"a.md": "".join(f"## {each}\n\n" for each in headings)}, rules=QUIET)
    wiki = Brain.open(root)._wiki
    ids = rng.sample(wiki.anchors.heading_ids(wiki.files["a.md"].body.headings), 6)
    support.write_files(root / "docs", {"b.md": "".join(f"- [x](a.md#{each})\n" for each in ids)})
    linked = headings_linked(root)
    assert "a.md" in changed_by_fix(root)
    assert headings_linked(root) == linked
    fixed = text(root, "a.md")
    for old, new in zip(headings, Document(fixed).headings, strict=True):
        assert said(new.text) == said(old)
        assert all(word in fixed[new.start : new.end] for word in EXACT if word in old)
    # An anchor that the fix wrote leads to the same heading when another is added above.
    written = [at for at, each in enumerate(re.findall(r"#(.*)\)", text(root, "b.md"))) if each != ids[at]]
    support.write_files(root / "docs", {"a.md": f"## 新\n\n## 新 章\n\n{fixed}"})
    assert [headings_linked(root)[at] for at in written] == [linked[at] + 2 for at in written]


def test_orphans_are_not_listed_under_another_heading(make_wiki):
    index = "# Home\n\n## Deprecated\n\nNothing here is safe to use.\n"
    root = make_wiki({"index.md": index, "pool.md": "# Pool\n"}, preset="open")
    Brain.open(root).fix()
    assert (root / "docs/index.md").read_text().startswith(f"{index}\n## Pages\n\n<!-- wikibrain:pages -->\n\n- [Pool]")


def test_a_conflicts_divider_makes_no_heading_to_respell(make_wiki):
    page = "# Home\n\n<<<<<<< HEAD\nRULE: a\n\nNever on Fridays\n=======\nRULE: b\n>>>>>>> other\n"
    root = make_wiki({"index.md": page})
    assert support.findings(root, "heading-format") == []
    Brain.open(root).fix()
    assert (root / "docs/index.md").read_text() == page
