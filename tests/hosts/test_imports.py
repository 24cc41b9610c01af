"""The hook runs on every prompt, so each module that it imports is listed in hook_imports.txt. Write that with

python -m tests.hosts.test_imports > tests/hosts/hook_imports.txt
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests import entry_points, support
from tests.hosts import calls

PAGES = {"a.md": "# Tapirs\n\nThey eat figs.\n"}

# Modules that the interpreter's own start-up loads are left out.
RUN_HOOK = """
import atexit, sys
before = set(sys.modules)
atexit.register(lambda: print(*(name for name in set(sys.modules) - before
                                if getattr(sys.modules[name], "__file__", None)), file=sys.stderr))
from mkdocs_wikibrain.cli.main import main
main()
"""


def list_imports(root, session):
    """Our modules, and other top-level packages outside the standard library."""
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": "tapirs"})
    command = [sys.executable, "-c", RUN_HOOK, "hook"]
    done = subprocess.run(command, cwd=root, input=event, capture_output=True, text=True, check=True)
    assert "figs" in done.stdout
    names = {name if name.startswith("mkdocs_wikibrain") else name.partition(".")[0] for name in done.stderr.split()}
    # Compiled packages bring helper modules with generated names.
    return sorted(name for name in names - sys.stdlib_module_names if name[0] != "_" and not name.endswith("__mypyc"))


def list_warm_imports(root):
    list_imports(root, "cold")
    return list_imports(root, "warm")


def test_a_warm_hook_imports_only_the_listed_modules(make_wiki):
    assert (
        list_warm_imports(make_wiki(PAGES)) == Path(__file__).with_name("hook_imports.txt").read_text("utf-8").split()
    )


def test_a_tool_call_that_matches_nothing_loads_neither_the_wiki_nor_a_library(make_wiki):
    root = make_wiki(calls.PAGES)
    event = json.dumps({"hook_event_name": "PreToolUse", **calls.tool("Bash", command="make test")})
    command = [sys.executable, "-c", RUN_HOOK, "hook"]

    def list_slow_imports():
        names = subprocess.run(command, cwd=root, input=event, capture_output=True, text=True, check=True).stderr
        return {"click", "msgspec", "pathlib", "hashlib", "mkdocs_wikibrain.brain"}.intersection(names.split())

    assert "msgspec" in list_slow_imports()
    assert not list_slow_imports()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, entry_points.environment(Path(folder) / "cache"):
        print(*list_warm_imports(support.write_wiki(Path(folder) / "wiki", PAGES)), sep="\n")
