"""The state table's contents. Only the Lambdas write it.

| pk                          | sk                  | item                               |
|-----------------------------|---------------------|------------------------------------|
| `<namespace>#resources`     | the resource's key  | its record                         |
| `_cluster#resources`        | `switch`            | the deployment's pause             |
| `_cluster#resources`        | `move <new key>`    | the key that is moving to it       |
| `_cluster#resources`        | `arrival …`         | what a new namespace waits for     |
| `<target's key>#users`      | the user's key      | an edge                            |
| `_children`                 | `indexed`           | every child has its parents' edges |
| `_history`                  | `scrubbed`          | how far old history is scrubbed    |
| `_claims#<scope>`           | `<kind>/<AWS name>` | who drives that AWS resource       |
| `_sources`                  | the source's name   | its version, inventory and problems |
| `<namespace>#sources`       | the source's name   | the same, for a tenant's source    |
| `_sweeps`                   | the scope           | the last drift check there         |
| `_removals`                 | `ledger`            | recent removals                    |
| `_removing`                 | a namespace         | when it last had a removal         |
| `_operations`               | the scope           | who may have an operation there    |

A record has the attribute `pending` from each new declaration until it is saved as Ready, with nothing due.
"""

import json
import time
import zlib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeAlias
from uuid import uuid4

from konverge.model.control import Arrival, Controls, Switch
from konverge.model.data import Json
from konverge.model.history import Walk
from konverge.model.layout import tenant_of
from konverge.model.manifest import CLUSTER, Key, Model
from konverge.model.record import Declared, Record
from konverge.model.source import Ledger, Slots, Source, Sweep
from konverge.model.state import State, state_codec
from konverge.store.handles import HANDLES, Handle, to_handle
from konverge.store.item_codec import packed, unpacked
from konverge.store.migration import from_format_1
from konverge.store.record_cache import RecordCache
from konverge.store.table import Address, Lease, Outcome, Refused, Table, Write, checked, saving

# Ingest raises an item's format and leaves its state alone, so the state says its own.
_STATE_FORMAT = '{"format":2,"state":'
PENDING = "pending"
_SWEEPS = "_sweeps"
_ABSENT = "attribute_not_exists(pk)"
_REMOVING = "_removing"
# How many edges are listed before it is known that more are needed.
_FIRST_EDGES = 25
_LEDGER = Address("_removals", "ledger")
_CHILDREN = Address("_children", "indexed")
_WALK = Address("_history", "scrubbed")
_SWITCH = Address(f"{CLUSTER}#resources", "switch")


class Superseded(Exception):
    """The declaration changed after it was read."""


Change: TypeAlias = Callable[[Record | None], Declared | None]
"""What a record's declaration is to become. None is no change."""


class Save(NamedTuple):
    lease: Lease
    record: Record
    news: bool
    """Whether dispatch has to hear of it."""


@dataclass
class Snapshot:
    records: dict[Key, Record] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    saved_at: dict[str, float] = field(default_factory=dict)
    """Of each source."""
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    handles: set[Handle] = field(default_factory=set)
    controls: Controls = field(default_factory=Controls)
    history_walk: Walk | None = None


def to_record(item: Json) -> Record:
    return Record(
        key=Key(item["sk"]),
        revision=item["revision"],
        declared=Declared.model_validate_json(unpacked(item["declared"])),
        state=_to_state(unpacked(item.get("state", "{}"))),
        leased_until=float(item["until"]) if "until" in item else None,
    )


def _to_state(text: str) -> State:
    if text.startswith(_STATE_FORMAT):
        return state_codec().validate_json(text[len(_STATE_FORMAT) : -1])
    return state_codec().validate_python(from_format_1(json.loads(text)))


def to_source(item: Json) -> Source:
    if "body" not in item:
        return Source(name=item["sk"])
    return Source.model_validate_json(zlib.decompress(bytes(item["body"])))


