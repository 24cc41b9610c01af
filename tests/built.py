"""Reading a built or served site."""

import contextlib
import gzip
import json
from html.parser import HTMLParser

import httpx

from tests import support

MANIFEST = "injection-manifest.json"
MATERIAL = "theme: {name: material, font: false}\n"


def build(root, *flags, status=0):
    """Run the real `mkdocs build`, and return its log."""
    done = support.mkdocs(root, "build", *flags)
    assert done.returncode == status, done.stderr
    return done.stderr


def read(root, path):
    return (root / "site" / path).read_text(encoding="utf-8")


def manifest_of(root, folder="."):
    return json.loads(read(root, f"{folder}/{MANIFEST}"))


def paths_in(manifest):
    return [page["path"] for page in manifest["pages"]]


def traces(word, folder):
    """The files that have a word in their path or their bytes."""
    files = support.snapshot(folder)
    assert files
    return [
        path
        for path, data in files.items()
        if word.encode() in (path.encode() + (gzip.decompress(data) if path.endswith(".gz") else data)).lower()
    ]


@contextlib.contextmanager
def serve(root, *flags, host="127.0.0.1", program=support.MKDOCS):
    """Run the real `mkdocs serve`. Yields an HTTP client and the file that holds the log."""
    port = support.free_port()
    address = ["--dev-addr", f"{host}:{port}"]
    with (
        support.server([*program, "serve", *address, *flags], root, port) as log,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http,
    ):
        yield http, log


class Html(HTMLParser):
    """The words that a browser would show, and the addresses of links and images."""

    def __init__(self, html):
        super().__init__()
        self.addresses, self._pieces = [], []
        self.feed(html)
        self.close()
        self.text = " ".join("".join(self._pieces).split())

    def handle_data(self, data):
        self._pieces.append(data)

    def handle_starttag(self, tag, attrs):
        self._pieces.append(" " if tag in ("dt", "dd") else "")
        self.addresses += [value for key, value in attrs if (tag, key) in (("a", "href"), ("img", "src"))]
