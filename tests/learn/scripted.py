"""A server on loopback that answers from a script: as a model, as a webhook, or as the host of a source."""

import contextlib
import http.server
import json
import threading
from typing import NamedTuple

from mkdocs.commands.build import build
from mkdocs.config import load_config

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.scaffold.init import init_wiki
from tests import support

PRESETS = ("agentic", "compiled", "fractal", "open")
SILENCE = object()


class Raw(NamedTuple):
    """An HTTP response as it is. Anything else in a script is what a model says."""

    status: int = 200
    body: bytes = b"{}"
    type: str = "application/json"
    length: int | None = None


def completion(said, finish="stop"):
    message = {"role": "assistant", "content": said if isinstance(said, str) else json.dumps(said)}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted"}
    body["choices"] = [{"index": 0, "message": message, "finish_reason": finish}]
    body["usage"] = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    return Raw(body=json.dumps(body).encode())


def refusal(status, message="no", code=None):
    return Raw(status, json.dumps({"error": {"message": message, "code": code}}).encode())


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"] or 0))
        server.requests.append({"path": self.path, "headers": self.headers, **json.loads(body or "{}")})
        step = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        step = step(server.requests[-1]) if callable(step) else step
        if step is SILENCE:
            server.closing.wait()
            return
        raw = step if isinstance(step, Raw) else completion(step)
        self.send_response(raw.status)
        self.send_header("Content-Type", raw.type)
        self.send_header("Content-Length", str(raw.length or len(raw.body)))
        self.end_headers()
        self.wfile.write(raw.body)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


class _Server(http.server.ThreadingHTTPServer):
    def says(self, *script):
        """One step for each request; the last is repeated. A function is called with the request."""
        self.script = list(script)

    def model(self, name="scripted", **more):
        return {"name": name, "url": f"{self.url}/v1", **more}

    @property
    def prompts(self):
        return [each["messages"][-1]["content"] for each in self.requests if "messages" in each]


@contextlib.contextmanager
def scripted():
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.closing = [Raw()], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def started(tmp_path, preset, pages=(), **options):
    init_wiki(root := tmp_path / "wiki", preset)
    support.write_files(root / "docs", dict(pages))
    support.configure(root, **options)
    return root, Brain.open(root)


def accept_all(brain):
    return [brain.accept(each.id).path for each in brain.proposals()]


def build_strictly(root):
    build(load_config(str(root / "mkdocs.yml"), strict=True))
