"""The history table. It is apart from the state, so that a drift check does not pay to scan it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from konverge.model.data import Json, digest
from konverge.model.history import Entry
from konverge.model.manifest import Key
from konverge.model.secret import without_keys
from konverge.store.table import Address, Refused, Table, Write, checked
from konverge.topology import HISTORY


class History:
    def __init__(self, client: Any, table_name: str) -> None:
        self._table = Table(client, table_name)

    def add(self, entries: Iterable[tuple[Key, Entry]], days: int) -> None:
        """Safe to repeat, since an entry's address is its id."""
        self._table.write_many(put=dict(_item(key, entry, days) for key, entry in entries).items())

    def rewrite(self, namespace: str, change: Callable[[Key, Entry], Entry]) -> None:
        """Each entry that `change` alters keeps its address and its expiry."""
        changed = []
        for item in self._table.partition(_partition(namespace)):
            for key, entry in _unexpired([item], now=0):
                if (new := change(key, entry)) != entry:
                    changed.append(_in_place_of(item, new))
        self._table.write_many(put=changed)

    def rewrite_page(
        self, start: Json | None, limit: int, change: Callable[[list[tuple[Key, Entry]]], list[Entry]]
    ) -> Json | None:
        """The same for one page of the table. Returns where the next starts, if there is one."""
        items, cursor = self._table.scan_once(start, limit, consistent=True)
        entries = list(_unexpired(items, now=0))
        writes = [
            # Reconcile may have taken another secret out of it meanwhile.
            Write(*_in_place_of(item, new), "#body = :was", {"was": item["body"]})
            for item, (_, old), new in zip(items, entries, change(entries), strict=True)
            if new != old or without_keys(item["body"]) != item["body"]
        ]
        for outcome in self._table.write_each(writes):
            # It has expired, or the page is done again by the next sweep.
            if not isinstance(outcome, Refused) or outcome.item:
                checked(outcome)
        return cursor

    def of(self, key: Key, limit: int, now: float) -> list[Entry]:
        """The latest first."""
        items = self._table.partition(
            _partition(key.namespace), f"{key} ", ScanIndexForward=False, Limit=limit
        )
        return [entry for _, entry in islice(_unexpired(items, now), limit)]

    def within(self, namespace: str, now: float) -> Iterator[tuple[Key, Entry]]:
        return _unexpired(self._table.partition(_partition(namespace)), now)

    def everywhere(self, now: float) -> Iterator[tuple[Key, Entry]]:
        return _unexpired(self._table.scan(), now)


def _partition(namespace: str) -> str:
    return f"{namespace}#history"


def _body(entry: Entry) -> str:
    return without_keys(entry.model_dump_json(exclude_defaults=True))


def id_of(entry: Entry) -> str:
    """An entry that was stored with no id may be in the table already, at this address."""
    return entry.id or f"{entry.at:017.6f} {digest(_body(entry))[:6]}"


def _item(key: Key, entry: Entry, days: int) -> tuple[Address, Json]:
    address = Address(_partition(key.namespace), f"{key} {id_of(entry)}")
    return address, {"body": _body(entry), str(HISTORY.expiry): int(entry.at) + days * 24 * 3600}


def _in_place_of(item: Json, entry: Entry) -> tuple[Address, Json]:
    expiry = str(HISTORY.expiry)
    return Address(item["pk"], item["sk"]), {"body": _body(entry), expiry: int(item[expiry])}


def _unexpired(items: Iterable[Json], now: float) -> Iterator[tuple[Key, Entry]]:
    """DynamoDB takes days to remove what has expired."""
    for item in items:
        if item[str(HISTORY.expiry)] > now:
            yield Key(item["sk"].rsplit(" ", 2)[0]), Entry.model_validate_json(item["body"])
