import datetime
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from mkdocs_wikibrain.lint.run import run_rules
from mkdocs_wikibrain.pages.parse import parse_page
from mkdocs_wikibrain.settings.model import Settings
from mkdocs_wikibrain.settings.project import Project
from mkdocs_wikibrain.settings.site import Site
from mkdocs_wikibrain.wiki.layout import Layout
from mkdocs_wikibrain.wiki.links.paths import href
from mkdocs_wikibrain.wiki.links.resolver import Resolver
from mkdocs_wikibrain.wiki.loading.git_history import GitHistory
from mkdocs_wikibrain.wiki.wiki import Contents, Wiki

FOLDERS = ["", "x/", "archive/", "clients/acme/", "clients/acme/x/", "clients/globex/", "Clients/globex/"]
paths = st.builds("{}{}.md".format, st.sampled_from(FOLDERS), st.sampled_from(["a", "b", "index", "é (c)"]))
steps = st.sampled_from(["..", ".", "", "clients", "acme", "globex", "x", "a", "a.md", "B", "b.html", "Name", "%2e%2e"])
targets = st.lists(steps, min_size=1, max_size=4).map("/".join) | paths | paths.map("/{}".format)
links = st.builds(str.format, st.sampled_from(["[[{}]]", "[a](<{}>)", '<a href="{}">', "![[{}#a]]"]), targets)
keys = st.sampled_from(["title: Name", "aliases: [Name]", 'redirect: "{}"', 'superseded_by: "{}"', 'supersedes: "{}"'])
texts = st.builds(
    "---\n{}\n---\n{}\n".format, st.builds(str.format, keys, targets), st.lists(links, max_size=6).map(" ".join)
)


def wiki_of(files):
    project = Project(Path("/absent"), Path("/absent/docs"), Settings(preset="open"), Site(is_mkdocs=True))
    pages = {path: parse_page(path, text.encode()) for path, text in sorted(files.items())}
    return Wiki(project, datetime.date(2026, 1, 1), Contents(pages), Layout(project), GitHistory(project))


def client_of(path):
    parts = path.split("/")
    return parts[1] if parts[0].lower() == "clients" else None


@given(st.dictionaries(paths, texts, min_size=3, max_size=10))
def test_another_clients_page_is_never_given_without_a_leak(files):
    wiki = wiki_of(files)
    for path in files:
        given_paths = [wiki.replacement(path)]
        for link, target in wiki.links(path):
            # What the resolver remembers from other pages must not change its answer.
            assert target == Resolver(wiki.project, wiki.layout, wiki.files, frozenset(), wiki.store).resolve(
                path, link
            )
            if target.problem in ("", "ambiguous"):
                given_paths += [target.path, *target.candidates]
        assert {client_of(each) for each in given_paths if each} <= {None, client_of(path)}
    for finding, _ in run_rules(wiki):
        suggestion = finding.message.partition("did you mean")[2]
        assert all(name == client_of(finding.path) or name not in suggestion for name in ("acme", "globex"))


@given(paths, paths)
def test_a_written_address_leads_back_to_its_page(source, target):
    wiki = wiki_of({target: ""} | {source: f"[a]({href(source, target)}) [[/{target}]]"})
    assert [each.path for _, each in wiki.links(source)] == [target, target]
