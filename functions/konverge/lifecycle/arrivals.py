"""What the first resources of a namespace say while they wait. `ingest/arrivals.py` ends the wait."""

from collections.abc import Iterable

from konverge.lifecycle.decisions import Idle
from konverge.model.control import Arrival
from konverge.model.record import Record
from konverge.model.state import Reason

ARRIVING = Idle(Reason.PROVISIONING, "Waiting for other uploads, which may bring its provider or a guardrail")


def held_on_arrival(record: Record, arrivals: Iterable[Arrival]) -> Idle | None:
    """`arrivals` are those of its namespace."""
    holding = [] if record.leaving else [each for each in arrivals if not each.is_over]
    if not (rejected := next((each.blocked_by for each in holding if each.blocked_by), None)):
        return ARRIVING if holding else None
    source = "An admin's source" if record.is_tenant else rejected
    return Idle(
        Reason.ERROR,
        f"{source} is rejected, and may declare a provider or a guardrail for this new namespace. "
        "Correct that source, or delete it",
    )
