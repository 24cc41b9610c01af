"""Reaching a wiki through its entry points, as real clients do."""

import contextlib
import functools
import http.server
import json
import os
import threading

import anyio
import httpx
import mcp
import pytest

from tests import support


@contextlib.contextmanager
def environment(cache):
    """For a fixture that outlasts one test, and so cannot use the suite's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WIKIBRAIN_TODAY", support.TODAY)
        patch.setenv("WIKIBRAIN_CACHE", str(cache))
        yield


@contextlib.contextmanager
def served(root, *flags):
    """Run the real `wikibrain serve`. Yields an HTTP client."""
    port = support.free_port()
    with (
        support.server([*support.WIKIBRAIN, "serve", "--port", str(port), *flags], root, port),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        yield client


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class _Files(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.requests.append(self.path)
        if host.token and self.headers["Authorization"] != f"Bearer {host.token}":
            self.send_error(401)
        elif host.redirect:
            self.send_response(302)
            self.send_header("Location", host.redirect)
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def static_host(folder):
    """Python's own file server. It notes `requests`, and can be given a `token` to ask for or a `redirect`."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Files, directory=folder)) as host:
        host.requests, host.token, host.redirect = [], None, None
        host.url = f"http://127.0.0.1:{host.server_port}/"
        threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


def mcp_on_stdio(root, *flags):
    command, *arguments = support.WIKIBRAIN
    return mcp.StdioServerParameters(command=command, args=[*arguments, "mcp", *flags], cwd=root, env=dict(os.environ))


@contextlib.asynccontextmanager
async def mcp_over_http(http, token=None, query=""):
    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    async with (
        httpx2.AsyncClient(headers=bearer(token) if token else {}, timeout=60, trust_env=False) as client,
        streamable_http_client(f"{http.base_url.join('/mcp')}{query}", http_client=client) as streams,
    ):
        yield streams


def mcp_session(transport, *steps):
    """The tools, and the answer to each (tool, arguments). A step that is a function runs between two calls."""

    async def talk():
        async with mcp.Client(transport) as client:
            answers = []
            for step in steps:
                if callable(step):
                    step()
                else:
                    result = await client.call_tool(*step)
                    answers.append("ERROR " * result.is_error + "".join(each.text for each in result.content))
            return (await client.list_tools()).tools, answers

    return anyio.run(talk)


def hook(root, event, *flags, session="one", **fields):
    """The context that the real hook adds for an event."""
    data = json.dumps({"hook_event_name": event, "session_id": session, "cwd": str(root), **fields})
    if not (output := support.wikibrain(root, "hook", *flags, stdin=data).stdout):
        return ""
    answer = json.loads(output)["hookSpecificOutput"]
    assert answer["hookEventName"] == event
    return answer["additionalContext"]
