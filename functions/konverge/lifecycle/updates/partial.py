"""The parts of an update that can go ahead while the whole is held or refused."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from konverge.diff.items import is_within, matching_items
from konverge.diff.three_way import as_last_applied, declared
from konverge.lifecycle.decisions import Idle, Update
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.updates.difference import difference, only, with_change
from konverge.lifecycle.updates.unknown_settings import unknown_settings
from konverge.model.abilities import Generated, GuardsData
from konverge.model.data import Json, dig, digest, overlaps, under, with_values
from konverge.model.delta import Change, Loss
from konverge.model.kind import Kind, Live, Target
from konverge.model.text import some
from konverge.secrets.paths import with_versions_from


def losses(s: Situation, kind: Kind, update: Update) -> dict[str, Loss]:
    """By path, the changes that would discard data."""
    loss_in = kind.loss if isinstance(kind, GuardsData) else lambda *_: None
    return {
        path: loss
        for path, change in update.delta.changes.items()
        if (loss := loss_in(change, update.target, update.live) or _unlisted_at_adoption(s, change))
    } | _lost_by_any_update(s, update)


def _unlisted_at_adoption(s: Situation, change: Change) -> Loss | None:
    """Some kinds take a list that is left out for an empty one, which someone who adopts may not know."""
    record = s.record
    if not record.manifest.policy.adopt or record.instance.synced_at or not isinstance(change.old, list):
        return None
    is_unmentioned = dig(record.manifest.native_spec, change.path) is None
    if is_unmentioned and len(change.new or ()) < len(change.old):
        return Loss([f"its {change.path} would be removed, since the manifest does not list them"])
    return None


def explain_losses(found: dict[str, Loss]) -> str:
    return "; ".join(dict.fromkeys(what for loss in found.values() for what in loss.what))


def without_losses(s: Situation, kind: Kind, update: Update) -> Update:
    """Unless the resource is disposable or the loss is approved, the losing part becomes a hold."""
    found = {} if s.record.manifest.policy.disposable else losses(s, kind, update)
    if not (found and (hold := _ask_about(s, update, found))):
        return replace(update, spends_approval=bool(found))
    if held_whole := _lost_by_any_update(s, update):
        tags = [path for path in update.delta.paths if path not in held_whole]
        return replace(only(s, update, tags), partial=True, hold=hold)
    applied, harmless = s.record.instance.applied, [loss.harmless for loss in found.values() if loss.harmless]
    for change in harmless:
        update = with_change(update, replace(change, secret=update.delta.changes[change.path].secret))
    held = found.keys() - {change.path for change in harmless}
    update = only(s, update, [path for path in update.delta.paths if path not in held])
    return replace(update, applies=as_last_applied(update.applies, applied, found), partial=True, hold=hold)


def _lost_by_any_update(s: Situation, update: Update) -> dict[str, Loss]:
    """By path, the changes that need an update which could clear or overwrite what cannot be read."""
    what = []
    if update.target.avoids_update:
        paths = unknown_settings(s.record, update.live, update.target.fields) or update.live.at_risk
        what.append(f"{some(paths)} cannot be read, and may be cleared unless the manifest has it")
    if stale := _overwritten(s, update):
        what.append(
            f"AWS needs {some(stale)} with every update, which would overwrite any newer value there. "
            "No approval is needed if the value comes from a secret reference, or the resource is disposable"
        )
    held = update.delta.changes if update.live.tagged_as else update.delta.paths
    return dict.fromkeys(held, Loss(what)) if what else {}


def _overwritten(s: Situation, update: Update) -> Sequence[str]:
    if not (isinstance(s.kind, Generated) and update.delta):
        return ()
    if s.binding and not s.record.instance.synced_at and s.binding.made_for == digest(update.applies.fields):
        # It completes our own create, which has just sent the same values.
        return ()
    target = replace(update.target, ignored=[*s.record.manifest.policy.ignore, *update.target.ignored])
    return s.kind.overwritten_by(target, update.live.unmasked or update.live, update.delta)


def overwrites_unasked(s: Situation, update: Update) -> bool:
    """A part of an update may lack the new credential or code that made the whole harmless."""
    return not (update.spends_approval or s.record.manifest.policy.disposable) and bool(
        _overwritten(s, update)
    )


def _ask_about(s: Situation, update: Update, found: dict[str, Loss]) -> Idle | None:
    verb = "The repair" if set(found) <= set(update.drifted) else "The edit"
    why = f"{verb} would lose data: {explain_losses(found)}"
    what = [(path, loss.what) for path, loss in found.items()]
    return s.ask(
        why, [update.live.identifier, what, s.record.instance.synced_at, s.record.state.approvals_spent]
    )


def restoration(s: Situation, kind: Kind, live: Live, wanted: Target) -> Update:
    """The update that puts back what was last applied, wherever AWS has neither that nor what is wanted.

    A secret that has been rotated since goes in with its new value, since the old one may no longer work.
    """
    applied, edit = s.record.instance.applied, difference(s, kind, live, wanted)
    leaves = [leaf for leaf in kind.leaves if leaf in applied.fields or dig(wanted.fields, leaf) is not None]
    tags = {key: value for key, value in applied.tags.items() if value is not None}
    last = replace(as_last_applied(wanted, applied, leaves), tags=tags)
    renewed = with_versions_from(wanted.fields, last.fields)
    rotated = [leaf for leaf in leaves if dig(renewed, leaf) != dig(last.fields, leaf)]
    last = replace(last, fields=renewed) if rotated else last
    back = difference(s, kind, live, last)
    if lists := _lists_as_far_as_edited(back, wanted):
        last = replace(last, fields=with_values(last.fields, lists))
        edited = applied.having(fields=applied.fields | declared(kind, last.fields))
        s = replace(s, record=s.record.having(replace(s.record.instance, applied=edited)))
        back = difference(s, kind, live, last)
    differing = [*edit.delta.paths, *edit.reported]

    def differs(path: str) -> bool:
        return any(overlaps(path, each) for each in differing)

    rotations = [path for path in back.delta.changes if any(under(path, leaf) for leaf in rotated)]
    repair = only(s, back, list(filter(differs, [*back.drifted, *rotations])))
    unset = {leaf: dig(back.live.fields, leaf) for leaf in leaves if applied.fields.get(leaf) is None}
    return replace(
        repair,
        target=replace(repair.target, fields=with_values(repair.target.fields, unset)),
        reported=list(filter(differs, back.reported)),
        partial=True,
    )


def _lists_as_far_as_edited(back: Update, wanted: Target) -> Json:
    """By path, each last applied list with those parts of the waiting edit that AWS already has."""
    lists = {}
    for path in back.delta.changes.keys() & back.drifted:
        last, live = dig(back.applies.fields, path), dig(back.live.fields, path) or []
        new = dig(wanted.fields, path) or []
        if last != new and all(isinstance(each, list) for each in (last, live, new)):
            added = [item for item in new if item not in last and any(is_within(item, it) for it in live)]
            left = [it for it in live if not any(is_within(item, it) for item in added)]
            present = [item for item, _ in matching_items(last, left)]
            lists[path] = [item for item in last if item in new or item in present] + added
    return lists


def repairs(s: Situation, kind: Kind, drift: Update) -> Iterator[Update]:
    """All of `drift` that can be repaired with no consent, and then each field of that alone."""
    frozen = [path for path, change in drift.delta.changes.items() if kind.judge(change, drift.live).frozen]
    whole = without_losses(s, kind, only(s, drift, set(drift.delta.paths) - set(frozen)))
    yield whole
    yield from each_field(s, whole)


def each_field(s: Situation, update: Update) -> Iterator[Update]:
    yield from (only(s, update, [path]) for path in update.delta.changes)
    yield only(s, update, [path for path in update.delta.paths if under(path, "tags")])


def edits_in(s: Situation, update: Update) -> Update:
    return only(s, update, set(update.delta.paths) - set(update.drifted))
