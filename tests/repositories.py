"""Building small git repositories with dated commits."""

import os
import subprocess

from tests.support import write_files


def git(root, *arguments, day="2026-03-01"):
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgSign=false", *arguments]
    return subprocess.run(command, cwd=root, env=os.environ | dates, check=True, capture_output=True, text=True).stdout


def commit(root, files, day):
    """Write the files, delete those that are None, and commit everything. Returns the commit's short id."""
    write_files(root, {path: text for path, text in files.items() if text is not None})
    for path in (path for path, text in files.items() if text is None):
        (root / path).unlink()
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", "Change", day=day)
    return git(root, "rev-parse", "HEAD")[:7]
