"""The history table. It is apart from the state, so that a drift check does not pay to scan it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from konverge.model.data import Json, digest
from konverge.model.history import Entry
from konverge.model.manifest import Key
from konverge.model.secret import without_keys
from konverge.store.table import Address, Table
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
                    values = {"body": _body(new), str(HISTORY.expiry): int(item[str(HISTORY.expiry)])}
                    changed.append((Address(item["pk"], item["sk"]), values))
        self._table.write_many(put=changed)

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


def _unexpired(items: Iterable[Json], now: float) -> Iterator[tuple[Key, Entry]]:
    """DynamoDB takes days to remove what has expired."""
    for item in items:
        if item[str(HISTORY.expiry)] > now:
            yield Key(item["sk"].rsplit(" ", 2)[0]), Entry.model_validate_json(item["body"])
