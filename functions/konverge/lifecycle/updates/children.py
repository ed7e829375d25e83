"""The parts of a resource that other manifests declare, such as a route or a scaler's capacity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from konverge.lifecycle.situation import Situation
from konverge.model.children import Part, Split
from konverge.model.data import Json, dig, digest
from konverge.model.delta import Delta
from konverge.model.kind import Kind, Live, Target
from konverge.model.record import Record

# After adoption or state loss, a parent can be ingested before the files that declare its children.
_ARRIVAL_SECONDS = 60
_ARRIVING = "Waiting a minute before it undoes what other manifests may declare"


@dataclass(frozen=True)
class OwnPart:
    live: Live
    """As it would be if the other manifests had done nothing. This is what to compare with."""
    actual: Live
    """As it is, and `pending` while other manifests may still be on their way."""
    with_children: Callable[[Json], Json]

    def to_write(self, target: Target, delta: Delta) -> tuple[Target, Live, Delta]:
        """With the others' items and values put back, since a write may replace a whole list."""
        new = self.with_children(delta.alone())
        changes = {
            path: replace(change, old=dig(self.actual.fields, path), new=value)
            for path, change in delta.changes.items()
            if (value := dig(new, path)) != change.new
        }
        restored = replace(delta, changes=delta.changes | changes)
        fields = Delta(changes).over(self.with_children(target.fields))
        return replace(target, fields=fields), self.actual, restored


def may_explain(s: Situation, kind: Kind, live: Live, delta: Delta) -> bool:
    """Whether other manifests could have a say in what `delta` would change."""
    is_parent = kind.relations and kind.relations.is_parent and delta.changes
    return bool(is_parent) and _differ(delta, _split(s, kind, live, delta, None).own, live.fields)


def own_part(s: Situation, kind: Kind, live: Live, delta: Delta) -> OwnPart | None:
    """None if no other manifest has a say in what `delta` would change."""
    if s.neighbours.parts is None or not may_explain(s, kind, live, delta):
        return None
    found, widest = (_split(s, kind, live, delta, parts) for parts in (s.neighbours.parts, None))
    is_new = s.neighbours.more_may_arrive and s.now < s.record.declared.created_at + _ARRIVAL_SECONDS
    if is_new and was_found(s.record) and _differ(delta, found.own, widest.own):
        found, live = widest, replace(live, pending=live.pending or _ARRIVING)
    if not _differ(delta, found.own, live.fields):
        return None
    return OwnPart(replace(live, fields=found.own), live, found.with_children)


def _split(s: Situation, kind: Kind, live: Live, delta: Delta, parts: Sequence[Part] | None) -> Split:
    assert kind.relations
    wanted = delta.over(live.fields)
    return kind.relations.split(live.fields, live.raw, wanted, _last_asked_for(s, kind, wanted), parts)


def _differ(delta: Delta, one: Json, other: Json) -> bool:
    return any(dig(one, path) != dig(other, path) for path in delta.changes)


def was_found(record: Record) -> bool:
    """It was adopted or found again, and has not been confirmed since."""
    state = record.state
    return not (state.instance.synced_at or (state.instance.binding and state.instance.binding.made_for))


def _last_asked_for(s: Situation, kind: Kind, wanted: Json) -> Json:
    """A scaled field that the manifest has changed since is written once, and then left to the scaler."""
    state = s.record.state
    if state.instance.deleting and kind.traits.altered_by_delete:
        # A deletion that was called off has scaled it to zero, which is not the scaler's doing.
        return {}
    # A native kind's `applied` waits for confirmation, and a scaler can act during a long rollout.
    was_sent = (
        not kind.traits.long_operations and s.target and state.instance.spec_hash == digest(s.target.fields)
    )
    return wanted if was_sent or was_found(s.record) else state.instance.applied.fields
