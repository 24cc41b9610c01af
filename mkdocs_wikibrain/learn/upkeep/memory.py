"""What one run of `maintain` leaves for the next, in `.wikibrain/upkeep.json`. It is meant to be committed."""

from msgspec import Struct

from ...settings.project import Project
from ...state.files import read_record, write_record
from ...state.folder import state_folder


class Walked(Struct, frozen=True):
    sha256: str
    # The models that have read the page as it then was.
    models: tuple[str, ...]


class Memory(Struct):
    format: int = 1
    # For each client, and "" for the shared layers: what its webhook has been told of.
    told: dict[str, list[str]] = {}
    walked: dict[str, Walked] = {}
    turn: int = 0


def read_memory(project: Project) -> Memory:
    file = project.state_dir / "upkeep.json"
    return read_record(file, Memory) if file.exists() else Memory()


def save_memory(project: Project, memory: Memory) -> None:
    if memory != read_memory(project):
        write_record(state_folder(project) / "upkeep.json", memory)
