"""What `decide` can answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from konverge.model.delta import Delta
from konverge.model.errors import Failure
from konverge.model.kind import Live, Target
from konverge.model.record import Record
from konverge.model.secret import HIDDEN
from konverge.model.state import PendingApproval, Reason
from konverge.model.text import some
from konverge.secrets.credentials import quoted
from konverge.secrets.seals import is_seal

MATCHES = "AWS matches the manifest"


@dataclass(frozen=True)
class Compared:
    """What a comparison with AWS found, where the resource is not Ready."""

    target: Target
    delta: Delta
    drifted: Sequence[str]
    """The paths that have changed outside konverge, and stay so."""
    stalled: Sequence[str] = ()
    """The paths that updates have failed to change."""


@dataclass(frozen=True)
class Idle:
    """Do nothing until something changes."""

    reason: Reason
    message: str
    approval: PendingApproval | None = None
    until: float | None = None
    """When it ends by itself."""
    compared: Compared | None = None
    why: str = ""
    """Why it needs approval, without the advice that `message` ends in."""


@dataclass(frozen=True)
class Synced:
    delta: Delta = field(default_factory=Delta)
    reported: Sequence[str] = ()
    """Paths that differ, and that the manifest says not to repair."""
    notices: Sequence[str] = ()

    @property
    def message(self) -> str:
        notes = [
            f"AWS differs in {some(self.reported)}, which is only reported" if self.reported else MATCHES
        ]
        if self.delta.uncleared:
            notes.append(
                f"AWS cannot clear {some(f'spec.{p}' for p in self.delta.uncleared)}, which stays as it was"
            )
        echoes = [(path, HIDDEN if is_seal(echo) else echo) for path, echo in self.delta.echoes.items()]
        if respelt := some(f"spec.{p} as {quoted(v, p)}" for p, v in echoes if v is not None):
            notes.append(f"AWS reports {respelt}")
        if unseen := some(f"spec.{p}" for p, v in echoes if v is None):
            notes.append(f"AWS accepted {unseen} but does not report it, so it is not compared")
        if self.delta.upgraded:
            notes.append(upgrade_note(self.delta))
        if self.delta.unsent:
            notes.append(unsent_note(self.delta.unsent))
        # Notices go first, since a long message is cut short.
        return ". ".join([*self.notices, *notes])


def upgrade_note(delta: Delta) -> str:
    values = some(f"spec.{path} to {quoted(value, path)}" for path, value in delta.upgraded.items())
    return f"AWS has raised {values}, as the manifest allows"


def unsent_note(paths: Sequence[str]) -> str:
    return f"{some(f'spec.{path}' for path in paths)} cannot be read, and is not sent until it is edited"


@dataclass(frozen=True)
class Wait:
    """Look again soon."""

    message: str
    compared: Compared | None = None


@dataclass(frozen=True)
class Fail:
    failure: Failure
    hold: Idle | None = None
    """What another part of the difference waits for."""
    compared: Compared | None = None


@dataclass(frozen=True)
class Create:
    target: Target


@dataclass(frozen=True)
class Update:
    target: Target
    """With AWS's own values wherever this write is to change nothing."""
    live: Live
    delta: Delta
    drifted: Sequence[str]
    applies: Target
    """What counts as applied once AWS has accepted it."""
    reported: Sequence[str] = ()
    """Paths that differ too, and that are not to be repaired."""
    partial: bool = False
    """Some of the difference is left for later."""
    hold: Idle | None = None
    """What that part waits for."""
    spends_approval: bool = False
    """It loses data, and that was approved."""

    @property
    def is_repair(self) -> bool:
        return bool(self.drifted) and set(self.drifted) >= set(self.delta.paths)


@dataclass(frozen=True)
class Delete:
    live: Live


@dataclass(frozen=True)
class Abandon:
    live: Live


@dataclass(frozen=True)
class Unbind:
    """What we made, or tried to make, is not there. Start again."""

    failure: Failure | None = None


@dataclass(frozen=True)
class Forget:
    """Nothing of ours is left in AWS. Drop the record."""


@dataclass(frozen=True)
class Replace:
    """The resource becomes the predecessor. An earlier predecessor, if any, takes its place again."""

    old_goes_first: bool
    again: bool = False
    """The earlier predecessor stays, behind this one."""


@dataclass(frozen=True)
class Serve:
    """The successor is confirmed. Let users move to it."""

    synced: Synced


@dataclass(frozen=True)
class Retire:
    """Every user has moved, so the predecessor can go."""


@dataclass(frozen=True)
class Retired:
    """The predecessor is gone."""


@dataclass(frozen=True)
class Inherit:
    """Take over the AWS resource of a manifest that was renamed to this one."""

    old: Record


Standstill: TypeAlias = Idle | Wait | Fail
Write: TypeAlias = Create | Update | Delete | Abandon
Progress: TypeAlias = Synced | Unbind | Replace | Serve | Retire | Retired
"""These change only the record."""
Decision: TypeAlias = Standstill | Write | Progress | Forget | Inherit
