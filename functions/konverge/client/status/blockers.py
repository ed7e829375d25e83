"""Following references: which resources use which, and what a waiting one is really waiting for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self, TypeAlias, TypeVar

from konverge.client.grants import GrantedStore
from konverge.client.progress import HIDDEN, UNDECLARED, Listener, Row, row_of
from konverge.kinds.registry import kind_of
from konverge.lifecycle.status.conditions import standing
from konverge.model.data import grouped
from konverge.model.manifest import ANY, CLUSTER, Key
from konverge.model.marks import Edge
from konverge.model.record import Record
from konverge.model.state import STUCK, Reason
from konverge.model.text import timestamp
from konverge.references.records import Records
from konverge.references.resolve import resolve
from konverge.references.sharing import SHARE

T = TypeVar("T")
Edges: TypeAlias = Mapping[Key, Sequence[Key]]


def is_stuck(record: Record) -> bool:
    return standing(record).reason in STUCK


def is_paused(record: Record) -> bool:
    return standing(record).reason is Reason.PAUSED


def warn_of_pause(store: GrantedStore, listener: Listener) -> None:
    if pause := store.visible_pause():
        until = f" until {timestamp(pause.until)}" if pause.until else ""
        listener.warning(f"the whole deployment is paused{until}: {pause.reason}")


def references(record: Record) -> list[Key]:
    """Every resource that its references could name, since some take several kinds."""
    found = resolve(kind_of(record), record, Records())
    return _named(found.uses | found.unshared)


def undeclared(record: Record, is_declared: Callable[[Key], bool]) -> list[Key]:
    """The targets of the record's references that nothing declares."""
    # Only their presence counts, so any record can stand in for them.
    metadata = record.manifest.metadata.having(annotations={SHARE: "*"})
    stand_in = Record.of(record.manifest.having(metadata=metadata))
    present = {key: replace(stand_in, key=key) for key in references(record) if is_declared(key)}
    unresolved = resolve(kind_of(record), record, Records(present)).unresolved
    return [key for key in _named(unresolved) if key not in present]


def with_dependencies(store: GrantedStore, keys: Iterable[Key]) -> dict[Key, Record]:
    """These records, and all that they may be waiting for, directly or not, as far as the grant shows."""

    def awaited(record: Record) -> list[Key]:
        users = store.users(record.key) if record.state.serving else ()
        return [*users, *(record.awaited_parts if record.ready else _named(record.state.uses))]

    return store.following(store.records(set(keys)), awaited)


def blockers(record: Record, records: Mapping[Key, Record]) -> Iterator[Record]:
    """The declared resources that it waits for, directly or through others."""
    _, *keys = reachable([record.key], partial(_declared_awaited, records))
    return (records[key] for key in keys)


def blocked_by(causes: Iterable[Record], records: Mapping[Key, Record]) -> dict[Key, Record]:
    """For each record that waits for any of `causes`, directly or not, the nearest. It takes linear time."""
    queue = [(cause.key, cause) for cause in causes]
    waiting = grouped((key, r.key) for r in records.values() if queue for key in _awaited(r, records))
    found: dict[Key, Record] = {}
    for key, cause in queue:
        fresh = [user for user in waiting[key] if user not in found and user != cause.key]
        found |= dict.fromkeys(fresh, cause)
        queue += [(user, cause) for user in fresh]
    return found


def awaited_by(keys: Iterable[Key], records: Mapping[Key, Record]) -> dict[Key, Key]:
    """All that these wait for, directly or not, each with the nearest of `keys` that waits for it."""
    found = _nearest((key for key in keys if key in records), partial(_declared_awaited, records))
    return {key: start for key, start in found.items() if key != start}


