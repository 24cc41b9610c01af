"""The changes that can be asked for. They are data, so a proposal can store one and a reviewer can apply it later.

The tools and routes are derived from `PUBLIC_OPERATIONS`. A class's docstring and its fields' descriptions are shown to
models, and cost tokens in every conversation.
"""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field, structs

from ...pages.model import Brand

ExpectedHash = Annotated[str | None, Meta(description="wiki_read's sha256")]


class _Operation(
    Struct, frozen=True, tag_field="operation", tag=str.lower, omit_defaults=True, forbid_unknown_fields=True
):
    # Fields that are not arguments of the operation's tool, method or command.
    internal_fields: ClassVar[tuple[str, ...]] = ()
    # Such an operation has a route, but no MCP tool, and is never proposed.
    for_people_only: ClassVar[bool] = False

    @classmethod
    def list_arguments(cls) -> list[structs.FieldInfo]:
        return [each for each in structs.fields(cls) if each.name not in cls.internal_fields]

    @property
    def name(self) -> str:
        return type(self).__name__.lower()


class Add(_Operation, frozen=True):
    """Add a page. Categories: architecture, decision, pattern, debugging, environment, session-log, reference,
    convention. A write may wait for review: say why in `context`. Any write takes `dry_run`, to show its diff."""

    internal_fields = ("page_confidence",)

    title: str
    content: str
    path: str | None = None
    category: str | None = None
    tags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    summary: str = ""
    # For the page's frontmatter. How sure a proposal's author is belongs to the request, not to the operation.
    page_confidence: str | None = field(default=None, name="confidence")


class Ingest(Add, frozen=True):
    """Like Add, but where the page exists it is extended."""

    internal_fields = ()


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
    """Replace a page's body or one section, or append to it."""

    internal_fields = ("base",)

    page: str
    content: str
    section: str | None = None
    append: bool = False
    expected_hash: ExpectedHash = None
    # In a proposal: the page as its author saw it, so that later edits can be merged with this one.
    base: str | None = None
    replace: Annotated[str | None, Meta(description="Text that occurs once, for `content` to replace")] = None


class Confirm(_Operation, frozen=True):
    """Record that a page still holds."""

    page: str
    source: str | None = None
    expected_hash: ExpectedHash = None


class Approve(_Operation, frozen=True):
    """Set `explored: true` on a page. For people only."""

    for_people_only = True

    page: str
    expected_hash: ExpectedHash = None


class Move(_Operation, frozen=True):
    """Move a page to a new path, with its links."""

    page: str
    to: str
    expected_hash: ExpectedHash = None


class Deprecate(_Operation, frozen=True):
    """Retire a page that no longer holds."""

    page: str
    reason: str
    expected_hash: ExpectedHash = None


class Delete(Deprecate, frozen=True):
    """Move a page to the archive."""

    reason: str = ""


class Purge(_Operation, frozen=True):
    """Remove a page and its prior versions for good. For people only."""

    for_people_only = True

    page: str
    expected_hash: ExpectedHash = None


class Supersede(_Operation, frozen=True):
    """Mark a page as replaced by another."""

    page: str
    by: str
    reason: str
    expected_hash: ExpectedHash = None


class Rebrand(_Operation, frozen=True):
    client: str | None
    brand: Brand


Operation = (
    (Add | Ingest | Extend | Keep)
    | (Update | Confirm | Approve | Rebrand | Crosslink | Unlist)
    | (Move | Deprecate | Delete | Purge | Supersede)
)

# Each is asked for directly, and has a route, a `Brain` method and a command.
PUBLIC_OPERATIONS: tuple[type[Operation], ...] = (
    Add,
    Update,
    Confirm,
    Move,
    Supersede,
    Deprecate,
    Delete,
    Approve,
    Purge,
)
