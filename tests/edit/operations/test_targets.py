"""An edit changes what it names, or nothing."""

import random

import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from tests import support
from tests.writing import files, text

TOP = f"---\nlast_updated: {support.TODAY}\n---\n# Page\n\n"
TWINS = "## Staging\n\n### Steps\n\nA.\n\n## Production\n\n### Steps\n\nB.\n"
DEFINITIONS = "[d]: https://example.org\n[^1]: A note,\n    and more.\n\n    Its end.\n\n*[DB]: Database\n"
BOX = "!!! note\n\n    ## Inner\n\n    Boxed.\n"


@pytest.fixture
def edit(make_wiki):
    def run(body, content, **options):
        root = make_wiki({"index.md": TOP + body}, preset="open")
        try:
            Brain.open(root).update("index.md", content, **options)
        except WikibrainError:
            assert text(root, "index.md") == TOP + body
            raise
        return text(root, "index.md").removeprefix(TOP)

    return run


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("## Steps <span>new</span>", "Steps <span>new</span>"),
        ("## Steps <span>new</span>", "steps new"),
        ("## Steps <span>new</span>", "Steps"),
        ("## Live\n\n### Steps <small>v2</small> { #s }", "Live > Steps"),
        ("## Live\n\n### Steps", "Live / Steps"),
        ("## Live\n\n### CI/CD", "Live → CI/CD"),
        ("## Run `make` { #build }", "## Run `make` { #build }"),
        ("## The [guide](https://example.org)", "The [guide](https://example.org)"),
        ("## Error rate > 5%", "Page > Error rate > 5%"),
        ("## ROLL_BACK", "Roll back"),
        ("Steps\n-----", "#steps"),
        ("## 🚀", "🚀"),
        ("## <!-- a -->\n\n## <!-- b -->", "<!-- b -->"),
        ("## Steps\n\n## *Steps*", "*Steps*"),
    ],
)
def test_a_section_by_any_of_its_names(edit, heading, name):
    body = f"{heading}\n\nOld.\n\n## 🐛\n"
    assert edit(body, "New.", section=name, append=True) == body.replace("Old.", "Old.\n\nNew.")


@pytest.mark.parametrize(
    ("body", "section", "content", "expected"),
    [
        (TWINS, "Production > Steps", "New.", TWINS.replace("B.", "New.")),
        ("## A\n\nA.\n\n### A\n\nB.\n", "### A", "New.", "## A\n\nA.\n\n### A\n\nNew.\n"),
        ("## x < 5\n\nA.\n\n## x > 5\n\nB.\n", "X > 5", "New.", "## x < 5\n\nA.\n\n## x > 5\n\nNew.\n"),
        (f"[d][^1] DB\n\n## A\n\nOld.\n\n{DEFINITIONS}", "A", "New.", f"[d][^1] DB\n\n## A\n\nNew.\n\n{DEFINITIONS}"),
        ("[d]\n\n## A\n\n[d]: https://a.org\n\nOld.\n", "A", "New.", "[d]\n\n## A\n\nNew.\n\n[d]: https://a.org\n"),
        (
            "## A\n\n[d]\n\n[d]: https://a.org\n",
            "A",
            "[d]\n\n[d]: https://b.org",
            "## A\n\n[d]\n\n[d]: https://b.org\n",
        ),
        (f"## A\n\nOld.\n\n{BOX}\nOld too.\n\n## B\n", "A", "New.", "## A\n\nNew.\n\n## B\n"),
        ("## A\n\n```\nx\n```\nB\n---\n", "A", "A\n---\n\nNew.", "## A\n\nNew.\n\nB\n---\n"),
        (
            "<div markdown>\n## A\n\nOld.\n\n</div>\n\nOn.\n",
            "A",
            "New.",
            "<div markdown>\n## A\n\nNew.\n\n</div>\n\nOn.\n",
        ),
        ('## A\n\nOld.\n\n<a id="b"></a>\n\n## B\n', "A", "New.", '## A\n\nNew.\n\n<a id="b"></a>\n\n## B\n'),
        ("OWNER: ann\nRULE: old\n\n## A\n", None, "RULE: new", "OWNER: ann\n\nRULE: new\n"),
        ("OWNER: ann\nTAGS: a\n", None, "OWNER: bob\n\nNew.", "OWNER: bob\nTAGS: a\n\nNew.\n"),
        ("[d] [e]\n\n[d]: https://a.org\n[e]: https://b.org\n", None, "[e]", "[e]\n\n[e]: https://b.org\n"),
    ],
)
def test_replacing(edit, body, section, content, expected):
    assert edit(body, content, section=section) == expected


@pytest.mark.parametrize(
    ("body", "section", "content", "expected"),
    [
        (TWINS, "Staging > Steps", "New.", TWINS.replace("A.", "A.\n\nNew.")),
        (TWINS, "Staging", "New.\n\n### C", TWINS.replace("ing\n", "ing\n\nNew.\n").replace("A.", "A.\n\n### C")),
        (TWINS, "Staging > Undo", "New.", TWINS.replace("A.", "A.\n\n### Undo\n\nNew.")),
        ("## Step 1\n", "Step 2", "### C", "## Step 1\n\n## Step 2\n\n### C\n"),
        ("## Steps\n", "Step", "## Step\n\nNew.", "## Steps\n\n## Step\n\nNew.\n"),
        ("## A\n\n- [d]\n\n[d]: https://a.org\n", "A", "- b", "## A\n\n- [d]\n- b\n\n[d]: https://a.org\n"),
        ("Old.\n", None, "# Other\n\nNew.", "Old.\n\n# Other\n\nNew.\n"),
    ],
)
def test_appending(edit, body, section, content, expected):
    assert edit(body, content, section=section, append=True) == expected


