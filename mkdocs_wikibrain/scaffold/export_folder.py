"""The folder that an export is written to, where only an earlier export's files are replaced."""

import os
import shutil
from pathlib import Path

import msgspec

from ..errors import WikibrainError
from ..state.files import write_atomically
from ..wiki.layout import folder_of

# Lists what an export wrote, which is all that the next one may replace or remove.
RECORD_NAME = ".wikibrain-export.json"


def read_record(folder: Path, docs_dir: Path) -> set[str]:
    """The files of an earlier export. Raises if the folder is not one that an export may write to."""
    record = folder / RECORD_NAME
    if folder.is_relative_to(docs_dir) or docs_dir.is_relative_to(folder):
        raise WikibrainError(f"{folder} and the wiki's pages are inside one another; name a folder of its own")
    if record.is_file():
        try:
            return set(msgspec.json.decode(record.read_bytes(), type=list[str]))
        except msgspec.DecodeError:
            raise WikibrainError(f"{record} is damaged; remove the folder, or name another") from None
    if folder.exists() and (not folder.is_dir() or any(each.name != ".git" for each in folder.iterdir())):
        raise WikibrainError(f"{folder} holds files that no export wrote; name a new or empty folder")
    return set()


def replace_files(folder: Path, earlier: set[str], staging: Path, paths: list[str]) -> None:
    """Only files in the record are overwritten or removed, and never through a symbolic link."""
    for path in paths:
        if (folder / path).resolve() != folder / path or (path not in earlier and (folder / path).exists()):
            raise WikibrainError(f"{folder / path} was not written by an export; move it away, or name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    # Both lists first, so that an export that is cut short can be run again.
    write_atomically(folder / RECORD_NAME, msgspec.json.encode(sorted({*earlier, *paths})))
    for path in earlier.difference(paths):
        if (file := folder / path).resolve() == file and file.is_relative_to(folder) and file.is_file():
            file.unlink()
            while (path := folder_of(path)) and not os.listdir(folder / path):
                (folder / path).rmdir()
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(staging / path, folder / path)
    write_atomically(folder / RECORD_NAME, msgspec.json.encode(paths))
