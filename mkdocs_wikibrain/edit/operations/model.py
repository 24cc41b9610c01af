"""The changes that can be asked for. They are data, so a proposal can store one and a reviewer can apply it later.

The tools and routes are derived from `PUBLIC_OPERATIONS`. A class's docstring and its fields' descriptions are shown to
models, and cost tokens in every conversation.
"""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field, structs

from ...pages.model import Brand


def doc(text: str) -> Meta:
    """A field's description, for its tool's schema."""
    return Meta(description=text)


PageName = Annotated[str, doc("Path or title")]
Reason = Annotated[str, doc("Why")]
ExpectedHash = Annotated[str | None, doc("wiki_read's sha256")]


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
    """Add a page. Any write may wait for review, and takes `dry_run`."""

    internal_fields: ClassVar[tuple[str, ...]] = ("page_confidence",)

    title: Annotated[str, doc("Page title")]
    content: Annotated[str, doc("Markdown body")]
    path: Annotated[str | None, doc("File or folder/; default by category")] = None
    category: Annotated[str | None, doc("Picks the folder")] = None
    tags: Annotated[tuple[str, ...], doc("Topics")] = ()
    sources: Annotated[tuple[str, ...], doc("URLs or paths")] = ()
    summary: Annotated[str, doc("One sentence")] = ""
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

    page: PageName
    content: Annotated[str, doc("New Markdown")]
    section: Annotated[str | None, doc("Only this heading")] = None
    append: Annotated[bool, doc("Add at the end")] = False
    expected_hash: ExpectedHash = None
    # In a proposal: the page as its author saw it, so that later edits can be merged with this one.
    base: str | None = None
    replace: Annotated[str | None, doc("Text that occurs once, for `content` to replace")] = None


class Confirm(_Operation, frozen=True):
    """Record that a page still holds."""

    page: PageName
    source: Annotated[str | None, doc("New evidence")] = None
    expected_hash: ExpectedHash = None


class Dispute(_Operation, frozen=True):
    """Label a page as reported to be wrong, until a person confirms or updates it."""

    page: str
    note: str = ""


class Approve(_Operation, frozen=True):
    """Set `explored: true` on a page. For people only."""

    for_people_only = True

    page: PageName
    expected_hash: ExpectedHash = None


class Move(_Operation, frozen=True):
    """Move a page to a new path, with its links."""

    page: PageName
    to: Annotated[str, doc("New path")]
    expected_hash: ExpectedHash = None


class Deprecate(_Operation, frozen=True):
    """Retire a page that no longer holds."""

    page: PageName
    reason: Reason
    expected_hash: ExpectedHash = None


class Delete(Deprecate, frozen=True):
    """Move a page to the archive."""

    reason: Reason = ""


class Purge(_Operation, frozen=True):
    """Remove a page and its prior versions for good. For people only."""

    for_people_only = True

    page: PageName
    expected_hash: ExpectedHash = None


class Supersede(_Operation, frozen=True):
    """Mark a page as replaced by another."""

    page: PageName
    by: Annotated[str, doc("The new page")]
    reason: Reason
    expected_hash: ExpectedHash = None


class Rebrand(_Operation, frozen=True):
    client: str | None
    brand: Brand


Operation = (
    (Add | Ingest | Extend | Keep)
    | (Update | Confirm | Dispute | Approve | Rebrand | Crosslink | Unlist)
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
