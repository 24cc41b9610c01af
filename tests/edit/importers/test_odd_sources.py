"""Whatever a source holds, each of its files is imported or is skipped with a reason."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mkdocs_wikibrain import WikibrainError
from mkdocs_wikibrain.edit.importers import discovery
from tests.edit.importers.conftest import Site
from tests.pages.test_properties import PIECES, VALUES
from tests.support import write_files

PLACES = (".cursor/rules/{}.mdc", "skills/{}/SKILL.md", "{}/CLAUDE.md", "adr/{}.md", "{}.instructions.md", "docs/{}.md")
NAMES = ("a", "😀", " ", "a\nb", "a\\b", "a..", "con", "[x]", "a#b%20", "{a,b}", "x" * 200, "备" * 70)
KEYS = ("globs", "applyTo", "alwaysApply", "when", "name", "description", "imported", "title", "status", '"a', "<<")
TEXTS = (*PIECES, "@a.md ", "@../x ", "](mdc:a)", "[a](%00)", "[a](../..)", "[a](//[)", "\u202e", "\r", "\0")

paths = st.builds(str.format, st.sampled_from(PLACES), st.sampled_from(NAMES))
entries = st.lists(st.builds("{}: {}\n".format, st.sampled_from(KEYS), st.sampled_from([*VALUES, "*.ts"])), max_size=3)
bodies = st.lists(st.sampled_from(TEXTS), max_size=12).map("".join)
texts = bodies | st.builds("---\n{}---\n{}".format, entries.map("".join), bodies)


# Each example is a whole import, so shrinking one would take minutes.
@settings(max_examples=settings.default.max_examples // 20, phases=[Phase.generate])
@given(st.dictionaries(paths, texts, min_size=10, max_size=10))
def test_every_file_is_accounted_for(tmp_path_factory, files):
    result = Site(tmp_path_factory.mktemp("import")).run(files)
    assert len(result.pages) + len(result.skipped) == len(files)
    assert all(each.reason for each in result.skipped)


def test_a_link_that_leads_nowhere_is_skipped_as_that(site):
    write_files(site.source, {"a.md": "# A\n"})
    (site.source / "loop.md").symlink_to("loop.md")
    (site.source / "self").symlink_to(".")
    result = site.run()
    assert [each.source for each in result.pages] == ["shop/a.md"]
    assert [each.reason for each in result.skipped] == ["it is a symbolic link that leads nowhere"]


def test_a_generated_block_that_lost_its_end_takes_no_other_text_with_it(site):
    begin, end = "<!-- wikibrain:begin -->\n", "<!-- wikibrain:end -->\n"
    (page,) = site.run({"AGENTS.md": f"# A\n\n{begin}\nUse pnpm.\n\n{begin}Generated.\n{end}"}).pages
    assert "Use pnpm." in site.text(page.path)
    assert "Generated." not in site.text(page.path)


def test_a_source_past_the_limit_is_refused_before_a_file_is_read(site, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_FILES", 2)
    monkeypatch.delattr(discovery, "read_source")
    with pytest.raises(WikibrainError, match="past the limit of 2 files; import a folder at a time"):
        site.run({f"{name}.md": "# A\n" for name in "abc"})


def test_a_chain_of_imports_ends_at_the_limit(site):
    write_files(site.source, {"CLAUDE.md": "@1.md\n", **{f"{n}.md": f"# N{n}\n\n@{n + 1}.md\n" for n in range(1, 8)}})
    pages = site.brain.import_paths(site.source / "CLAUDE.md").pages
    assert [each.source for each in pages] == [f"shop/{name}.md" for name in (*"12345", "CLAUDE")]
