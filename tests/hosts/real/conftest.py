import shutil
import subprocess

import pytest

from tests import support
from tests.hosts.real.model import ScriptedModel
from tests.hosts.real.programs import PROGRAMS


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()


@pytest.fixture(params=PROGRAMS)
def host(request, tmp_path, model):
    return PROGRAMS[request.param](tmp_path / "home", model)


@pytest.fixture
def connected(host, tmp_path):
    """connected(pages, *options) gives a teammate's clone of a repository that was connected somewhere else.

    Its wiki is in `wiki/`, and the host trusts it.
    """

    def make(pages, *options):
        origin, clone = tmp_path / "origin", tmp_path / "the clone"
        support.write_wiki(origin / "wiki", support.LAYERS | pages)
        support.write_files(origin, {"src/app.py": "", "migrations/001.sql": "select 1;\n"})
        subprocess.run(["git", "init", "-q", origin], check=True)
        host.wikibrain(origin / "src", "connect", host.name, "--wiki", "../wiki", *options)
        host.execute(["git", "add", "."], origin)
        host.execute(["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-qm", "Add"], origin)
        host.execute(["git", "clone", "-q", origin, clone], tmp_path)
        shutil.rmtree(origin)
        host.wikibrain(clone, "index", "--wiki", "wiki")
        host.trust(clone)
        return clone

    return make
