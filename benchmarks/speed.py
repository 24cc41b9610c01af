"""Speed, beside lychee, rumdl and bm25s in the same run, on two cores.

    python benchmarks/speed.py [--vault VAULT] [--data DATA] [--only lint,inject,serve,update,build,add,scale]

VAULT is a folder of Obsidian notes, and DATA holds aws.tar.xz. With neither, only the generated wiki is measured.
Linux only. docs/figures.md gives the method.
"""

import argparse
import http.client
import io
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import bm25s
import generated
import vault

from mkdocs_wikibrain import Brain

BIN = Path(sys.executable).parent
RUNS = 5
FIRST_RELEASE = "4163ee7"
BM25S = """\
import sys, bm25s
index = bm25s.BM25.load(sys.argv[1])
print(index.retrieve(bm25s.tokenize(sys.argv[2], show_progress=False), k=10, show_progress=False)[0])
"""
# A process with a second thread does not fork, so it shares out its work as on macOS and Windows.
UNFORKED = """\
import threading
from mkdocs_wikibrain.cli.main import main
threading.Thread(target=threading.Event().wait, daemon=True).start()
main()
"""
edits = itertools.count()


def run(command, cwd, stdin="", env=None):
    """Seconds of wall time, and the output."""
    start = time.perf_counter()
    program = [BIN / command[0], *command[1:]]
    done = subprocess.run(program, cwd=cwd, env=env, input=stdin, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    # A linter exits with 1 or 2 for its findings.
    assert done.returncode == 0 or ("lint" in command and done.returncode == 1) or command[0] in ("lychee", "rumdl"), (
        done.stderr
    )
    return seconds, done.stdout


def row(wiki, work, figure, against="", reach=""):
    print(f"| {wiki} | {work} | {figure} | {against} | {reach} |", flush=True)


def side_by_side(ours, peer, runs=RUNS):
    """Medians of runs that take turns, so that a busy moment falls on both."""
    return map(median, zip(*((ours(), peer()) for _ in range(runs)), strict=True))


class Bench:
    def __init__(self, name, root, tasks, planted=()):
        self.name, self.root, self.tasks, self.planted = name, root, tasks, set(planted)
        self.pages = sorted((root / "docs").rglob("*.md"))
        self.page = next(each for each in self.pages[len(self.pages) // 2 :] if each.name != "index.md")
        self.path = self.page.relative_to(root / "docs").as_posix()

    def compare(self, work, ours, peer_name, peer, reach, runs=RUNS):
        mine, theirs = side_by_side(ours, peer, runs)
        row(self.name, work, f"{mine:.3g} s", f"{mine / theirs:.2f} × {peer_name} ({theirs:.3g} s)", reach)

    def forget(self):
        shutil.rmtree(os.environ["WIKIBRAIN_CACHE"], ignore_errors=True)

    def edit(self):
        with self.page.open("a", encoding="utf-8") as file:
            file.write(f"\nNOTE: edit {next(edits)}, see [a page](lost-{next(edits)}.md)\n")

    def wikibrain(self, *arguments, stdin=""):
        return run(["wikibrain", *arguments], self.root, stdin)

    def lychee(self):
        return run(["lychee", "--offline", "--include-fragments", "--no-progress", "docs"], self.root)[0]

    def lint(self):
        def cold():
            self.forget()
            return self.wikibrain("lint")[0]

        def warm():
            self.edit()
            return self.wikibrain("lint")[0]

        def unforked():
            self.forget()
            return run(["python", "-c", UNFORKED, "lint"], self.root)[0]

        def rumdl():
            return run(["rumdl", "check", "--no-cache", "--enable", "MD051,MD052,MD057", "docs"], self.root)[0]

        self.compare("`lint`, no cache", cold, "lychee", self.lychee, "4 ×")
        self.compare("the same, with no fork", unforked, "lychee", self.lychee, "", 3)
        self.compare("`lint`, one page changed", warm, "lychee", self.lychee, "0.8 ×")
        row(self.name, "rumdl's link rules", f"{median(rumdl() for _ in range(3)):.2f} s")
        self.edit()
        cached = self.wikibrain("lint", "--format", "json")[1]
        self.forget()
        assert cached == self.wikibrain("lint", "--format", "json")[1], "the cache changes the findings"
        found = {(each["rule"], each["path"], each["line"]) for each in json.loads(cached)["findings"]}
        assert self.planted <= found, f"not found: {self.planted - found}"
        row(
            self.name,
            "findings, the same with and without the cache",
            f"{len(found):,}",
            f"all {len(self.planted)} planted" * bool(self.planted),
        )

    def inject(self):
        peer, saved = bm25s.BM25(), str(self.root / "bm25s")
        texts = [page.read_text(encoding="utf-8") for page in self.pages]
        peer.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)
        peer.save(saved)
        self.forget()
        row(self.name, "first index", f"{self.wikibrain('index')[0]:.1f} s")
        tasks, answered = itertools.cycle(self.tasks), []

        def hook():
            event = {"hook_event_name": "UserPromptSubmit", "session_id": str(next(edits)), "prompt": next(tasks)}
            seconds, output = self.wikibrain("hook", stdin=json.dumps(event))
            answered.append("additionalContext" in output)
            return seconds

        def after_edit():
            self.edit()
            return hook()

        def tool_call():
            event = {"hook_event_name": "PreToolUse", "session_id": str(next(edits)), "tool_name": "Bash"}
            seconds, output = self.wikibrain("hook", stdin=json.dumps(event | {"tool_input": {"command": "make test"}}))
            assert not output
            return seconds

        def bare():
            return run(["python", "-c", "import json"], self.root)[0]

        def theirs():
            return run(["python", "-c", BM25S, saved, next(tasks)], self.root)[0]

        self.compare("`inject`", lambda: self.wikibrain("inject", next(tasks))[0], "bm25s", theirs, "1 ×", 15)
        self.compare("`hook`", hook, "bm25s", theirs, "0.7 ×", 15)
        self.compare("`hook`, one page changed", after_edit, "bm25s", theirs, "1.2 ×", 9)
        row(self.name, "prompts that the hook answered", f"{sum(answered)} of {len(answered)}")
        self.compare("`hook`, a tool call that matches nothing", tool_call, "`import json`", bare, "3 ×", 31)
        brain, times = Brain.open(self.root), []
        for task in self.tasks:
            start = time.perf_counter()
            brain.inject(task)
            times.append(1000 * (time.perf_counter() - start))
        times.sort()
        row(
            self.name,
            "`Brain.inject`, each task once",
            f"p50 {median(times):.1f} ms",
            f"p95 {times[len(times) * 95 // 100]:.1f} ms",
            "15 ms",
        )

    def update(self):
        def ours():
            return self.wikibrain("update", self.path, "--append", stdin=f"NOTE: update {next(edits)}")[0]

        self.wikibrain("lint")
        self.compare("`update`", ours, "lychee", self.lychee, "1.5 ×")

    def serve(self, seconds=15):
        self.wikibrain("index")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        with subprocess.Popen(
            [BIN / "wikibrain", "serve", "--port", str(port)],
            cwd=self.root,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as server:
            try:
                while socket.socket().connect_ex(("127.0.0.1", port)):
                    assert server.poll() is None
                    time.sleep(0.1)
                self.load(port, 2)
                for work, is_writing in (
                    ("`serve`, 16 connections", False),
                    ("the same, with an `update` every 2 s", True),
                ):
                    stop = threading.Event()
                    with ThreadPoolExecutor() as pool:
                        writer = pool.submit(self.keep_writing, stop) if is_writing else None
                        statuses = self.load(port, seconds)
                        stop.set()
                    note = f", {writer.result()} writes" if writer else ""
                    errors = sum(status != 200 for status in statuses)
                    row(self.name, work, f"{len(statuses) / seconds:.0f} a second", f"{errors} errors{note}", "120")
            finally:
                server.terminate()

    def keep_writing(self, stop):
        for count in itertools.count(1):
            seconds, _ = self.wikibrain("update", self.path, "--append", stdin=f"NOTE: update {next(edits)}")
            if stop.wait(max(0, 2 - seconds)):
                return count
        return None

    def load(self, port, seconds):
        tasks, end = itertools.cycle(self.tasks), time.monotonic() + seconds

        def client(_):
            connection, statuses = http.client.HTTPConnection("127.0.0.1", port), []
            while time.monotonic() < end:
                connection.request(
                    "POST", "/api/inject", json.dumps({"task": next(tasks)}), {"Content-Type": "application/json"}
                )
                with connection.getresponse() as response:
                    response.read()
                    statuses.append(response.status)
            return statuses

        with ThreadPoolExecutor(16) as pool:
            return [status for statuses in pool.map(client, range(16)) for status in statuses]

    def build(self):
        def built(config):
            self.forget()
            return run(["mkdocs", "build", "--quiet", "--config-file", config], self.root)[0]

        self.compare(
            "`mkdocs build`, no cache",
            lambda: built("mkdocs.yml"),
            "no plugin",
            lambda: built("plain.yml"),
            "1.25 ×",
            3,
        )

    def add(self, released):
        """Beside the first release, whose code is in the folder `released`. Each has a copy of the wiki."""
        copy = shutil.copytree(self.root, self.root.with_name(f"{self.root.name}-released"))
        old = os.environ | {"PYTHONPATH": str(released)}

        def arguments():
            return ["add", "--title", f"Lock order {next(edits)}", "--category", "decision"]

        def ours():
            return run(["wikibrain", *arguments()], self.root, "RULE: lock rows in order of id")[0]

        def theirs():
            return run(["wikibrain", *arguments()], copy, "RULE: lock rows in order of id", old)[0]

        self.wikibrain("lint")
        run(["wikibrain", "lint"], copy, env=old)
        self.compare("`add`", ours, "the first release", theirs, "0.33 ×")
        _, memory = self.peak(*arguments(), stdin="RULE: lock rows in order of id")
        row(self.name, "`add`, memory", f"{memory:,.0f} MB")

    def peak(self, *arguments, stdin=""):
        """Seconds, and the most memory in MB that the process and its workers held together."""
        start, most = time.perf_counter(), 0
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([BIN / "wikibrain", *arguments], cwd=self.root, text=True, **streams) as process:
            process.stdin.write(stdin)
            process.stdin.close()
            while process.poll() is None:
                most = max(most, memory_of(process.pid))
                time.sleep(0.2 if time.perf_counter() - start > 1 else 0.02)
        assert process.returncode in (0, 1)
        return time.perf_counter() - start, most / 1024


def memory_of(pid):
    """In KB. Pages that processes share count once."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[:1]
        return sum(map(int, own)) + sum(map(memory_of, children))
    except OSError:
        return 0


def made(scratch, pages):
    root = Path(scratch) / f"generated-{pages}"
    planted = generated.generate(root, pages)
    return Bench(f"{pages:,} generated", root, generated.tasks(root, 300), planted)


def copied(scratch, source, pages=None):
    root = Path(scratch) / f"vault-{pages}"
    count = vault.copy(Path(source), root, pages)
    return Bench(f"{count:,} of the vault", root, vault.tasks(root, 300))


def unpack_first_release(scratch):
    command = ["git", "archive", FIRST_RELEASE, "mkdocs_wikibrain"]
    packed = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder := Path(scratch) / "released", filter="data")
    return folder


def scale(scratch):
    figures = []
    for bench in (made(scratch, 5_000), made(scratch, 50_000)):
        bench.forget()
        works = {"`lint`, no cache": ["lint"], "`lint`, cached": ["lint"], "first index": ["index"]}
        works["`inject`"] = ["inject", bench.tasks[0]]
        figures.append({work: bench.peak(*arguments) for work, arguments in works.items()})
    for work, (seconds, memory) in figures[1].items():
        small = figures[0][work][0]
        row(
            bench.name,
            work,
            f"{seconds:.1f} s, {memory:,.0f} MB",
            f"{seconds / small:.1f} × 5,000 pages ({small:.2f} s)",
            "12 ×, 1.5 GB",
        )


def real(scratch, data):
    with tarfile.open(Path(data) / "aws.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
    root = Path(scratch) / "aws"
    (root / "mkdocs.yml").write_text("site_name: AWS\nplugins: [wikibrain: {preset: open}]\n")
    return Bench("aws", root, [json.loads(line)["query"] for line in (root / "queries.jsonl").read_text().splitlines()])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--vault")
    parser.add_argument("--data")
    parser.add_argument("--only", default="lint,inject,serve,update,build,add,scale", type=lambda text: text.split(","))
    parser.add_argument("--pages", type=int, default=10_000)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print("| Wiki | Work | Figure | Against | Aim |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            WIKIBRAIN_CACHE=f"{scratch}/cache", WIKIBRAIN_TODAY=str(generated.TODAY), NO_MKDOCS_2_WARNING="1"
        )
        # Python programs start from compiled bytecode, ours and the peers alike, however they were installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

        def wikis(generated_pages, vault_pages):
            yield made(scratch, generated_pages)
            if options.vault:
                yield copied(scratch, options.vault, vault_pages)

        if works := [each for each in options.only if each in ("lint", "inject", "serve", "update")]:
            for bench in [*wikis(options.pages, None), *([real(scratch, options.data)] if options.data else [])]:
                for work in works:
                    getattr(bench, work)()
        if "build" in options.only:
            for bench in wikis(1_000, 1_000):
                bench.build()
        if "add" in options.only:
            released = unpack_first_release(scratch)
            for bench in wikis(27_000, 27_000):
                bench.add(released)
        if "scale" in options.only:
            scale(scratch)


if __name__ == "__main__":
    main()
