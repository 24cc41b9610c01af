"""A diff of every file that a change would write, not only of the wiki's Markdown."""

import difflib
from collections.abc import Iterator

import msgspec

from ...lint.run import baseline_file
from ...pages.safety.secrets import redact_secrets
from ...state.journal import STATE, Journal
from ...wiki.wiki import Wiki
from ..actor import Actor
from ..changeset import Changeset


def full_diff(changes: Changeset, reader: Actor) -> str:
    """Diff the files that the reader may see, without the log and the proposal's own record."""
    return changes.diff(reader) + "".join(_diff_other_files(changes, reader))


def _diff_other_files(changes: Changeset, reader: Actor) -> Iterator[str]:
    wiki, journal = changes.before, Journal(changes.before.project)
    baseline = journal.path_of(baseline_file(wiki))
    # A page that cannot be read has no text to compare, but its bytes are still written.
    unreadable = {path: data for path, data in changes.files.items() if data and not changes.wiki.files[path].readable}
    for path, data in (unreadable | changes.others).items():
        if path == baseline or (reader.sees(wiki, path) and not path.startswith(STATE)):
            sides = [journal.current(path), data]
            if path == baseline and reader.scope:
                sides = [each and _filter_baseline(wiki, reader, each) for each in sides]
            name = wiki.settings.baseline if path == baseline else path
            old, new = (
                "/dev/null" if each is None else f"{side}/{name}" for side, each in zip("ab", sides, strict=True)
            )
            if any(each and b"\0" in each for each in sides) and path not in unreadable:
                yield f"Binary files {old} and {new} differ\n"
                continue
            before, after = (_decode_lines(each or b"", reader) for each in sides)
            yield from (f"{line}\n" for line in difflib.unified_diff(before, after, old, new, lineterm=""))


def _decode_lines(data: bytes, reader: Actor) -> list[str]:
    text = data.decode(errors="backslashreplace")
    text = redact_secrets(text)[0] if reader.scope else text
    return text.removesuffix("\n").split("\n") if text else []


def _filter_baseline(wiki: Wiki, reader: Actor, baseline: bytes) -> bytes:
    record = msgspec.json.decode(baseline)
    record["findings"] = [each for each in record["findings"] if reader.sees(wiki, each["path"])]
    return msgspec.json.format(msgspec.json.encode(record), indent=2)
