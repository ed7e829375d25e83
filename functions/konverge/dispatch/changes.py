"""Turning changes in the state table into wake-ups, events and status objects."""

from collections import defaultdict
from collections.abc import Sequence

from konverge.dispatch.batch import Batch, SourceChange
from konverge.dispatch.instances import Instances
from konverge.dispatch.reports import Changes, write_reports
from konverge.dispatch.saved import publish_or_save
from konverge.dispatch.waking import RecordChange, wake_ups
from konverge.drift.trail import index_changes
from konverge.model.guardrail import is_guardrail
from konverge.model.manifest import Key
from konverge.runtime.deployment import Deployment
from konverge.store.messaging import FEW


def dispatch(deployment: Deployment, batch: Batch) -> set[str]:
    """Returns the sources whose status could not be written."""
    try:
        return _wake_and_report(deployment, list(batch.changes.values()))
    finally:
        # If it is the bucket that fails, Lambda cannot save the batch there either.
        publish_or_save(deployment, batch)


def _wake_and_report(deployment: Deployment, changes: Sequence[RecordChange | SourceChange]) -> set[str]:
    records = [change for change in changes if isinstance(change, RecordChange)]
    index_changes(deployment, [(change.old, change.new) for change in records])
    # A worker reads each kind in one call, so those of a kind travel together.
    woken = sorted(dict.fromkeys(wake_ups(deployment.store, records)), key=lambda key: key.kind)
    for keys in _edits_apart(woken, records):
        deployment.work_queue.send(keys)
    if guardrails := [change for change in records if is_guardrail(change.record.key)]:
        from konverge.dispatch.guardrails import on_guardrail_changes

        on_guardrail_changes(deployment, guardrails)
    instances = Instances(deployment.store, records)
    failed = write_reports(deployment, _by_source(changes), instances.note)
    deployment.work_queue.send(dict.fromkeys(instances.outdated()))
    return failed


def _edits_apart(woken: list[Key], changes: Sequence[RecordChange]) -> list[list[Key]]:
    """A few edits that arrive among bulk work are sent by themselves, so that they do not count as bulk."""
    edited = {
        c.new.key
        for c in changes
        if c.old and c.new and c.old.declared.generation != c.new.declared.generation
    }
    rest = [key for key in woken if key not in edited]
    if len(edited) > FEW or len(rest) <= 2 * FEW:
        return [woken]
    return [[key for key in woken if key in edited], rest]


def _by_source(changes: Sequence[RecordChange | SourceChange]) -> dict[str, Changes]:
    found: dict[str, Changes] = defaultdict(Changes)
    for change in changes:
        for each in (found[name] for name in change.sources):
            if isinstance(change, RecordChange):
                each.records.add(change.record.key)
                if not change.new and change.record.declared.removal:
                    each.removed.add(change.record.key)
                each.any_unready |= not (change.new and change.new.ready)
            else:
                each.inventory = [*(each.inventory or ()), *(change.before.keys if change.before else ())]
                # An item that someone deletes from the table still has its version.
                each.is_dropped |= change.gone and not change.source.version
    return found
