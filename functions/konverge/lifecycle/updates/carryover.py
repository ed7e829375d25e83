"""What an outgoing instance passes on to its successor, such as a service's count."""

from dataclasses import replace

from konverge.model.data import Json
from konverge.model.kind import Kind, Live
from konverge.model.record import Record

# In the memo of an instance that is yet to be created.
_INHERITED = "inherited"


def with_carryover(record: Record, kind: Kind, live: Live) -> Record:
    """Stored before a step of a deletion, which may destroy what it tells of."""
    going, replacement = record.subject, record.state.replacement
    if not (carryover := kind.carryover(live.outputs, going.applied.fields, going.memo)):
        return record
    going = replace(going, memo=going.memo | carryover)
    if not (replacement and record.retiring):
        return record.having(going)
    new = (
        record.instance if record.instance.started else replace(record.instance, memo={_INHERITED: carryover})
    )
    return record.having(new, replacement=replace(replacement, old=going))


def carryover_for(record: Record, kind: Kind) -> Json:
    """For a create. While the old instance is there, the status is still its own."""
    if replacement := record.state.replacement:
        return kind.carryover(record.status.outputs, replacement.old.applied.fields, replacement.old.memo)
    return dict(record.instance.memo.get(_INHERITED, {}))
