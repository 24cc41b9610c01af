"""The server's bearer tokens. Only a hash of each is stored."""

import contextlib
import datetime
import hashlib
import os
import secrets
from pathlib import Path
from typing import Literal

from filelock import FileLock
from msgspec import Struct

from ..errors import NotFoundError, WikibrainError
from ..settings.project import Project, today
from .files import read_record, write_record
from .folder import state_folder


class Token(Struct, frozen=True):
    id: str
    kind: Literal["agent", "person"]
    name: str
    clients: tuple[str, ...]
    access: Literal["read", "write"]
    created: datetime.date


class _Tokens(Struct):
    format: int
    by_sha256: dict[str, Token]


class TokenStore:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._file: Path = project.state_dir / "tokens.json"
        # Outside the checkout, so that it outlasts `git clean`.
        self._marker = project.cache_dir / "had-tokens"

    @property
    def is_in_use(self) -> bool:
        """Stays true after the last token is revoked, so that the server still requires one."""
        try:
            self._file.lstat()
        except OSError as error:
            # If the file cannot be checked, assume that it exists.
            return not isinstance(error, FileNotFoundError | NotADirectoryError)
        return True

    def check_not_lost(self) -> None:
        """Raise if this wiki had tokens on this machine, and their file is gone."""
        if self.is_in_use:
            self._leave_marker()
        elif os.path.exists(self._marker):
            raise WikibrainError(
                f"{self._file} is gone; restore it or run `wikibrain token add`, "
                f"or delete {self._marker} to serve without tokens"
            )

    def all(self) -> list[Token]:
        return list(self._read().values())

    def find(self, secret: str) -> Token | None:
        return self._read().get(_hash_secret(secret))

    def add(
        self, kind: Literal["agent", "person"], name: str, clients: tuple[str, ...], write: bool
    ) -> tuple[Token, str]:
        """The token and its secret, which cannot be shown again."""
        secret = f"wkb_{secrets.token_urlsafe(32)}"
        token = Token(secrets.token_hex(4), kind, name, clients, "write" if write else "read", today())
        with self._lock():
            self._write(self._read() | {_hash_secret(secret): token})
        return token, secret

    def revoke(self, id_or_name: str) -> list[Token]:
        with self._lock():
            tokens = self._read()
            revoked = [token for token in tokens.values() if id_or_name in (token.id, token.name)]
            if not revoked:
                raise NotFoundError(f'there is no token "{id_or_name[:12]}"; see `wikibrain token list`')
            self._write({key: token for key, token in tokens.items() if token not in revoked})
        return revoked

    def _lock(self) -> FileLock:
        return FileLock(state_folder(self._project) / "tokens.lock")

    def _read(self) -> dict[str, Token]:
        return read_record(self._file, _Tokens).by_sha256 if self.is_in_use else {}

    def _write(self, tokens: dict[str, Token]) -> None:
        write_record(self._file, _Tokens(1, tokens), mode=0o600)
        self._leave_marker()

    def _leave_marker(self) -> None:
        with contextlib.suppress(OSError):
            self._marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._marker.touch()


def _hash_secret(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