class Store:
    def __init__(self, client: Any, table_name: str, is_consistent: bool = True) -> None:
        """Otherwise `records` costs half and may be a second behind, so it can justify only a wake-up."""
        self._table, self._is_consistent = Table(client, table_name), is_consistent

    def snapshot(self) -> Snapshot:
        return sorted_out(self._table.scan())

    def packed_records(self) -> RecordCache:
        records = RecordCache(to_record)
        sorted_out(records.take_from(self._table.scan("#type = :type", type="resource")))
        return records

    def pending(self) -> list[Key] | None:
        """None without the index, as in a table that was restored from before there was one."""
        items = self._table.indexed(PENDING)
        return None if items is None else [Key(item["sk"]) for item in items]

    def cluster(self) -> Snapshot:
        """The providers, namespaces and controls."""
        return sorted_out(self._table.partition(_SWITCH.pk))

    # Records

    def records(self, keys: Iterable[Key]) -> dict[Key, Record]:
        return _by_key(self._table.get_many(map(_record, keys), ConsistentRead=self._is_consistent))

    def namespace(self, namespace: str) -> dict[Key, Record]:
        return sorted_out(self._table.partition(f"{namespace}#resources")).records

    def of_kind(self, pattern: Key) -> dict[Key, Record]:
        return _by_key(self._table.partition(*_record(pattern.named(""))))

    def keys_of_kind(self, pattern: Key) -> list[Key]:
        pk, prefix = _record(pattern.named(""))
        return [Key(item["sk"]) for item in self._table.partition(pk, prefix, ProjectionExpression="sk")]

    def redeclare(self, key: Key, known: Record | None, change: Change) -> None:
        self.redeclare_each({key: change}, {key: known} if known else {})

    def redeclare_each(self, changes: Mapping[Key, Change], known: Mapping[Key, Record]) -> None:
        """Write what each change makes of its record, in any order, and again if another writer got in."""
        left = {key: known.get(key) for key in changes}
        while writes := {
            key: _redeclaring(key, record, declared)
            for key, record in left.items()
            if (declared := changes[key](record)) and (record is None or declared != record.declared)
        }:
            left = {}
            for key, outcome in zip(writes, self._table.write_each(list(writes.values())), strict=True):
                if isinstance(outcome, Refused):
                    left[key] = to_record(outcome.item) if outcome.item else None
                else:
                    checked(outcome)

    def declare_new(self, records: Sequence[Record]) -> bool:
        """All at once, after their edges, or none. One alone fails only if it has a record by now."""
        self.link((each.key, target) for each in records for target in each.state.uses)
        values = {it.key: _declared(it.declared, it.revision) | _state(it, news=True) for it in records}
        try:
            self._table.write_all([Write(_record(key), values[key], _ABSENT, {}) for key in values])
        except Refused:
            return False
        return True

    def lease_record(self, key: Key, seconds: int) -> tuple[Lease, Record] | None:
        return checked(self.lease_records([key], seconds).get(key))

    def lease_records(self, keys: Iterable[Key], seconds: int) -> dict[Key, tuple[Lease, Record] | Exception]:
        """Those with no record are left out. One that another worker has is `Busy`."""
        found: dict[Key, tuple[Lease, Record] | Exception] = {}
        for address, leased in self._table.lease_each(list(map(_record, keys)), seconds).items():
            try:
                lease, item = checked(leased)
                found[Key(address.sk)] = lease, to_record(item)
            except Exception as error:
                found[Key(address.sk)] = error
        return found

    # These three give the error of each write, or None, in order.

    def save_ahead(self, saves: Iterable[Save]) -> list[Exception | None]:
        """Save before acting. The error is `Superseded` unless the declaration still stands."""
        writes = [
            saving(lease, _state(record, news), False, "#revision = :known", known=record.revision)
            for lease, record, news in saves
        ]
        return _errors(self._table.write_each(writes))

    def save_and_release(self, saves: Iterable[Save]) -> list[Exception | None]:
        every = list(saves)
        outcomes = self._table.write_each([_releasing(each, each.record.is_pending) for each in every])
        # One that was declared again meanwhile stays pending.
        again = [
            n for n, it in enumerate(outcomes) if isinstance(it, Refused) and not every[n].record.is_pending
        ]
        retried = self._table.write_each([_releasing(every[n], True) for n in again])
        for n, outcome in zip(again, retried, strict=True):
            outcomes[n] = outcome
        return _errors(outcomes)

    def forget(self, leased: Iterable[tuple[Lease, Record]]) -> list[Exception | None]:
        """Delete the records. The error is `Superseded` unless the declaration still stands."""
        return _errors(self._table.write_each([_if_unchanged(*each, None) for each in leased]))

    # Moves

    def expect_move(self, old: Key, new: Key) -> None:
        self._table.put(_move(new), {"type": "move", "old": old})

    def drop_move(self, old: Key, new: Key) -> None:
        with suppress(Refused):
            self._table.delete(_move(new), "#old = :old", old=old)

    def move(self, old_lease: Lease, old: Record, lease: Lease, new: Record) -> None:
        """In one step, or the resource would for a moment have two records or none. The lease stays."""
        values = _declared(new.declared, new.revision) | _state(new, news=True)
        values |= {"owner": lease.owner, "until": int(new.leased_until or 0)}
        writes = [_if_unchanged(old_lease, old, None), _if_unchanged(lease, new, values)]
        writes.append(Write(_move(new.key), None, None, {}))
        writes += (Write(_claim(claim), {"holder": new.key}, None, {}) for claim in new.state.claims)
        try:
            self._table.write_all(writes)
        except Refused as refused:
            raise Superseded from refused

    # Edges, each a pair of user and target

    def users(self, target: Key) -> list[Key]:
        return [Key(item["sk"]) for item in self._table.partition(f"{target}#users")]

    def users_of(self, targets: Iterable[Key]) -> dict[Key, list[Key]]:
        keys = list(targets)
        return _by_target(keys, self._table.partitions(f"{target}#users" for target in keys))

    def few_users_of(self, targets: Sequence[Key]) -> dict[Key, list[Key]]:
        """The same, or nothing at all if there are many, so that a target with thousands costs little."""
        limit = _FIRST_EDGES + 10 * len(targets)
        edges = self._table.partitions((f"{target}#users" for target in targets), Limit=limit)
        items = list(islice(edges, limit))
        return _by_target(targets, items) if len(items) < limit else {}

    def users_in_pages(self, target: Key, kinds: Container[str] | None = None) -> Iterator[list[Key]]:
        """In the order of their keys. With `kinds`, long runs of other kinds are skipped and not read."""

        def is_wanted(key: Key) -> bool:
            return kinds is None or key.kind in kinds

        def skip(last: str) -> str | None:
            return None if is_wanted(Key(last)) else Key(last).named("")

        for page in self._table.pages(f"{target}#users", _FIRST_EDGES, skip):
            yield [key for item in page if is_wanted(key := Key(item["sk"]))]

    def users_among(self, target: Key, kinds: Container[str]) -> list[Key]:
        return [key for page in self.users_in_pages(target, kinds) for key in page]

    def link(self, edges: Iterable[tuple[Key, Key]]) -> None:
        self._table.write_many(put=((_edge(*edge), {}) for edge in edges))

    def unlink(self, edges: Iterable[tuple[Key, Key]]) -> None:
        self._table.write_many(delete=(_edge(*edge) for edge in edges))

    def children_indexed(self) -> bool:
        return self._table.get(_CHILDREN) is not None

    def index_children(self, edges: Iterable[tuple[Key, Key]]) -> None:
        """Write the edges that children lack to their parents, and then that none is lacking."""
        self.link(edges)
        self._table.put(_CHILDREN, {})

    def history_walk(self) -> Walk:
        return sorted_out(filter(None, [self._table.get(_WALK)])).history_walk or Walk()

    def save_history_walk(self, walk: Walk) -> None:
        self._table.put(_WALK, {"body": _text(walk)})

    # Claims, each `<scope> <kind>/<AWS name>`

    def claim(self, claim: str, key: Key, taking_from: Key | None = None) -> Key:
        """Returns who holds it afterwards."""
        try:
            self._table.write(_claiming(claim, key, taking_from or key))
        except Refused as refused:
            return Key(refused.item["holder"])
        return key

    def claim_each(self, claims: Sequence[tuple[str, Key]]) -> list[bool]:
        """Pairs of claim and claimant. Returns whether each is known to be held."""
        outcomes = self._table.write_each([_claiming(claim, key, key) for claim, key in claims])
        return [not isinstance(outcome, Exception) for outcome in outcomes]

    def claimant(self, claim: str) -> Key | None:
        return next((Key(item["holder"]) for item in self._table.get_many([_claim(claim)])), None)

    def unclaim(self, claims: Iterable[tuple[str, Key]]) -> None:
        """Pairs of claim and holder. A claim that another holds by now stays."""
        writes = [Write(_claim(claim), None, "#holder = :key", {"key": key}) for claim, key in claims]
        for outcome in self._table.write_each(writes):
            with suppress(Refused):
                checked(outcome)

    # Sources

    def sources_named(self, names: Iterable[str]) -> dict[str, Source]:
        return {item["sk"]: to_source(item) for item in self._table.get_many(map(_source, names))}

    def sources_of(self, tenant: str | None) -> dict[str, Source]:
        """A tenant's, or with None those that are confined to no namespace."""
        return {item["sk"]: to_source(item) for item in self._table.partition(_sources(tenant))}

    def sources_of_each(self, tenants: Iterable[str | None]) -> Snapshot:
        return sorted_out(self._table.partitions(sorted(map(_sources, tenants))))

    def all_sources(self) -> dict[str, Source]:
        """DynamoDB has to scan the table for them."""
        return {item["sk"]: to_source(item) for item in self._table.scan("#type = :type", type="source")}

    def lease_source(self, name: str, seconds: int) -> tuple[Lease, Source]:
        leased = self._table.lease(_source(name), seconds, create={"type": "source"})
        return leased[0], to_source(leased[1])

    def save_source(self, lease: Lease, source: Source, done: bool) -> None:
        # Compressed, so that the keys of thousands of documents fit in one item.
        values = {"body": zlib.compress(_text(source).encode()), "news": "yes" if done else "no"}
        self._table.save(lease, values | {"saved": int(time.time())}, release=done)

    def drop_source(self, lease: Lease) -> None:
        self._table.delete(lease.address, "#owner = :owner", owner=lease.owner)

    def release(self, lease: Lease, news: bool = False) -> None:
        self._table.save(lease, {"news": "yes" if news else "no"}, release=True)

    # The deployment as a whole

    def identity(self) -> str:
        return self._table.identity()

    def set_switch(self, switch: Switch) -> None:
        self._table.put(_SWITCH, {"type": "switch", "body": _text(switch)})

    def stamp(self, switch: Switch) -> None:
        """Unless a request has just set it."""
        with suppress(Refused):
            self._table.put(_SWITCH, {"type": "switch", "body": _text(switch)}, _ABSENT)

    def change_slots(self, scope: str, change: Callable[[Slots], Slots | None]) -> None:
        """As `redeclare`."""
        address = Address("_operations", scope)
        item = next(self._table.get_many([address]), {})
        while slots := change(Slots.model_validate_json(body := item.get("body", "{}"))):
            try:
                unchanged = "attribute_not_exists(pk) OR #body = :known"
                return self._table.put(address, {"body": _text(slots)}, unchanged, known=body)
            except Refused as refused:
                item = refused.item
        return None

    def sweeps(self) -> dict[str, Sweep]:
        return sorted_out(self._table.partition(_SWEEPS)).sweeps

    def save_sweep(self, sweep: Sweep) -> None:
        self._table.put(Address(_SWEEPS, sweep.scope), {"body": _text(sweep)})

    def note_removals(self, namespaces: Iterable[str], now: float) -> None:
        self._table.write_many(put=((Address(_REMOVING, name), {"at": int(now)}) for name in namespaces))

    def with_removals_since(self, since: float) -> set[str]:
        """Namespaces. Unlike the index, this does not lag."""
        return {item["sk"] for item in self._table.partition(_REMOVING) if item["at"] >= int(since)}

    def ledger(self) -> Ledger:
        return _to_ledger(self._table.get(_LEDGER) or {})

    def lease_ledger(self, seconds: int) -> tuple[Lease, Ledger, float]:
        """Also gives the time at which the last finished review of removals began."""
        lease, item = self._table.lease(_LEDGER, seconds, create={"type": "ledger"})
        return lease, _to_ledger(item), float(item.get("reviewed", 0))

    def release_ledger(self, lease: Lease, reviewed: float) -> None:
        self._table.save(lease, {"reviewed": repr(reviewed)}, release=True)

    def save_ledger(self, lease: Lease, ledger: Ledger) -> None:
        self._table.save(lease, {"body": packed(_text(ledger))}, release=False)


