"""What reconcile stores of a resource, in parts. Only `transitions` makes one state from another.

Times are seconds since the epoch.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import BeforeValidator, Field, PlainSerializer, TypeAdapter

from konverge.model.data import Json
from konverge.model.guardrail import Admission
from konverge.model.history import Entry
from konverge.model.manifest import Key, Model
from konverge.model.marks import Edge
from konverge.model.provider import Hop

MAX_MESSAGE = 2000
USABLE = "usable"
"""A memo's key: it waits only for a handover, which may in turn be waiting to refer to it."""


class Reason(StrEnum):
    SYNCED = "Synced"
    PROVISIONING = "Provisioning"
    UPDATING = "Updating"
    DELETING = "Deleting"
    REFERENCE_NOT_READY = "ReferenceNotReady"
    PART_NOT_READY = "PartNotReady"
    """Never stored: it is shown in place of Synced."""
    PENDING_DELETION = "PendingDeletion"
    APPROVAL_REQUIRED = "ApprovalRequired"
    PAUSED = "Paused"
    CONFLICT = "Conflict"
    STALLED = "Stalled"
    ERROR = "Error"


# Waiting will not help: someone has to act.
STUCK = frozenset({Reason.APPROVAL_REQUIRED, Reason.CONFLICT, Reason.STALLED, Reason.ERROR})


class Consent(StrEnum):
    """What an approval would allow."""

    CHANGE = "change"
    REPLACEMENT = "replacement"
    FORGETTING = "forgetting"


@dataclass(frozen=True)
class PendingApproval:
    id: str
    """Names one change, so that its approval cannot be spent on another."""
    of: Consent = Consent.CHANGE


@dataclass(frozen=True)
class Recurrence:
    """How often one field has drifted, with no long gap."""

    count: int
    at: float
    by: str | None = None


@dataclass(frozen=True)
class Drift:
    active: bool
    message: str
    since: float
    by: str | None = None
    """Who did it, where CloudTrail has said."""
    paths: list[str] = field(default_factory=list)
    recurrences: dict[str, Recurrence] = field(default_factory=dict)


@dataclass(frozen=True)
class Derived:
    """The manifests that derive from this one, as it last saw them."""

    keys: list[Key] = field(default_factory=list)
    awaited: dict[Key, Reason | None] = field(default_factory=dict)
    """Those that keep it from being shown as Ready. One that is stuck has its reason."""
    since: float = 0
    """When it began or ceased to wait for them."""


@dataclass(frozen=True)
class Status:
    """What users and other resources are told."""

    revision: str = ""
    generation: int = 0
    """The revision and generation of `Declared` that this speaks of."""
    confirmed: int = 0
    """The last generation that AWS confirmed."""
    reason: Reason = Reason.PROVISIONING
    message: str = ""
    since: float = 0
    approval: PendingApproval | None = None
    drift: Drift | None = None
    compared: bool = False
    """The last pass compared it with AWS. That goes without saying while it is Synced."""
    outputs: Json = field(default_factory=dict)
    progress: Json = field(default_factory=dict)
    """Status fields that describe the latest operation."""
    derived: Derived | None = None


class AccountRegion(Model):
    provider: str
    """Empty for the deployment's own credentials."""
    account: str
    region: str
    """Empty for a global service."""
    hops: tuple[Hop, ...] = ()
    """The roles that lead there, in case the provider is pointed elsewhere."""

    @property
    def scope(self) -> str:
        return f"{self.account}/{self.region or 'global'}"


@dataclass(frozen=True)
class PendingCreate:
    """A create that may have happened."""

    token: str
    at: float
    spec_hash: str
    fields: Json | None = None
    tags: dict[str, str] = field(default_factory=dict)
    """What was sent, where a create is repeated word for word to learn how it went."""
    made_as: Key | None = None
    """The name in its mark, if the manifest has been moved since."""


@dataclass(frozen=True)
class Binding:
    """The tie to a resource whose identifier is known."""

    identifier: str
    at: float
    fingerprint: str | None = None
    seen: bool = False
    missing_since: float | None = None
    made_for: str | None = None
    """The hash of the spec that we created it with."""
    adopted_as: str | None = None
    incomplete: str | None = None
    """The failure of the create that left it behind."""
    unproven: str | None = None
    """The failure of a create that named it. Only our mark would make it ours."""
    in_the_way: bool = False
    """That failure was that it already exists."""


