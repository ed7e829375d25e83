"""What an apply would do to each resource."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from konverge.model.data import canonical
from konverge.model.manifest import Key
from konverge.model.record import Declaration


class Action(StrEnum):
    CREATE = "create"
    ADOPT = "adopt"
    MOVE = "move"
    """It takes over the AWS resource of the manifest that was renamed to it."""
    UPDATE = "update"
    REPLACE = "replace"
    DELETE = "delete"
    ABANDON = "abandon"
    FORGET = "forget"
    """Its record goes, and there is nothing of ours in AWS."""
    RECORD = "record"
    """Its declaration changes, and AWS does not."""
    WAIT = "wait"
    """Something else has to happen first, and what follows cannot be told."""
    CONFLICT = "conflict"
    ERROR = "error"
    NONE = "none"


FAILURES = frozenset({Action.CONFLICT, Action.ERROR})
UPDATES = frozenset({Action.UPDATE, Action.ADOPT, Action.MOVE})
REMOVALS = frozenset({Action.DELETE, Action.ABANDON, Action.FORGET})
UNFORESEEN = FAILURES | {Action.WAIT}


@dataclass(frozen=True)
class FieldChange:
    """Its values are safe to show."""

    path: str
    before: Any
    after: Any
    secret: bool = False
    drift: bool = False
    """AWS moved, and the manifest did not."""
    forces: str | None = None
    """Why AWS cannot make it in place."""
    may_force: bool = False
    """Only AWS can tell whether it can be made in place."""
    unchanged: bool = False
    """The write carries it only because AWS needs it. It has no values."""


class Succession(NamedTuple):
    old_goes_first: bool
    old_is_kept: bool


@dataclass
class PlannedChange:
    key: Key
    declaration: Declaration
    action: Action = Action.NONE
    identifier: str | None = None
    scope: str | None = None
    """The account and region."""
    fields: list[FieldChange] = field(default_factory=list)
    drift: list[FieldChange] = field(default_factory=list)
    """Where AWS has moved, whether that is to be repaired, is only reported, or waits for a pause."""
    notes: list[str] = field(default_factory=list)
    because: list[Key] = field(default_factory=list)
    """What it refers to, and is to follow."""
    succession: Succession | None = None
    pruned: Sequence[str] = ()
    """The revisions that the update deregisters."""
    loses_data: bool = False
    data_unknown: bool = False
    """`loses_data` is only a precaution, since nobody has said whether the type holds any."""
    approval: str | None = None
    """Why it would wait for approval."""
    approval_id: str | None = None
    """What its `status.approval` would be then, provided that every value is known."""
    denied: bool = False
    """AWS denied the caller a read that the plan needed."""

    @property
    def is_repair(self) -> bool:
        changed = [each for each in self.fields if not each.unchanged]
        return self.action is Action.UPDATE and bool(changed) and all(each.drift for each in changed)

    def becomes(self, action: Action, note: str) -> None:
        self.action, self.notes = action, [*self.notes, note]


def digest_of(owner: str, planned_changes: Sequence[PlannedChange]) -> str | None:
    """Names exactly these changes to this deployment. None if some cannot be foreseen."""
    if any(each.action in UNFORESEEN for each in planned_changes):
        return None
    changes = [
        (
            *(each.key, each.declaration.source, each.declaration.manifest.to_json()),
            *(each.action, each.identifier, each.scope, each.succession, bool(each.approval)),
            [astuple(change) for change in each.fields],
            *each.pruned,
        )
        for each in sorted(planned_changes, key=lambda each: each.key)
        if each.action is not Action.NONE
    ]
    # Longer than other digests, since the author of a change could search for two that collide.
    return hashlib.sha256(canonical([owner, changes]).encode()).hexdigest()[:40]
