"""What the state table holds for a resource. Times are seconds since the epoch.

Ingest writes `Declared`; reconcile writes `State`, under a lease. Neither touches the other's part,
except that ingest gives a new record its first state.
"""

from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

from pydantic import Field

from konverge.model.data import Json
from konverge.model.guardrail import Admission
from konverge.model.history import Origin
from konverge.model.layout import tenant_of
from konverge.model.manifest import Key, Manifest, Model
from konverge.model.marks import Edge
from konverge.model.state import (
    USABLE,
    Instance,
    Journal,
    PendingWrite,
    Reason,
    Replacement,
    Resolved,
    Schedule,
    State,
    Status,
)


class Declaration(Model):
    source: str
    manifest: Manifest
    at: float
    """When this source first said this."""
    version: str | None = None
    """The version in which it did."""
    origin: Origin | None = None
    """The commit that this version came from."""


class Removal(Model):
    at: float
    due: float
    """The end of the grace period."""
    doubt: str | None = None
    """Why the removal may not be what anyone meant."""
    needed_by: str | None = None
    """What still refers to it. It is judged only once nothing does."""
    hold: str | None = None
    """Why it needs approval."""
    cleared: bool = False


class Pause(Model):
    reason: str
    at: float
    until: float | None = None

    def holds(self, now: float) -> bool:
        return self.until is None or now < self.until


class Declared(Model):
    uid: str
    created_at: float
    generation: int = 1
    current: Declaration
    released: bool = False
    """`current`'s source has let go. Then either a rival waits to take over, or there is a removal."""
    rivals: list[Declaration] = Field(default_factory=list)
    removal: Removal | None = None
    approved: str | None = None
    """The last change that someone approved."""
    retry: str | None = None
    """The last request to try again."""
    pause: Pause | None = None
    moves_to: Key | None = None
    """The manifest that is to take over its AWS resource, once no source declares this one."""
    moved_from: Key | None = None
    """The manifest whose AWS resource, and uid, it took over."""
    had_resource: bool = False
    """It had one of its own before the state table was lost, and so takes over from no other."""

    @property
    def sources(self) -> set[str]:
        return {self.current.source, *(rival.source for rival in self.rivals)}


class _Fields(TypedDict, total=False):
    write: PendingWrite | None
    replacement: Replacement | None
    uses: dict[Key, Edge]
    resolved: Resolved
    claim: str | None
    pinned: Json
    approvals_spent: int
    admission: Admission | None
    caught_up_with: float


@dataclass
class Record:
    key: Key
    revision: str
    """Changes with every write of `declared`."""
    declared: Declared
    state: State
    leased_until: float | None = None

    @classmethod
    def of(cls, manifest: Manifest, source: str = "") -> "Record":
        """As it would be just after ingest."""
        current = Declaration(source=source, manifest=manifest, at=0)
        return cls(manifest.key, "new", Declared(uid="", created_at=0, current=current), State())

    def having(self, *parts: Status | Instance | Schedule | Journal, **fields: Unpack[_Fields]) -> "Record":
        """A copy whose state has these parts and fields."""
        changes = {type(part).__name__.lower(): part for part in parts} | fields
        return replace(self, state=replace(self.state, **changes))  # type: ignore[arg-type]

    @property
    def status(self) -> Status:
        return self.state.status

    @property
    def instance(self) -> Instance:
        return self.state.instance

    @property
    def retiring(self) -> bool:
        """Whether a replacement's old instance is the next thing to read and to let go."""
        replacement = self.state.replacement
        return bool(
            replacement and (replacement.old_is_going or self.leaving) and not self.instance.pending_create
        )

    @property
    def subject(self) -> Instance:
        """The instance to read and to act on."""
        return self.state.replacement.old if self.state.replacement and self.retiring else self.instance

    @property
    def manifest(self) -> Manifest:
        return self.declared.current.manifest

    @property
    def is_tenant(self) -> bool:
        """It is a tenant's."""
        return tenant_of(self.declared.current.source) is not None

    @property
    def unseen(self) -> bool:
        """Reconcile has not looked since ingest last wrote."""
        return self.status.revision != self.revision

    @property
    def leaving(self) -> bool:
        return self.declared.removal is not None and self.declared.removal.cleared

    def refers_to(self, key: Key) -> bool:
        return self.state.uses.get(key, Edge.OUTLIVES) is not Edge.OUTLIVES

    def is_behind(self, restored_at: float) -> bool:
        """A restore brought it back, and AWS has not confirmed it since."""
        return max(self.declared.created_at, self.state.caught_up_with) < restored_at

    def pause_at(self, now: float) -> Pause | None:
        pause = self.declared.pause
        return pause if pause and pause.holds(now) else None

    @property
    def selectable(self) -> bool:
        """Through its grace period too, so that a move between files disturbs nothing."""
        removal = self.declared.removal
        return not (removal and (removal.cleared or removal.needed_by))

    @property
    def ready(self) -> bool:
        return (
            self.status.reason is Reason.SYNCED
            and self.status.generation == self.declared.generation
            and not self.declared.released
        )

    @property
    def awaited_parts(self) -> list[Key]:
        return list(self.status.derived.awaited) if self.ready and self.status.derived else []

    @property
    def wholly_ready(self) -> bool:
        """What people are told: its parts are Ready too. They refer to it, so the engine goes by `ready`."""
        return self.ready and not self.awaited_parts

    @property
    def is_pending(self) -> bool:
        """It may have work to come, or is not Ready."""
        return self.unseen or not self.ready or self.state.schedule.due is not None

    @property
    def usable(self) -> bool:
        """Others may take up its outputs. They do so during a replacement, before it is Ready."""
        at_work = self.status.reason in (Reason.PROVISIONING, Reason.UPDATING) and not self.state.replacement
        hands_over = at_work and self.status.generation == self.declared.generation
        is_early = self.state.serving or (hands_over and bool(self.instance.memo.get(USABLE)))
        return self.ready or (is_early and not self.declared.released)
