"""What is known about a page from its own text. Offsets count characters of the normalised text."""

import datetime
from functools import cached_property
from typing import Any, Literal

import msgspec
from msgspec import Struct

Status = Literal["current", "draft", "deprecated", "superseded"]
Priority = Literal["high", "medium", "low"]
# "meta" is a plain path or name in frontmatter; "definition" is the `[label]: target` of a reference link.
LinkKind = Literal["markdown", "image", "reference", "definition", "html", "wiki", "embed", "meta"]
ReferenceKind = Literal["path", "identifier", "target", "value"]

RELATIONS = ("depends-on", "supersedes", "extends", "inspired-by", "contradicts")


class Link(Struct, frozen=True, array_like=True, gc=False):
    target: str
    kind: LinkKind
    line: int
    start: int
    end: int
    target_start: int
    target_end: int
    label: str = ""
    # One of RELATIONS, "superseded-by", "source", "redirect", or nothing.
    rel: str = ""
    in_frontmatter: bool = False
    # The author shows that the target is retired: struck through, or followed by "(retired)".
    historical: bool = False


class Heading(Struct, frozen=True, array_like=True, gc=False):
    level: int
    text: str
    line: int
    start: int
    end: int
    explicit_id: str = ""
    # The text with its attribute list, which is what a site without `attr_list` makes the anchor of.
    full_text: str = ""


class Fault(Struct, frozen=True, array_like=True, gc=False):
    """Something wrong in the text itself. Whether it is a finding depends on the settings."""

    rule: str
    line: int
    message: str
    # What to write in place of `wrong` on that line, where there is one right answer.
    wrong: str = ""
    right: str = ""
    # Tells this fault from others with the same message, wherever its line moves to.
    mark: str = ""
    # The text may well be as its author meant.
    is_doubtful: bool = False


class Trigger(Struct, frozen=True, omit_defaults=True, gc=False):
    """When a page, or one section or pitfall of it, applies."""

    always: bool = False
    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    prompts: tuple[str, ...] = ()
    stop: bool = False
    # Where it is written.
    line: int = 0
    # The first and last line of the part that it gives, or None for the whole page.
    span: tuple[int, int] | None = None

    @property
    def patterns(self) -> dict[str, tuple[str, ...]]:
        kinds = {"files": self.files, "commands": self.commands, "errors": self.errors, "prompts": self.prompts}
        return {kind: patterns for kind, patterns in kinds.items() if patterns}


class FileRule(Struct, frozen=True, array_like=True, gc=False):
    """A rule or pitfall that names files: the names as written, and its first and last line."""

    files: tuple[str, ...]
    span: tuple[int, int]


class Meta(Struct, frozen=True, omit_defaults=True, gc=False):
    title: str = ""
    summary: str = ""
    owner: str = ""
    layer: str = ""
    domain: str = ""
    category: str = ""
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()
    human: bool = False
    status: Status = "current"
    # Marked `format: prose`: exempt from the format rules, and still to convert.
    prose: bool = False
    # It says that it is the site's home page.
    is_home: bool = False
    # An architecture decision record.
    is_decision: bool = False
    # Retired without ever having been in force.
    is_rejected: bool = False
    priority: Priority = "medium"
    updated: datetime.date | None = None
    confirmed: datetime.date | None = None
    created: datetime.date | None = None
    stale_after: datetime.date | None = None
    stale_after_days: int | None = None
    sources: int = 0
    confidence: float | None = None
    corroborations: int = 0
    explored: bool | None = None
    retired_because: str = ""
    # The date and note of an accepted report that the page is wrong.
    reported_wrong: str = ""
    redirect: bool = False
    # The derived summary that the file holds, if the body has changed since. `summary` is then the current one.
    outdated_summary: str | None = None
    triggers: tuple[Trigger, ...] = ()
    file_rules: tuple[FileRule, ...] = ()

    @property
    def is_always_on(self) -> bool:
        return any(trigger.always for trigger in self.triggers)


