import gzip
import hashlib
import json

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.recall.search.word_ranks import MAX_RANK, word_rank
from tests import entry_points, support

NOTHING = "nothing matched: no page is about this task"
LOG = "\n".join(
    f"goroutine {number} [running]: main.parse{number}(0xc000{number}) widget{number}.go" for number in range(80)
)
UNRELATED = [
    *("try again", "run the tests", "commit this", "what time is it", "thanks, that's all", "fix the lint errors"),
    *("check the logs", "build it", "that didn't work", "yes do option 1", "open a PR", "show me the diff", "?", "42"),
    *("попробуй ещё раз", "运行测试", "versuch es noch einmal", "write a haiku about autumn", LOG),
    "Vitamin D deficiency increases the risk of fractures in elderly women.",
    "Port the shader compiler from OpenGL to Vulkan. Keep the public interface of the renderer as it is, move the "
    "texture atlas into its own module, and make sure that the frame time on the benchmark scene does not get worse.",
]
RELATED = {
    "customers are charged twice": "development/pitfalls/payments.md",
    "can we deploy on friday?": "domains/infrastructure/deployments.md",
    "Add a nullable column to the users table": "development/standards/database-migrations.md",
    "write a liveness probe for the notifications service": "development/pitfalls/infrastructure.md",
    "job queue": "domains/backend/job-queue.md",
    f"Fix the Redis connection pooling bug\n\n{LOG}": "development/pitfalls/backend.md",
    f"{LOG}\n\nWhy does the canary release not roll back?": "domains/infrastructure/deployments.md",
}


def paths(bundle):
    return [each.path for each in bundle.included]


def test_an_unrelated_prompt_gets_nothing_and_a_related_one_its_page(sample):
    brain = Brain.open(sample)
    assert [prompt for prompt in UNRELATED if brain.converse(prompt, prompt, agent="backend").text] == []
    for prompt, path in RELATED.items():
        bundle = brain.converse(prompt, prompt)
        assert path in paths(bundle), prompt
        assert bundle.tokens <= 1500


def test_inject_gives_an_unmatched_task_only_what_is_owed_and_says_so(sample):
    brain, task = Brain.open(sample), "what time is it"
    bundle = brain.inject(task, "frontend", "acme")
    assert {each.tier for each in bundle.included} == {"identity", "role", "pitfalls"}
    assert [each.path for each in bundle.included if each.tier == "pitfalls"] == ["development/pitfalls/frontend.md"]
    assert bundle.warnings == [NOTHING]
    declared = brain.inject(task, work_type="refund")
    assert [each.path for each in declared.included if each.tier != "identity"] == ["development/pitfalls/payments.md"]
    assert NOTHING in support.wikibrain(sample, "inject", task).stderr
    assert brain.search(task)
    assert NOTHING not in brain.inject(task, tags=["rollback"]).warnings + brain.inject("").warnings


def test_a_prompt_gets_the_pitfall_that_fits_it_and_not_its_domains(sample):
    brain = Brain.open(sample)
    text = brain.converse("a", "Redis reaches maxclients under load", agent="backend").text
    assert text.count("PITFALL:") == 1
    assert "PITFALL:" not in brain.converse("b", "how many times do we retry a background job?", agent="backend").text


def test_pitfalls_in_one_list_are_given_singly(make_wiki):
    listed = "".join(f"PITFALL: feeding {name}\nIMPACT: illness\nFIX: stop\n" for name in ("okapis", "tapirs", "voles"))
    text = Brain.open(make_wiki({"development/pitfalls/zoo.md": f"# Zoo\n\n{listed}"})).converse("a", "tapirs").text
    assert "PITFALL: feeding tapirs\nIMPACT: illness\nFIX: stop" in text
    assert text.count("PITFALL:") == 1


@pytest.mark.parametrize("budget", [300, 1500])
def test_asking_again_adds_nothing(make_wiki, budget):
    body = "\n\n".join(f"## Part {number}\n\n" + "A tapir eats figs at night. " * 20 for number in range(9))
    brain = Brain.open(make_wiki({f"{number}.md": f"# Tapirs\n\n{body}\n" for number in range(9)}, hook_budget=budget))
    first, *later = (brain.converse("a", "what do tapirs eat?").tokens for _ in range(3))
    assert budget / 2 < first <= budget
    assert later == [0, 0]


