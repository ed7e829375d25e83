"""Reading the state table a bounded part at a time."""

from collections.abc import Iterator

from konverge.model.data import Json
from konverge.model.manifest import Key
from konverge.model.round import Round
from konverge.store.record_cache import RecordCache
from konverge.store.rounds import round_among
from konverge.store.state import PENDING, sorted_out, to_record
from konverge.store.table import Table

# Either is about 5,000 resources, with their edges, claims and handles. A call returns up to 1 MB.
PAGE_ITEMS, _PAGE_CALLS = 25_000, 16


class Page:
    """Consecutive items of a scan. If it is not consistent it costs half, and may lag by a second."""

    def __init__(self, table: Table, consistent: bool, start: Json | None = None) -> None:
        self._table, self._consistent = table, consistent
        self.records = RecordCache(to_record)
        self.sizes: dict[Key, int] = {}
        """Of each record, in bytes."""
        self.indexed: set[Key] = set()
        """The records that are in the index of pending ones."""
        self.others = sorted_out(())
        self.cursor = start
        """Where the next page starts."""
        self.is_last = False
        self._other_items: list[Json] = []
        self._items = self._calls = 0

    def read(self, calls: int = _PAGE_CALLS) -> "Page":
        """Goes on until the table ends, the page is full, or it has made that many calls in all."""
        self._other_items += self.records.take_from(self._scan(calls))
        self.others = sorted_out(self._other_items)
        return self

    def round(self) -> Round:
        return round_among(self._other_items)

    def _scan(self, calls: int) -> Iterator[Json]:
        while not self.is_last and self._calls < calls and self._items < PAGE_ITEMS:
            items, self.cursor = self._table.scan_once(
                self.cursor, PAGE_ITEMS - self._items, self._consistent
            )
            self._calls, self._items = self._calls + 1, self._items + len(items)
            self.is_last = self.cursor is None
            for item in items:
                if "declared" in item:
                    parts = (item["declared"], item.get("state", ""))
                    sizes = (len(it if isinstance(it, str) else bytes(it)) for it in parts)
                    self.sizes[Key(item["sk"])] = sum(sizes)
                if PENDING in item:
                    self.indexed.add(Key(item["sk"]))
            yield from items
