"""File patterns as in .gitignore, with `{a,b}` as in other tools' rule files.

pathspec does this, but is too slow to import on every tool call. A test compares the two.
"""

import os
import posixpath
import re

MAX_PATH = 4096
MAX_ALTERNATIVES = 256

_BRACES = r"(?<!\\)\{([^{},]*+,[^{}]*+)\}"


def relative_path(file: str, root: str, cwd: str = "") -> str:
    """The file's path from `root`, or "" if it lies outside. A relative `file` starts at `cwd`, or else at `root`."""
    path = os.path.join(cwd or root, file)
    for resolve in (os.path.abspath, os.path.realpath):
        try:
            if inside := normalize_path(os.path.relpath(resolve(path), resolve(root))):
                return inside + "/" * file.endswith("/")
        except (ValueError, OSError):  # another drive, or a NUL
            break
    return ""


def normalize_path(path: str) -> str:
    """With forward slashes and no `.` or `..`; "" for a path that leaves the root or is past the limit."""
    path = path.replace("\\", "/")
    normal = posixpath.normpath(path)
    if len(path) > MAX_PATH or normal.partition("/")[0] in ("", ".", ".."):
        return ""
    return normal + "/" * path.endswith("/")


def names_file(name: str, path: str) -> bool:
    """Whether a name in a page, which may leave out the first folders, stands for the file."""
    return f"/{path}".endswith(f"/{name}")


def expand_braces(pattern: str) -> list[str]:
    """Raises `ValueError` past MAX_ALTERNATIVES."""
    done, pending = [], [pattern]
    while pending:
        each = pending.pop()
        if "{" in each and (group := re.search(_BRACES, each)):
            pending += [each[: group.start()] + part.strip() + each[group.end() :] for part in group[1].split(",")]
        else:
            done.append(each)
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise ValueError(f"has braces that expand past the limit of {MAX_ALTERNATIVES} patterns")
    return list(dict.fromkeys(reversed(done)))


def literals(pattern: str) -> list[str]:
    """Texts of which every matching path holds at least one."""
    return list(dict.fromkeys(map(longest_literal, expand_braces(pattern))))


def longest_literal(pattern: str) -> str:
    return max(re.split(r"\[.*\]|[*?/\\]", pattern.removeprefix("./")), key=len)


def matches(pattern: str, path: str) -> bool:
    """Whether the pattern matches the path or a folder above it. A path that ends with `/` is a folder."""
    return any(_matches_one(each, path.split("/")) for each in expand_braces(pattern))


def _matches_one(pattern: str, names: list[str]) -> bool:
    is_anchored = "/" in pattern.rstrip("/")
    segments = [each for each in pattern.removeprefix("./").split("/") if each]
    # These match only what is inside a folder. A folder's own path ends with an empty name, which counts as inside.
    needs_more = pattern.endswith("/") or segments[-1:] == ["**"]
    # How many names the segments so far can have matched.
    reached = {0}
    for segment in segments if is_anchored else ["**", *segments]:
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and matches_name(segment, names[at])}
        if not reached:
            return False
    return not needs_more or min(reached) < len(names)


def matches_name(pattern: str, name: str) -> bool:
    if pattern == name or set(pattern).isdisjoint("*?[\\"):
        return pattern == name
    from fnmatch import fnmatchcase

    # fnmatch has no backslash escapes, and spells `[^a]` as `[!a]`.
    pattern = re.sub(r"\\(.)|\[\^", lambda found: _escape(found[1]) if found[1] else "[!", pattern)
    return fnmatchcase(name, pattern)


def _escape(character: str) -> str:
    return f"[{character}]" if character in "*?[" else character
