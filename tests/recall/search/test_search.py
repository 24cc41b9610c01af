import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from tests import entry_points, support

PAGES = {
    "backup.md": "# 数据库\n\n我们每天晚上对数据库进行备份并保存三十天。\n",
    "budget.md": "# 预算\n\n这份文件说明了设备的费用。\n",
    "cat.md": "# 宠物\n\n办公室里的猫很安静。\n",
    "i18n.md": "# Translations\n\nThe strings load in src/lib/i18n.ts at start.\n",
    "release.md": "# Release\n\nShipped as 2026.4.10 in spring.\n",
    "older.md": "# Older\n\nShipped as 2026.10.4, with src/app.ts and port 443.\n",
    "cluster.md": "# Cluster\n\nThe API is at 10.43.0.1:443 inside.\n",
    "cpp.md": "# Engine\n\nIt is written in C++ throughout.\n",
    "csharp.md": "# Tools\n\nThey are written in C# and a little C.\n",
    "pool.md": "# Redis\n\n## REDIS:CONNECTION_POOLING\n\nRULE: one for each process\n",
    "hook.md": "# State\n\nCall useSyncStore once.\n",
    "cafe.md": "---\ntags: [food, Places]\ncategory: reference\naliases: [Canteen]\n---\n"
    "# Lunch\n\nThe café on Straße 5.\n",
    "company/lunch.md": "---\ntags: [food]\n---\n# Allowance\n\nLunch is paid for.\n",
    "kube.md": "# Orchestration\n\nEverything runs on Kubernetes.\n",
    "old.md": "---\nsuperseded_by: new.md\n---\n# Deploying with Capistrano\n\nRun cap.\n",
    "new.md": "# Shipping\n\nMerge to main.\n",
    "draft.md": "---\nstatus: draft\n---\n# Zeppelins\n",
    "clients/acme/plan.md": "# Acme plan\n\nOpen a bakery.\n",
    "clients/globex/plan.md": "# Globex plan\n\nOpen a volcano bakery.\n",
}


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    root = support.write_wiki(tmp_path_factory.mktemp("search"), PAGES, preset="open", synonyms={"kubernetes": ["k8s"]})
    with entry_points.environment(root / "cache"):
        yield Brain.open(root)


def found(brain, query, **options):
    return [hit.path for hit in brain.search(query, **options)]


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("src/lib/i18n.ts", "i18n.md"),
        ("2026.4.10", "release.md"),
        ("10.43.0.1:443", "cluster.md"),
        ("C++", "cpp.md"),
        ("C#", "csharp.md"),
        ("CONNECTION_POOLING", "pool.md"),
        ("connection pooling", "pool.md"),
        ("pooled connections", "pool.md"),
        ("sync store", "hook.md"),
        ("cafe", "cafe.md"),
        ("CAFE\u0301", "cafe.md"),
        ("strasse", "cafe.md"),
        ("canteen", "cafe.md"),
        ("places", "cafe.md"),
        ("k8s", "kube.md"),
    ],
)
def test_the_right_page_is_first(brain, query, path):
    assert found(brain, query)[0] == path


@pytest.mark.parametrize(
    ("query", "paths"), [("备份", ["backup.md"]), ("备份 文物", ["backup.md"]), ("猫", ["cat.md"]), ("文物", [])]
)
def test_chinese_matches_by_words_and_not_by_a_shared_character(brain, query, paths):
    assert found(brain, query) == paths


@pytest.mark.parametrize("query", ['title:"x" AND (', "-a", "*", "", "\0\ud800", "terms:redi|name", "=redi"])
def test_a_query_is_plain_text(brain, query):
    words = "".join(each if each.isalnum() else " " for each in query)
    assert brain.search(query) == brain.search(words)


def test_the_title_of_a_superseded_page_finds_its_replacement(brain):
    (hit,) = brain.search("Deploying with Capistrano")
    assert (hit.path, hit.replaces) == ("new.md", "old.md")


def test_only_the_named_clients_pages_are_found(brain):
    assert found(brain, "volcano bakery") == []
    assert found(brain, "Globex volcano bakery", client="acme") == ["clients/acme/plan.md"]


def test_filters_and_limit(brain):
    assert found(brain, "lunch", tags=["#FOOD"]) == ["cafe.md", "company/lunch.md"]
    assert found(brain, "lunch", limit=1) == ["cafe.md"]
    assert found(brain, "lunch", tags=["food", "places"]) == found(brain, "lunch", category="reference") == ["cafe.md"]
    assert found(brain, "lunch", layer="company") == ["company/lunch.md"]
    assert found(brain, "lunch", tags=["absent"]) == []
    with pytest.raises(WikibrainError, match='did you mean "company"'):
        brain.search("lunch", layer="compny")


def test_a_hit_has_the_lines_of_the_file(brain):
    (hit,) = brain.search("café")
    assert [(each.line, each.text) for each in hit.lines] == [(8, "The café on Straße 5.")]
    assert hit.score > 0


def test_a_long_query_is_read_to_its_end_and_a_longer_one_refused(brain):
    assert found(brain, " ".join(f"w{number}x" for number in range(5000)) + " kubernetes") == ["kube.md"]
    with pytest.raises(WikibrainError, match="100 KB"):
        brain.search("備" * 40_000)


def test_listing_and_reading(brain):
    assert {"old.md", "draft.md"} == {each.path for each in brain.pages(include_retired=True)} - {
        each.path for each in brain.pages()
    }
    assert found(brain, "zeppelins") == []
    assert brain.read("Canteen").text == PAGES["cafe.md"]
    assert brain.read("pool", "REDIS:CONNECTION_POOLING").text == PAGES["pool.md"].removeprefix("# Redis\n\n")
    assert "read new.md instead" in brain.read("old.md").caution
    with pytest.raises(WikibrainError, match="its sections: Redis, REDIS:CONNECTION_POOLING"):
        brain.read("pool", "absent")


@pytest.mark.parametrize(
    ("language", "text", "query", "is_found"),
    [
        ("russian", "Резервные копии", "копия", True),
        ("german", "Die Häuser", "Haus", True),
        ("french", "Les sécurités", "securite", True),
        ("none", "Connections", "connection", False),
    ],
)
def test_stemming_follows_the_language(make_wiki, language, text, query, is_found):
    root = make_wiki({"a.md": f"# Page\n\n{text}\n"}, preset="open", language=language)
    assert bool(Brain.open(root).search(query)) == is_found


def test_an_exact_title_wins_among_many_pages_with_its_words(make_wiki):
    pages = {
        f"{number}.md": f"# Billing runbook {number}\n\nBilling runbook. Billing runbook.\n" for number in range(99)
    }
    root = make_wiki(pages | {"it.md": "# Billing runbook\n\nOther words.\n"}, preset="open")
    assert found(Brain.open(root), "Billing runbook")[0] == "it.md"


def test_the_commands(sample):
    results = support.wikibrain_json(sample, "search", "-a charged twice", "--limit", 1)["results"]
    assert [each["path"] for each in results] == ["development/pitfalls/payments.md"]
    assert {"title", "score", "snippet"} < results[0].keys()
    assert "docs/clients/acme/checkout.md" in support.wikibrain(sample, "list", "--client", "acme").stdout
    assert support.wikibrain(sample, "read", "job-queue", "--section", "jobsretries").stdout.startswith("## JOBS:RET")
    done = support.wikibrain(sample, "inject", "-", "--budget", 300, stdin="customers are charged twice")
    assert "PITFALL: treating a provider timeout" in done.stdout
    assert "cut to fit the budget of 300 tokens" in done.stderr
