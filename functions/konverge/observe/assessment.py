"""What is gathered about one resource: its situation, and what the engine needs in order to act on it."""

import traceback
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from konverge.lifecycle.decisions import Fail, Idle
from konverge.lifecycle.neighbours import completed
from konverge.lifecycle.ownership import is_ours
from konverge.lifecycle.situation import Neighbours, Situation
from konverge.model.data import Json, Tags
from konverge.model.errors import Failure, Retryable
from konverge.model.guardrail import Admission
from konverge.model.kind import Kind, Live, Probe, Target
from konverge.model.manifest import Key
from konverge.model.provider import Route
from konverge.model.record import Record
from konverge.model.secret import NO_KEY, DigestKey
from konverge.model.state import AccountRegion, Applied, Binding, Resolved, SecretPath
from konverge.references.graph import Graph
from konverge.runtime.deployment import logger
from konverge.secrets.outdated import Outdated
from konverge.secrets.paths import holds_secrets

if TYPE_CHECKING:
    from konverge.guardrails.admission import Ruling


@dataclass
class Assessment:
    """It is filled in step by step. The fields that `Situation` has too are described there."""

    record: Record
    now: float
    mark: Tags
    graph: Graph
    kind: Kind | None = None
    neighbours: Neighbours = field(default_factory=Neighbours)
    obstacle: Idle | Fail | None = None
    resolved: Resolved = field(default_factory=dict)
    target: Target | None = None
    unresolved: Idle | None = None
    draft: Json | None = None
    own_tags: Collection[str] = ()
    destination: AccountRegion | None = None
    place: AccountRegion | None = None
    live: Live | None = None
    outputs: Json = field(default_factory=dict)
    digest_key: DigestKey = NO_KEY
    secrecy: list[SecretPath] | None = None
    may_reveal: bool = False
    """Only reconcile can fetch a secret."""
    rotating: Collection[str] = ()
    """As in `Versions.rotating`."""
    outdated_secrets: Sequence[Outdated] = ()
    lacks_digest: bool = False
    """A readable value cannot be compared until reconcile has fetched its secret."""
    route: Route | None = None
    """Set only if AWS has to be asked."""
    fields: Json | None = None
    """The spec with its references resolved, once they allow a create."""
    secrets_region: str = ""
    """Its provider's, even if the kind is global."""
    probe: Probe | None = None
    awaits_share: bool = False
    """It is refused for an id that the owner could share."""
    reserved: set[Key] = field(default_factory=set)
    """Those of `resolved` that need a role. They stay while this is declared, and may be removed with it."""
    notices: list[str] = field(default_factory=list)
    in_plan: bool = False
    """Some values may be known only after an apply."""
    admission: Admission | None = None
    ruling: "Ruling | None" = None
    """What guardrails say of its target. `admission` is the part of that to store."""

    def situation(self) -> Situation:
        return completed(self.bare_situation(), self.graph)

    def bare_situation(self) -> Situation:
        """Without the comparison with AWS."""
        known = {name: value for name, value in vars(self).items() if name in Situation.__dataclass_fields__}
        # The copy stays as it is while the pass changes the record.
        known["record"] = replace(self.record)
        return Situation(**known)

    @property
    def binding(self) -> Binding | None:
        return self.record.subject.binding

    @property
    def applied(self) -> Applied:
        return self.record.subject.applied

    @property
    def is_ours(self) -> bool:
        return is_ours(self.live, self.kind, self.record, self.mark)

    @property
    def outgoing(self) -> bool:
        """What is read is to be replaced or moved, so the manifest speaks of another."""
        is_moving = self.place and self.destination and self.place.scope != self.destination.scope
        return self.record.retiring or bool(is_moving and self.binding)

    @property
    def has_secrets(self) -> bool:
        return holds_secrets(self.record, self.resolved)

    @property
    def beside_old_instance(self) -> bool:
        replacement = self.record.state.replacement
        return bool(replacement and self.place and replacement.old_scope == self.place.scope)


def unexpected(error: Exception, discreet: bool = False) -> Failure:
    """A fault of our own must show in one resource's status, and spare the rest of its batch."""
    what = type(error).__name__ if discreet else repr(error)
    logger.error(f"Unexpected {what}", extra={"stack": traceback.format_tb(error.__traceback__)})
    return Retryable(f"konverge hit {what}; its log has the details", patience=60)