class Brand(Struct, frozen=True, forbid_unknown_fields=True):
    voice_rules: tuple[str, ...] = ()
    banned_phrases: tuple[str, ...] = ()
    banned_words: tuple[str, ...] = ()
    positioning: str = ""
    icp_summary: str = ""
    banned_competitors_to_mention: tuple[str, ...] = ()
    house_style_examples: tuple[str, ...] = ()
    updated_at: str = ""
    updated_by: str = ""


class Claim(Struct, frozen=True, array_like=True, gc=False):
    # A heading and a key, on a line each.
    topic: str
    value: str
    line: int


class Reference(Struct, frozen=True, array_like=True, gc=False):
    """Something that a page may name in a repository."""

    kind: ReferenceKind
    # As it is written.
    text: str
    line: int
    # The path, identifier or target alone, or the name that is given a value.
    name: str
    # The value; a target's tool (make, npm or just); or the file that holds a described identifier.
    detail: str = ""
    # Listed under `describes:`.
    described: bool = False
    # A link's target. `name` is then from the repository's root.
    linked: bool = False


class OptOut(Struct, frozen=True, array_like=True, gc=False):
    rule: str  # or "all"
    line: int  # 0 for the whole page


class Body(Struct, frozen=True, array_like=True, dict=True):
    packed_links: bytes = b"\x90"
    packed_headings: bytes = b"\x90"
    html_ids: tuple[str, ...] = ()
    block_ids: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    opt_outs: tuple[OptOut, ...] = ()
    # The line on which each of Meta's fields is written.
    meta_lines: dict[str, int] = {}
    sketch: bytes = b""
    brand: Brand | None = None
    # (line, path) of each file that another extension or plugin is told to paste in.
    includes: tuple[tuple[int, str], ...] = ()
    # (line, label) of each content tab.
    tabs: tuple[tuple[int, str], ...] = ()
    # Whether the build adds content or headings, so that the page has anchors that its text does not show.
    is_partly_generated: bool = False
    claims: tuple[Claim, ...] = ()
    is_checkable: bool = False
    prose_size: int = 0
    # The starts and ends, in turn, of frontmatter, code and links, packed as unsigned ints.
    not_prose: bytes = b""
    # Whether it holds hidden markup, invisible text or a merge conflict.
    has_unseen: bool = False
    # The fingerprints of its sentences.
    statements: bytes = b""
    packed_references: bytes = b"\x90"

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        return _decode_references(self.packed_references)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return _decode_links(self.packed_links)

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        return _decode_headings(self.packed_headings)


_decode_links = msgspec.msgpack.Decoder(tuple[Link, ...]).decode
_decode_headings = msgspec.msgpack.Decoder(tuple[Heading, ...]).decode
_decode_references = msgspec.msgpack.Decoder(tuple[Reference, ...]).decode
_decode_body = msgspec.msgpack.Decoder(Body).decode


class Page(Struct, frozen=True, array_like=True, dict=True):
    """A parsed page. Most requests need only `meta`, so the rest is unpacked on first use."""

    path: str
    sha256: str
    size: int
    meta: Meta
    # The links that carry a type: they decide what is superseded and what a page depends on.
    relations: tuple[Link, ...]
    readable: bool
    # Empty for a page from the cache: then `fetch_body`, given the page, returns it.
    packed_body: bytes
    fetch_body: Any = None

    @cached_property
    def body(self) -> Body:
        return _decode_body(self.packed_body or self.fetch_body(self))

    def line_of(self, meta_field: str) -> int:
        return self.body.meta_lines.get(meta_field, 1)

    def opts_out(self, rule: str, line: int) -> bool:
        return any(OptOut(name, at) in self._opt_outs for name in (rule, "all") for at in (0, line))

    @cached_property
    def _opt_outs(self) -> frozenset[OptOut]:
        return frozenset(self.body.opt_outs)
