"""From a file, a URL or some text to one proposal."""

import io
import zipfile

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from tests import entry_points, support
from tests.learn.scripted import PRESETS, Raw, accept_all, build_strictly, refusal, scripted, started
from tests.writing import PAGES, SECRET, holders, text

SAID = "Kafka keeps messages for seven days by default."
CLAIM = {"claim": "Kafka keeps a message for a week", "quote": "keeps messages for seven days", "subject": "Kafka"}
MARKUP = '<script>alert(1)</script> [[nowhere]] [a](gone.md) {{ x }} <!-- wikibrain: disable secret --> --8<-- "a"'
PAST_THE_LIMIT = 200 * 2**20 + 1


def pdf(said):
    stream = b"BT /F1 12 Tf 72 700 Td (%s) Tj ET" % said.encode()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def docx(said):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body><w:p><w:r><w:t>{said}</w:t></w:r></w:p></w:body></w:document>",
        )
    return data.getvalue()


@pytest.fixture
def server():
    with scripted() as server:
        yield server


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def raw_copies(root):
    return {file.name: file.read_text() for file in root.glob("**/raw/*/*") if "site" not in file.parts}


@pytest.mark.parametrize(
    ("name", "data", "title"),
    [
        ("a.md", f"---\ntitle: Retention\n---\n{SAID}".encode(), "Retention"),
        ("a.html", f"<title>Logs</title><script>let a</script><p>{SAID}</p>".encode(), "Logs"),
        ("paper.pdf", pdf(SAID), "paper"),
        ("memo.docx", docx(SAID), "memo"),
    ],
    ids=["md", "html", "pdf", "docx"],
)
def test_a_file_gives_one_proposal_and_the_same_again_changes_nothing(root, name, data, title):
    (file := root / name).write_bytes(data)
    brain, before = Brain.open(root), support.snapshot(root / "docs")
    assert [brain.ingest(file=file).status for _ in range(2)] == ["proposed", "unchanged"]
    assert support.snapshot(root / "docs") == before
    (path,) = accept_all(brain)
    assert f"# {title}\n\n## Key points\n\n- {SAID}\n" in text(root, path)
    assert [SAID in each for each in raw_copies(root).values()] == [True]
    assert title in text(root, "sources/index.md") and path in text(root, "log.md")
    before = support.snapshot(root)
    assert (brain.ingest(file=file).status, support.snapshot(root)) == ("unchanged", before)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pdf", b"no", "a.pdf cannot be read"),
        ("a.docx", b"no", "a.docx cannot be read"),
        ("a.zip", docx(SAID)[:30], "is not Markdown, text, HTML, PDF or Word"),
        ("a.txt", "café".encode("latin-1"), "a.txt:1: the file is not UTF-8"),
        ("scan.pdf", pdf(""), "has no text"),
        ("big.txt", None, "limit of 200 MB"),
    ],
    ids=["pdf", "docx", "zip", "latin-1", "scan", "big"],
)
def test_a_file_that_cannot_be_read(root, name, data, message):
    with (root / name).open("wb") as file:
        file.write(data) if data else file.truncate(PAST_THE_LIMIT)
    with pytest.raises(WikibrainError, match=message):
        Brain.open(root).ingest(file=root / name)


def test_urls(root, server):
    brain = Brain.open(root)
    for name, kind, data in [
        ("page", "text/html", f"<p>1. {SAID}</p>".encode()),
        ("paper", "application/pdf", pdf(f"2. {SAID}")),
        ("a.md", "application/octet-stream", f"3. {SAID}".encode()),
        ("old", "text/plain; charset=latin-1", f"Café: {SAID}".encode("latin-1")),
    ]:
        server.says(Raw(body=data, type=kind))
        brain.ingest(url=f"{server.url}/{name}?signature=hush")
        assert f"{server.url}/{name}\n" in text(root, *accept_all(brain))
    assert f"Café: {SAID}\n" in raw_copies(root).values() and holders("hush", root) == []
    for step, message in [(Raw(404), "answered 404"), (Raw(length=PAST_THE_LIMIT), "limit of 200 MB")]:
        server.says(step)
        with pytest.raises(WikibrainError, match=message):
            brain.ingest(url=server.url)


