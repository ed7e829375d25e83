"""Putting what a pass does into words for history."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from konverge.diff import leaves
from konverge.diff.ignore import holds_ignored, is_ignored
from konverge.diff.leaves import Leaf
from konverge.lifecycle.decisions import Update
from konverge.lifecycle.situation import Situation
from konverge.model.data import under
from konverge.model.delta import Delta, shown
from konverge.model.history import Action, Cause, Difference, Entry, Trigger
from konverge.model.record import Record
from konverge.model.secret import HIDDEN
from konverge.model.state import STUCK, Reason
from konverge.model.text import some

# Room for every tag and top-level field, in an entry of about 100 KB.
_MAX_DIFFERENCES = 200
# Of one field, so that it leaves room for the others.
_MAX_LEAVES = 30
_MAX_PATH = 200
_SAME_START, _CONTEXT = 150, 40
_CHANGES_EACH_TIME = re.compile(
    r"(?i)request ?(id|token)\W+[\w+/=-]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|\d{4}-\d\d-\d\d[T ][\d:.]+|authorization failure message: \S+"
)
_BY_REASON = {
    Reason.PAUSED: Action.PAUSED,
    Reason.APPROVAL_REQUIRED: Action.HELD,
    **dict.fromkeys((Reason.CONFLICT, Reason.STALLED, Reason.ERROR), Action.FAILED),
}


def changes(
    s: Situation, delta: Delta, update: Update | None = None, resent: Sequence[str] = ()
) -> list[Difference]:
    """Each leaf that `delta` changes. `update` is the one that carries it, if there is one."""
    live, wanted = (update.live, update.applies) if update else (s.live, s.target)
    if not (live and wanted):
        return []
    manifest = s.record.manifest
    ignored = manifest.policy.ignore
    delta = delta.without(lambda path: is_ignored(path, ignored))
    found = []
    for path, change in delta.changes.items():
        if holds_ignored(path, ignored):
            # What is left to others may be a secret of theirs, so its values are never kept.
            found.append(Difference(path=path))
            continue
        within = leaves.of_change(change, wanted, s.record.instance.applied)
        found += [_kept(leaves.as_written(leaf, manifest)) for leaf in within[:_MAX_LEAVES]]
        if more := within[_MAX_LEAVES:]:
            found.append(Difference(path=path, old="…", new=f"{len(more)} more changes"))
    for key in (*delta.put_tags, *delta.drop_tags):
        found.append(_kept(leaves.of_tag(key, live.tags.get(key), delta.put_tags.get(key))))
    return [*found, *(Difference(path=path, unchanged=True) for path in resent)][:_MAX_DIFFERENCES]


def is_within(difference: Difference, paths: Iterable[str]) -> bool:
    """Whether it is a change to one of these compared fields, or to a part of one."""
    return any(under(difference.path.replace("[", "."), path.replace("[", ".")) for path in paths)


def _kept(leaf: Leaf) -> Difference:
    path = leaf.path[:_MAX_PATH]
    if leaf.secret and all(value in (HIDDEN, None) for value in (leaf.before, leaf.after)):
        return Difference(path=path)
    old, new = leaf.before, leaf.after
    if isinstance(old, str) and isinstance(new, str):
        # Long values are cut short, which must not cut off the part that differs.
        same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
        if same > _SAME_START:
            old, new = (f"…{text[same - _CONTEXT :]}" for text in (old, new))
    return Difference(path=path, old=shown(old), new=shown(new))


def appended(record: Record, entry: Entry) -> Record:
    """Its id rests only on what is stored, so a pass that is repeated after a crash does not double it."""
    journal, declared = record.state.journal, record.declared
    at = max(record.state.schedule.checked_at, declared.created_at)
    entry = entry.having(id=f"{at:017.6f} {journal.count:06}{declared.uid[:4]}")
    return record.having(replace(journal, entries=[*journal.entries, entry], count=journal.count + 1))


def begun(
    record: Record, action: Action, cause: Cause, now: float, diff: Sequence[Difference] = ()
) -> Record:
    """A change of several writes is one entry in history."""
    step = Entry(at=now, action=action, generation=record.declared.generation, cause=cause, diff=list(diff))
    earlier = record.state.journal.open
    merged = earlier and _continued(earlier, step)
    # One that failed is there already.
    if not (merged or record.state.schedule.failures or record.status.reason in STUCK):
        record = ended(record, "It was overtaken before AWS confirmed it", now)
    return opened(record, merged or step)


def ended(record: Record, message: str, now: float) -> Record:
    if not (entry := record.state.journal.open):
        return record
    return opened(appended(record, entry.having(at=now, message=message)), None)


def left_to(record: Record, heir: str, now: float) -> Record:
    """Its deletion has ended with the resource still there."""
    if not (entry := record.state.journal.open):
        return record
    message = f"{record.instance.identifier}, which {heir} declares"
    return ended(opened(record, entry.having(action=Action.ABANDONED)), message, now)


def opened(record: Record, entry: Entry | None) -> Record:
    return record.having(replace(record.state.journal, open=entry))


def is_open(record: Record, *actions: Action) -> bool:
    """Whether the change under way is one of these."""
    return bool(record.state.journal.open and record.state.journal.open.action in actions)


def is_same_failure(one: str, other: str) -> bool:
    """AWS puts a request id or a time in many of its errors."""
    return _CHANGES_EACH_TIME.sub("", one) == _CHANGES_EACH_TIME.sub("", other)


def from_source(record: Record) -> Cause:
    current = record.declared.current
    if record.declared.released:
        return Cause(trigger=Trigger.SOURCE, name=current.source)
    origin = dict(current.origin or ())
    return Cause(trigger=Trigger.SOURCE, name=current.source, version=current.version, **origin)


def from_drift(record: Record) -> Cause:
    return Cause(trigger=Trigger.DRIFT, name=record.status.drift.by if record.status.drift else None)


def cause_of(s: Situation, delta: Delta | None = None) -> Cause:
    """Of a write that is not a repair."""
    if s.record.status.confirmed != s.record.declared.generation:
        return from_source(s.record)
    if moved := s.moved_references:
        return Cause(trigger=Trigger.DEPENDENCY, name=some(key.label for key in moved))
    rotated = delta and any(change.secret for change in delta.changes.values())
    return Cause(trigger=Trigger.SECRET if rotated else Trigger.SETTINGS)


def _continued(doing: Entry, step: Entry) -> Entry | None:
    """The two as one, if `step` is more of the same change."""
    if step.action in (Action.DELETED, Action.ABANDONED):
        return doing if doing.action is step.action else None
    if doing.generation != step.generation or (
        step.action is Action.REPLACED and doing.action is not step.action
    ):
        return None
    if doing.action in (Action.CREATED, Action.REPLACED) or (
        doing.action is Action.REPAIRED and not doing.diff
    ):
        return doing
    first = {each.path: each for each in doing.diff}
    merged = first | {each.path: each.having(old=first.get(each.path, each).old) for each in step.diff}
    return doing.having(diff=list(merged.values())[:_MAX_DIFFERENCES])


def came_to_nothing(doing: Entry, record: Record) -> bool:
    """Given that AWS now matches the manifest: a removal that was called off, or a failed edit taken back."""
    taken_back = record.status.reason in STUCK and doing.generation != record.declared.generation
    return doing.action in (Action.DELETED, Action.ABANDONED) or (
        taken_back and doing.action in (Action.UPDATED, Action.REPAIRED)
    )


def on_saying(record: Record, reason: Reason, message: str, now: float) -> Entry | None:
    """What history gains when the status is about to say this."""
    state, generation = record.state, record.declared.generation
    # An edit may fail anew, but it does not pause anew.
    same_occasion = state.status.generation == generation or reason is Reason.PAUSED
    if same_occasion and (state.status.reason, state.status.message) == (reason, message):
        return None
    action = _BY_REASON.get(reason) or (Action.RESUMED if state.status.reason is Reason.PAUSED else None)
    if action is None:
        return None
    if action in (Action.PAUSED, Action.RESUMED):
        annotated = state.status.generation != generation and not record.pause_at(now)
        cause = from_source(record) if annotated else Cause(trigger=Trigger.REQUEST)
    elif state.journal.open:
        return state.journal.open.having(at=now, action=action, message=message)
    else:
        edited = record.declared.released or state.status.confirmed != generation
        cause = from_source(record) if edited else from_drift(record)
    message = "" if action is Action.RESUMED else message
    return Entry(at=now, action=action, generation=generation, cause=cause, message=message)
