"""What the engine asks of every kind. `abilities.py` has what only some kinds do.

Fields travel as plain JSON in the manifest's spelling, with each reference replaced by its value.
A kind lets boto3's errors through, and the engine classifies them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from konverge.model.children import Relations
from konverge.model.clients import Aws as Aws
from konverge.model.data import Json, Location, Tags, dig
from konverge.model.delta import Change, Delta
from konverge.model.errors import Failure
from konverge.model.manifest import API_VERSION, Key
from konverge.model.marks import IMMUTABLE, Ref, Renews
from konverge.model.spec import Block, Shape, leaves_of


@dataclass(frozen=True)
class Grant:
    """IAM actions that are allowed only under a condition."""

    actions: tuple[str, ...]
    condition: Json


@dataclass(frozen=True)
class Finding:
    """A fault that a spec's types cannot express."""

    at: Location
    """Within the spec."""
    message: str
    suggestion: str
    warning: bool = False
    drop: bool = False
    """Leave the field out of the manifest."""


@dataclass(frozen=True)
class Probe:
    """A resource to look for."""

    identifier: str
    """As `create` or an earlier read gave it. Empty for `find`."""
    name: str | None
    """As `Kind.aws_name` gave it."""
    mark: Tags
    """The tags that our resource carries, whatever its uid."""
    paths: frozenset[str] = frozenset()
    """The fields that will be compared. Others may be skipped if they cost a call."""
    memo: Json = field(default_factory=dict)
    """What the kind's last write asked to have remembered."""
    leaving: bool = False
    """It is being removed, so `read` may fetch for the whole batch what `delete` would ask for each."""
    may_lag: bool = False
    """Nothing is written on the strength of the answer, so it may come from an index that lags."""

    def marks(self, tags: Tags) -> bool:
        return self.mark.items() <= tags.items()


@dataclass(frozen=True)
class Live:
    """A resource as AWS reports it."""

    identifier: str
    name: str | None
    """What `Kind.aws_name` would give for it, if that can be known."""
    fields: Json
    tags: Tags
    outputs: Json
    """Its status fields."""
    fingerprint: str | None = None
    """An id or creation time that a namesake would not share."""
    busy: str | None = None
    """The transition that AWS is in, such as CREATING. Nothing is written meanwhile."""
    broken: str | None = None
    """Why AWS calls it unusable, and what to do. An update may still mend it."""
    pending: str | None = None
    """Why it is not Ready yet, such as a rollout. Unlike `busy`, it lets a write through."""
    rejected: str | None = None
    """Why AWS undid our last write. That write is not made again until the spec changes, or on `retry`."""
    update_at: float | None = None
    """When the kind wants an update although no field differs, such as to have AWS validate it again."""
    retriable: bool = False
    """An update with no changes may mend what is `broken`, so `konverge retry` makes one."""
    at_risk: Sequence[str] = ()
    """Fields that cannot be read, and that any update may clear unless it sends them."""
    tagged_as: str | None = None
    """The ARN by which its tags can be written with no such update."""
    fills_slot: bool = False
    """AWS has room for no other, under any name."""
    newest: Json | None = field(default=None, repr=False)
    """The fields of its family's newest revision, whoever's that is. Writes take ignored values there."""
    adopted_as: str | None = None
    """Set by the engine: the user's name for it, if that is how it was found."""
    claimed_by: Key | None = None
    """Set by the engine: the manifest that drives it, where it has no mark to say so."""
    unmasked: "Live | None" = field(default=None, repr=False)
    """Set by the engine: itself, before secrets were taken out of `fields`."""
    raw: Json = field(default_factory=dict, repr=False)
    """AWS's own description, for the kind's use."""


@dataclass(frozen=True)
class Peer:
    """Another manifest that declares or has an item, in the same account and region. See `HandsOver`."""

    label: str
    type: str
    """Its kind's `aws_type`."""
    identifier: str | None
    holds: Collection[str]
    """The identifiers of its instances, old ones included."""
    fields: Json
    """One with an unresolved reference is a list of all the values that the manifest is known to name."""
    memo: Json
    confirmed: Json
    """What it has applied, by dotted path. Empty unless it is Ready."""
    takes: bool
    """It is not leaving, and may be given an item."""
    moves: bool
    """It has no `bar_to_moves`."""
    active: bool
    """It is neither paused nor stuck."""
    blocked: bool
    """It is waiting for what it refers to."""
    current: bool
    """It has been looked at since its last edit."""