@pytest.mark.parametrize("append", [False, True])
@pytest.mark.parametrize(
    ("body", "section", "content", "message"),
    [
        (TWINS, "Steps", "New.", r"#steps \(Staging > Steps\), #steps_1 \(Production > Steps\)"),
        ("## a\n\n## a\n", "a", "New.", "2 sections"),
        (TWINS, "Prodution", "New.", 'did you mean "Production"'),
        (TWINS, "Prod > Steps", "New.", "no section"),
        (TWINS, "#gone", "New.", "no section"),
        ("## Exit code 1\n", "Exit code -1", "New.", "did you mean"),
        (TWINS, "Gone", "---\nowner: ann\n---\n", "no section"),
        (TWINS, "#steps", "New.\n\n## Top", "would end the section"),
        (TWINS, "Staging", "New.\n\n```sh\nls", "line 3: this code fence"),
        ("## A\n\n```\nls\n\n## B\n", "A", "New.", "index.md:8: this code fence"),
        (BOX, "Inner", "New.", "inside an admonition"),
        ("## A\n\n## B\n\nB[^1]\n\n[^1]: One.\n", "A", "A[^1]\n\n[^1]: Two.", r"already defines \[\^1\]"),
    ],
)
def test_a_doubtful_edit_is_refused(edit, body, section, content, message, append):
    with pytest.raises(WikibrainError, match=message):
        edit(body, content, section=section, append=append)


def test_a_section_that_is_sent_back_is_unchanged(edit):
    section = f'## A\n\n[d][^1]\n\n{DEFINITIONS}\n<a id="b"></a>\n\n'
    assert edit(f"{section}## B\n", section, section="A") == f"{section}## B\n"


def test_prose_above_the_title_is_part_of_the_body(make_wiki):
    root = make_wiki({"index.md": "Old rule.\n\n# Page\n\nOld.\n"}, preset="open")
    Brain.open(root).update("index.md", "New.")
    assert text(root, "index.md") == f"{TOP}New.\n".replace("---\n#", "---\n\n#")


def test_metadata_in_the_body(make_wiki):
    root = make_wiki({"index.md": "---\npriority: low\n---\n# Page\n\nOWNER: ann\n"}, preset="open")
    brain = Brain.open(root)
    brain.update("index.md", "---\nowner: bob\n---\n")
    assert "ann" not in text(root, "index.md")
    assert "priority in the body of index.md has no effect" in brain.update("index.md", "PRIORITY: high").warnings[0]


def test_a_name_must_fit_one_page(make_wiki):
    pages = {"a/pool.md": "# Workers\n\n## Size\n", "b/db.md": "# Pool\n", "c.md": "# C\n", "d/x.md": "# Exit code 1\n"}
    pages |= {"sharp.md": "# C# style\n", "a/t.md": "# Twin\n", "b/u.md": "# Twin\n", "m.md": "# Move A to B\n"}
    brain = Brain.open(root := make_wiki(pages, preset="open"))
    before = files(root)
    for name, message in (("Pool", "a/pool.md, b/db.md"), ("a/pool#size", "a part of"), ("Exit code -1", "did you")):
        with pytest.raises(WikibrainError, match=message):
            brain.update(name, "New.")
        with pytest.raises(WikibrainError, match=message):
            brain.delete(name)
    for title, message in (("Twin", "a/t.md, b/u.md"), ("Move B to A", "m.md already covers")):
        with pytest.raises(WikibrainError, match=message):
            brain.add_or_merge([{"title": title, "content": "New."}])
    assert files(root) == before
    assert brain.update("C# style", "New.").path == "sharp.md"


def test_part_of_a_line_is_not_known_to_the_page(brain, root):
    brain.update("pool", "Never deploy on Fridays", append=True)
    brain.add_or_merge([{"title": "Pool", "content": "deploy on Fridays"}])
    assert text(root, "development/pool.md").endswith("Fridays\n\ndeploy on Fridays\n")


@pytest.mark.parametrize("seed", range(12))
def test_bytes_outside_the_target_are_unchanged(make_wiki, seed):
    pick = random.Random(seed).choice
    blocks = [
        "Text [d][^1] DB é.\n",
        "- a\n- b\n",
        "```\n## Not one\n[x]: y\n```\n",
        BOX,
        "> ## Quoted\n",
        "| a |\n|---|\n",
    ]
    forms = ["## {}\n", "## {} ##\n", "{}\n---\n", "## *{}*\n"]
    headings = [pick(forms).format(f"Part {number}") + "\n" for number in range(4)]
    bodies = [f"{pick(blocks)}\nOld {number}.\n\n{pick(blocks)}" for number in range(4)]
    line_end, bom = pick(["\n", "\r\n"]), pick(["", "\ufeff"])

    def page():
        parts = "".join(f"{heading}{body}\n" for heading, body in zip(headings, bodies, strict=True))
        return (bom + TOP + parts + DEFINITIONS).replace("\n", line_end).encode()

    brain = Brain.open(root := make_wiki({"index.md": page()}, preset="open"))
    for number in range(4):
        name = pick([f"Part {number}", f"#part-{number}", f"Page > part {number}", f"## Part {number}"])
        new = f"New.\n\n{pick(blocks)}"
        options, bodies[number] = pick(
            [
                ({}, new),
                ({"append": True}, f"{bodies[number]}\n{new}"),
                ({"replace": f"Old {number}.\n"}, bodies[number].replace(f"Old {number}.\n", new)),
            ]
        )
        brain.update("index.md", new, section=name, **options)
        assert (root / "docs/index.md").read_bytes() == page()
