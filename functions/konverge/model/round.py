"""A sweep that is too large for one invocation, as it is stored between its steps."""

from typing import Literal
from uuid import uuid4

from pydantic import Field

from konverge.model.data import Json
from konverge.model.manifest import Key, Model
from konverge.model.source import Source


def new_id() -> str:
    return uuid4().hex[:12]


class Step(Model):
    """The work of one invocation."""

    task: Literal["survey", "split", "check", "report"]
    due: float = 0
    cursor: Json | None = None
    """Where in the table a survey starts."""
    shard: str = ""
    """The name of the stored `Shard` that a check reads."""
    sent: bool = False
    tries: int = 0
    began_at: float | None = None
    """Set while it runs, and left behind if its worker dies."""


class Totals(Model):
    """What the metrics and the alarms are told."""

    stuck: int = 0
    unread: int = 0
    failing: bool = False
    """A step keeps failing, so the round cannot end."""


class Round(Model):
    number: int = 0
    started_at: float = 0
    at_once: bool = False
    """Someone is waiting, so its shards are not spread over time."""
    requests: list[str] = Field(default_factory=list)
    """The `sync` requests that it answers."""
    steps: dict[str, Step] = Field(default_factory=dict)
    """Those that are not done, by id. With none, the round is over."""
    results: list[str] = Field(default_factory=list)
    """The names of the stored `Survey` of each page, and after the split those of each `Checked`."""
    progressed_at: float = 0
    ends_at: float = 0
    """The schedule starts no other round before then."""
    again: bool = False
    """Another round is to start at once after it."""
    next_requests: list[str] = Field(default_factory=list)
    is_indexed: bool = False
    """The last survey found every pending record in the index. An earlier release put none there."""
    previous: Totals = Field(default_factory=Totals)
    """Of the last round that finished."""


class Survey(Model):
    """What one page of the state table held."""

    resting: dict[str, dict[Key, int]]
    """By scope, each with its weight: how many ordinary resources cost as much to check."""
    sources: list[Source]
    reports: dict[str, str]
    """The ETag that each source's status object should have."""
    woken: list[Key]
    stuck: int
    linked_children: bool
    is_indexed: bool


class Shard(Model):
    keys: dict[str, list[Key]]
    """By scope."""
    kinds: set[str] = Field(default_factory=set)
    """Those of all the round's shards."""
    turn: int = 1
    """What a check has no time for becomes a shard with the next number."""


class Checked(Model):
    """One part of the sweep's report."""

    count: int = 0
    kinds: dict[str, set[str]] = Field(default_factory=dict)
    """Those that it was to read, by scope."""
    unread: dict[str, dict[Key, str]] = Field(default_factory=dict)
    """By scope, each with the reason."""
    delegated: dict[str, list[Key]] = Field(default_factory=dict)
    """By scope, those that the sweep may not read, and has woken for the reconciler to compare."""
    overdue: list[Key] = Field(default_factory=list)
    differing: dict[str, list[Key]] = Field(default_factory=dict)
    """By scope."""
    stuck: int = 0
    paused: str | None = None
    """The reason for the deployment's pause."""
