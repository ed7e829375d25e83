"""The resources of which a manifest declares a part, and the edges by which those find it.

A child that names its parent by a literal id has no edge to the parent's record, and the parent may have no
record yet. So it gets an edge to a key that stands for the parent's name in AWS.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from konverge.model.children import UNKNOWN, Parent, Part
from konverge.model.data import digest, present, strings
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
    """The keys of the parents that no reference of its own leads to."""
    if not (kind := _child_kind(record, kind_of)):
        return []
    found = _resolved(record, kind, records)
    parents = {part.parent for part in _parts(record, kind, found)}
    for target in filter(None, map(records.get, found.uses)):
        its_kind, identifier = kind_of(target), target.instance.identifier
        if its_kind and its_kind.relations and identifier and not target.manifest.policy.observe:
            parents -= its_kind.relations.names(identifier, {})
    return sorted(map(key_of, parents))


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


def peers_of(record: Record, kind: Kind, kind_of: KindOf, records: Records) -> Iterator[Peer]:
    """The manifests of its namespace that could take an item over from it."""
    patterns = (Key.of(record.key.namespace, name, ANY, group) for group, name in kind.peer_kinds)
    for other in (each for pattern in patterns for each in records.of_kind(pattern)):
        policy = other.manifest.policy
        if other.key == record.key or not policy.may_update or other.leaving or policy.observe:
            continue
        if (its_kind := kind_of(other)) and its_kind.peer_kinds == kind.peer_kinds:
            yield _as_peer(other, its_kind, records)


def _as_peer(record: Record, kind: Kind, records: Records) -> Peer:
    found, instance = _resolved(record, kind, records), record.instance
    known = [*found.values.values(), *(text for _, text in strings(record.manifest.native_spec))]
    fields = dict.fromkeys(found.draft, known) | found.fields
    is_current = record.status.generation == record.declared.generation and record.status.reason not in STUCK
    return Peer(
        record.key.label,
        kind.aws_type,
        instance.identifier,
        {name: value for name, value in fields.items() if name not in record.manifest.policy.ignore},
        memo=instance.memo if is_current else {},
        confirmed=instance.applied.fields if record.ready else {},
        replacing=is_current and record.retiring and not instance.started,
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
