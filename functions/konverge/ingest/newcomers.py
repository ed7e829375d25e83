"""The first records of resources that are declared together."""

from collections.abc import Callable, Container, Iterable, Mapping
from uuid import uuid4

from konverge.lifecycle.arrivals import ARRIVING
from konverge.lifecycle.decisions import Idle
from konverge.lifecycle.inventory import declare
from konverge.lifecycle.members import held_by_members
from konverge.lifecycle.status.recovery import LastKnown, recovered
from konverge.lifecycle.transitions import reported
from konverge.model.kind import Kind
from konverge.model.manifest import Key
from konverge.model.record import Declaration, Record
from konverge.model.state import Reason, State
from konverge.references.records import Records
from konverge.references.resolve import resolve


def first_records(
    declarations: Iterable[Declaration],
    kind_of: Callable[[Record], Kind | None],
    instances: Mapping[Key, LastKnown],
    arriving: Container[str],
) -> list[Record]:
    """One that can only wait for the others starts out waiting, which saves it a pass.

    Store its edges first, and then all the records at once, so that it cannot miss its wake-up.
    `instances` are those that the source had before the state table was lost. `arriving` are the
    namespaces that are held.
    """
    records = [Record(each.manifest.key, uuid4().hex, declare(None, each), State()) for each in declarations]
    together = Records({record.key: record for record in records})
    for record in records:
        found = resolve(kind_of(record), record, together)
        if instance := instances.get(record.key):
            record.state = recovered(record, instance, kind_of(record)).state
        elif (
            not (found.can_create or record.manifest.policy.paused)
            and found.uses.keys() <= together.known.keys()
        ):
            is_instance = record.manifest.meaning.expansion
            held = held_by_members(record, together.get, kind_of) if is_instance else None
            why = held or Idle(Reason.REFERENCE_NOT_READY, found.waiting_for)
            waiting = reported(record, why.reason, why.message, record.declared.created_at)
            record.state = waiting.having(uses=found.uses).state
        elif record.key.namespace in arriving:
            record.state = reported(
                record, ARRIVING.reason, ARRIVING.message, record.declared.created_at
            ).state
    return records
