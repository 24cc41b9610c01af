"""Wikis on disk and real processes, for the tests."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import pytest
import yaml

from mkdocs_wikibrain import Brain

ROOT = Path(__file__).parent.parent
TODAY = "2026-12-25"
WIKIBRAIN = [sys.executable, "-m", "mkdocs_wikibrain"]
MKDOCS = [sys.executable, "-m", "mkdocs"]
# Public wikis and retrieval sets, as .tar.xz archives. They are not part of the repository.
DATA = Path(os.environ.get("WIKIBRAIN_DATA", ROOT.parent / "shared" / "data"))
# The least that the agentic preset asks for.
LAYERS = {"index.md": "# Home\n", "company/index.md": "# Company\n", "development/index.md": "# Development\n"}


def write_files(folder, files):
    for path, content in files.items():
        file = Path(folder) / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())


def write_wiki(root, pages, *, config="", **options):
    """`options` are the plugin's; `config` is more of mkdocs.yml."""
    (root / "docs").mkdir(parents=True, exist_ok=True)
    write_files(root / "docs", pages)
    base = yaml.safe_dump({"site_name": "Test", "plugins": ["search", {"wikibrain": options}]}, sort_keys=False)
    (root / "mkdocs.yml").write_text(base + config, encoding="utf-8")
    return root


def copy_sample(root):
    shutil.copytree(ROOT / "sample_site", root / "docs")
    config = (ROOT / "mkdocs.yml").read_text(encoding="utf-8")
    (root / "mkdocs.yml").write_text(config.replace("docs_dir: sample_site", "docs_dir: docs"), encoding="utf-8")
    return root


def configure(root, **options):
    """Change some of the plugin's options in a project's mkdocs.yml."""
    config = yaml.safe_load((root / "mkdocs.yml").read_text(encoding="utf-8"))
    next(each for each in config["plugins"] if isinstance(each, dict))["wikibrain"].update(options)
    (root / "mkdocs.yml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")


def unpack(name, folder):
    """One of the public wikis; its pages are in `docs/` under the folder returned."""
    archive = DATA / f"{name}.tar.xz"
    if not archive.is_file():
        pytest.skip(f"{archive.name} is absent; set WIKIBRAIN_DATA to the folder that holds it")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    return folder / name


def snapshot(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def findings(root, rule=None):
    """(rule, path, line) of the findings of one rule, or else of all errors and warnings."""
    found = Brain.open(root).lint().findings
    return [(f.rule, f.path, f.line) for f in found if f.rule == rule or (rule is None and f.severity != "info")]


def run(command, root, stdin=""):
    done = subprocess.run(command, cwd=root, input=stdin, capture_output=True, encoding="utf-8", timeout=240)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def wikibrain(root, *arguments, stdin="", status=0):
    """Run the real command, and check its exit status unless that is None."""
    done = run([*WIKIBRAIN, *map(str, arguments)], root, stdin)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def wikibrain_json(root, *arguments, stdin="", status=0):
    return json.loads(wikibrain(root, *arguments, "--format", "json", stdin=stdin, status=status).stdout)


def mkdocs(root, *arguments):
    return run([*MKDOCS, *map(str, arguments)], root)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    """Wait until `check` returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


@contextlib.contextmanager
def server(command, root, port):
    """Run a server until the block ends. Yields the file that holds its output."""
    log = root.parent / f"server-{port}.log"

    def is_listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=root, stdout=output, stderr=output, stdin=subprocess.DEVNULL)
        try:
            eventually(is_listening)
            yield log
        finally:
            process.terminate()
            process.wait(timeout=30)