def _to_ledger(item: Json) -> Ledger:
    return Ledger.model_validate_json(unpacked(item.get("body", "{}")))


def _record(key: Key) -> Address:
    return Address(f"{key.namespace}#resources", key)


def _move(new: Key) -> Address:
    return Address(_SWITCH.pk, f"move {new}")


def _sources(tenant: str | None) -> str:
    return f"{tenant}#sources" if tenant else "_sources"


def _source(name: str) -> Address:
    return Address(_sources(tenant_of(name)), name)


def _edge(user: Key, target: Key) -> Address:
    return Address(f"{target}#users", user)


def _claim(claim: str) -> Address:
    scope, name = claim.split(" ", 1)
    return Address(f"_claims#{scope}", name)


def _claiming(claim: str, key: Key, expected: Key) -> Write:
    free = "attribute_not_exists(pk) OR #holder = :expected"
    return Write(_claim(claim), {"holder": key}, free, {"expected": expected})


def _redeclaring(key: Key, known: Record | None, declared: Declared) -> Write:
    values = _declared(declared, uuid4().hex)
    if known:
        return Write(_record(key), values, "#revision = :known", {"known": known.revision}, merges=True)
    return Write(_record(key), values, _ABSENT, {})


def _if_unchanged(lease: Lease, record: Record, values: Json | None) -> Write:
    held = "#owner = :owner AND #revision = :known"
    return Write(lease.address, values, held, {"owner": lease.owner, "known": record.revision})


