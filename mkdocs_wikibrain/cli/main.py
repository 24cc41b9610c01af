"""The `wikibrain` command. The hook runs on every tool call, so it is reached before anything slow is imported."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    # A short run makes next to no cyclic garbage, and looking for it is slow. Servers turn this back on.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    status = _run(sys.argv[1:])
    # Skips the garbage collection at exit, which would walk every page of the wiki.
    gc.freeze()
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["hook"] and (options := _read_hook_options(arguments[1:])) is not None:
        from ..hosts.hook import run_hook

        run_hook(options)
        _exit_at_once()
    from .group import run

    return run()


def _exit_at_once() -> None:
    """The host waits for the process to end, so skip taking the interpreter apart."""
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (OSError, AttributeError):  # the host has closed it
            continue
    os._exit(0)


def _read_hook_options(arguments: list[str]) -> dict[str, str | None] | None:
    """None for anything but the hook's plain options, which is left to click."""
    options: dict[str, str | None] = dict.fromkeys(("wiki", "preset", "token", "agent", "client"))
    words = iter(arguments)
    for word in words:
        flag, equals, attached = word.partition("=")
        value = attached if equals else next(words, None)
        if not flag.startswith("--") or flag[2:] not in options or value is None:
            return None
        options[flag[2:]] = value
    return options


def __getattr__(name: str) -> object:
    if name == "wikibrain":
        from .group import wikibrain

        return wikibrain
    raise AttributeError(name)
