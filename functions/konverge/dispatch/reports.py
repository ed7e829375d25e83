"""Keeping the objects under `status/` up to date."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from konverge.aws.paging import chunks
from konverge.lifecycle.status.conditions import source_report
from konverge.lifecycle.status.deferral import LARGE, Deferral
from konverge.lifecycle.status.recovery import dumped, instances_in
from konverge.model.layout import status_key
from konverge.model.manifest import Key, Manifest
from konverge.model.record import Record
from konverge.model.source import Source
from konverge.runtime.deployment import Deployment, logger
from konverge.runtime.messages import Changed
from konverge.store.bucket import Content, Overwritten, encode

OnRead = Callable[[Mapping[Key, Record]], None]
_TRIES = 5
# Their records are in memory together.
_SOURCES_AT_ONCE = 25
# A small source's object nearly always fits. Of a larger one, the metadata may be all that is needed.
_SMALL_BYTES = 128 * 1024
_REMEMBERED = 200
# The functions' clocks may differ, and the last write must not come before the deadline.
_SKEW_SECONDS = 2


@dataclass
class Changes:
    """What a batch of the stream says of one source."""

    records: set[Key] = field(default_factory=set)
    removed: set[Key] = field(default_factory=set)
    """Those of them that konverge has forgotten."""
    any_unready: bool = False
    inventory: list[Key] | None = None
    """If the source's own item changed, the resources that it listed before."""
    is_dropped: bool = False
    """Ingest found that the source is gone."""


def write_reports(deployment: Deployment, changed: Mapping[str, Changes], on_read: OnRead) -> set[str]:
    """Returns the sources whose objects could not be written."""
    left = set(changed)
    for names in chunks(changed, _SOURCES_AT_ONCE):
        for _ in range(_TRIES):
            if left.isdisjoint(names):
                break
            with _logged():
                left.difference_update(
                    _write(deployment, {n: changed[n] for n in names if n in left}, on_read)
                )
    return left


def _write(deployment: Deployment, changed: Mapping[str, Changes], on_read: OnRead) -> Iterator[str]:
    """Each is built after reading its object, and written only over that, so it never goes back in time."""
    objects: dict[str, Content | None] = {}
    for name, changes in changed.items():
        with _logged(name):
            old = deployment.last_reports.pop(name, None) or deployment.bucket.read(
                status_key(name), _SMALL_BYTES
            )
            if old and _can_wait(deployment, name, old, changes):
                yield name
            else:
                is_cut_short = old and len(old.data) > _SMALL_BYTES
                objects[name] = deployment.bucket.read(status_key(name)) if is_cut_short else old
    sources = deployment.store.sources_named(objects)
    keys = {}
    for name, old in objects.items():
        declared = sources[name].keys if name in sources else ()
        earlier = [*(_listed_in(old.data) if old else ()), *(changed[name].inventory or ())]
        keys[name] = dict.fromkeys([*declared, *earlier, *sorted(changed[name].records)])
    records = deployment.store.records(sorted(set().union(*keys.values())))
    on_read(records)
    for name, old in objects.items():
        known = {key: records[key] for key in keys[name] if key in records}
        data = _report(name, sources.get(name), known, old, changed[name])
        with _logged(name), suppress(Overwritten):
            mine = [record for record in known.values() if name in record.declared.sources]
            if data and len(mine) > LARGE:
                _store_large(deployment, name, old, data, mine, changed[name])
            else:
                _store_small(deployment, name, old, data)
            yield name


def _can_wait(deployment: Deployment, name: str, old: Content, changes: Changes) -> bool:
    """Whether these changes can be left to the write at the end of the object's deferral."""
    deferral = Deferral.from_metadata(old.metadata)
    if not deferral or changes.inventory is not None or time.time() >= deferral.until:
        return False
    if deferral.all_ready and changes.any_unready:
        return False
    if changes.records.isdisjoint(deferral.awaited):
        return True
    awaited = deployment.store.records(deferral.awaited).values()
    return any(name in record.declared.sources and not record.wholly_ready for record in awaited)


def _report(
    name: str, source: Source | None, records: Mapping[Key, Record], old: Content | None, changes: Changes
) -> bytes | None:
    report = source_report(name, source, records.values())
    if old and not (source.whole if source else changes.is_dropped):
        # After a loss of state, ingest still needs those that have no record yet.
        earlier = instances_in(old.data, old.metadata, time.time())
        report["instances"] |= dumped(
            {key: each for key, each in earlier.items() if key not in records and key not in changes.removed}
        )
    return encode(report) if source or report["resources"] or report["instances"] else None


def _store_small(deployment: Deployment, name: str, old: Content | None, data: bytes | None) -> None:
    version = deployment.bucket.swap(status_key(name), old, data, ContentType="application/json")
    if version and data and len(data) <= _SMALL_BYTES:
        # The next write needs no read. If another writer gets in first, it is refused and tried again.
        remembered = deployment.last_reports
        remembered[name] = Content(version, data)
        if len(remembered) > _REMEMBERED:
            del remembered[next(iter(remembered))]


def _store_large(
    deployment: Deployment,
    name: str,
    old: Content | None,
    data: bytes,
    records: Sequence[Record],
    changes: Changes,
) -> None:
    now, deferral = time.time(), Deferral.from_metadata(old.metadata) if old else None
    if old and deferral and old.data == data:
        return
    if not deferral or now >= deferral.until:
        deferral = Deferral.starting(now, len(records))
        # The message goes first, so that a crash leaves no deferral without one.
        hint = Changed(name=name, republish=True).model_dump_json()
        deployment.sources_queue.send([hint], delay=deferral.until - now + _SKEW_SECONDS)
    unfinished = [record.key for record in records if not record.wholly_ready]
    metadata = deferral.awaiting(unfinished, is_new_version=changes.inventory is not None).to_metadata()
    deployment.bucket.swap(status_key(name), old, data, ContentType="application/json", Metadata=metadata)


@contextmanager
def _logged(source: str | None = None) -> Iterator[None]:
    try:
        yield
    except Exception:
        logger.exception("Could not write status", extra={"source": source})


def _listed_in(report: bytes) -> list[Key]:
    """What is being removed has left the inventory, but stays in the report until it is gone."""
    with suppress(ValueError, KeyError, TypeError):
        return [Manifest.model_validate(entry).key for entry in json.loads(report)["resources"]]
    return []
