"""Which of the differences between a manifest and AWS are to be written."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from konverge.diff.ignore import is_ignored
from konverge.diff.three_way import as_last_applied, as_newest, diff, drifted, last_applied, yielded, yielding
from konverge.lifecycle.decisions import Update
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.updates.children import own_part, was_found
from konverge.lifecycle.updates.unknown_settings import unknown_settings
from konverge.model.abilities import GuardsData
from konverge.model.data import dig, under, with_values
from konverge.model.delta import Change, Delta
from konverge.model.kind import Kind, Live, Target
from konverge.model.ownership import PREFIX
from konverge.model.state import Applied
from konverge.secrets.outdated import with_their_values

_MARK = f"tags.{PREFIX}"


def difference(s: Situation, kind: Kind, live: Live, wanted: Target) -> Update:
    """The update that would make AWS match `wanted`. Its delta is empty if none is needed."""
    creating = _is_creating(s, kind)
    ignored = [
        path for path in s.record.manifest.policy.ignore if not creating or path in kind.traits.inherited
    ]
    # A value that may have been rotated is only reported.
    outdated = [
        it for it in s.outdated_secrets if it.is_in(wanted.fields) and not is_ignored(it.path, ignored)
    ]
    spared = list(dict.fromkeys(each.path for each in outdated))
    ignored = [
        *ignored,
        *(it.path for it in outdated if it.value is None and _is_unedited(s, wanted, it.path)),
    ]
    update = _compared(s, kind, live, wanted, ignored)
    if update.delta.changes and (own := own_part(s, kind, live, update.delta)):
        update = _compared(s, kind, own.live, wanted, ignored)
        target, live, delta = own.to_write(update.target, update.delta)
        update = replace(update, target=target, live=live, delta=delta)
    if unknown_settings(s.record, live, update.target.fields):
        update = replace(update, target=replace(update.target, avoids_update=True))
    if isinstance(kind, GuardsData):
        update = _without_downgrades(s, kind, update)
    reported = [] if creating else _report_only(s, update)
    return replace(_without(s, update, reported), reported=[*update.reported, *reported, *spared])


def only(s: Situation, update: Update, paths: Collection[str]) -> Update:
    """The part of `update` that changes these paths."""
    left = [path for path in update.delta.paths if path not in paths]
    if not left:
        return update
    fields = [path for path in left if path in update.delta.changes]
    applies = as_last_applied(update.applies, s.record.instance.applied, fields)
    return replace(_without(s, update, left), applies=applies, partial=True)


def with_change(update: Update, change: Change) -> Update:
    """`update`, with this change at its path."""
    fields = with_values(update.target.fields, {change.path: change.new})
    if whole := update.delta.changes.get(change.path):
        change = replace(change, private=change.private | whole.private)
    delta = replace(update.delta, changes=update.delta.changes | {change.path: change})
    return replace(update, target=replace(update.target, fields=fields), delta=delta)


def reported_delta(s: Situation, paths: Collection[str]) -> Delta:
    """The values of drift that is only reported, which an update leaves out."""
    if not (paths and s.kind and s.target and s.live):
        return Delta()
    *_, delta = _yielding_diff(
        replace(s, outdated_secrets=()), s.kind, s.live, s.target, s.record.manifest.policy.ignore
    )
    return delta.without(lambda path: path not in paths)


def _is_unedited(s: Situation, wanted: Target, path: str) -> bool:
    return bool(last_applied(path, s.record.instance.applied) == dig(wanted.fields, path))


def _is_creating(s: Situation, kind: Kind) -> bool:
    """A native kind sets some fields by an update just after the create, whoever is to have them later."""
    instance = s.record.instance
    if kind.traits.long_operations or was_found(s.record) or instance.synced_at:
        return False
    return bool(instance.applied.unconfirmed) or None in instance.applied.fields.values()


def _compared(s: Situation, kind: Kind, live: Live, wanted: Target, ignored: Sequence[str]) -> Update:
    target, applied, delta = _yielding_diff(s, kind, live, wanted, ignored)
    delta = delta.without(lambda path: _is_left_alone(s, kind, live, path, ignored))
    drift = drifted(delta, target, applied)
    if ignored and live.newest is not None:
        # After the comparison, since someone else's revision is no reason to write.
        live = as_newest(live, s.record.manifest.policy.ignore)
        target = _yielding_diff(s, kind, live, wanted, ignored)[0]
    return Update(target, live, delta, drift, applies=wanted)


def _yielding_diff(
    s: Situation, kind: Kind, live: Live, wanted: Target, ignored: Sequence[str]
) -> tuple[Target, Applied, Delta]:
    last = s.record.instance.applied
    target, applied = yielding(wanted, live, ignored), yielded(last, live, ignored)
    if theirs := s.outdated_secrets:
        # A write beside such a value carries AWS's own.
        target = replace(target, fields=with_their_values(target.fields, theirs))
        applied = applied.having(fields=with_their_values(applied.fields, theirs))
    return (
        target,
        applied,
        diff(kind, target, applied, live, s.place, s.digest_key, (wanted.fields, last.fields)),
    )


def _is_left_alone(s: Situation, kind: Kind, live: Live, path: str, ignored: Sequence[str]) -> bool:
    if under(path, "tags") and kind.traits.marked and kind.judge(Change("tags", None, None), live).frozen:
        # A default tag, or the mark, is never a reason to replace anything.
        return path.removeprefix("tags.") not in s.own_tags or is_ignored(path, ignored)
    return not path.startswith(_MARK) and is_ignored(path, ignored)


def _without_downgrades(s: Situation, kind: GuardsData, update: Update) -> Update:
    """A version or a disk goes down only if an edit lowers it."""
    target, live, applied = update.target, update.live, s.record.instance.applied
    for path, change in update.delta.changes.items():
        if not (upgrade := kind.upgrade(change, target, live)):
            continue
        last = last_applied(path, applied)
        lowered = last is not None and kind.upgrade(replace(change, old=last), target, live)
        if lowered:
            continue
        if upgrade.rest:
            update = with_change(update, upgrade.rest)
        elif upgrade.expected:
            delta = replace(update.delta, upgraded=update.delta.upgraded | {path: change.old})
            update = _without(s, replace(update, delta=delta), [path])
        else:
            update = replace(_without(s, update, [path]), reported=[*update.reported, path])
    return update


def _report_only(s: Situation, update: Update) -> list[str]:
    policy = s.record.manifest.policy
    theirs = [path for path, change in update.delta.changes.items() if change.only_reported]
    if policy.may_update and policy.repairs_drift:
        return theirs
    paths = update.drifted if policy.may_update else update.delta.paths
    return [path for path in dict.fromkeys([*paths, *theirs]) if not path.startswith(_MARK)]


def _without(s: Situation, update: Update, paths: Collection[str]) -> Update:
    """The target must not ask for these changes either, since some APIs take every field each time."""
    if not paths:
        return update

    def unchanged(change: Change) -> Any:
        last = last_applied(change.path, s.record.instance.applied)
        # A patch takes from the target only what a read lacks.
        if change.blind or (last is not None and s.kind and s.kind.traits.long_operations):
            return last
        return dig(update.live.fields, change.path)

    values = {path: unchanged(change) for path, change in update.delta.changes.items() if path in paths}
    return replace(
        update,
        target=replace(update.target, fields=with_values(update.target.fields, values)),
        delta=update.delta.without(paths.__contains__),
        drifted=[path for path in update.drifted if path not in paths],
    )