def _releasing(save: Save, is_pending: bool) -> Write:
    lease, record, news = save
    if is_pending:
        return saving(lease, _state(record, news), release=True)
    return saving(
        lease, _state(record, news) | {PENDING: None}, True, "#revision = :known", known=record.revision
    )


def _errors(outcomes: Iterable[Outcome]) -> list[Exception | None]:
    errors = (each if isinstance(each, Exception) else None for each in outcomes)
    return [Superseded() if isinstance(error, Refused) else error for error in errors]


def _by_target(targets: Iterable[Key], edges: Iterable[Json]) -> dict[Key, list[Key]]:
    found: dict[Key, list[Key]] = {target: [] for target in targets}
    for item in edges:
        found[Key(item["pk"].removesuffix("#users"))].append(Key(item["sk"]))
    return found


def _by_key(items: Iterable[Json]) -> dict[Key, Record]:
    return {record.key: record for record in map(to_record, items)}


def sorted_out(items: Iterable[Json]) -> Snapshot:
    found = Snapshot()
    for item in items:
        match item.get("type", item["pk"]):
            case "resource":
                found.records[Key(item["sk"])] = to_record(item)
            case "source":
                found.sources[item["sk"]] = to_source(item)
                found.saved_at[item["sk"]] = float(item.get("saved", 0))
            case "switch":
                found.controls.switch = Switch.model_validate_json(item["body"])
            case "move":
                found.controls.moves[Key(item["sk"].removeprefix("move "))] = Key(item["old"])
            case "arrival":
                arrival = Arrival.model_validate_json(item["body"])
                found.controls.arrivals.setdefault(arrival.namespace, []).append(arrival)
            case str(pk) if pk.startswith(HANDLES):
                found.handles.add(to_handle(item))
            case _WALK.pk:
                found.history_walk = Walk.model_validate_json(item["body"])
            case "_sweeps":
                found.sweeps[item["sk"]] = Sweep.model_validate_json(item["body"])
    return found


def _declared(declared: Declared, revision: str) -> Json:
    values = {"type": "resource", "declared": packed(_text(declared)), "revision": revision, "news": "yes"}
    return values | _pending(declared)


def _pending(declared: Declared) -> Json:
    """The value only spreads the index over partitions. It is short, since each write is billed for it."""
    return {PENDING: f"{zlib.crc32(declared.current.manifest.key.encode()):x}"}


def _state(record: Record, news: bool) -> Json:
    text = _STATE_FORMAT + state_codec().dump_json(record.state, exclude_defaults=True).decode() + "}"
    return {"state": packed(text), "news": "yes" if news else "no"} | _pending(record.declared)


def _text(model: Model) -> str:
    """As JSON text, which is free of DynamoDB's limits on numbers and nesting."""
    return model.model_dump_json(exclude_defaults=True)
