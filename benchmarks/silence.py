"""How often the hook speaks to an unrelated prompt, and how often it gives a related one the right page.

    python benchmarks/silence.py DATA ENTIRE SKILLS [WIKI ...]

DATA holds the archives of retrieval.py, and fastapi.tar.xz. ENTIRE and SKILLS are clones of entireio/cli and
dotnet/skills. Only the half of the prompts that was held out of tuning is used. docs/figures.md defines the measures.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import uuid
import zlib
from pathlib import Path
from statistics import mean

import yaml

from mkdocs_wikibrain import Brain

WIKIS = ("sample", "skills", "fastapi", "aws", "scifact", "xquad-zh")
SOFTWARE = WIKIS[:4]
LONG = 60
MAX_PROMPTS = 250


def git(repository, *arguments):
    done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def is_held_out(key):
    return zlib.crc32(key.encode()) % 2 == 1


def typed_prompts(transcript):
    """What a person typed, without tool results and the host's own messages."""
    for line in transcript.split("\n"):
        if '"user"' not in line or '"tool_result"' in line:
            continue
        try:
            entry = json.loads(line)
        except ValueError:
            continue
        if not isinstance(entry, dict) or entry.get("type") != "user":
            continue
        if not any(map(entry.get, ("isMeta", "isSidechain", "isCompactSummary"))):
            content = entry["message"]["content"]
            text = (
                content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
            ).strip()
            if text and not text.startswith(("<", "[Request interrupted", "This session is being continued")):
                yield text[:25_000]


def session_prompts(repository):
    """From the longest transcript of each session whose id begins with 0 to 7."""
    branch = git(repository, "for-each-ref", "--format=%(refname)", "refs/**/entire/checkpoints/v1").split()[0]
    longest = {}
    for size, folder in re.findall(r"(\d+)\t(.*)full\.jsonl$", git(repository, "ls-tree", "-rl", branch), re.M):
        session = json.loads(git(repository, "show", f"{branch}:{folder}metadata.json"))["session_id"]
        session = re.sub(r"^\d{4}-\d\d-\d\d-", "", session)
        if session[0] in "01234567" and is_held_out(session):
            longest[session] = max(longest.get(session, (0, "")), (int(size), folder))
    transcripts = (
        git(repository, "show", f"{branch}:{folder}full.jsonl") for _, (_, folder) in sorted(longest.items())
    )
    return list(dict.fromkeys(prompt for transcript in transcripts for prompt in typed_prompts(transcript)))


def write_skills(repository, folder):
    """Each skill as a page, and its authors' test prompts as questions."""
    (folder / "docs").mkdir(parents=True)
    questions = []
    for path in git(repository, "ls-tree", "-r", "--name-only", "HEAD").splitlines():
        page = f"{Path(path).parent.name}.md"
        if re.fullmatch(r"plugins/.*/SKILL\.md", path):
            (folder / "docs" / page).write_text(git(repository, "show", f"HEAD:{path}"), encoding="utf-8")
        elif re.fullmatch(r"tests/.*/eval\.yaml", path):
            scenarios = yaml.safe_load(git(repository, "show", f"HEAD:{path}"))["scenarios"]
            questions += [
                {"query": each["prompt"], "relevant": [page]}
                for each in scenarios
                if each.get("expect_activation", True)
            ]
    (folder / "queries.jsonl").write_text("\n".join(map(json.dumps, questions)), encoding="utf-8")


def read_questions(folder):
    file = folder / "queries.jsonl"
    questions = map(json.loads, file.read_text(encoding="utf-8").splitlines()) if file.exists() else ()
    return {each["query"]: each["relevant"] for each in questions if is_held_out(each["query"])}


def report(brain, wiki, label, prompts, relevant=None):
    if prompts := prompts[:: len(prompts) // MAX_PROMPTS + 1]:
        bundles = {prompt: brain.converse(uuid.uuid4().hex, prompt) for prompt in prompts}
        rate = mean(
            any(relevant is None or part.path in relevant[prompt] for part in bundle.included)
            for prompt, bundle in bundles.items()
        )
        tokens = mean(bundle.tokens for bundle in bundles.values())
        print(f"| {wiki} | {label} | {len(prompts)} | {rate:.0%} | {tokens:,.0f} |", flush=True)


def by_length(prompts):
    yield "short", [each for each in prompts if len(each.split()) < LONG]
    yield "long", [each for each in prompts if len(each.split()) >= LONG]


def main(data, entire, skills, *wikis):
    print("| Wiki | Prompts | Count | Got anything, or the right page | Mean tokens |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WIKIBRAIN_CACHE"] = f"{scratch}/cache"
        root = Path(scratch)
        for name in WIKIS[2:]:
            with tarfile.open(Path(data) / f"{name}.tar.xz") as archive:
                archive.extractall(root, filter="data")
        shutil.copytree(Path(__file__).parent.parent / "sample_site", root / "sample/docs")
        write_skills(skills, root / "skills")
        sessions = session_prompts(entire)
        for wiki in wikis or WIKIS:
            brain, questions = Brain.open(root / wiki / "docs"), read_questions(root / wiki)
            for length, prompts in by_length(questions):
                report(brain, wiki, f"related, {length}", prompts, questions)
            if wiki in SOFTWARE:
                for length, prompts in by_length(sessions):
                    report(brain, wiki, f"unrelated, {length}", prompts)
                report(brain, wiki, "biomedical claims", list(read_questions(root / "scifact")))
                if wiki != "skills":
                    report(brain, wiki, ".NET tasks", list(read_questions(root / "skills")))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[3:] else sys.exit(__doc__)
