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
    """A source that has brought a namespace its first resources. They wait for the uploads around it."""

    id: str
    namespace: str
    source: str
    since: float
    gathers_until: float
    """Until then, it waits for a pause in the uploads."""
    blocked_by: str | None = None
    """The rejected source that it waits for."""
    is_over: bool = False
    """It holds nothing any more, and stays until its resources have been woken."""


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