@dataclass(frozen=True)
class ValueCheck:
    """How to recognise what one text with secret references stands for."""

    digest: str = ""
    """Keyed."""
    seen: int = 0
    """In how many of its uses a read has returned it exactly. Until one has, it is not compared."""
    differs: bool = False
    """At the last read. A plan has no key, and goes by this."""
    failed_at: float = 0
    """When the secret could not be fetched, so that there is no digest."""


class SecretPath(Model):
    """A place in the fields that holds a secret, or once did."""

    place: list[str]
    sent: Any = None
    """What we last sent there, with references for values."""
    checks: dict[str, ValueCheck] = Field(default_factory=dict)
    """For the readable texts in `sent`, each by the digest of the text with its references."""


class Applied(Model):
    """What we have set. A value is None from just before we send it until AWS confirms it."""

    fields: Json = Field(default_factory=dict)
    """By dotted path."""
    tags: dict[str, str | None] = Field(default_factory=dict)
    since_creation: bool = False
    """So a write-only field that is not here was never set."""
    before: Json = Field(default_factory=dict)
    """What AWS had at each unconfirmed path. While it still has that, our write has not happened."""
    secrecy: list[SecretPath] = Field(default_factory=list)
    unread: list[str] = Field(default_factory=list)
    """Paths that a create operation has written, and that no read has matched since."""
    unconfirmed: list[str] = Field(default_factory=list)
    """Paths whose edit AWS has accepted, and that no read has matched since."""
    echoes: Json = Field(default_factory=dict)
    uncleared: Json = Field(default_factory=dict)
    unsent: list[str] = Field(default_factory=list)
    """As in `Delta`."""
    own_items: dict[str, list[str]] = Field(default_factory=dict)
    """As in `Delta`."""
    as_adopted: bool = False
    """It was adopted with settings that cannot be read, and no update has run on it since."""

    @property
    def is_blank(self) -> bool:
        """Nothing is known to have been set, as after an adoption or a loss of state."""
        values = (*self.fields.values(), *self.tags.values())
        return not self.since_creation and all(value is None for value in values)


@dataclass(frozen=True)
class Refusals:
    """The updates that AWS has refused. Each goes by its seal."""

    messages: dict[str, str] = field(default_factory=dict)
    final: bool = False
    """Every smaller update has been tried too, so the next try starts again with the whole."""
    not_updatable: str | None = None
    """The update that AWS cannot make in place."""
    entry: Entry | None = None
    """The first of them, as history is to show it."""


@dataclass(frozen=True)
class Instance:
    """One resource in AWS, from before its create until it is gone."""

    place: AccountRegion | None = None
    aws_name: str | None = None
    existence: Binding | PendingCreate | Literal["lost"] | None = None
    """`lost` means that a create may have been sent before the state table was lost."""
    applied: Applied = field(default_factory=Applied)
    spec_hash: str | None = None
    """Of the last create or whole update."""
    memo: Json = field(default_factory=dict)
    refusals: Refusals | None = None
    deleting: bool = False
    synced_at: float | None = None

    @property
    def binding(self) -> Binding | None:
        return self.existence if isinstance(self.existence, Binding) else None

    @property
    def pending_create(self) -> PendingCreate | None:
        return self.existence if isinstance(self.existence, PendingCreate) else None

    @property
    def identifier(self) -> str | None:
        return self.existence.identifier if isinstance(self.existence, Binding) else None

    @property
    def started(self) -> bool:
        return isinstance(self.existence, Binding | PendingCreate)


@dataclass(frozen=True)
class Unanswered:
    """A call that is about to be made, or that got no answer. It is repeated with the same token."""

    token: str
    request_hash: str


@dataclass(frozen=True)
class Operation:
    """A write that AWS has accepted and not finished."""

    id: str
    at: float
    first_poll: int


@dataclass(frozen=True)
class SentUpdate:
    """As in `Update`."""

    digest: str
    paths: list[str]
    partial: bool = False
    spends_approval: bool = False


@dataclass(frozen=True)
class PendingWrite:
    """A write whose outcome is not known yet."""

    stage: Unanswered | Operation
    on_success: Applied | None = None
    update: SentUpdate | None = None


