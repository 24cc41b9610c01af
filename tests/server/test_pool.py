"""Searches that a real worker process answers."""

import asyncio
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import NotFoundError
from mkdocs_wikibrain.server.caller import Caller
from mkdocs_wikibrain.server.pool import Pool
from mkdocs_wikibrain.server.tools import Context
from mkdocs_wikibrain.state.cache import code_version
from tests import support

PAGES = {
    "pool.md": "# Redis pool\n\nOne pool for each process.\n",
    "clients/acme/pool.md": "# Acme's Redis pool\n\nThe bakery has two.\n",
}
REQUEST = Context(task="size the Redis pool")


def answer_with_pid(brain, client):
    return os.getpid(), REQUEST.run_as_json(brain, Caller(client=client))


def test_a_worker_answers_as_the_server_does(make_wiki, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(support.ROOT))
    brain = Brain.open(make_wiki(PAGES, preset="open"))
    pool = Pool(brain, max_workers=1)

    def flood(client):
        work = partial(answer_with_pid, client=client)
        return asyncio.gather(*(pool.run(Context, work) for _ in range(10)), return_exceptions=True)

    async def check_answers(client=None):
        """Returns the workers that answered."""
        pids, answers = zip(*await flood(client), strict=True)
        assert set(answers) == {answer_with_pid(brain, client)[1]}
        return set(pids) - {os.getpid()}

    async def run():
        while not (workers := await check_answers()):
            await asyncio.sleep(0.1)
        assert await check_answers("acme") == workers
        brain.update("pool.md", "Twenty connections.", append=True)
        assert await check_answers() == workers
        assert {type(each) for each in await flood("globex")} == {NotFoundError}
        os.kill(workers.pop(), signal.SIGTERM)
        assert not await check_answers()

    asyncio.run(asyncio.wait_for(run(), 60))


@pytest.mark.parametrize("is_same_code", [True, False])
def test_a_worker_ends_quietly_without_its_server(make_wiki, is_same_code):
    arguments = [make_wiki(PAGES, preset="open"), "", str(code_version() if is_same_code else 0)]
    command = [sys.executable, "-m", "mkdocs_wikibrain.server.worker", *arguments]
    done = subprocess.run(command, input=b"", capture_output=True, timeout=60, check=True)
    assert (bool(done.stdout), done.stderr) == (is_same_code, b"")
