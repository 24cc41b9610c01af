import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from mkdocs_wikibrain.triggers.globs import relative_path
from mkdocs_wikibrain.triggers.table import compile_table, match


def fires(kind, patterns, **event):
    return bool(match(json.loads(json.dumps(compile_table([{kind: patterns}]))), **event))


@pytest.mark.parametrize(
    ("patterns", "hits", "misses"),
    [
        ("migrations/**", "migrations/1.py migrations/a/b migrations/ ./migrations/a migrations\\a", "x/migrations/a"),
        ("migrations/", "migrations/a app/migrations/a migrations/", "migrations old-migrations/a"),
        ("*.sql", "a.sql db/a.sql db/.hidden.sql", "a.sqlite ../a.sql /a.sql"),
        ("/Makefile", "Makefile a/../Makefile", "a/Makefile makefile"),
        ("./src/*.py", "src/a.py", "src/a/b.py lib/src/a.py"),
        ("**/*.{ts,{j,mj}s}", "a.ts a/b.mjs", "a.tsx"),
        ("*.py !tests/** tests/conftest.py", "a.py tests/conftest.py", "tests/a.py"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/id/page.tsx"),
    ],
)
def test_files(patterns, hits, misses):
    paths = f"{hits} {misses}".split()
    assert [path for path in paths if fires("files", patterns.split(), files=[path])] == hits.split()


@given(
    st.lists(st.sampled_from(["a", "b", "*", "**", "a*", "?b", "[ab]", "*.c"]), min_size=1, max_size=3),
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(["a", "b", "ab", "a.c"]), min_size=1, max_size=4).map("/".join),
)
def test_globs_agree_with_pathspec(segments, anchor, path):
    pattern = anchor + "/".join(segments)
    folders = [path[: at + 1] for at, each in enumerate(path) if each == "/"]
    spec = GitIgnoreSpec.from_lines([pattern])
    assert fires("files", [pattern], files=[path]) == any(map(spec.match_file, [path, *folders]))


def test_a_path_is_made_relative_through_a_symlink(tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "repo")
    root = str(tmp_path / "repo")
    assert relative_path(str(tmp_path / "link/db/a.sql"), root) == "db/a.sql"
    assert relative_path("../a.sql", root, f"{root}/db") == "a.sql"
    assert relative_path(str(tmp_path / "repo2/a.sql"), root) == ""


@pytest.mark.parametrize(
    "command",
    [
        "make deploy",
        "make  deploy ENV=prod 2>&1 | tail",
        "cd a&&make deploy",
        "a || make deploy; b",
        "a\r\nmake deploy\r\n",
        "yes | make deploy &",
        "(cd a; make deploy)",
        "{ make deploy; }",
        'echo "it says $(make deploy)"',
        "echo `make deploy`",
        "diff <(make deploy) b",
        "if a; then make deploy; fi",
        "case $a in b) make deploy;; esac",
        "A=1 B='c d' make deploy",
        "sudo -E -u root env A=1 time -p /usr/bin/make deploy",
        "timeout -s KILL 10 nice -n 5 make deploy",
        "bash -lc 'cd a && sh -c \"make deploy\"'",
        "bash -euo pipefail -c 'make deploy'",
        "eval 'make deploy'",
        "uv run --with x make deploy",
        "make -j4 -C infra ENV=prod deploy",
        "make \\\n  deploy",
        "make 'deploy' >log",
        "cat <<EOF\nit's\nEOF\nmake deploy",
        "# it's time\nmake deploy",
        "echo $((1<<2))\nmake deploy",
        "git commit -m \"$(cat <<'EOF'\nIt's done :)\nEOF\n)\" && make deploy",
    ],
)
def test_a_command_is_found(command):
    assert fires("commands", ["make deploy"], command=command)