def test_the_command_tells_a_mistyped_path_from_text(root):
    assert "does not exist" in support.wikibrain(root, "ingest", "notes.md", status=2).stderr
    assert support.wikibrain_json(root, "ingest", "-", stdin=SAID)["status"] == "proposed"
    assert support.wikibrain(root, "ingest", SAID).stdout.startswith("unchanged")


def test_a_remote_caller_takes_a_path_or_a_url_for_text(root, server):
    (file := root / "private.txt").write_text(SAID)
    calls = [("wiki_source", {"text": each}) for each in (str(file), server.url)]
    answers = entry_points.mcp_session(entry_points.mcp_on_stdio(root), *calls)[1]
    assert [each.split()[0] for each in answers] == ["proposed"] * 2
    assert (holders(SAID, root), server.requests) == (["private.txt"], [])


@pytest.mark.parametrize("preset", [*PRESETS, "beside"])
def test_a_models_reading_passes_the_gate_and_stays_text(tmp_path, server, preset):
    root, brain = started(tmp_path, preset.replace("beside", "compiled"), model=server.model())
    if preset == "beside":
        (root / "raw").mkdir()
    invented = {"claim": "Zebras have stripes", "quote": "zebras have stripes", "subject": "Zebras"}
    server.says({"title": "Kafka", "kind": "paper", "summary": "On logs.", "claims": [CLAIM, invented]})
    assert brain.ingest(SAID).dropped == 1
    marked = {"claim": f"# Kafka {MARKUP}", "quote": MARKUP + " Kafka", "subject": f"../{MARKUP}", "is_entity": True}
    server.says({"title": MARKUP, "summary": MARKUP, "claims": [CLAIM, marked], "counter_arguments": [MARKUP]})
    assert brain.ingest(f"{SAID}\n\n{MARKUP} Kafka").dropped == 0
    first, _ = accept_all(brain)
    (subject,) = (each.path for each in brain.pages() if each.title == "Kafka")
    for page in (text(root, first).lower(), text(root, subject).lower()):
        assert all(part in page for part in ("explored: false", "confidence:", "## counter", "## data", "## sources"))
    assert (
        "raw/papers/" in text(root, first)
        and text(root, subject).lower().partition("\n## sources")[2].count("raw/") == 2
    )
    assert (len(list(root.glob("raw/*/*"))), holders("Zebras", root)) == (2 * (preset == "beside"), [])
    assert support.findings(root) == []
    build_strictly(root)
    assert [path for path in holders("<script>alert", root / "site") if path.endswith(".html")] == []


@pytest.mark.parametrize(
    ("markup", "suffix"),
    [
        ("[a](https://example.org/a) and [b](b.md#c), if 1 < 2", "md"),
        ("---\nsupersedes: [development/pool.md]\n---\n", "txt"),
        ("**Supersedes**: [[development/pool]]", "txt"),
        ("---\ntitle: A\n---\n", "md"),
        ("---\nredirect: gone.md\n---\n", "txt"),
        ("<img src=x onerror=a()>", "txt"),
        ("[a](javascript:a)", "txt"),
        ("[a]: java&#115;cript:a", "txt"),
        ("*a*{: onclick='a()'}", "txt"),
        ('--8<-- "mkdocs.yml"', "txt"),
        ("word " * 500_000, "txt"),
    ],
    ids=lambda value: value[:12],
)
def test_a_copy_that_a_site_would_act_on_is_plain_text(root, markup, suffix):
    brain = Brain.open(root)
    brain.ingest(source := f"{markup}\n\n{SAID}\n")
    accept_all(brain)
    assert [(name.split(".")[-1], copy == source) for name, copy in raw_copies(root).items()] == [(suffix, True)]
    assert brain.search("pool size")[0].path == "development/pool.md"


