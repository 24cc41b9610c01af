"""The hook runs on every prompt, so each module that it imports is listed in hook_imports.txt."""

import json
import subprocess
import sys
from pathlib import Path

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
    return sorted(
        name for name in names - sys.stdlib_module_names if (name.isidentifier() and name[0] != "_") or "." in name
    )


def test_a_warm_hook_imports_only_the_listed_modules(make_wiki):
    root = make_wiki({"a.md": "# Tapirs\n\nThey eat figs.\n"})
    list_imports(root, "cold")
    assert list_imports(root, "warm") == Path(__file__).with_name("hook_imports.txt").read_text("utf-8").split()
