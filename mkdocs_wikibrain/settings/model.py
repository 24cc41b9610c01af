"""Every setting, with its type and default. docs/settings.md describes each one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Severity = Literal["error", "warning", "info"]
Level = Literal["error", "warning", "info", "off"]
Layer = Literal["company", "development", "clients"]
FailOn = Literal["error", "warning", "never"]
Language = Literal[
    "none", "arabic", "danish", "dutch", "english", "finnish", "french", "german", "greek", "hungarian", "italian",
    "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish", "tamil", "turkish",
]  # fmt: skip
Positive = Annotated[int, Meta(gt=0)]
Rate = Annotated[float, Meta(ge=0, le=1)]
FolderName = Annotated[str, Meta(pattern=r"^[^/\\.][^/\\]*$")]


class Agent(Struct, frozen=True, forbid_unknown_fields=True):
    role: str = ""
    team: str = ""
    domains: tuple[str, ...] = ()
    clients: tuple[str, ...] = ()
    layers: tuple[Layer, ...] = ("company", "development")
    # Where it may write with no review, and where it may review others' proposals. Never in the company layer.
    write: tuple[Layer, ...] = ()
    review: tuple[Layer, ...] = ()

    def works_for(self, client: str) -> bool:
        return client in self.clients or self.clients == ("all",)


class Folders(Struct, frozen=True, forbid_unknown_fields=True):
    company: FolderName = "company"
    development: FolderName = "development"
    domains: FolderName = "domains"
    clients: FolderName = "clients"
    archive: FolderName = "archive"
    raw: FolderName = "raw"


class PathSettings(Struct, frozen=True, forbid_unknown_fields=True):
    rules: dict[str, Level] = {}
    stale_after_days: Positive | None = None
    versions_from: tuple[str, ...] = ()
    code: tuple[str, ...] | None = None


class Views(Struct, frozen=True, forbid_unknown_fields=True):
    strip: bool = True
    health: bool = True
    graph: bool = True
    context: bool = True
    proposals: bool = True


class ModelSettings(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    # Of an OpenAI-compatible server. Without it, `name` is one that pydantic-ai knows.
    url: str = ""
    timeout: Annotated[float, Meta(gt=0)] = 120
    # The most text to hand it in one call. Instructions, related pages and the answer come on top.
    reads_tokens: Annotated[int, Meta(ge=200)] = 12_000


class SpendingCaps(Struct, frozen=True, forbid_unknown_fields=True):
    """In US dollars, or in tokens for a model whose price is not known. Each client has its own month."""

    per_operation: Annotated[float, Meta(ge=0)] = 0.15
    per_month: Annotated[float, Meta(ge=0)] = 20
    tokens_per_operation: Annotated[int, Meta(ge=0)] = 150_000
    tokens_per_month: Annotated[int, Meta(ge=0)] = 20_000_000


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    preset: str = "agentic"
    folders: Folders = field(default_factory=Folders)

    fail_on: FailOn = "error"
    rules: dict[str, Level] = {}
    rule_files: tuple[str, ...] = ()
    paths: dict[str, PathSettings] = {}
    baseline: str = ".wikibrain/baseline.json"
    stale_after_days: Positive = 90
    max_page_tokens: Positive = 10_000
    vague_tags: tuple[str, ...] = ("important", "see-also", "misc", "other", "general", "stuff", "info", "todo")
    generated: tuple[str, ...] = ()
    banned_phrases: tuple[str, ...] = ()
    versions_from: tuple[str, ...] = ()
    # None is the repository that holds the wiki.
    code: tuple[str, ...] | None = None
    retention_rate: Rate = 0.02
    retention_rates: dict[str, Rate] = {}

    publish_clients: tuple[str, ...] = ()
    views: Views = field(default_factory=Views)
    budget: Positive = 15_000
    hook_budget: Positive = 1_500
    relevance: Literal["strict", "normal", "loose"] = "normal"
    stale_pages: Literal["label", "skip"] = "label"
    language: Language = "english"
    synonyms: dict[str, tuple[str, ...]] = {}
    agents: dict[str, Agent] = {}
    work_types: dict[str, str] = {}

    keep_contact_details: bool = False
    history_megabytes: Positive = 20

    capture: bool = True
    model: tuple[ModelSettings, ...] = ()
    spending: SpendingCaps = field(default_factory=SpendingCaps)
    webhook: str = ""
    client_webhooks: dict[str, str] = {}

    def publishes(self, client: str) -> bool:
        return client in self.publish_clients or self.publish_clients == ("all",)
