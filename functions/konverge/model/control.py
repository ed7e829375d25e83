"""What has been asked of the deployment as a whole. Every pass reads it, with the providers."""

from dataclasses import dataclass, field

from konverge.model.manifest import Key, Model
from konverge.model.record import Pause


class Switch(Model):
    table: str
    """The table that this was written in. Found in any other, it came there by a restore."""
    pause: Pause | None = None
    restored_at: float = 0
    """When a restore was last noticed. What the table holds from before then may be behind AWS."""


class Arrival(Model):
    """The first resources of a namespace, which wait for the uploads around them.

    A tenant's planner can read it, so it names no source.
    """

    id: str
    namespace: str
    since: float
    gathers_until: float
    """Until then, it waits for a pause in the uploads."""
    is_blocked: bool = False
    """It waits for a rejected source."""
    is_over: bool = False
    """It holds nothing any more, and stays until its resources have been woken."""


class ReviewTimes(Model):
    """Of the review of arrivals."""

    next: float = 0
    """The time of the one that has been ordered, if any."""
    earliest: float = 0


@dataclass
class Controls:
    switch: Switch | None = None
    moves: dict[Key, Key] = field(default_factory=dict)
    """For each new name, the old one. It counts only while the old one's record agrees."""
    arrivals: dict[str, list[Arrival]] = field(default_factory=dict)
    """By namespace."""

    @property
    def restored_at(self) -> float:
        return self.switch.restored_at if self.switch else 0

    def pause_at(self, now: float) -> Pause | None:
        pause = self.switch and self.switch.pause
        return pause if pause and pause.holds(now) else None
