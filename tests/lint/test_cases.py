"""Every case in cases/*.yaml. To pin a fixed fault, add a case; no code is needed.

title     what the case shows
files     path: text. A mapping {text, encoding, newline} gives other bytes
options   the plugin's; the preset is `open` unless they name another
config    more of mkdocs.yml; `bare: true` means that there is none
rules     the rules to look at; by default all but those in INCIDENTAL
findings  all that they find, each as "path:line rule", then optionally ": part of the message"
links     path: where each of its links leads, as "path#id rel", or the problem in brackets
meta      path: fields of its metadata
"""

from pathlib import Path

import msgspec
import pytest
import yaml

from mkdocs_wikibrain.lint.run import lint
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.links.resolver import BY_NAME
from mkdocs_wikibrain.wiki.loading.loader import Loader
from tests.support import write_wiki

# Nearly every small wiki has these.
INCIDENTAL = {
    "orphan",
    "undated",
    "stale",
    "layout",
    "unguarded-clients",
    "low-quality",
    "low-retention",
    "low-confidence",
    "missing-page",
    "missing-summary",
}
KEYS = {"title", "files", "options", "config", "bare", "rules", "findings", "links", "meta"}
CASES = [
    pytest.param(case, id=f"{file.stem}: {case['title']}")
    for file in sorted((Path(__file__).parent / "cases").glob("*.yaml"))
    for case in yaml.safe_load(file.read_text(encoding="utf-8"))
]


def as_bytes(content):
    content = content if isinstance(content, dict) else {"text": content or ""}
    return content["text"].replace("\n", content.get("newline", "\n")).encode(content.get("encoding", "utf-8"))


def destination(wiki, link, target):
    if target.problem:
        return f"({target.problem})"
    anchor = target.anchor and wiki.anchors.find(wiki.files[target.path], target.anchor, link.kind in BY_NAME)
    return f"{target.path}{f'#{anchor}' if anchor else ''} {link.rel}".strip()


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path):
    assert case.keys() <= KEYS
    files = {path: as_bytes(content) for path, content in case["files"].items()}
    write_wiki(tmp_path, files, config=case.get("config", ""), **{"preset": "open", **case.get("options", {})})
    wiki = Loader(find_project(tmp_path / "docs" if case.get("bare") else tmp_path)).load()

    rules = case.get("rules")
    found = [each for each in lint(wiki).findings if (each.rule in rules if rules else each.rule not in INCIDENTAL)]
    expected = [line.partition(": ") for line in case["findings"]]
    assert [f"{each.path}:{each.line} {each.rule}" for each in found] == [place for place, _, _ in expected], found
    for finding, (_, _, words) in zip(found, expected, strict=True):
        assert words in finding.message
    for path, destinations in case.get("links", {}).items():
        assert [destination(wiki, *pair) for pair in wiki.links(path) if pair[0].kind != "definition"] == destinations
    for path, fields in case.get("meta", {}).items():
        meta = {name: getattr(wiki.files[path].meta, name) for name in fields}
        assert msgspec.json.encode(meta) == msgspec.json.encode(fields), path