@dataclass(frozen=True)
class Target:
    """What a resource should be."""

    fields: Json
    tags: Tags
    """Every tag it should carry, the ownership mark included."""
    token: str = ""
    """Stored before a create, and the same for each try until the outcome is known."""
    ignored: Sequence[str] = ()
    """Paths that are left to others, and so are not to be sent again."""
    replacing: bool = False
    """Its predecessor is still there, so a kind whose names are unique has to vary the name."""
    taking_over: bool = False
    """Nothing is known to have been applied, as after an adoption or a loss of state."""
    avoids_update: bool = False
    """An update could clear settings that we do not know, so tags alone go by `Live.tagged_as`."""
    peers: Callable[[str], Iterable[Peer]] = field(default=lambda _: (), compare=False, repr=False)
    """By an item's id, for a write that hands it over or waits to be given it. It costs two calls."""
    peers_may_arrive: bool = False
    """It gives an item up with no grace period, so an upload that declares it may still be on its way."""
    successor: Json | None = field(default=None, compare=False, repr=False)
    """For a delete: the fields of the instance that is to be created next."""
    carryover: Json = field(default_factory=dict, compare=False, repr=False)
    """For a create: what `Kind.carryover` gave for its predecessor."""
    replayed: bool = False
    """For a create: it was stored by an earlier pass."""
    outdated: bool = False
    """For a replayed create: the manifest no longer asks for these fields."""
    memo: Json = field(default_factory=dict, compare=False, repr=False)
    """As in `Probe`."""


@dataclass(frozen=True)
class WriteResult:
    """The outcome of a write. With no `operation` and no `waiting`, the engine reads again at once."""

    identifier: str | None = None
    """The resource's new identifier."""
    operation: str | None = None
    """An operation to `poll` until it ends."""
    waiting: str | None = None
    """What holds it up, for the user. The engine comes back later."""
    failure: Failure | None = None
    """How the operation ended, if badly. With an `identifier`, it left a resource behind."""
    doubtful: bool = False
    """A failed create names `identifier`, but may not have made it. Only our mark on it would tell."""
    left_to: str | None = None
    """A delete has left the resource to this manifest, which declares it, so no read will miss it."""
    from_peer: bool = False
    """A create is `waiting` for another manifest to make the resource, so it may exist from now on."""
    retry_at: float | None = None
    """When AWS wants to be polled next."""
    memo: Json | None = None
    """Stored, and handed back in each `Probe`."""
    progress: Json | None = None
    """Status fields that describe the operation."""


@dataclass(frozen=True)
class Verdict:
    """What a kind makes of one changed field."""

    same: bool = False
    """AWS means the same by both values, so there is nothing to change."""
    frozen: str | None = None
    """Why AWS cannot make the change in place, if it cannot."""
    may_be_frozen: bool = False
    """Only AWS can tell whether it can be made in place."""
    renews: Sequence[str] = ()
    """The status fields that get new values from it, so that a plan can follow their users."""
    sent_once: bool = False
    """It is a credential or code, which is not sent again merely because a read lacks it."""


@dataclass(frozen=True)
class Traits:
    """The ways in which a kind can differ from the usual."""

    regional: bool = True
    marked: bool = True
    """It can carry our tags from creation. Otherwise only our record of creating it makes it ours."""
    stateful: bool = False
    """Deleting it loses data, so removal and re-creation need consent."""
    data_unknown: bool = False
    """Nobody has said whether it holds data. It is `stateful` to be safe, and messages say so."""
    read_lag: int = 60
    """Seconds for which reads may miss a new resource."""
    long_operations: bool = False
    """Each write is an operation that can be replayed by its token, and whose success confirms what was
    sent. A state machine follows it."""
    takes_attachments: bool = False
    """Other kinds name it with `Edge.ATTACHES`."""
    freezes_unmarked: bool = False
    """`judge` may ask for a replacement over a field that is not `IMMUTABLE`. `konverge explain` says so."""
    volatile_outputs: Collection[str] = ()
    """Status fields that move by themselves, and are not worth a wake-up."""
    altered_by_delete: tuple[str, ...] = ()
    """Fields that `delete` changes on its way. They are reset if the deletion is called off."""
    inherited: tuple[str, ...] = ()
    """Fields that `create` may take from `Kind.carryover`, so no update sets them while they are ignored."""
    pinned: tuple[str, ...] = ()
    """Fields that choose the type of resource, and so can never change."""
    name_in_calls: Callable[[str], str] = str
    """Turns an identifier into the words by which API calls name it: slashes between, the rarest last."""


