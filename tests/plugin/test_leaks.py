"""The check of a built site, whatever wrote to it."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest

from mkdocs_wikibrain.publish.leaks import LeakCheck
from mkdocs_wikibrain.publish.publication import Publication
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from tests import support
from tests.built import MATERIAL, build, serve

SECRET, CHINESE = "The merger with R&D closes in May", "合并将在五月完成价格为四千万欧元"
SHARED = "Ask before you deploy anything on a Friday afternoon"
PAGES = {
    "index.md": "# Home\n\nAsk before you [deploy](index.md) anything\non a *Friday* afternoon\n",
    "development/clients/zebra/api.md": "# A library of the same name\n",
    "logo.png": b"\0logo",
    "clients/zebra/index.md": f"# Zebra\n\nRULE: The **merger** with R&D closes in May. {CHINESE}\n\n{SHARED}\n",
    "clients/zebra/short.md": "Codename Heron\n",
    "clients/zebra/notes.md": "# Project Nightjar\n\nBill it under ZB-77310-QX each month.\n\n"
    "- Return values\n- `create_invoice`\n- in Kubernetes\n- at 2026-12-01T10:00\n",
    "clients/zebra/deal.pdf": b"\0deal",
    "clients/zebra/logo.png": b"\0logo",
    "clients/zebra/rates.csv": "role,rate\nprincipal engineer on call at night,240\n",
}


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", text)
    return data.getvalue()


LEAKS = {
    "a.html": "<p>The <b>merger</b> with R&amp;D&nbsp;closes in May</p>",
    "again.html": "<p>The <b>merger</b> with R&amp;D&nbsp;closes in May</p>",
    "meta.html": f'<meta content="{SECRET}">',
    "short.html": "<p>Codename Heron</p>",
    "title.html": "<li><a href=x>Project Nightjar</a></li>",
    "code.html": "<p>See order ZB-77310-QX.</p>",
    "a.json": json.dumps({"text": f"x\n{CHINESE}"}),
    "a.js": "x = " + json.dumps(SECRET).replace("&", "\\u0026"),
    "a.xml.gz": gzip.compress(SECRET.encode()),
    "a.zip": zipped(SECRET),
    "wide.txt": SECRET.encode("utf-16"),
    ".hidden": SECRET,
    "table.html": "<td>principal engineer on call at night</td><td>240</td>\nprincipal engineer on call at night,240",
    "assets/0a1b.pdf": b"\0deal",
    "nav.html": '<a href="../clients%2Fzebra%2Fshort%2F">x</a>',
    "clients/zebra/old/index.html": "",
    "fr/clients/zebra/old/index.html": "",
}
HARMLESS = {
    "index.html": f'<p>{SHARED}</p><a href="development/clients/zebra/api/">Zebra</a>',
    "development/clients/zebra/api/index.html": "",
    "copy.png": b"\0logo",
    "api.html": "<h2>Return values</h2><h2>create_invoice</h2>",
    "generated.html": "<p>It runs in Kubernetes too</p><p>2026-12-01T10:00</p>",
    "damaged.gz": b"\x1f\x8b\0\0",
}
CHECK = """import os, pathlib, sys
from mkdocs_wikibrain.publish.leaks import LeakCheck, Publication
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
os.sched_getaffinity = lambda _: {0, 1}
root = pathlib.Path(sys.argv[1])
check = LeakCheck(Publication(Loader(find_project(root)).load()), {}, list)
print(*(leak.file for leak in check.find(root / "site")))
"""


def test_every_form_of_a_leak_is_found_and_nothing_else(make_wiki):
    root = make_wiki(PAGES, preset="open")
    support.write_files(root / "site", LEAKS | HARMLESS)
    check = LeakCheck(Publication(Loader(find_project(root)).load()), {}, list)
    assert [leak.file for leak in check.find(root / "site")] == sorted(LEAKS)


def test_the_same_leaks_are_found_in_a_site_large_enough_to_be_shared_between_cores(make_wiki):
    """In a process of its own, since one with threads does not fork."""
    root = make_wiki(PAGES, preset="open")
    support.write_files(root / "site", LEAKS | HARMLESS | {f"{n}.html": f"<p>{SHARED}</p>" for n in range(800)})
    done = subprocess.run([sys.executable, "-c", CHECK, root], capture_output=True, text=True, check=True)
    assert done.stdout.split() == sorted(LEAKS)


def test_a_file_that_was_cleared_early_is_checked_again_once_it_changes(make_wiki):
    root = make_wiki(PAGES, preset="open")
    support.write_files(site := root / "site", HARMLESS)
    check = LeakCheck(Publication(Loader(find_project(root)).load()), {}, list)
    cleared = check.clear(site)
    assert cleared.keys() == HARMLESS.keys() and check.find(site, cleared) == []
    support.write_files(site, {"api.html": SECRET, "new.html": SECRET})
    assert [leak.file for leak in check.find(site, cleared)] == ["api.html", "new.html"]
    assert check.clear(site) == {}


def test_a_copy_of_short_lines_is_found_though_other_files_had_each_line_first(make_wiki):
    lines = ["The sale of the north", "We close in early May", "Half the staff will go"]
    root = make_wiki({"index.md": "# Home\n", "clients/zebra/index.md": "\n\n".join(lines)}, preset="open")
    html = [f"<p>{line}</p>\n" for line in lines]
    support.write_files(site := root / "site", {f"{n}.html": each for n, each in enumerate(html)})
    check = LeakCheck(Publication(Loader(find_project(root)).load()), {}, list)
    assert check.find(site) == []
    support.write_files(site, {"later/copy.html": "".join(html)})
    assert [leak.file for leak in check.find(site, check.clear(site))] == ["later/copy.html"]


def test_words_of_the_theme_and_of_an_included_readme_are_no_leak(make_wiki):
    pages = {
        **PAGES,
        "readme.md": '--8<-- "README.md"\n',
        "clients/zebra/toc.md": "# Table of contents\n",
        "clients/zebra/quote.md": "This product is licensed to all under the same terms.\n",
    }
    config = MATERIAL + "markdown_extensions: [pymdownx.snippets]\n"
    root = make_wiki(pages, config=config, preset="open")
    (root / "README.md").write_text("# A\n\n## B\n\n" + pages["clients/zebra/quote.md"])
    build(root)


HOOK = """import pathlib, mkdocs.plugins
@mkdocs.plugins.event_priority(-1000)
def on_post_build(config):
    text = pathlib.Path(config.docs_dir, "clients/zebra/index.md").read_bytes()
    pathlib.Path(config.site_dir, ".all").write_bytes(text)
