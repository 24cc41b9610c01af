"""What the hook costs on a tool call that matches nothing, and how long it takes when the wiki is not ready.

    python benchmarks/hook.py [--pages 100,10000]

docs/figures.md gives the method.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import generated
from filelock import FileLock

from mkdocs_wikibrain.brain.indexer import indexer_lock
from mkdocs_wikibrain.recall.index.store import SearchIndex
from mkdocs_wikibrain.settings.project import find_project

WIKIBRAIN = Path(sys.executable).with_name("wikibrain")
RUNS = 31
PAGES_PER_TRIGGER = 10
TOOL_CALLS = {
    "a read": {"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": "src/app.py"}},
    "a command": {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "cat a | make test"}},
    "30 KB of output": {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": "test passed\n" * 2500},
}
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "What do tapirs eat?"}


def run(command, root, stdin=""):
    """Seconds of wall time, and the output."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, input=stdin, capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def hook(root, event):
    return run([WIKIBRAIN, "hook", "--wiki", root], root, json.dumps({"session_id": str(time.time_ns()), **event}))


def write_wiki(root, pages):
    generated.generate(root, pages)
    (rules := root / "docs/development/rules").mkdir(parents=True, exist_ok=True)
    (rules / "tapirs.md").write_text("# Tapirs\n\nTapirs eat figs.\n", encoding="utf-8")
    for number in range(pages // PAGES_PER_TRIGGER):
        when = {"files": [f"module{number}/**"], "commands": [f"make job{number}"], "errors": [f"fault {number} in"]}
        (rules / f"{number}.md").write_text(f"---\nwhen: {json.dumps(when)}\n---\n# Rule {number}\n\nTake care.\n")


def measure_prompt(root, pages, state):
    seconds, output = hook(root, PROMPT)
    print(f"| {pages:,} | a prompt, {state} | {seconds:.1f} s | {'answered' if 'figs' in output else 'silent'} |")


def wait_for_index(root):
    # The hook may have left a process building it, which takes its lock only once it has started.
    time.sleep(2)
    with indexer_lock(find_project(root).cache_dir, seconds=600):
        run([WIKIBRAIN, "index"], root)


def measure(root, pages):
    write_wiki(root, pages)
    measure_prompt(root, pages, "no cache")
    wait_for_index(root)
    for name, event in TOOL_CALLS.items():
        assert hook(root, event)[1] == ""
        pairs = [(hook(root, event)[0], run([sys.executable, "-c", "import json"], root)[0]) for _ in range(RUNS)]
        ours, bare = map(median, zip(*pairs, strict=True))
        print(f"| {pages:,} | {name} | {ours * 1000:.0f} ms | {ours / bare:.1f} × `import json` |", flush=True)
    for file in (root / "docs").rglob("*.md"):
        file.write_bytes(file.read_bytes() + b"\nNOTE: changed\n")
    measure_prompt(root, pages, "every page changed")
    wait_for_index(root)
    (root / "docs/development/rules/tapirs.md").write_text("# Tapirs\n\nTapirs eat ripe figs.\n", encoding="utf-8")
    with FileLock(SearchIndex(find_project(root)).lock_file):
        measure_prompt(root, pages, "the index locked")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", default="100,10000")
    for pages in map(int, parser.parse_args().pages.split(",")):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["WIKIBRAIN_CACHE"] = f"{folder}/cache"
            measure(Path(folder) / "wiki", pages)


if __name__ == "__main__":
    main()
