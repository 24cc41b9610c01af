"""The tools and routes of the operations, with arguments derived from the operations' own fields."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, cast

import msgspec
from msgspec.structs import FieldInfo

from ..brain import Brain
from ..edit.operations import model
from ..edit.operations.model import doc
from ..pages.meta.metadata import CONFIDENCE_WORDS
from .caller import Caller
from .tools import DryRun, Tool, Write, identify

# A name, a type and a default, as `msgspec.defstruct` takes them.
Field = tuple[str, Any, Any]

_PROPOSAL_FIELDS: list[Field] = [
    ("dry_run", DryRun, False),
    ("context", Annotated[str, doc("Why, for the reviewer")], ""),
    ("confidence", Annotated[float | None, doc("Yours, 0 to 1")], None),
]


def copy_fields(fields: Iterable[FieldInfo]) -> list[Field]:
    """Each field under the name that it has in JSON."""
    return [
        (each.encode_name, each.type, msgspec.field(default=each.default, default_factory=each.default_factory))  # type: ignore[call-overload]
        for each in fields
    ]


def add_fields(tool: type[Tool], fields: Iterable[Field], class_name: str = "", **attributes: Any) -> type[Tool]:
    """A subclass of the tool with more arguments. Of two fields with one name, the later counts."""
    namespace = {"__doc__": tool.__doc__, **attributes}
    derived = msgspec.defstruct(
        class_name or tool.__name__, fields, bases=(tool,), module=__name__, namespace=namespace, kw_only=True
    )
    return cast("type[Tool]", derived)


class OperationTool(Write):
    operation: ClassVar[str]

    def run(self, brain: Brain, caller: Caller) -> Any:
        if self.operation == "purge":
            return brain.delete(purge=True, **self.arguments(caller))
        return getattr(brain, self.operation)(**self.arguments(caller))


def _derive_tool(operation: type[model.Operation]) -> type[Tool]:
    name = operation.__name__.lower()
    return add_fields(
        OperationTool,
        copy_fields(operation.list_arguments()) + ([] if operation.for_people_only else _PROPOSAL_FIELDS),
        operation.__name__,
        __doc__=operation.__doc__,
        operation=name,
        overwrites=operation not in (model.Add, model.Confirm),
        name="" if operation.for_people_only else f"wiki_{name}",
        route=f"POST /api/{name}",
    )


class Ingest(Write):
    """Add a page, or extend the one with this title."""

    name = "wiki_ingest"
    route = "POST /api/ingest"

    def run(self, brain: Brain, caller: Caller) -> Any:
        page = msgspec.structs.asdict(self)
        pages = [msgspec.structs.asdict(each) for each in page.pop("pages")]
        options = {"dry_run": page.pop("dry_run"), "context": page.pop("context")} | identify(caller)
        # This tool's `confidence` is the page's. A reviewer is shown the same level as the author's.
        options["confidence"] = CONFIDENCE_WORDS.get(page["confidence"] or "")
        return brain.add_or_merge([page, *pages] if page["title"] or page["content"] else pages, **options)


def _derive_ingest_tool() -> type[Tool]:
    fields = copy_fields(model.Ingest.list_arguments())
    page: Any = msgspec.defstruct("IngestedPage", fields, module=__name__, forbid_unknown_fields=True)
    own: list[Field] = [
        # Optional, since `pages` may be given instead.
        *((name, kind, "") for name, kind, _ in fields if name in ("title", "content")),
        ("confidence", Annotated[Literal["high", "medium", "low", "uncertain"] | None, doc("The page's")], None),
        ("pages", Annotated[tuple[page, ...], doc("Several at once, all or none")], ()),
    ]
    return add_fields(Ingest, [*fields, *_PROPOSAL_FIELDS, *own])


OPERATION_TOOLS = (*map(_derive_tool, model.PUBLIC_OPERATIONS), _derive_ingest_tool())
