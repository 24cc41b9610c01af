"""What one run of `maintain` leaves for the next, in `.wikibrain/upkeep.json`. It is meant to be committed.

It is written on one line. Merging two branches by union then gives a line from each, and those are read as one.
"""

import re

import msgspec
from msgspec import Struct

from ...settings.project import Project
from ...state.files import decode_record, read_if_present, write_atomically
from ...state.folder import state_folder


class Walked(Struct, frozen=True):
    sha256: str
    # The models that have read the page as it then was.
    models: tuple[str, ...]


class LastRun(Struct):
    format: int = 1
    # For each client, and "" for the shared layers: the items already posted to its webhook.
    told: dict[str, list[str]] = {}
    walked: dict[str, Walked] = {}
    turn: int = 0


def read_last_run(project: Project) -> LastRun:
    file, merged = project.state_dir / "upkeep.json", LastRun()
    data = read_if_present(file)
    for side in [] if data is None else _split_records(data):
        last_run = decode_record(file, side, LastRun)
        for client, marks in last_run.told.items():
            merged.told[client] = sorted({*merged.told.get(client, ()), *marks})
        merged.walked |= last_run.walked
        merged.turn = max(merged.turn, last_run.turn)
    return merged


def _split_records(data: bytes) -> list[bytes]:
    """The records in the file: one, or after a merge one for each branch, with or without conflict markers."""
    # Earlier releases spread the record over many lines.
    return re.findall(rb'^\{"format":.*', data, re.M) or [data]


def save_last_run(project: Project, last_run: LastRun) -> None:
    old = read_if_present(project.state_dir / "upkeep.json") or b""
    if last_run != read_last_run(project) or len(_split_records(old)) > 1 or b"\n<<<<<<<" in b"\n" + old:
        write_atomically(state_folder(project) / "upkeep.json", msgspec.json.encode(last_run) + b"\n", durable=True)
