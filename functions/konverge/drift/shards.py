"""Cutting a large deployment into shards by account and region, and checking one shard."""

import time
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import zip_longest

from konverge.aws.paging import weighed_chunks
from konverge.drift import compare
from konverge.drift.backstop import Census
from konverge.kinds.registry import kind_of
from konverge.lifecycle.derived import parts_to_read
from konverge.model.manifest import Key
from konverge.model.round import Checked, Shard
from konverge.observe.assess import PARALLEL_ACCOUNTS
from konverge.references.graph import Graph
from konverge.runtime.deployment import Deployment
from konverge.runtime.graph import StoredRecords
from konverge.runtime.switch import in_force
from konverge.scrub.batch import needs_scrubbing
from konverge.topology import SWEEP

# In ordinary resources. One account and region has at most half of a shard.
SHARD_WEIGHT = 2000
_LAST_START_SECONDS = SWEEP.timeout_seconds / 4
# So that an account that hangs cannot keep a round from ending.
_MOST_TURNS = 4


class ShardRecords(StoredRecords):
    may_be_arriving = False
    kinds: Container[str] | None = None
    """Once set, no other kind is looked up. Most references could also mean one that is not in use."""

    def load(self, keys: Iterable[Key]) -> None:
        if wanted := [key for key in keys if self.kinds is None or _kind(key) in self.kinds]:
            super().load(wanted)


def _kind(key: Key) -> str:
    return f"{key.group}/{key.kind}"


def split(resting: Mapping[str, Mapping[Key, int]]) -> Iterator[Shard]:
    """Each shard has pieces of different scopes, since Lambda bills their waits once when they overlap."""
    kinds = {_kind(key) for weights in resting.values() for key in weights}
    pieces = ([(scope, piece) for piece in _pieces(resting[scope])] for scope in sorted(resting))

    def weight(scoped: tuple[str, list[Key]]) -> int:
        scope, piece = scoped
        return sum(resting[scope][key] for key in piece)

    for layer in zip_longest(*pieces):
        for chunk in weighed_chunks(filter(None, layer), weight, SHARD_WEIGHT, PARALLEL_ACCOUNTS):
            yield Shard(keys=dict(chunk), kinds=kinds)


def _pieces(weights: Mapping[Key, int]) -> Iterator[list[Key]]:
    """In the order of their kinds, since a kind is read in batches."""
    return weighed_chunks(
        sorted(weights, key=lambda key: (key.kind, key)), weights.__getitem__, SHARD_WEIGHT / 2
    )


def check(deployment: Deployment, shard: Shard, consistent: bool) -> tuple[Checked, Shard | None]:
    """Returns what it found, and a shard of what it had no time for."""
    census, cluster = Census(time.time()), deployment.store.cluster()
    controls = in_force(deployment, cluster.controls)
    if pause := controls.pause_at(census.now):
        return Checked(paused=pause.reason), None
    stored = ShardRecords(
        deployment.store if consistent else deployment.lagging_store, cluster.records, controls
    )
    stored.may_lag = not consistent
    stored.load(keys := [key for piece in shard.keys.values() for key in piece])
    records = list(filter(None, map(stored.get, keys)))
    members = [key for record in records for key in (*record.manifest.members, *parts_to_read(record))]
    stored.load(used := [*members, *(key for record in records for key in record.state.uses)])
    stored.kinds = shard.kinds | set(map(_kind, used))
    stored.load_around(records)
    for record in records:
        census.count(record)
        if needs_scrubbing(record, stored.get):
            census.overdue.add(record.key)
    overdue = census.wake(deployment)

    graph = Graph(stored, kind_of, deployment.home)
    checked, left = compare.check(deployment, graph, census.resting, census.now + _LAST_START_SECONDS)
    checked.overdue = overdue
    if left and shard.turn < _MOST_TURNS:
        return checked, Shard(keys=left, kinds=shard.kinds, turn=shard.turn + 1)
    compare.leave_unread(checked, left, compare.OUT_OF_TIME)
    return checked, None
