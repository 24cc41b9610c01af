"""A published site, copied into the cache so that the same engine can run on it.

Nothing in a manifest or a mirror is trusted: no request leaves the site, and no file leaves the copy's folder.
"""

import contextlib
import datetime
import hashlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

import httpx
import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from ...errors import ForbiddenError, NotFoundError, WikibrainError
from ...pages.text import one_line
from ...settings.project import Project, cache_dir_for
from ...settings.site import Site
from ...settings.validation import parse_settings
from ...state.cache import read_cache, write_cache
from ...state.files import write_atomically
from ...state.mirror import MAX_BYTES, SHARED_SETTINGS, Mirror, unpack_mirror
from ..layout import MANIFEST_NAME, MARKDOWN_SUFFIXES

_SECONDS = 10
_UNSAFE = re.compile(r"(?:^|/)[./]|[\\\x00-\x1f]|^[A-Za-z]:")
_DISGUISED = re.compile(r"%2e|%2f|%5c|\\|(?:^|/)\.\.", re.I)


class _Unreachable(Exception):
    pass


class _Manifest(Struct):
    format: int
    mirror: str
    mirror_sha256: str


class _Copy(Struct):
    manifest_url: str
    etag: str
    mirror_sha256: str
    settings: dict[str, Any]
    dates: dict[str, datetime.date]
    sizes: dict[str, int]
    languages: tuple[str, ...] = ()
    notes: dict[str, list[tuple[str, int, str]]] = {}


