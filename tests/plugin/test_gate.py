"""`mkdocs build` as a gate."""

import pytest

from tests import support
from tests.built import build, manifest_of, paths_in, read

BROKEN = {"index.md": "# Home\n\n[gone](gone.md)\n"}
WARNED = {"index.md": "# Home\n\n[here](#nowhere)\n"}
STALE = {"index.md": "---\nlast_updated: 2020-01-01\n---\n# Home\n"}


@pytest.mark.parametrize("flags", [[], ["-q"], ["--strict", "-q"], ["--dirty"], ["--no-strict"]])
def test_an_error_fails_the_build_and_leaves_nothing_to_deploy(make_wiki, flags):
    root = make_wiki(BROKEN, preset="open")
    support.write_files(root, {"site/index.html": "from an earlier build"})
    assert "docs/index.md:3: error broken-link" in build(root, *flags, status=1)
    assert support.snapshot(root / "site") == {}


@pytest.mark.parametrize(
    ("pages", "fail_on", "flags", "status"),
    [
        (WARNED, "error", [], 0),
        (WARNED, "error", ["--strict", "-q"], 1),
        (WARNED, "warning", ["-q"], 1),
        (BROKEN, "never", [], 0),
        (BROKEN, "never", ["--strict"], 1),
    ],
)
def test_fail_on_and_strict_set_the_threshold(make_wiki, pages, fail_on, flags, status):
    root = make_wiki(pages, preset="open", fail_on=fail_on)
    assert "docs/index.md:3: " in build(root, *flags, status=status)
    assert (root / "site/index.html").exists() == (status == 0)


@pytest.mark.parametrize(("pages", "is_told"), [(BROKEN, True), (support.LAYERS | BROKEN, False)])
def test_a_site_with_no_layers_is_told_of_the_open_preset(make_wiki, pages, is_told):
    assert ("preset: open" in build(make_wiki(pages), status=1)) == is_told


def test_stale_is_shown_and_fails_only_where_it_is_an_error(make_wiki):
    root = make_wiki(STALE, preset="open", fail_on="warning")
    assert "docs/index.md:2: warning stale" in build(root, "--strict")
    assert "Last updated or confirmed on 2020-01-01" in read(root, "index.html")
    support.configure(root, rules={"stale": "error"})
    assert "error stale" in build(root, status=1)


LINKS = """# Home

[a](gone.md)
[b](folder/index.md#nowhere)
![c](lost.png)
[d](/absent/)
[e](vanished)
[f](left-out.md)
[g][label]
[h](missing%20file.md)
[i](folder/README.md)

[label]: undefined.md
"""
FAULTY = {
    "index.md": LINKS,
    "left-out.md": "# Out\n",
    "folder/index.md": "# A\n\n[out](../left-out.md)\n",
    "folder/README.md": "# B\n",
}
VALIDATION = "exclude_docs: left-out.md\nvalidation: {anchors: warn, absolute_links: warn, unrecognized_links: warn}\n"


def test_each_finding_is_reported_once_and_a_baseline_silences_mkdocs_too(make_wiki):
    root = make_wiki(FAULTY, config=VALIDATION, preset="open", fail_on="never")
    found = support.findings(root)
    log = build(root)
    assert "Doc file" not in log
    problems = [line for line in log.splitlines() if line.startswith(("WARNING", "ERROR"))]
    assert len(problems) == len(found) >= 9
    for line, (rule, path, number) in zip(problems, found, strict=True):
        assert f"docs/{path}:{number}: " in line and rule in line
    support.wikibrain(root, "lint", "--write-baseline")
    build(root, "--strict")


def test_dirty_gives_the_findings_and_manifest_of_a_full_build(make_wiki):
    pages = {"index.md": "# Home\n\n[[a]] [[b]]\n", "a.md": "# A\n", "b.md": "# B\n"}
    root = make_wiki(pages, preset="open", fail_on="never")
    build(root)
    untouched = (root / "site/b/index.html").stat().st_mtime_ns
    support.write_files(root / "docs", {"a.md": "# Changed\n"})
    build(root, "--dirty")
    assert (root / "site/b/index.html").stat().st_mtime_ns == untouched
    assert manifest_of(root)["pages"][0]["title"] == "Changed"

    (root / "docs/b.md").unlink()
    dirty, manifest = build(root, "--dirty"), manifest_of(root)
    assert paths_in(manifest) == ["a.md", "index.md"]
    assert not (root / "site/b").exists() and not (root / "site/b.md").exists()
    assert "broken-link" in dirty
    assert own_lines(dirty) == own_lines(build(root))
    assert manifest == manifest_of(root)


def own_lines(log):
    return [line for line in log.splitlines() if "wikibrain:" in line]


def test_a_mistyped_setting_is_named_with_the_nearest(make_wiki):
    log = build(make_wiki(support.LAYERS, fail_onn="never"), status=1)
    assert '"fail_onn"' in log and '"fail_on"' in log


def test_markdown_that_cannot_be_written_is_an_error_not_a_traceback(make_wiki):
    root = make_wiki({"index.md": "# Home\n", "a.md": "# A\n", "a.md.md": "# B\n"}, preset="open")
    assert "a.md cannot be written" in build(root, status=1)
