"""The time that the code rules take for 1,000 pages against 50,000 files and 20,000 commits.

    python benchmarks/drift_speed.py FOLDER

The repository is built in FOLDER, which must not exist. Each page names ten things, of which two never existed.
"""

import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

FILES, COMMITS, PAGES = 50_000, 20_000, 1_000


def path_of(number: int, stem: str = "module") -> str:
    return f"src/area{number % 40}/part{number // 40 % 40}/{stem}_{number}.py"


def source(number: int, version: int) -> str:
    functions = "".join(
        f"def handle_{number}_{each}{'_v2' * (version > 0 and each == 0)}(request):\n"
        f"    result = lookup(request, {each + version * (each == 1)})\n    return render(result)\n\n"
        for each in range(20)
    )
    return f"LIMIT_{number} = {10 + version}\n\n{functions}"


def page(number: int, chance: random.Random) -> str:
    lines = [
        f"`{path_of(each)}` has `handle_{each}_0()`, `handle_{each}_5()` and `LIMIT_{each} = 10`."
        for each in chance.sample(range(FILES), 2)
    ]
    return f"# Page {number}\n\n" + "\n\n".join(lines) + f"\n\nTry `planned_{number}()` in `src/plan{number}.py`.\n"


def write(path: str, text: str) -> str:
    return f"M 644 inline {path}\ndata {len(text)}\n{text}\n"


def history() -> Iterator[str]:
    chance, paths = random.Random(1), [path_of(each) for each in range(FILES)]
    for step in range(COMMITS):
        yield f"commit refs/heads/main\ncommitter A <a@example.com> {1_700_000_000 + step * 3000} +0000\ndata 1\nx\n"
        if step == 0:
            yield from (write(path, source(number, 0)) for number, path in enumerate(paths))
        if step % (COMMITS // PAGES) == 0:
            yield write(f"docs/page{step}.md", page(step, chance))
        number = chance.randrange(FILES)
        if step % 10 == 9:
            old, paths[number] = paths[number], path_of(number, f"moved{step}")
            yield f"R {old} {paths[number]}\n"
        elif step:
            yield write(paths[number], source(number, step))


def build(root: Path) -> None:
    root.mkdir(parents=True)
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=root, check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(history()), text=True, check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=root, check=True)


def lint(root: Path, label: str) -> None:
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "mkdocs_wikibrain", "lint", "--wiki", str(root / "docs"), "--format", "json"]
    environment = os.environ | {"WIKIBRAIN_CACHE": str(root / ".git" / "cache")}
    report = subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout
    seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    counts = {rule: report.count(f'"{rule}"') for rule in ("missing-code", "changed-value")}
    print(f"{label}: {seconds:.1f} s, {cpu:.1f} s of CPU, {counts}", flush=True)


def measure(root: Path) -> None:
    lint(root, "first run")
    subprocess.run(["git", "status", "--short"], cwd=root, check=True)
    lint(root, "warm")
    (root / "src/new.py").write_text("NEW_LIMIT = 1\n", encoding="utf-8")
    subprocess.run(["git", "add", "src/new.py"], cwd=root, check=True)
    author = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *author, "commit", "--quiet", "--allow-empty", "-m", "x"], cwd=root, check=True)
    lint(root, "after a commit")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
    measure(Path(sys.argv[1]))
