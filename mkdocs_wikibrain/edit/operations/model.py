"""The changes that can be asked for. They are data, so a proposal can store one and a reviewer can apply it later."""

from msgspec import Struct

from ...pages.model import Brand


class _Operation(
    Struct, frozen=True, tag_field="operation", tag=str.lower, omit_defaults=True, forbid_unknown_fields=True
):
    @property
    def name(self) -> str:
        return type(self).__name__.lower()


class Add(_Operation, frozen=True):
    title: str
    content: str
    path: str | None = None
    category: str | None = None
    tags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    summary: str = ""
    confidence: str | None = None


class Ingest(Add, frozen=True):
    """Like Add, but where the page exists it is extended."""


class Extend(Add, frozen=True):
    """Add `addition` to the page at `path`; or, if there is none by then, make it with `content`."""

    addition: str = ""
    section: str | None = None
    # For a page that is a list: how many of its last items to keep.
    keep: int | None = None


class Keep(_Operation, frozen=True):
    """Put a copy of a source into raw/."""

    path: str
    text: str


class Crosslink(_Operation, frozen=True):
    page: str
    to: str


class Unlist(_Operation, frozen=True):
    page: str
    child: str


class Update(_Operation, frozen=True):
    page: str
    content: str
    section: str | None = None
    append: bool = False
    expected_hash: str | None = None
    # In a proposal: the page as its author saw it, so that later edits can be merged with this one.
    base: str | None = None
    # The one piece of text that `content` takes the place of.
    replace: str | None = None


class Confirm(_Operation, frozen=True):
    page: str
    source: str | None = None
    expected_hash: str | None = None


class Approve(_Operation, frozen=True):
    page: str
    expected_hash: str | None = None


class Move(_Operation, frozen=True):
    page: str
    to: str
    expected_hash: str | None = None


class Deprecate(_Operation, frozen=True):
    page: str
    reason: str
    expected_hash: str | None = None


class Delete(Deprecate, frozen=True):
    pass


class Purge(_Operation, frozen=True):
    page: str
    expected_hash: str | None = None


class Supersede(_Operation, frozen=True):
    page: str
    by: str
    reason: str
    expected_hash: str | None = None


class Rebrand(_Operation, frozen=True):
    client: str | None
    brand: Brand


Operation = (
    (Add | Ingest | Extend | Keep)
    | (Update | Confirm | Approve | Rebrand | Crosslink | Unlist)
    | (Move | Deprecate | Delete | Purge | Supersede)
)