class RemoteSite:
    def __init__(self, url: str, token: str | None, patience: float | None = None) -> None:
        """`patience` is how many seconds to wait for the site, or for another process, when there is a copy."""
        self._patience = patience
        try:
            parts = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise WikibrainError(f"the wiki's URL is not valid: {error}") from None
        if token and not re.fullmatch(r"[!-~]+", token):
            raise WikibrainError("the token holds a space or a character that no header can; check how it was copied")
        if parts.userinfo:
            raise WikibrainError("the wiki's URL holds a password; give a bearer token with --token or WIKIBRAIN_TOKEN")
        self.url = str(parts.copy_with(query=None, fragment=None)).removesuffix(MANIFEST_NAME).rstrip("/") + "/"
        self._token = token or ""
        # By client: why its cached copy is being used in place of the site.
        self.notices: dict[str | None, str] = {}

    def project(self, client: str | None) -> Project:
        """Bring the copy of one scope up to date."""
        # Another token may see other pages, so it has a copy of its own.
        root = cache_dir_for(repr((self.url, self._token, client))) / "mirror"
        root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._locked(root) as is_locked:
            copy = read_cache(root / "copy", _Copy)
            copy = copy if copy and _is_whole(root / "docs", copy) else None
            self.notices.pop(client, None)
            try:
                if not is_locked:
                    raise _Unreachable("another process is still fetching it")
                copy = self._sync(root, client, copy)
            except _Unreachable as error:
                if copy is None:
                    raise WikibrainError(
                        f"{self.url} cannot be reached ({error}), and there is no mirror of it yet"
                    ) from None
                self.notices[client] = f"{self.url} cannot be reached ({error}); answering from the local mirror"
        settings, site = parse_settings(copy.settings, root), Site(languages=copy.languages)
        return Project(root, root / "docs", settings, site, known_dates=copy.dates, known_notes=copy.notes)

    @contextlib.contextmanager
    def _locked(self, root: Path) -> Iterator[bool]:
        lock = FileLock(root.with_suffix(".lock"))
        with contextlib.suppress(Timeout):
            lock.acquire(self._patience)
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def _sync(self, root: Path, client: str | None, copy: _Copy | None) -> _Copy:
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        with httpx.Client(headers=headers, timeout=(copy and self._patience) or _SECONDS) as http:
            url = copy.manifest_url if copy else self._find_manifest_url(client, "clients")
            answer = self._get(http, url, copy.etag if copy else "")
            if answer is None and client and not copy:
                url = self._find_manifest_url(client, self.project(None).settings.folders.clients)
                answer = self._get(http, url)
            if answer is None:
                shutil.rmtree(root, ignore_errors=True)
                what = (
                    f'publishes no client "{one_line(client)}"'
                    if client
                    else f"has no {MANIFEST_NAME}; is it a wikibrain site?"
                )
                raise NotFoundError(f"{self.url} {what}")
            body, etag = answer
            if copy and not body:
                return copy
            manifest = self._parse_manifest(url, body)
            if copy is None or copy.mirror_sha256 != manifest.mirror_sha256:
                packed, _ = self._get(http, self._join_url(url, manifest.mirror)) or (b"", "")
                if hashlib.sha256(packed).hexdigest() != manifest.mirror_sha256:
                    raise _Unreachable("its mirror does not match its manifest, as during a deploy")
                copy = self._unpack(root, packed)
        copy.manifest_url, copy.etag, copy.mirror_sha256 = url, etag, manifest.mirror_sha256
        write_cache(root / "copy", copy)
        return copy

    def _find_manifest_url(self, client: str | None, clients_folder: str) -> str:
        if client and ("/" in client or _UNSAFE.search(client)):
            raise NotFoundError(f'there is no client "{one_line(client, 60)}"')
        return self.url + (quote(f"{clients_folder}/{client}/") if client else "") + MANIFEST_NAME

    def _parse_manifest(self, url: str, body: bytes) -> _Manifest:
        try:
            manifest = msgspec.json.decode(body, type=_Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise _Unreachable(f"{url} is not an injection manifest: {error}") from None
        if manifest.format != 1:
            raise WikibrainError(f"{url} is in format {manifest.format}, from a newer wikibrain; upgrade wikibrain")
        return manifest

    def _join_url(self, base: str, address: str) -> str:
        """An address that the site gave, if it stays inside the site."""
        with contextlib.suppress(ValueError):
            url = urljoin(base, address)
            if url.startswith(self.url) and not _DISGUISED.search(url.removeprefix(self.url)):
                return url
        raise WikibrainError(
            f"{self.url} points to {one_line(address, 200)}, outside itself; name the site by its final address"
        )

    def _get(self, http: httpx.Client, url: str, etag: str = "") -> tuple[bytes, str] | None:
        """The body, empty if it still has that ETag, and its ETag. None if there is nothing there."""
        for _ in range(5):
            try:
                with http.stream("GET", url, headers={"If-None-Match": etag} if etag else {}) as response:
                    if not response.has_redirect_location:
                        return self._read_body(response)
                    url = self._join_url(url, response.headers["location"])
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise _Unreachable(one_line(str(error)) or type(error).__name__) from None
        raise _Unreachable("too many redirects")

    def _read_body(self, response: httpx.Response) -> tuple[bytes, str] | None:
        if response.status_code in (401, 403):
            raise ForbiddenError(
                f"{self.url} answered {response.status_code}; give a valid token with --token or WIKIBRAIN_TOKEN"
            )
        if response.status_code in (404, 410):
            return None
        if response.status_code not in (200, 304):
            raise _Unreachable(f"status {response.status_code}")
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_BYTES // 4:
                raise WikibrainError(f"{response.url} is past the limit of 256 MB")
        if response.status_code == 200 and not body:
            raise _Unreachable("an empty answer")
        return bytes(body), response.headers.get("etag", "")

    def _unpack(self, root: Path, packed: bytes) -> _Copy:
        try:
            mirror = unpack_mirror(packed)
            settings = _check_mirror(mirror, root)
        except WikibrainError as error:
            raise WikibrainError(f"{self.url}: {error}") from None
        docs = root / "docs"
        docs.mkdir(parents=True, exist_ok=True)
        (root / "copy").unlink(missing_ok=True)
        for file in [file for file in docs.rglob("*") if file.is_file()]:
            if file.relative_to(docs).as_posix() not in mirror.pages:
                file.unlink()
        sizes = {}
        for path, text in mirror.pages.items():
            # Unchanged pages are left alone, so they are neither parsed nor indexed again.
            data, file = text.encode(), docs / path
            if not file.is_file() or file.read_bytes() != data:
                write_atomically(file, data)
            sizes[path] = len(data)
        return _Copy("", "", "", settings, mirror.dates, sizes, mirror.languages, mirror.notes)


def _check_mirror(mirror: Mirror, root: Path) -> dict[str, Any]:
    """The mirror's settings, once they and its paths are known to be harmless."""
    for path in mirror.pages:
        if _UNSAFE.search(path) or not path.endswith(MARKDOWN_SUFFIXES):
            raise WikibrainError(f'its mirror holds the unsafe path "{one_line(path, 200)}", so none of it is used')
    settings = {key: value for key, value in mirror.settings.items() if key in SHARED_SETTINGS}
    # As a string it would name a file on this machine.
    if not isinstance(settings.get("agents", {}), dict):
        raise WikibrainError("its mirror's agents are not a mapping")
    parse_settings(settings, root)
    return settings


def _is_whole(docs: Path, copy: _Copy) -> bool:
    try:
        return all((docs / path).stat().st_size == size for path, size in copy.sizes.items())
    except OSError:
        return False