"""


@pytest.mark.parametrize("flags", [[], ["--dirty"]])
def test_the_check_runs_after_the_last_hook(make_wiki, flags):
    root = make_wiki(PAGES, config="hooks: [hook.py]\n", preset="open")
    (root / "hook.py").write_text(HOOK)
    assert "site/.all holds text of clients/zebra/index.md" in build(root, *flags, status=1)
    assert support.snapshot(root / "site") == {}


def test_a_page_that_is_changed_after_the_early_check_of_a_large_site_is_still_checked(make_wiki):
    hook = HOOK.replace('".all"', '"p0/index.html"')
    hook += "from mkdocs_wikibrain.plugin import output\noutput._MANY_PAGES = 1\n"
    root = make_wiki(PAGES | {f"p{n}.md": "# P\n" for n in range(20)}, config="hooks: [hook.py]\n", preset="open")
    (root / "hook.py").write_text(hook)
    assert "site/p0/index.html holds text of clients/zebra/index.md" in build(root, status=1)
    assert support.snapshot(root / "site") == {}


def test_a_server_on_another_address_serves_nothing_while_it_would_leak(make_wiki):
    """It binds to this machine's own addresses, and is asked only through loopback."""
    config = "markdown_extensions: [pymdownx.snippets: {base_path: [docs/clients]}]\nexclude_docs: '**/clients/**'\n"
    root = make_wiki(PAGES, config=config, preset="open")
    with serve(root, "--dirty", host="0.0.0.0") as (http, log):
        support.eventually(lambda: "Serving on" in log.read_text())
        assert http.get("").status_code == 200
        for path in ("clients/zebra/", "clients/zebra/deal.pdf", "wikibrain/proposals/"):
            assert http.get(path).status_code == 404
        assert "merger" not in http.post("wikibrain/inject", data={"task": "merger", "client": "zebra"}).text
        support.write_files(root / "docs", {"all.md": '--8<-- "zebra/index.md"\n'})
        support.eventually(lambda: "the site was emptied" in log.read_text())
        assert {http.get(path).status_code for path in ("all/", "search/search_index.json")} == {404}
        support.write_files(root / "docs", {"all.md": "# Fixed\n"})
        support.eventually(lambda: "Fixed" in http.get("all/").text)
    with serve(root) as (http, _):
        assert "merger" in http.get("clients/zebra/").text
