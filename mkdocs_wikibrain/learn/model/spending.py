"""The ledger of model spending. Each call first reserves its maximum cost."""

import contextlib
import datetime
import math
import os

import msgspec
from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from ...errors import WikibrainError
from ...settings.project import Project
from ...state.folder import now, state_folder


class OverCapError(WikibrainError):
    pass


class Cost(Struct, frozen=True):
    """A call counts in dollars if its model's price is known, and else in tokens."""

    dollars: float = 0.0
    tokens: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(round(self.dollars + other.dollars, 8), self.tokens + other.tokens)

    def __str__(self) -> str:
        amounts = {f"${self.dollars:.4f}": self.dollars, f"{self.tokens:,} tokens": self.tokens}
        return " and ".join(shown for shown, amount in amounts.items() if amount)


class Call(Struct, frozen=True):
    """A line of the ledger. A later line with the same id replaces an earlier one."""

    format: int
    id: str
    time: datetime.datetime
    operation: str
    client: str | None
    model: str
    cost: Cost


def spent_this_month(project: Project, client: str | None) -> Cost:
    file, calls = project.state_dir / "spending" / f"{now():%Y-%m}.jsonl", {}
    for line in file.read_bytes().splitlines() if file.exists() else ():
        # A full disk can leave half a line.
        with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
            call = msgspec.json.decode(line, type=Call)
            calls[call.id] = call
    return sum((call.cost for call in calls.values() if call.client == client), Cost())


class Account:
    """The calls of one operation."""

    def __init__(self, project: Project, operation: str, client: str | None) -> None:
        self._project, self._operation, self._client = project, operation, client
        self._costs: dict[str, Cost] = {}

    def share_of_cap(self, cost: Cost) -> float:
        """How much of one operation's cap a call would take. Above 1, it can never be made."""
        caps = self._project.settings.spending
        amount, cap = (cost.dollars, caps.per_operation) if cost.dollars else (cost.tokens, caps.tokens_per_operation)
        return amount / cap if cap else math.inf

    def reserve(self, model: str, max_cost: Cost) -> Call:
        caps, spent = self._project.settings.spending, sum(self._costs.values(), Cost())
        with FileLock(state_folder(self._project) / "spending.lock"):
            month = spent_this_month(self._project, self._client)
            _check_cap(spent, max_cost, Cost(caps.per_operation, caps.tokens_per_operation), "operation")
            _check_cap(month, max_cost, Cost(caps.per_month, caps.tokens_per_month), "month")
            call = Call(1, os.urandom(8).hex(), now(), self._operation, self._client, model, max_cost)
            self.settle(call, max_cost)
        return call

    def settle(self, call: Call, cost: Cost) -> None:
        self._costs[call.id] = cost
        with (state_folder(self._project, "spending") / f"{call.time:%Y-%m}.jsonl").open("ab", buffering=0) as file:
            file.write(msgspec.json.encode(replace(call, cost=cost)) + b"\n")


def _check_cap(spent: Cost, max_cost: Cost, cap: Cost, period: str) -> None:
    total = spent + max_cost
    if (max_cost.dollars and total.dollars > cap.dollars) or (max_cost.tokens and total.tokens > cap.tokens):
        shown, key = (f"${cap.dollars:g}", "per") if max_cost.dollars else (f"{cap.tokens:,} tokens", "tokens_per")
        raise OverCapError(
            f"the model was not called: up to {max_cost} more would pass the cap of {shown} for this {period} "
            f"(the setting spending.{key}_{period})"
        )