class Phase(StrEnum):
    DELETING_FIRST = "DeletingFirst"
    """The old instance goes before the new one is created."""
    CREATING = "Creating"
    """The new one is being created beside the old, whose outputs still stand."""
    SERVING = "Serving"
    """The new one is confirmed, and users are moving to it."""
    RETIRING = "Retiring"
    """Every user has moved, and the old one is going."""


@dataclass(frozen=True)
class Replacement:
    phase: Phase
    old: Instance
    change_id: str
    """The generation that asked for it, and the account and region that this led to."""
    spec_hash: str
    """Of the spec that the new instance was to have."""
    earlier: "Replacement | None" = None
    """A replacement that the old instance had not finished. It goes on after this one."""

    @property
    def old_is_going(self) -> bool:
        return self.phase in (Phase.DELETING_FIRST, Phase.RETIRING)

    @property
    def old_scope(self) -> str | None:
        return self.old.place.scope if self.old.place else None


@dataclass(frozen=True)
class UpdateAttempts:
    """By path, the writes towards one goal that AWS has accepted and not yet shown."""

    goal: str
    at: float
    counts: dict[str, int]


@dataclass(frozen=True)
class Schedule:
    """When to look again, and the counts that slow that down."""

    due: float | None = None
    checked_at: float = 0
    retry: str | None = None
    """The last request to try again that has been heeded."""
    waits: int = 0
    failures: int = 0
    failing_since: float | None = None
    attempts: UpdateAttempts | None = None


@dataclass(frozen=True)
class Journal:
    open: Entry | None = None
    """The change under way. It enters history when it ends."""
    entries: list[Entry] = field(default_factory=list)
    """Those that are not in the history table yet."""
    count: int = 0
    """How many it has ever had."""


class Output(NamedTuple):
    """A status field of another resource. `path` is empty for a link that only orders."""

    key: Key
    path: str


Resolved: TypeAlias = Annotated[
    dict[Output, str],
    # JSON has no keys but text, so it is stored as rows.
    PlainSerializer(lambda values: [[*output, value] for output, value in values.items()], when_used="json"),
    BeforeValidator(lambda rows: rows if isinstance(rows, dict) else {tuple(r[:2]): r[2] for r in rows}),
]


@dataclass(frozen=True)
class State:
    status: Status = field(default_factory=Status)
    instance: Instance = field(default_factory=Instance)
    write: PendingWrite | None = None
    replacement: Replacement | None = None
    schedule: Schedule = field(default_factory=Schedule)
    journal: Journal = field(default_factory=Journal)
    uses: dict[Key, Edge] = field(default_factory=dict)
    """Its edges. One stays until AWS no longer needs its target."""
    resolved: Resolved = field(default_factory=dict)
    """The value that each reference had when we last sent it."""
    claim: str | None = None
    slot_claim: str | None = None
    """On the name of the slot that it fills, so that no other manifest creates one there if it vanishes."""
    pinned: Json = field(default_factory=dict)
    """The fields that chose its type."""
    approvals_spent: int = 0
    """Counts replacements and losses of data, so that one approval never allows two."""
    admission: Admission | None = None
    caught_up_with: float = 0
    """The restore of the state table after which AWS has last confirmed it."""
    unscrubbed: bool = False
    """It comes from format 1, which stored outsiders' text."""

    @property
    def claims(self) -> list[str]:
        return [each for each in (self.claim, self.slot_claim) if each]

    @property
    def may_exist(self) -> bool:
        return self.instance.started or bool(self.replacement)

    @property
    def operation(self) -> Operation | None:
        return self.write.stage if self.write and isinstance(self.write.stage, Operation) else None

    @property
    def serving(self) -> bool:
        """Whether a replacement's new instance is confirmed, and the outputs are its own."""
        return bool(self.replacement) and self.shown is self.instance

    @property
    def shown(self) -> Instance:
        """The instance whose outputs the status has."""
        replacement = self.replacement
        is_early = replacement and replacement.phase in (Phase.DELETING_FIRST, Phase.CREATING)
        return replacement.old if replacement and is_early else self.instance

    def old_instances(self) -> Iterator[Instance]:
        replacement = self.replacement
        while replacement:
            yield replacement.old
            replacement = replacement.earlier


@cache
def state_codec() -> TypeAdapter[State]:
    return TypeAdapter(State)