def reachable(starts: Iterable[T], edges: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts and all that they lead to, nearest first."""
    return list(_nearest(starts, edges))


def _nearest(starts: Iterable[T], edges: Callable[[T], Iterable[T]]) -> dict[T, T]:
    """The same, each with the nearest start."""
    found = {start: start for start in starts}
    for node in (queue := list(found)):
        queue += (fresh := [other for other in dict.fromkeys(edges(node)) if other not in found])
        found |= dict.fromkeys(fresh, found[node])
    return found


def _declared_awaited(records: Mapping[Key, Record], key: Key) -> list[Key]:
    return [other for other in _awaited(records[key], records) if other in records]


def waits_for(record: Record, records: Mapping[Key, Record]) -> list[Key]:
    """The keys that a record waits for directly, declared or not. A deletion waits for its users."""
    if record.leaving:
        return [key for key, user in records.items() if record.key in user.state.uses and key != record.key]
    return _named(_awaited(record, records))


def outcome(record: Record, records: Mapping[Key, Record]) -> Row:
    """The record's row, which also counts as done if a pause stops the record's progress."""
    return outcome_behind(record, next(filter(is_paused, blockers(record, records)), None))


def outcome_behind(record: Record, paused: Record | None) -> Row:
    """The same, given the paused resource that it waits for."""
    row = row_of(record)
    if paused:
        return Row(row.state, f"Waiting for {paused.key.label}, which is paused", done=True)
    return row._replace(done=row.done or is_paused(record))


def as_cause(cause: Record, waiting: Key) -> Row:
    row = row_of(cause)
    return row._replace(message=f"{row.message} ({waiting.label} waits for it)")


def _awaited(record: Record, records: Mapping[Key, Record]) -> Iterable[Key]:
    reason = standing(record).reason
    if reason is Reason.REFERENCE_NOT_READY:
        used = {key: records[key] for key in record.state.uses if key in records}
        return resolve(kind_of(record), record, Records(used)).unresolved
    if reason is Reason.UPDATING and record.state.serving:
        # A replacement ends only when its users have moved over.
        users = (user for user in records.values() if record.key in user.state.uses)
        return [user.key for user in users if user.state.may_exist and not user.ready]
    return record.awaited_parts


def _named(keys: Iterable[Key]) -> list[Key]:
    """Leaves out selectors' keys, which name no single resource."""
    return [key for key in keys if key.name != ANY]


@dataclass
class Dependencies:
    rows: Mapping[Key, Row]
    uses: Edges
    """Every key of `rows` has an entry."""

    @classmethod
    def around(cls, store: GrantedStore, found: Iterable[Record], providers: Collection[Key] = ()) -> Self:
        """These, and all that they use. Providers would be under everything, so most are left out."""
        records = store.following({record.key: record for record in found}, _named_by)

        def is_worth_showing(user: Key, used: Key) -> bool:
            if used.namespace != CLUSTER or user.namespace == CLUSTER or used in providers:
                return True
            return not (store.hides(used) or (used in records and records[used].ready))

        def is_there(key: Key) -> bool:
            return key in records or store.hides(key)

        uses = {}
        for key, record in records.items():
            # A reference that takes several kinds has an edge to each, so absence alone says nothing.
            targets = {used for used in _named_by(record) if is_there(used) or used.namespace == CLUSTER}
            targets.update(() if record.ready else undeclared(record, is_there))
            uses[key] = sorted(used for used in targets if is_worth_showing(key, used))
        unread = {used for targets in uses.values() for used in targets} - records.keys()
        rows = {key: HIDDEN if store.hides(key) else UNDECLARED for key in unread}
        rows |= {key: row_of(record) for key, record in records.items()}
        return cls(rows, uses | {key: [] for key in unread})

    @cached_property
    def users(self) -> Edges:
        users = grouped((used, key) for key in sorted(self.uses) for used in self.uses[key])
        return {key: users[key] for key in self.uses}


def _named_by(record: Record) -> list[Key]:
    known = [key for key, edge in record.state.uses.items() if edge is not Edge.OUTLIVES and key.name != ANY]
    return known + references(record) if record.unseen else known
