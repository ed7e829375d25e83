"""The arrivals of new namespaces. Each pass reads them with the other controls."""

from collections.abc import Iterable
from typing import Any

from konverge.aws.paging import chunks
from konverge.model.control import Arrival, ReviewTimes
from konverge.model.manifest import CLUSTER, Key
from konverge.store.table import Address, Lease, Table

_REVIEW = Address("_arrivals", "review")
_NAMESPACES_AT_ONCE = 50


class Arrivals:
    def __init__(self, client: Any, table_name: str) -> None:
        self._table = Table(client, table_name)

    def without_records(self, namespaces: Iterable[str]) -> set[str]:
        """It takes a call for each that has a record, and one for many that have none."""
        empty = set()
        for left in map(set, chunks(sorted(namespaces), _NAMESPACES_AT_ONCE)):
            while item := next(
                self._table.partitions((f"{it}#resources" for it in sorted(left)), Limit=1), None
            ):
                left.remove(Key(item["sk"]).namespace)
            empty |= left
        return empty

    def put(self, arrivals: Iterable[Arrival]) -> None:
        items = ((_address(each), {"type": "arrival", "body": each.model_dump_json()}) for each in arrivals)
        self._table.write_many(put=items)

    def drop(self, arrivals: Iterable[Arrival]) -> None:
        self._table.write_many(delete=map(_address, arrivals))

    def lease_review(self, seconds: int) -> tuple[Lease, ReviewTimes]:
        lease, item = self._table.lease(_REVIEW, seconds, create={"type": "review"})
        return lease, ReviewTimes.model_validate_json(item.get("body", "{}"))

    def release_review(self, lease: Lease, times: ReviewTimes) -> None:
        self._table.save(lease, {"body": times.model_dump_json()}, release=True)


def _address(arrival: Arrival) -> Address:
    return Address(f"{CLUSTER}#resources", f"arrival {arrival.namespace} {arrival.id}")
