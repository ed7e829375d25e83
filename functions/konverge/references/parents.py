"""The resources of which a manifest declares a part, and the edges by which those find it.

A child that names its parent by a literal id has no edge to the parent's record, and the parent may have no
record yet. So it gets an edge to a key that stands for the parent's name in AWS. An item that manifests hand
to each other has such a key too.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from konverge.model.children import UNKNOWN, Parent, Part
from konverge.model.data import digest, present, strings
from konverge.model.handover import HandsOver
from konverge.model.kind import Kind, Peer
from konverge.model.manifest import ANY, Key
from konverge.model.record import Record
from konverge.model.state import STUCK, AccountRegion, Reason
from konverge.references.records import Records
from konverge.references.resolve import Resolution, resolve

PARENTS = "_parents"
"""The namespace of those keys."""

KindOf = Callable[[Record], Kind | None]


def key_of(parent: Parent) -> Key:
    """Its name is `ANY`, like that of every key that has no record."""
    return Key.of(PARENTS, digest(parent), ANY)


def declared_parts(record: Record, kind_of: KindOf, records: Records) -> list[Part]:
    """What its manifest asks for, and what it has put in AWS and may not have taken back yet."""
    kind = _child_kind(record, kind_of)
    return list(_parts(record, kind, _resolved(record, kind, records))) if kind else []


def parent_keys(kind_of: KindOf, record: Record, records: Records) -> set[Key]:
    """Every key under which a parent may look for this record."""
    if not (kind := _child_kind(record, kind_of)):
        return set()
    found = _resolved(record, kind, records)
    return {*found.uses, *record.state.uses, *(key_of(part.parent) for part in _parts(record, kind, found))}


def parent_edges(record: Record, kind_of: KindOf, records: Records) -> list[Key]:
    """The keys of the parents that no reference of its own leads to, and of the items that it declares."""
    kind = None if record.manifest.policy.observe else kind_of(record)
    if not (kind and kind.relations and (kind.relations.is_child or isinstance(kind, HandsOver))):
        return []
    found = _resolved(record, kind, records)
    parents = {part.parent for part in _parts(record, kind, found)}
    for target in filter(None, map(records.get, found.uses)):
        its_kind, identifier = kind_of(target), target.instance.identifier
        if its_kind and its_kind.relations and identifier and not target.manifest.policy.observe:
            parents -= its_kind.relations.names(identifier, {})
    items = item_keys(kind, list(found.values.values()), record.manifest.native_spec)
    return [*sorted(map(key_of, parents)), *items]


def children_by_name(
    parents: Iterable[Record], records: Sequence[Record], kind_of: KindOf
) -> Iterator[tuple[Key, Record]]:
    """Each parent's key with each record that has put an item in it, and has no reference to it."""
    named: dict[Parent, list[Record]] = defaultdict(list)
    for parent in parents:
        kind, state = kind_of(parent), parent.state
        if kind and kind.relations and state.instance.identifier and not parent.manifest.policy.observe:
            for name in kind.relations.names(state.instance.identifier, state.instance.applied.fields):
                named[name].append(parent)
    known = Records({record.key: record for record in records})
    for child in records if named else ():
        place = child.instance.place
        if not (child.state.may_exist and place and (kind := _child_kind(child, kind_of))):
            continue
        assert kind.relations
        parts = kind.relations.parts(
            present(**_resolved(child, kind, known).fields), child.instance.identifier
        )
        keys = {
            parent.key
            for part in parts
            for parent in (() if part.sets_field else named.get(part.parent, ()))
            if may_declare_part(child, parent) and parent.instance.place
            if is_at(part, [place], parent.instance.place)
        }
        yield from ((key, child) for key in keys if key != child.key and not child.refers_to(key))


def item_keys(kind: Kind | None, *data: Any) -> list[Key]:
    """A key for each item that is named in `data`, and that manifests of this kind hand over."""
    if not isinstance(kind, HandsOver):
        return []
    texts = {text for _, text in strings(list(data))}
    return sorted(_item_key(text) for text in texts if text.startswith(kind.item_prefix))


