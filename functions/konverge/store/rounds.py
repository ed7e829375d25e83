"""The state of a sharded sweep: one item that its steps change in turn, and the data that they pass on."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from konverge.aws.paging import chunks
from konverge.model.data import Json
from konverge.model.manifest import Model
from konverge.model.round import Round, new_id
from konverge.store.table import Address, Refused, Table

M = TypeVar("M", bound=Model)

_ROUND = Address("_round", "current")
_DATA = "_round#data"
# An item holds 400 KB.
_PART_BYTES = 300_000


class Rounds:
    def __init__(self, client: Any, table_name: str) -> None:
        self._table = Table(client, table_name)

    def current(self) -> Round:
        return _to_round(self._table.get(_ROUND) or {})

    def change(self, edit: Callable[[Round], Round | None]) -> Round | None:
        """Stores what `edit` makes of the round, again if another writer got in. None is no change."""
        item, revision = self._table.get(_ROUND) or {}, new_id()
        while edited := edit(_to_round(item)):
            # The last clause lets the SDK repeat a call whose answer was lost.
            unchanged = "attribute_not_exists(pk) OR #revision = :known OR #revision = :ours"
            values = {"body": _compressed(edited), "revision": revision}
            try:
                self._table.put(_ROUND, values, unchanged, known=item.get("revision", "none"), ours=revision)
                return edited
            except Refused as refused:
                item = refused.item
        return None

    def put(self, number: int, models: Iterable[Model]) -> list[str]:
        """Stores data for the round of that number. Each gets a new name, so none is ever written over."""
        names, items = [], []
        for data in map(_compressed, models):
            parts = [data[start : start + _PART_BYTES] for start in range(0, len(data), _PART_BYTES)]
            names.append(name := f"{number} {new_id()} {len(parts)}")
            items += [(address, {"body": part}) for address, part in zip(_parts(name), parts, strict=True)]
        self._table.write_many(put=items)
        return names

    def get(self, model: type[M], names: Iterable[str]) -> Iterator[M]:
        for some in chunks(names, 25):
            items = self._table.get_many(address for name in some for address in _parts(name))
            bodies = {item["sk"]: bytes(item["body"]) for item in items}
            for name in some:
                data = b"".join(bodies[address.sk] for address in _parts(name))
                yield model.model_validate_json(zlib.decompress(data))

    def drop_before(self, number: int) -> None:
        """Deletes the data of earlier rounds."""
        names = (item["sk"] for item in self._table.partition(_DATA, ProjectionExpression="sk"))
        self._table.write_many(delete=(Address(_DATA, it) for it in names if int(it.split()[0]) < number))


def round_among(items: Iterable[Json]) -> Round:
    return _to_round(next((item for item in items if item["pk"] == _ROUND.pk), {}))


def _parts(name: str) -> list[Address]:
    return [Address(_DATA, f"{name} {index}") for index in range(int(name.split()[-1]))]


def _compressed(model: Model) -> bytes:
    return zlib.compress(model.model_dump_json(exclude_defaults=True).encode())


def _to_round(item: Json) -> Round:
    return Round.model_validate_json(zlib.decompress(bytes(item["body"]))) if item else Round()