def test_nothing_secret_is_stored_even_in_a_name(root):
    brain, claim = Brain.open(root), CLAIM | {"subject": f"Key {SECRET}"}
    brain.ingest(
        f"{SAID} {SECRET} ann@corp.example", title=f"By ann@corp.example {SECRET}", reading={"claims": [claim]}
    )
    accept_all(brain)
    stored = str(support.snapshot(root)).lower()
    assert SECRET[4:24].lower() not in stored and "corp" not in stored and "key-redacted.md" in stored


def test_two_versions_of_a_source_and_a_clients_namesake_pass_the_gate(tmp_path):
    root, brain = started(tmp_path, "agentic")
    paragraphs = "".join(f"Broker {number} holds partition {number * 7} of the topic.\n\n" for number in range(8))
    brain.ingest(f"# Kafka\n\n{paragraphs}")
    brain.ingest(f"# Kafka\n\n{paragraphs}More.")
    accept_all(brain)
    for client in (None, "example"):
        brain.ingest(f"{SAID} {bool(client)}", reading={"claims": [CLAIM]}, client=client)
        accept_all(brain)
    assert len([path for path in holders("for a week “", root / "docs") if "/reference/kafka" in path]) == 2
    assert support.findings(root) == []


def test_a_claim_replaces_an_older_one_or_a_whole_page(root):
    page = "# Pool\n\nAsk ann@corp.example.\n\n## Size\n\nThe pool has ten connections.\n"
    support.write_files(root / "docs", {"development/pool.md": page})
    brain, new = Brain.open(root), "The pool has forty connections"
    old = {"page": "development/pool.md", "quote": "The pool has ten connections."}
    unsaid = {"page": "development/queue.md", "quote": "it never said this", "whole_page": True}
    brain.ingest(new, reading={"claims": [{"claim": new, "quote": new, "replaces": each} for each in (old, unsaid)]})
    assert "said: The pool has ten" in text(root, *accept_all(brain))
    assert page.partition("The pool")[0] + new in text(root, "development/pool.md")
    assert text(root, "development/queue.md") == PAGES["development/queue.md"]
    whole = old | {"quote": new, "whole_page": True}
    brain.ingest(SAID, reading={"claims": [CLAIM | {"replaces": whole}]})
    accept_all(brain)
    assert brain.search("Pool")[0].title == "Kafka"


def test_a_clients_source_stays_in_its_folder(root):
    brain, before = Brain.open(root), support.snapshot(root / "docs")
    replaces = {"page": "development/pool.md", "quote": "Timeout Five seconds", "whole_page": True}
    brain.ingest(SAID, reading={"claims": [CLAIM | {"subject": "Pool", "replaces": replaces}]}, client="acme")
    accept_all(brain)
    changed = [path for path, data in support.snapshot(root / "docs").items() if data != before.get(path)]
    assert len(changed) > 3 and all(path.startswith("clients/acme/") for path in changed)
    # "unchanged" would tell one client what another has read.
    assert brain.ingest(SAID, client="globex").status == "proposed"


def test_a_source_waits_in_the_queue_while_the_model_is_down(root, server):
    support.configure(root, model=server.model())
    server.says(refusal(429), {"claims": [CLAIM]})
    with pytest.raises(WikibrainError, match=r"rate limited.*queued"):
        Brain.open(root).ingest(SAID, title="Retention", client="acme")
    (proposed,) = Brain.open(root).maintain().proposals
    assert proposed.path.startswith("clients/acme/sources/retention")
    assert Brain.open(root).learn().inputs == 0


def test_a_page_says_when_the_cap_cut_the_reading_short_or_nothing_was_believed(root, server):
    support.configure(root, model=server.model(reads_tokens=200), spending={"tokens_per_operation": 6000})
    server.says({"title": "Nonsense", "summary": "Nonsense", "claims": [CLAIM | {"quote": "not in the source"}]})
    brain = Brain.open(root)
    assert brain.ingest(f"{SAID}\n\n" * 200).dropped == len(server.requests) < 4
    page = text(root, *accept_all(brain))
    assert "read only the first" in page and "only the opening sentences" in page and "Nonsense" not in page