def test_pages_that_match_alike_each_give_a_passage_before_one_gives_several(make_wiki):
    body = "\n\n".join(f"## Part {number}\n\n" + "A tapir eats figs at night. " * 15 for number in range(9))
    brain = Brain.open(make_wiki({f"{number}.md": f"# Tapirs\n\n{body}\n" for number in range(9)}))
    assert len(paths(brain.converse("a", "what do tapirs eat?"))) == 6


def test_the_relevance_setting_moves_the_threshold(sample):
    prompts = [*UNRELATED, *RELATED, "how would you track line ownership?", "is the provider slow", "rename the cursor"]
    spoken = []
    for level in ("strict", "normal", "loose"):
        support.configure(sample, relevance=level)
        brain = Brain.open(sample)
        spoken.append({prompt for prompt in prompts if NOTHING not in brain.inject(prompt, record=False).warnings})
    assert spoken[0] < spoken[1] < spoken[2]


@pytest.mark.parametrize(
    ("language", "page", "related", "unrelated"),
    [
        ("german", "# Sicherungen\n\nDas ist nicht schwer, noch einmal.", "Wo ist die Sicherung?", "das ist nicht gut"),
        ("english", "# Urlaub\n\nDas ist nicht schwer, und es geht.", "Wie nehme ich Urlaub?", "das ist es nicht"),
        ("russian", "# Резервные копии\n\nЭто работает каждый день.", "где резервная копия?", "это не работает"),
        ("english", "# 数据库备份\n\n我们现在每天运行备份。", "数据库怎么备份？", "现在几点了"),
        ("english", "# Running the tests\n\nUse make check, then try again.", "run the tests", "try again"),
        ("english", "# Orchestration\n\nEverything runs on Kubernetes.", "k8s", "run everything"),
    ],
)
def test_a_wiki_of_one_page_in_any_language(make_wiki, language, page, related, unrelated):
    brain = Brain.open(make_wiki({"a.md": page}, language=language, synonyms={"kubernetes": ["k8s"]}))
    assert paths(brain.converse("a", related)) == ["a.md"]
    assert paths(brain.converse("b", unrelated)) == []


def test_a_named_client_is_hinted_only_to_a_reader_who_may_see_it(sample):
    def hinted(task, *scope, **options):
        return [each.split('"')[1] for each in brain.inject(task, *scope, **options).warnings if "--client" in each]

    brain, task = Brain.open(sample), "Compare ACME's checkout with Globex"
    assert hinted(task) == hinted(task, "backend") == ["acme", "globex"]
    assert hinted(task, "frontend") == hinted(task, permitted_clients=["acme"]) == ["acme"]
    assert hinted(task, "backend", "acme") == hinted(task, permitted_clients=()) == hinted("the acmeist poets") == []


@pytest.mark.parametrize("is_old", [False, True])
def test_a_mirror_carries_the_settings_and_one_without_them_opens(sample, is_old):
    support.configure(sample, hook_budget=200, relevance="strict")
    Brain.open(sample).write_manifest(sample / "site")
    if is_old:
        mirror, manifest = sample / "site/injection-mirror.json.gz", sample / "site/injection-manifest.json"
        content = json.loads(gzip.decompress(mirror.read_bytes()))
        del content["settings"]["hook_budget"], content["settings"]["relevance"]
        mirror.write_bytes(gzip.compress(json.dumps(content).encode()))
        digest = hashlib.sha256(mirror.read_bytes()).hexdigest()
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"mirror_sha256": digest}))
    with entry_points.static_host(sample) as host:
        settings = Brain.open(f"{host.url}site/").settings
    assert (settings.hook_budget, settings.relevance) == ((1500, "normal") if is_old else (200, "strict"))


def test_word_ranks():
    assert word_rank("the") < word_rank("again") < word_rank("deploy") < word_rank("idempotent") == MAX_RANK
    assert word_rank("это") < word_rank("банка") < MAX_RANK
    assert word_rank("") == word_rank("\U0010ffff") == MAX_RANK
