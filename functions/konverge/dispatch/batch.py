"""Reading a batch of the state table's stream."""

from collections.abc import Sequence
from dataclasses import dataclass

from konverge.dispatch.waking import RecordChange
from konverge.lifecycle.status.deferral import LARGE
from konverge.model.data import Json
from konverge.model.source import Source
from konverge.runtime.deployment import logger
from konverge.store.state import to_record, to_source
from konverge.store.stream import stream_image
from konverge.store.table import decode


@dataclass(frozen=True)
class SourceChange:
    source: Source
    gone: bool
    before: Source | None

    @property
    def is_news(self) -> bool:
        """A large source's item is also written unchanged, only to have its status object written."""
        return not self.gone and (self.source != self.before or len(self.source.keys) <= LARGE)

    @property
    def sources(self) -> set[str]:
        return {self.source.name}


class Batch:
    """`changes` and `unreadable` are keyed by sequence number."""

    def __init__(self, records: Sequence[Json]) -> None:
        self.records = records
        self.changes: dict[str, RecordChange | SourceChange] = {}
        self.unreadable: dict[str, Json] = {}
        for record in records:
            number = record["dynamodb"]["SequenceNumber"]
            try:
                self.changes[number] = _change(record["dynamodb"])
            except Exception:
                logger.exception("Could not read a stream record")
                self.unreadable[number] = record


def _change(entry: Json) -> RecordChange | SourceChange:
    old, new = (decode(stream_image(entry.get(name, {}))) for name in ("OldImage", "NewImage"))
    if (new or old)["type"] == "source":
        return SourceChange(to_source(new or old), gone=not new, before=to_source(old) if old else None)
    return RecordChange(to_record(old) if old else None, to_record(new) if new else None)
