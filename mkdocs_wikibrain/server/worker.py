"""A process that opens the server's wiki and runs searches for it. It ends when its pipe closes."""

import asyncio
import contextlib
import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import Any
from weakref import ref

from ..brain import Brain
from ..brain.snapshot import get_snapshot
from ..errors import WikibrainError
from ..state.cache import code_version
from ..wiki.wiki import Wiki
from . import tools  # noqa: F401  # imported now, so that the first request does not wait for it

_IDLE_SECONDS = 300
# A worker also reloads this often, as it may have read an edit that was undone before the server saw it.
_REFRESH_SECONDS = 5
_LENGTH_BYTES = 8


class Worker:
    """The server's end of the pipe. A request may be sent before the last is answered."""

    def __init__(self, brain: Brain, process: asyncio.subprocess.Process) -> None:
        assert process.stdin
        assert process.stdout
        self._brain, self._process, self._requests, self._replies = brain, process, process.stdin, process.stdout
        self._pending: deque[asyncio.Future[Any]] = deque()
        self._seen: ref[Wiki] | None = None
        self._refreshed = 0.0

    @classmethod
    async def start(cls, brain: Brain, preset: str | None) -> "Worker":
        arguments = [str(brain.config_file or brain.docs_dir), preset or "", str(code_version())]
        pipe = asyncio.subprocess.PIPE
        # With -P no file in the working folder can stand in for a module.
        command = [sys.executable, "-P", "-m", __name__, *arguments]
        return cls(brain, await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe))

    @property
    def load(self) -> int:
        return len(self._pending)

    def ask(self, work: Callable[[Brain], Any]) -> "asyncio.Future[Any]":
        """The result, from a wiki at least as new as the server's; or None if the worker fails to give one."""
        wiki, now = ref(get_snapshot(self._brain)), time.monotonic()
        if is_behind := wiki != self._seen or now > self._refreshed + _REFRESH_SECONDS:
            self._seen, self._refreshed = wiki, now
        self._requests.write(_pack((is_behind, work)))
        self._pending.append(asyncio.get_running_loop().create_future())
        return self._pending[-1]

    async def listen(self, on_ready: Callable[[], None]) -> None:
        """Hand out the replies until the process ends, or has given none for some minutes."""
        with contextlib.suppress(EOFError, TimeoutError):
            await self._receive()
            on_ready()
            while True:
                self._resolve(await self._receive())

    async def close(self) -> None:
        while self._pending:
            self._resolve(None)
        # At the end of its output it is exiting already, and a kill would race with asyncio to reap it.
        if not self._replies.at_eof():
            with contextlib.suppress(ProcessLookupError):
                self._process.kill()
        await self._process.communicate()

    async def _receive(self) -> Any:
        async with asyncio.timeout(_IDLE_SECONDS):
            length = int.from_bytes(await self._replies.readexactly(_LENGTH_BYTES))
            return pickle.loads(await self._replies.readexactly(length))

    def _resolve(self, result: Any) -> None:
        if not (future := self._pending.popleft()).cancelled():
            future.set_result(result)


def _pack(value: Any) -> bytes:
    data = pickle.dumps(value)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def _answer_requests(wiki: str, preset: str) -> None:
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies, open(os.devnull, "r+b") as nothing:
        # Neither git nor a stray print may touch the pipes.
        for standard in (0, 1):
            os.dup2(nothing.fileno(), standard)
        brain, result = Brain.open(wiki, preset or None), None
        brain.build_index()
        # Only a write clears a notice, and a worker never writes. So it ends, or would repeat the notice for ever.
        while not brain.notices:
            replies.write(_pack(result))
            replies.flush()
            if not requests.read(_LENGTH_BYTES):
                return
            is_behind, work = pickle.load(requests)
            if is_behind:
                brain.refresh()
            try:
                result = work(brain)
            except Exception:
                result = None


if __name__ == "__main__":
    # Ctrl-C reaches the server's children too. They end without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # After an upgrade, the code on the disk is no longer the server's.
    if sys.argv[3] == str(code_version()):
        # The server meets the same errors, and reports them.
        with contextlib.suppress(WikibrainError, OSError, EOFError, pickle.UnpicklingError):
            _answer_requests(*sys.argv[1:3])
