import pytest

from mkdocs_wikibrain.triggers import phrases
from mkdocs_wikibrain.triggers.corrections import find_correction
from mkdocs_wikibrain.triggers.failures import error_signatures


@pytest.mark.parametrize(
    ("output", "kind", "phrase"),
    [
        ("Exit code 1\nunknown flag: --stat\n\nUsage: gh pr diff {n}", "error", "unknown flag: --stat"),
        ("\x1b[31mbash: line {n}: python: command not found\x1b[0m\r\n", "error", "python: command not found"),
        ("(eval):{n}: no matches found: {path}?page={n}", "error", "no matches found"),
        ("Error: lock {id} on {path} is already held by a migration", "error", "is already held by a migration"),
        (
            "Traceback (most recent call last):\n  File {path}:{n}\nModuleNotFoundError: No module named 'yaml'",
            "error",
            "ModuleNotFoundError: No module named 'yaml'",
        ),
        ("{path}.go:{n}:3: Error return value is not checked (errcheck)", "lint", "(errcheck)"),
        ("{path}.go:{n}:3: G304: Potential file inclusion (gosec)", "lint", "G304:"),
        ("{path}.py:{n}:3: B904 Raise from the error", "lint", "B904"),
        ("{path}.js\n  {n}:5  error  Unexpected console statement  no-console", "lint", "no-console"),
        ("{path}.sh:{n}:3: note: Double quote to prevent globbing. [SC2086]", "lint", "[SC2086]"),
        (
            "E   OSError: connection to the broker refused\n{n} failed",
            "work",
            "OSError: connection to the broker refused",
        ),
    ],
)
def test_a_signature_is_the_same_whatever_the_paths_ids_and_numbers(output, kind, phrase):
    texts = [output.format(n=7, path="/home/ada/a", id="9f3a77c1"), output.format(n=412, path="src/b", id="00c4e5d2ab")]
    (first,), (second,) = map(error_signatures, texts)
    assert (first.kind, first.phrase, first.key) == (kind, phrase, second.key)
    assert all(phrases.matches(phrase, phrases.normalize_text(text), False) for text in texts)


@pytest.mark.parametrize(
    "output",
    [
        "Exit code 1",
        "Task failed",
        "[lint] ERROR task failed",
        "make: *** [Makefile:3: all] Error 2",
        "gh: Not Found (HTTP 404)",
        "--- FAIL: TestPool (0.1s)\n    pool_test.go:9: unexpected size of the pool\nFAIL",
        "FAILED tests/test_a.py::test_b - AssertionError: the total is invalid",
        "a/b.go:3:9: undefined: errors",
        "a/b.go:3:9: not enough arguments (typecheck)",
        "a/b.py:1:8: F401 `os` imported but unused",
        "CONFLICT (content): Merge conflict in a.go\nerror: could not apply the commit",
        "Permission for this tool use was denied.",
        "cat: notes.txt: No such file or directory",
        "\n" * 100_000,
    ],
    ids=lambda each: each[:30],
)
def test_what_is_no_lesson(output):
    assert error_signatures(output) == []


@pytest.mark.parametrize(
    ("failed", "command", "error", "expected"),
    [
        ("gh pr diff 4 --stat", "gh pr diff 4 --name-only | head", "unknown flag: --stat", True),
        ("git gc --auto --dry-run", "git gc --auto", "error: unknown option `dry-run'", True),
        ("python a.py", "python3 a.py", "python: command not found", True),
        ("docker-compose up -d", "docker compose up -d", "docker-compose: command not found", True),
        ("pytest -q", "uv run pytest -q", "", True),
        ("pytest -q", "source .venv/bin/activate && pytest -q", "", True),
        ("make", "CC=clang make", "", True),
        ("npm install", "npm install --legacy-peer-deps", "could not resolve", True),
        ("npm run tests", "npm run test", 'Missing script: "tests"', True),
        ("sed -i s/a/b/ f.txt", "sed -i '' s/a/b/ f.txt", "invalid command code f", True),
        ("gh api a/b?c=1", "gh api 'a/b?c=1'", "no matches found", True),
        ("report --format=csv", "report --format=json", "unknown format csv", True),
        ("make test", "make test 2>&1 | tail", "", False),
        ("git push", "git status", "", False),
        ("pytest tests/a.py", "pytest -q tests/b.py", "", False),
        ("python a.py", "wc -l a.py", "python: command not found", False),
        ("gh pr diff --stat", "gh pr diff --help", "unknown flag: --stat", False),
        ("mise run lint:full", "mise run fmt", "no task lint:full found", False),
    ],
)
def test_another_form_of_a_command(failed, command, error, expected):
    assert (find_correction(failed, command, error) is not None) == expected
