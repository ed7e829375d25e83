"""Optional protocols. A kind inherits those that apply to it, and the engine asks with `isinstance`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from konverge.model.data import Json, Location
from konverge.model.delta import Change, Delta, Loss, Upgrade
from konverge.model.errors import Terminal
from konverge.model.kind import Aws, Kind, Live, Target, WriteResult


class Polls(ABC):
    """Its writes may start operations that take a while."""

    @abstractmethod
    def poll(self, aws: Aws, operation: str) -> WriteResult:
        """A result that names the operation again while it runs, and carries its `failure` if it failed."""


class MakesPrincipals(ABC):
    @abstractmethod
    def bounded(self, fields: Json, boundary: str) -> Json:
        """`fields` with the deployment's permissions boundary."""


class GuardsData(ABC):
    """Its updates can discard data, or go back on an upgrade."""

    @abstractmethod
    def loss(self, change: Change, target: Target, live: Live) -> Loss | None:
        """The data that this change would discard."""

    @abstractmethod
    def upgrade(self, change: Change, target: Target, live: Live) -> Upgrade | None:
        """Set if this change would take a version or a disk downwards."""


class Prunes(ABC):
    """Its updates can deregister earlier revisions, which no field shows."""

    @abstractmethod
    def pruned_by(self, aws: Aws, target: Target, live: Live, delta: Delta) -> Sequence[str]:
        """The revisions that a write of `delta` would deregister. It only reads."""


class Disrupts(ABC):
    """Some of its updates disturb what runs on it, which no field shows."""

    @abstractmethod
    def disruption(self, live: Live, delta: Delta) -> str | None:
        """For a plan: what a write of `delta` would disturb."""


class Exclusive(ABC):
    """It has items that only one resource can have, such as a subnet. A plan asks what a write would find."""

    create_takes_over = False
    """AWS would answer a create with the resource that has the item, so reconcile asks too."""

    @abstractmethod
    def items_in(self, fields: Json) -> set[str]:
        """Each in words for the user, and the same for every kind that can have it."""

    @abstractmethod
    def bar_to_taking(self, aws: Aws, target: Target, items: Collection[str]) -> WriteResult | None:
        """The wait or the conflict in which a write that adds these items would end. It only reads."""


class Generated(ABC):
    """It is made from a schema of AWS's, so nobody chose what it sends and what it shows."""

    @abstractmethod
    def sent_with(self, target: Target, live: Live, delta: Delta) -> Sequence[str]:
        """The paths that a write of `delta` carries although they have not changed."""

    @abstractmethod
    def overwritten_by(self, target: Target, live: Live, delta: Delta) -> Sequence[str]:
        """Those of them for which AWS may hold a newer value, such as a rotated key."""

    @abstractmethod
    def may_renew(self, output: str) -> bool:
        """Whether an update may change this status field, although no verdict `renews` it."""

    @abstractmethod
    def secret_outputs(self, outputs: Json, private: Sequence[str]) -> Collection[Location]:
        """Where `outputs` has secret values. `private` names fields that are secret whatever they hold."""

    def bar_to_adoption(self, aws: Aws, target: Target, live: Live) -> str | None:
        """A difference that the comparison cannot see, in a resource that `target` was never sent to."""
        return None

    def published(self, outputs: Json, spec: Json) -> Json:
        """What status may show. A resource can hold secrets that its manifest says nothing of."""
        return outputs


class ManyTypes(ABC):
    """It stands for many types, and a manifest picks one."""

    @abstractmethod
    def for_spec(self, spec: Json) -> Kind:
        """The kind for the type that `spec` picks with its pinned fields."""

    @abstractmethod
    def within(self, aws: Aws) -> Kind:
        """The kind for a type that our catalog lacks, from the schema that this account has."""


def secret_outputs(kind: Kind, outputs: Json, private: Sequence[str] = ()) -> Collection[Location]:
    return kind.secret_outputs(outputs, private) if isinstance(kind, Generated) else ()


def sent_with(kind: Kind, target: Target, live: Live, delta: Delta) -> Sequence[str]:
    return kind.sent_with(target, live, delta) if isinstance(kind, Generated) else ()


def within(kind: Kind, aws: Aws) -> Kind:
    return kind.within(aws) if isinstance(kind, ManyTypes) else kind


def with_boundary(fields: Json, field: str, boundary: str) -> Json:
    """A principal has only one boundary, so another that the manifest names cannot be honoured."""
    if fields.get(field, boundary) != boundary:
        raise Terminal(f"This deployment forces the permissions boundary {boundary}. Remove spec.{field}")
    return fields | {field: boundary}
