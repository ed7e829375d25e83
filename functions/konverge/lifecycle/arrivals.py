"""What the first resources of a namespace say while they wait. `ingest/arrivals` ends the wait."""

from collections.abc import Iterable

from konverge.lifecycle.decisions import Idle
from konverge.model.control import Arrival
from konverge.model.record import Record
from konverge.model.state import Reason

ARRIVING = Idle(Reason.PROVISIONING, "Waiting for other uploads, which may bring its provider or a guardrail")
BLOCKED = Idle(
    Reason.REFERENCE_NOT_READY,
    "A rejected source may declare the provider or a guardrail of this new namespace. "
    "An admin has to correct or delete it. `konverge get` names it",
)


def held_on_arrival(record: Record, arrivals: Iterable[Arrival]) -> Idle | None:
    """`arrivals` are those of its namespace."""
    holding = [] if record.leaving else [each for each in arrivals if not each.is_over]
    if any(each.is_blocked for each in holding):
        return BLOCKED
    return ARRIVING if holding else None
