"""What the state table holds for a source, and for the deployment as a whole."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field

from konverge.model.manifest import Key, Model


class Problem(Model):
    severity: Literal["error", "warning", "note"]
    file: str
    line: int
    path: str
    message: str
    suggestion: str

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}: {self.severity}: " + (f"{self.path}: " if self.path else "")
        return where + self.message + (f" ({self.suggestion})" if self.suggestion else "")


def has_errors(problems: list[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


class SeenBlueprint(Model):
    """Which edit of a blueprint an expansion used."""

    source: str
    version: str | None = None
    generation: int


class Source(Model):
    name: str
    version: str | None = None
    """An object's ETag, or a digest of an inbox item. None until all of it is ingested."""
    keys: list[Key] = Field(default_factory=list)
    """Every resource that may name this source. A bad version leaves it as it was."""
    problems: list[Problem] = Field(default_factory=list)
    unheeded: bool = False
    """A rejected version may have asked to keep something."""
    expanded_with: dict[str, str] = Field(default_factory=dict)
    """A digest of each thing that its instances rest on: a kind's blueprints, or the providers."""
    blueprints: dict[Key, SeenBlueprint] = Field(default_factory=dict)
    unexpanded: bool = False
    """One of its instances does not expand."""
    blocks: list[str] = Field(default_factory=list)
    """If it is rejected, the new namespaces that have to wait for it. `ANY` stands for all."""
    listed_by: str = ""
    """While it is unfinished, the table that put its nameless resources on their lists, unless that table
    found some there already."""

    def unfinished(self, **fields: Any) -> Self:
        """With no version, and with what has to last until one is ingested in full."""
        lasting = ("name", "keys", "unheeded", "blueprints", "listed_by")
        return type(self)(**{name: getattr(self, name) for name in lasting} | fields)

    @property
    def valid(self) -> bool:
        return not has_errors(self.problems)

    @property
    def whole(self) -> bool:
        """Whether every resource that it declares has a record."""
        return bool(self.version) and self.valid and not self.unexpanded


class Sweep(Model):
    """The last drift check of one account and region."""

    scope: str
    at: float = 0
    """When it began."""
    read_at: dict[str, float] = Field(default_factory=dict)
    """When each kind was last read in full."""
    unread: dict[str, str] = Field(default_factory=dict)
    """The kinds that the last check did not read in full, each with one of the reasons."""
    differing: list[str] = Field(default_factory=list)
    """The keys that differed when their kind was last read in full. If those are many, their kinds."""

    def found_changed(self, key: Key) -> bool:
        return key in self.differing or key.kind in self.differing


class DriftChecks(NamedTuple):
    """What a reader adds to the records, which a check that finds nothing does not write."""

    sweeps: Mapping[str, Sweep]
    paused: bool = False
    """The whole deployment is, so there are none."""


class Decline(Model):
    """Unapproved deletions from sources that vanished whole, with less than a day between any two."""

    at: float
    """The time of the last."""
    deleted: int
    peak: int
    """The most resources that there have been meanwhile."""


class Ledger(Model):
    """Recent removals that nobody approved: when each was cleared, by namespace and uid."""

    cleared: dict[str, dict[str, float]] = Field(default_factory=dict)
    by_source: dict[str, dict[str, float]] = Field(default_factory=dict)
    """The same, by the source that declared it and the start of its uid."""
    declines: dict[str, Decline] = Field(default_factory=dict)
    """By tenant. The empty name stands for all the sources that are no tenant's."""


class Slots(Model):
    """The resources that may have a Cloud Control operation in one account and region, and since when."""

    holders: dict[Key, float] = Field(default_factory=dict)
    queues: dict[str, float] = Field(default_factory=dict)
    """For each queue of resources that found no slot, when its last one is to try again."""
