"""What the first resources of a namespace say while they wait. `ingest/arrivals` ends the wait."""

from collections.abc import Iterable

from konverge.lifecycle.decisions import Idle
from konverge.model.control import Arrival
from konverge.model.manifest import ANY
from konverge.model.record import Record
from konverge.model.source import Source
from konverge.model.state import Reason

ARRIVING = Idle(Reason.PROVISIONING, "Waiting for other uploads, which may bring its provider or a guardrail")
BLOCKED = Idle(
    Reason.REFERENCE_NOT_READY,
    "A rejected source may declare the provider or a guardrail of this new namespace. "
    "An admin has to correct or delete it. `konverge get` names it",
)


def is_blocked(namespace: str, rejected: Iterable[Source]) -> bool:
    """Whether one of these sources holds the namespace, provided that it is new."""
    return any(namespace in source.blocks or ANY in source.blocks for source in rejected)


def held_on_arrival(record: Record, arrivals: Iterable[Arrival]) -> Idle | None:
    """`arrivals` are those of its namespace."""
    holding = [] if record.leaving else [each for each in arrivals if not each.is_over]
    if any(each.is_blocked for each in holding):
        return BLOCKED
    return ARRIVING if holding else None
