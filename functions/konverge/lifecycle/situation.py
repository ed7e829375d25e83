"""All that `decide` looks at. It is complete and frozen, so deciding reads nothing."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from konverge.lifecycle.decisions import Fail, Idle, Update
from konverge.lifecycle.fate import Fate, fate
from konverge.lifecycle.ownership import is_ours
from konverge.model.children import Part
from konverge.model.data import Json, Tags, digest
from konverge.model.kind import Kind, Live, Target
from konverge.model.manifest import Key
from konverge.model.record import Pause, Record
from konverge.model.secret import NO_KEY, DigestKey
from konverge.model.state import (
    AccountRegion,
    Binding,
    Consent,
    Derived,
    PendingApproval,
    Reason,
    Resolved,
    SecretPath,
)
from konverge.secrets.free_text import outsiders_text
from konverge.secrets.outdated import Outdated


@dataclass(frozen=True)
class Neighbours:
    """What other records mean for this one. `neighbours.py` looks up only those that can matter."""

    holder: Record | None = None
    """The manifest that this one is a part of, as a policy is of its queue."""
    derived: Derived | None = None
    """How the parts of this one stand."""
    deployment_pause: Pause | None = None
    restored_at: float = 0
    """As in `Switch`."""
    blocking_deletion: Sequence[Key] = ()
    renamed: Record | None = None
    """The manifest whose resource this one is to take over."""
    users_of_renamed: Sequence[Key] = ()
    attaching: Sequence[Key] = ()
    """What is still being attached to a resource that this one is about to use."""
    users: Sequence[Key] = ()
    unsettled_targets: Sequence[Key] = ()
    host_is_replaced: bool = False
    """It is attached to something whose replacement was allowed for the two together."""
    not_moved: Sequence[Record] = ()
    """The users that may still be on a replacement's old instance."""
    parts: Sequence[Part] | None = None
    """What other manifests declare of this resource."""
    more_may_arrive: bool = False
    """Ingest may be about to add such manifests."""


@dataclass(frozen=True)
class Situation:
    record: Record
    kind: Kind | None
    """None for what has nothing in AWS, such as a provider."""
    now: float
    mark: Tags
    neighbours: Neighbours = field(default_factory=Neighbours)
    obstacle: Idle | Fail | None = None
    """Why AWS could not be read."""
    resolved: Resolved = field(default_factory=dict)
    target: Target | None = None
    """None until references allow a create."""
    unresolved: Idle | None = None
    draft: Json | None = None
    """The spec, with a stand-in for each reference that is unresolved."""
    own_tags: Collection[str] = ()
    """The keys that the manifest itself sets, as against the defaults and the mark."""
    destination: AccountRegion | None = None
    """Where the manifest says that it goes."""
    place: AccountRegion | None = None
    """Where `live` was looked for."""
    live: Live | None = None
    outputs: Json = field(default_factory=dict)
    notices: Sequence[str] = ()
    """What its status has to say even while AWS matches the manifest."""
    difference: Update | None = None
    """Between `target` and `live`, if the one is for the other."""
    digest_key: DigestKey = NO_KEY
    """The one thing that is fetched late, once in a process, and only for secrets and outsiders' text."""
    secrecy: list[SecretPath] | None = None
    """`Applied.secrecy`, with what `live` shows of the values. None if they were not checked."""
    outdated_secrets: Sequence[Outdated] = ()

    @property
    def change_id(self) -> str:
        """A provider's edit can ask for a replacement with no new generation."""
        return f"{self.record.declared.generation} {self.destination and self.destination.scope}"

    @property
    def moving(self) -> bool:
        """The manifest leads to another account or region than the one that was looked in."""
        return bool(self.place and self.destination and self.place.scope != self.destination.scope)

    @property
    def moved_references(self) -> list[Key]:
        """The resources whose values differ from those that were last sent."""
        sent = self.record.state.resolved
        return sorted({output.key for output, value in self.resolved.items() if sent.get(output) != value})

    @property
    def binding(self) -> Binding | None:
        """Of the instance that `live` was read for."""
        return self.record.subject.binding

    @property
    def fate(self) -> Fate:
        """Of `live`, once it is removed or replaced."""
        replaced = self.binding if self.record.retiring or not self.record.leaving else None
        return fate(self.record, lambda _: self.neighbours.holder, found=self.is_ours, replaced=replaced)

    @property
    def keeps(self) -> bool:
        return self.fate is not Fate.DELETED

    @property
    def is_ours(self) -> bool:
        return is_ours(self.live, self.kind, self.record, self.mark)

    def outsiders_text(self, live: Live, paths: Iterable[str]) -> frozenset[str]:
        """What `live` has in the fields that hold these paths, and that no unkeyed digest may cover."""
        assert self.kind
        fields = {name: live.fields.get(name) for name in {path.partition(".")[0] for path in paths}}
        written = [self.target and self.target.fields, self.record.instance.applied.fields]
        return outsiders_text(self.kind, fields, written)

    def ask(self, why: str, change: object, of: Consent = Consent.CHANGE) -> Idle | None:
        """None once it is approved. `change` is whatever tells this change from a later one."""
        approval = PendingApproval(digest(change), of)
        if self.record.declared.approved == approval.id:
            return None
        return Idle(Reason.APPROVAL_REQUIRED, f"{why}. Run `konverge approve` to go ahead", approval, why=why)
