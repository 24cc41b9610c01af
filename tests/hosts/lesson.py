"""A mistake that sessions repeat, for the tests of the whole learning loop."""

from tests import support

WRONG, RIGHT = "./report build --colour", "./report build --color"
ERROR = "error: unknown option --colour"
_PROGRAM = f'#!/bin/sh\nif [ "$2" = --colour ]; then echo "{ERROR}" >&2; exit 2; fi\necho built\n'


def install_program(folder):
    support.write_files(folder, {"report": _PROGRAM})
    (folder / "report").chmod(0o755)