def _item_key(item: str) -> Key:
    return key_of(Parent("item", item))


def peers_of(record: Record, kind_of: KindOf, records: Records, item: str) -> Iterator[Peer]:
    """The manifests that may declare the item, or have it."""
    here = record.subject.place and record.subject.place.scope
    for other in records.with_edge_to(_item_key(item)):
        has_a_say = may_declare_part(other, record) and may_declare_part(record, other)
        is_here = not other.subject.place or other.subject.place.scope == here
        kind = None if other.key == record.key or other.manifest.policy.observe else kind_of(other)
        if has_a_say and is_here and isinstance(kind, HandsOver):
            yield _as_peer(other, kind, records, moves=not kind.bar_to_moves)


def _as_peer(record: Record, kind: Kind, records: Records, moves: bool) -> Peer:
    found, policy, status = _resolved(record, kind, records), record.manifest.policy, record.status
    known = [*found.values.values(), *(text for _, text in strings(record.manifest.native_spec))]
    fields = dict.fromkeys(found.draft, known) | found.fields
    is_current = status.generation == record.declared.generation
    is_paused = policy.paused or record.pause_at(time.time())
    return Peer(
        record.key.label,
        kind.aws_type,
        record.instance.identifier,
        holds=[it.identifier for it in (record.instance, *record.state.old_instances()) if it.identifier],
        fields={name: value for name, value in fields.items() if name not in policy.ignore},
        memo=record.subject.memo,
        confirmed=record.instance.applied.fields if record.ready else {},
        takes=policy.may_update and not record.leaving,
        moves=moves,
        active=not (is_paused or (is_current and status.reason in STUCK)),
        blocked=status.reason is Reason.REFERENCE_NOT_READY,
        current=is_current,
    )


def may_declare_part(child: Record, parent: Record) -> bool:
    """A tenant has no say in another namespace."""
    return not child.is_tenant or child.key.namespace == parent.key.namespace


def is_at(part: Part, childs_places: Iterable[AccountRegion], place: AccountRegion) -> bool:
    """Whether the child means a parent in `place`, and not a namesake in another account or region."""
    places = [[each.region, each.account] for each in childs_places]
    is_global = part.parent.type.startswith("AWS::IAM::")
    return any(
        account == place.account and (is_global or region == place.region)
        for region, account in ([part.arn.split(":")[3:5]] if part.arn else places)
    )


def _child_kind(record: Record, kind_of: KindOf) -> Kind | None:
    kind = None if record.manifest.policy.observe else kind_of(record)
    return kind if kind and kind.relations and kind.relations.is_child else None


def _resolved(record: Record, kind: Kind, records: Records) -> Resolution:
    return resolve(kind, record, _AllUsable(records))


def _parts(record: Record, kind: Kind, found: Resolution) -> Iterator[Part]:
    assert kind.relations
    state = record.state
    identifier = state.instance.identifier or (UNKNOWN if state.instance.pending_create else None)
    versions = [(found.fields, identifier), (state.instance.applied.fields, identifier)]
    if state.instance.pending_create and state.instance.pending_create.fields:
        versions.append((state.instance.pending_create.fields, identifier))
    versions += [(old.applied.fields, old.identifier) for old in state.old_instances()]
    for fields, known_as in versions:
        yield from kind.relations.parts(present(**fields), known_as)


class _AllUsable(Records):
    """Shows each record as usable, since a child declares its part also while it waits for its parent."""

    def __init__(self, records: Records) -> None:
        super().__init__()
        self._records, self.aws_of = records, records.aws_of

    def get(self, key: Key) -> Record | None:
        record = self._records.get(key)
        return record and _usable(record)

    def labelled(self, pattern: Key, labels: Mapping[str, str]) -> list[Record]:
        return [_usable(record) for record in self._records.labelled(pattern, labels)]


def _usable(record: Record) -> Record:
    if record.usable:
        return record
    ready = record.having(replace(record.status, reason=Reason.SYNCED, generation=record.declared.generation))
    return replace(ready, declared=record.declared.having(released=False))