class Schema:
    """A kind as a manifest sees it. The defaults follow from `spec` and the marks on its fields."""

    name: str
    spec: type[Block]
    api_version: str = API_VERSION
    namespaced: ClassVar[bool] = True
    outputs: tuple[str, ...] = ()
    """The names of its own status fields. The first is the one that best names it."""

    def check(self, spec: Json) -> Iterable[Finding]:
        """Rules across fields. `spec` has passed its types, and its references are unresolved."""
        return ()

    @property
    def id_output(self) -> str:
        return self.outputs[0]

    @property
    def aws_type(self) -> str:
        """Kinds that make the same type of resource share it."""
        return self.name

    @property
    def leaves(self) -> Mapping[str, Shape]:
        """The values that are compared, by dotted path."""
        return leaves_of(self.spec)

    def split_tags(self, fields: Json) -> tuple[Json, Tags]:
        """The fields without the tags, and the tags."""
        return {name: value for name, value in fields.items() if name != "tags"}, fields.get("tags", {})

    def compared_as(self, path: str) -> str:
        """The compared field that a path in the spec leads to. A reference may fill a sibling."""
        reference = shape.get(Ref) if (shape := self.leaves.get(path)) else None
        return ".".join([*path.split(".")[:-1], reference.into]) if reference and reference.into else path

    def names_in(self, spec: Json) -> list[Any]:
        """The values that may become part of an identifier, and so cannot be secret."""
        fixed = (
            path for path, shape in self.leaves.items() if IMMUTABLE in shape or shape.get(Ref) is not None
        )
        return [dig(spec, path) for path in fixed]


class Kind(Schema, ABC):
    """A kind that lives in AWS. A hand-written one extends `kinds.native.NativeKind`."""

    traits = Traits()
    reads: tuple[str, ...]
    """IAM actions for `read`, `find` and `poll`."""
    writes: tuple[str | Grant, ...]
    """IAM actions for all the rest."""
    relations: Relations | None = None
    """Set if its manifests can declare a part of another resource, or others a part of this one."""

    @property
    def changed_by(self) -> Sequence[str]:
        """The IAM actions that make, change or delete one. They tell which outside calls are worth a look."""
        return [it for need in self.writes for it in (need.actions if isinstance(need, Grant) else (need,))]

    def desired(self, fields: Json) -> Json:
        """Put resolved fields into the form that `read` reports."""
        return fields

    @abstractmethod
    def aws_name(self, fields: Json) -> str | None:
        """What no two of them can share in an account and region, or None if AWS allows twins.

        It is also asked of unresolved specs, to spot a renamed manifest.
        """

    def judge(self, change: Change, live: Live) -> Verdict:
        """By the field's marks, unless the answer depends on the values or on the rest of the resource."""
        shape = self.leaves.get(change.path, Shape(()))
        return Verdict(
            frozen="AWS sets it only at creation" if IMMUTABLE in shape else None,
            renews=[mark.output for mark in shape.marks if isinstance(mark, Renews)],
        )

    def coexists(self, target: Target, live: Live) -> bool:
        """Whether a replacement can be created while the old one is still there."""
        name = self.aws_name(target.fields)
        return name is None or name != live.name

    def carryover(self, outputs: Json, applied: Json, memo: Json) -> Json:
        """What has to outlive it, for a successor. It goes into its memo ahead of each step of a deletion."""
        return {}

    @abstractmethod
    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        """Those that exist, by their probe's identifier, in as few calls as AWS allows."""

    @abstractmethod
    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        """Whatever has a probe's name or, where the name cannot tell, its mark. The engine matches them."""

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        """The resource that a user names by id, ARN or name, to adopt or observe it."""
        return next(iter(self.read(aws, [replace(probe, identifier=wanted)]).values()), None)

    @abstractmethod
    def create(self, aws: Aws, target: Target) -> WriteResult:
        """Make exactly one write, with the tags inside it. A later `write` does whatever is left."""

    @abstractmethod
    def write(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        """Make the whole of `delta`."""

    @abstractmethod
    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        """Take the next step. Called until `read` finds nothing. References in `target` are unresolved."""

    @abstractmethod
    def release(self, aws: Aws, target: Target, live: Live, mark_keys: Sequence[str]) -> WriteResult | None:
        """Remove the ownership mark. `target` has the fields as last applied."""
