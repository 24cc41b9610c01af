"""`--wiki URL` against a plain file server."""

import gzip
import hashlib
import json
import os
from pathlib import Path

import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from tests import entry_points, support
from tests.built import MANIFEST

MIRROR = "injection-mirror.json.gz"
TASK = "Customers are charged twice at checkout, from the Redis job lists"


@pytest.fixture
def host(sample):
    """The sample wiki, published under /site/."""
    Brain.open(sample).write_manifest(sample / "site")
    with entry_points.static_host(sample) as host:
        host.site = f"{host.url}site/"
        yield host


def edit_manifest(sample, **keys):
    file = sample / "site" / MANIFEST
    file.write_text(json.dumps(json.loads(file.read_text()) | keys))


def edit_mirror(sample, **keys):
    file = sample / "site" / MIRROR
    file.write_bytes(gzip.compress(json.dumps(json.loads(gzip.decompress(file.read_bytes())) | keys).encode()))
    edit_manifest(sample, mirror_sha256=hashlib.sha256(file.read_bytes()).hexdigest())


@pytest.mark.parametrize(("agent", "client"), [(None, None), ("backend", "acme")])
def test_the_answers_are_those_of_the_folder(host, sample, agent, client):
    def answers(brain):
        return [
            *(brain.inject(TASK, agent, client, budget) for budget in (400, 15_000)),
            brain.search(TASK, client=client, agent=agent),
            brain.read("job-queue", client=client),
            brain.pages(client=client),
        ]

    assert answers(Brain.open(host.site)) == answers(Brain.open(sample))


def test_the_first_sync_takes_two_requests_and_an_unchanged_site_one(host, sample):
    Brain.open(host.site).search("queue")
    assert host.requests == [f"/site/{MANIFEST}", f"/site/{MIRROR}"]
    assert "job-queue.md" in support.wikibrain(sample, "search", "queue", "--wiki", host.site + MANIFEST).stdout
    assert len(host.requests) == 3
    file = sample / "docs/domains/backend/job-queue.md"
    file.write_text(file.read_text() + "RULE: feed the tapir\n")
    Brain.open(sample).write_manifest(sample / "site")
    assert "feed the tapir" in Brain.open(host.site).inject("tapir").text
    assert len(host.requests) == 5


def test_a_token(host, sample, monkeypatch):
    host.token = "sesame"
    monkeypatch.setenv("WIKIBRAIN_TOKEN", "sesame")
    assert support.wikibrain_json(sample, "search", "queue", "--wiki", host.site)["results"]
    for token in (None, "wrong"):
        with pytest.raises(WikibrainError, match="answered 401"):
            Brain.open(host.site, token=token).search("queue")


def test_a_site_that_is_down_is_answered_for_by_its_mirror(host, sample):
    expected = Brain.open(host.site).inject(TASK).text
    host.shutdown()
    host.server_close()
    done = support.wikibrain(sample, "inject", TASK, "--wiki", host.site)
    assert done.stdout == expected
    assert done.stderr.count("answering from the local mirror") == 1
    with pytest.raises(WikibrainError, match="no mirror of it yet"):
        Brain.open(host.site).inject(TASK, client="acme")


def test_what_a_site_cannot_do(host):
    for client in ("globex", "../..", "a/b"):
        with pytest.raises(WikibrainError, match="no client"):
            Brain.open(host.site).search("booking", client=client)
    with pytest.raises(WikibrainError, match="can only be searched and read"):
        Brain.open(host.site).lint()
    with pytest.raises(WikibrainError, match="is it a wikibrain site"):
        Brain.open(host.url).search("queue")


def test_no_request_leaves_the_site(host, sample):
    with entry_points.static_host(sample / "site") as other:
        outside = [
            other.url + MIRROR,
            other.url.removeprefix("http:"),
            "../mkdocs.yml",
            "%2e%2e/mkdocs.yml",
            "http://[",
        ]
        for address in (*outside, (sample / "site" / MIRROR).as_uri()):
            edit_manifest(sample, mirror=address)
            with pytest.raises(WikibrainError, match="outside itself"):
                Brain.open(host.site, token="sesame").search("queue")
        host.redirect = other.url + MANIFEST
        with pytest.raises(WikibrainError, match="outside itself"):
            Brain.open(host.site, token="sesame").search("queue")
    assert (set(host.requests), other.requests) == ({f"/site/{MANIFEST}"}, [])


def test_no_file_leaves_the_mirror(host, sample, tmp_path):
    for path in ("../out.md", "a/../../out.md", f"{tmp_path}/out.md", "..\\out.md", "C:/out.md", "out.yml"):
        edit_mirror(sample, pages={path: "# Out\n"})
        with pytest.raises(WikibrainError, match="unsafe path"):
            Brain.open(host.site).search("out")
    assert [*tmp_path.rglob("out.*"), *Path(os.environ["WIKIBRAIN_CACHE"]).rglob("out.*")] == []
    edit_mirror(sample, pages={}, settings={"agents": str(sample / "mkdocs.yml")})
    with pytest.raises(WikibrainError, match="not a mapping"):
        Brain.open(host.site).search("out")


@pytest.mark.parametrize("body", [b"<html>", b"[]", None])
def test_a_damaged_site_leaves_the_last_mirror_in_use(host, sample, body):
    expected = Brain.open(host.site).inject(TASK)
    (sample / "site" / MANIFEST).write_bytes(body) if body else edit_manifest(sample, mirror_sha256="0" * 64)
    bundle = Brain.open(host.site).inject(TASK)
    assert bundle.text == expected.text
    assert "local mirror" in bundle.warnings[0]


def test_a_damaged_mirror_is_fetched_again(host):
    expected = Brain.open(host.site).inject(TASK)
    next(Path(os.environ["WIKIBRAIN_CACHE"]).rglob("job-queue.md")).write_text("")
    assert Brain.open(host.site).inject(TASK) == expected