@pytest.mark.parametrize(
    "command",
    [
        "make deploy-docs",
        "make deployment",
        "cmake deploy",
        "make test && echo deploy",
        "make test > deploy",
        "echo make deploy",
        "echo 'a; make deploy'",
        "echo '$(make deploy)'",
        'git commit -m "a && make deploy"',
        "echo a \\; make deploy",
        "ls # ; make deploy",
        "cat <<-'EOF' > a\n\tmake deploy\n\tEOF",
        "git commit -m \"$(cat <<'EOF'\nmake deploy\nEOF\n)\"",
        "cat <<< 'make deploy'",
        "steps=(make deploy)",
        "sudo grep make deploy",
        "command -v make deploy",
        "echo 'unclosed; make deploy",
    ],
)
def test_a_mention_of_a_command_is_not(command):
    assert not fires("commands", ["make deploy"], command=command)


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("git push --force", "git -C a push origin main --force", "git push --force-with-lease"),
        ("git push", "git push", "git stash push"),
        ("git push * main", "git push -u origin main", "git push origin maine"),
        ("make deploy-*", "make deploy-eu", "make deploy"),
        ("./scripts/release.sh", "bash /repo/scripts/release.sh", "cat scripts/release.sh"),
        ("pytest", "python3 -m pytest -q", "pip install pytest"),
        ("ENV=prod make", "make deploy ENV=prod", "ENV=test make"),
        ("sudo rm", "sudo -n rm a", "rm sudo"),
        ("curl | sh", "curl -s a | sudo sh", "curl a"),
        ("kubectl --context prod", "kubectl get pods --context=prod", "kubectl --context test get prod"),
    ],
)
def test_command_patterns(pattern, hit, miss):
    assert [fires("commands", [pattern], command=each) for each in (hit, miss)] == [True, False]


@given(st.lists(st.sampled_from([*"'\"`\\$()<>&|;#\n =", "<<", "$(", "$'", "bash -c ", "eval ", "make", "deploy"])))
def test_whatever_follows_a_command_does_not_hide_it(pieces):
    assert fires("commands", ["make deploy"], command="make deploy\n" + "".join(pieces))


@pytest.mark.parametrize("opener", ["(", "$(", "eval ", "sudo ", "`$(", "a=("])
def test_deep_nesting_is_cut_off(opener):
    assert not fires("commands", ["make deploy"], command=opener * 10_000 + "make deploy")


@pytest.mark.parametrize(
    "output",
    [
        "TimeoutError: queuepool limit of size 5",
        "\x1b[1;31mQueuePool\x1b[0m limit of size",
        "QueuePool limit\r\n    of size",
        "QueuePool li\nmit of size",
        "│ QueuePool limit   │\n│ of size 5 │",
        "E   QueuePool limit\nE   of size",
        pytest.param("ok\n" * 500_000 + "QueuePool limit of size", id="long"),
    ],
)
def test_errors(output):
    assert fires("errors", ["QueuePool limit of size"], error=output)
    assert fires("errors", ["QueuePool limit of size"], prompt=output)


def test_an_error_is_literal():
    assert not fires("errors", ["exit code 1", "a.c", "no space"], error="exit code 137 abc nospace")
    assert fires("errors", ["[Errno 28] (a+b)"], error="OSError: [Errno 28] (a+b)")


@pytest.mark.parametrize(
    ("phrase", "hit", "miss"),
    [
        ("ship it", "OK, Ship\nit!", "ship items, or a relationship it has"),
        ("let's go", "Let’s go", "let's google"),
        ("c++", "in C++.", "abc++"),
        ("größe", "die GRÖSSE", "Schriftgröße"),
        ("发布", "请发布它", "发 布"),
    ],
)
def test_prompts(phrase, hit, miss):
    assert [fires("prompts", [phrase], prompt=each) for each in (hit, miss)] == [True, False]
    assert not fires("prompts", [phrase], error=hit)


def test_matching_imports_nothing_slow():
    code = (
        "import sys, mkdocs_wikibrain; before = set(sys.modules); "
        "import mkdocs_wikibrain.triggers.table; print(*set(sys.modules) - before)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "mkdocs_wikibrain.triggers.shell" in loaded
    assert {"msgspec", "typing", "pathlib", "dataclasses", "shlex", "pathspec"}.isdisjoint(loaded)
