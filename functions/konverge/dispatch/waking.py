"""Who has to look again after a record has changed. A needless wake-up costs a read of AWS."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from konverge.kinds.registry import kind_of
from konverge.lifecycle.derived import holders_of
from konverge.lifecycle.status.conditions import steady_outputs
from konverge.model.data import Json, grouped
from konverge.model.manifest import ANY, CLUSTER, Key
from konverge.model.marks import Edge
from konverge.model.record import Record
from konverge.model.state import STUCK
from konverge.references.graph import is_on, newcomers_to
from konverge.references.records import ATTACHING_KINDS, may_attach
from konverge.references.sharing import ANY_SHARE, shared_with
from konverge.store.state import Store


@dataclass(frozen=True)
class RecordChange:
    old: Record | None
    new: Record | None

    @property
    def record(self) -> Record:
        record = self.new or self.old
        assert record
        return record

    @property
    def sources(self) -> set[str]:
        return {name for record in (self.old, self.new) if record for name in record.declared.sources}


def wake_ups(store: Store, changes: Sequence[RecordChange]) -> Iterator[Key]:
    for change in changes:
        old, new = change.old, change.new
        if new and (old.revision != new.revision if old else new.unseen):
            yield new.key
            yield from filter(None, (each.declared.moves_to for each in (old, new) if each))
        yield from _holders(old, new)
    yield from _users(store, [change for change in changes if _offer(change.old) != _offer(change.new)])
    yield from _targets(store, changes)


def _holders(old: Record | None, new: Record | None) -> list[Key]:
    """Those whose status tells how this part stands. They wait for a new one already."""
    before, after = (
        {key: (why, part.ready) for key, why in holders_of(part).items()} if part else {}
        for part in (old, new)
    )
    return [key for key in before | after if old and before.get(key) != after.get(key)]


def _users(store: Store, changes: Sequence[RecordChange]) -> Iterator[Key]:
    for_all = grouped((key, change) for change in changes for key in _concerning_all(change))
    for_some = {
        c.new.key: c.new for c in changes if c.new and c.new.key not in for_all and _can_unblock(c.new)
    }
    users = store.users_of([*sorted(for_all), *for_some])
    for key in sorted(for_all):
        yield from (it for it in users[key] if not all(_is_first_made_for(it, c) for c in for_all[key]))
    pairs = ((user, target) for key, target in for_some.items() for user in users[key])
    targets = grouped((user, target) for user, target in pairs if user != target.manifest.meaning.member_of)
    for key, record in store.records(targets).items():
        if not all(_is_content(record, target) for target in targets[key]):
            yield key


def _concerning_all(change: RecordChange) -> Iterator[Key]:
    """The keys whose users all have to look."""
    old, new, key = change.old, change.new, change.record.key
    if relabelled := _labels(old) != _labels(new):
        yield key.named(ANY)
    if new and set(shared_with(new.manifest)) - set(shared_with(old.manifest) if old else ()):
        yield ANY_SHARE
    if relabelled or key.namespace == CLUSTER or not new:
        yield key
    elif not old:
        yield newcomers_to(key.namespace)
    elif old.declared.released != new.declared.released or outputs_of(old) not in ({}, outputs_of(new)):
        yield key


def _is_first_made_for(user: Key, change: RecordChange) -> bool:
    """An instance need not follow a new member's outputs. It is woken when its members are Ready."""
    old, new = change.old, change.new
    if not (old and new) or old.status.confirmed or old.instance.synced_at or old.revision != new.revision:
        return False
    return user == new.manifest.meaning.member_of


def _can_unblock(target: Record) -> bool:
    """Becoming unusable blocks nobody, since a value that is in use needs no readiness."""
    # A late edge needs only an id, and must not wait for a target that is stuck, or may be waiting in turn.
    may_stay_so = Edge.LATE in target.state.uses.values() or target.status.reason in STUCK
    return target.usable or (bool(target.status.outputs) and may_stay_so)


def _is_content(user: Record, target: Record) -> bool:
    """It has nothing to learn. One that is leased may have read the target before the change."""
    return user.ready and user.refers_to(target.key) and user.leased_until is None and is_on(user, target)


def _targets(store: Store, changes: Sequence[RecordChange]) -> Iterator[Key]:
    let_go = {
        key for c in changes if c.old for key in c.old.state.uses.keys() - _holds_as_before(c.old, c.new)
    }
    targets = store.records(sorted(let_go))
    yield from (key for key, target in targets.items() if target.leaving or target.state.replacement)
    hosts = [
        key for key, target in targets.items() if (kind := kind_of(target)) and kind.traits.takes_attachments
    ]
    few = store.few_users_of(hosts)
    edges = (few[key] if key in few else store.users_among(key, ATTACHING_KINDS) for key in hosts)
    for user in store.records(key for users in edges for key in may_attach(users)).values():
        attaches = any(edge is Edge.ATTACHES and key in hosts for key, edge in user.state.uses.items())
        if attaches and (user.leaving or user.state.replacement):
            yield user.key


def _offer(record: Record | None) -> object:
    """What a resource's users can see of it."""
    if record is None:
        return None
    # A provider's message changes with anything further up its chain.
    whole = (record.manifest, record.status.message) if record.key.namespace == CLUSTER else None
    return record.usable, record.status.reason in STUCK, outputs_of(record), whole, _labels(record)


def _labels(record: Record | None) -> object:
    """What a selector can see of it, and which other namespaces may refer to it."""
    labels, shares = (record.manifest.metadata.labels, shared_with(record.manifest)) if record else ({}, ())
    return (labels, shares, record.selectable) if record and (labels or shares) else None


def outputs_of(record: Record) -> Json:
    return steady_outputs(record.status.outputs, kind_of(record))


def _holds_as_before(old: Record, new: Record | None) -> set[Key]:
    """The targets that need not hear of this change. Others may be waiting for it to move or to go."""
    if new is None or old.leaving != new.leaving:
        return set()
    if new.manifest.meaning.expansion:
        # An instance has nothing in AWS, so no replacement waits for it to move.
        return set(new.state.uses)
    moved = new.usable and (new.ready != old.ready or new.state.resolved != old.state.resolved)
    return set() if moved else set(new.state.uses)
