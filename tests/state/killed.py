"""`python -m tests.state.killed ROOT OPERATION` runs an operation on copies of a wiki, ROOT-1, ROOT-2 and so on.

In copy n the writer is killed at its nth step on the disk. The last copy is the one in which it finished.
"""

import itertools
import os
import shutil
import signal
import sys

from mkdocs_wikibrain import Brain

STEPS = ("replace", "rename", "fsync", "unlink", "rmdir", "mkdir")
OPERATIONS = {
    "move": lambda brain: brain.move("development/pool.md", "development/db/pool.md"),
    "purge": lambda brain: brain.delete("development/pool.md", purge=True),
    "undo": lambda brain: brain.undo(),
}


def on_each_step(set_attribute, callback):
    def wrap(function):
        return lambda *arguments, **options: (callback(), function(*arguments, **options))[1]

    for name in STEPS:
        set_attribute(os, name, wrap(getattr(os, name)))


def _run(root, operation, fatal_step):
    brain, steps = Brain.open(root), itertools.count(1)
    on_each_step(setattr, lambda: next(steps) == fatal_step and os.kill(os.getpid(), signal.SIGKILL))
    OPERATIONS[operation](brain)


if __name__ == "__main__":
    # Imported once, not in each child.
    import mkdocs_wikibrain.edit.writer
    import mkdocs_wikibrain.wiki.links.graph_analysis  # noqa: F401

    for step in itertools.count(1):
        copy = shutil.copytree(sys.argv[1], f"{sys.argv[1]}-{step}")
        if not (child := os.fork()):
            _run(copy, sys.argv[2], step)
            os._exit(0)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            print(step)
            sys.exit(status)
