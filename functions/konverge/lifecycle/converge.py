"""What to do with a resource that exists and is ours."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from konverge.lifecycle.absence import SETTLE_SECONDS
from konverge.lifecycle.decisions import Compared, Decision, Fail, Idle, Serve, Synced, Update, Wait
from konverge.lifecycle.placeholders import bar_to_update
from konverge.lifecycle.replacement import frozen_in, retire_when_unused, when_frozen, when_moved
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.updates import partial
from konverge.lifecycle.updates.difference import difference
from konverge.lifecycle.updates.partial import losses, repairs, restoration, without_losses
from konverge.lifecycle.updates.refused import is_same_update
from konverge.model.data import digest, strings, under
from konverge.model.errors import Terminal
from konverge.model.kind import Kind, Live, Target
from konverge.model.state import Reason
from konverge.model.text import some
from konverge.secrets.credentials import in_words

MAX_UPDATES = 3
# How long reads may go on showing a value that an accepted update has changed.
_LONGEST_LAG_SECONDS = 60


def when_ours(s: Situation, kind: Kind, live: Live) -> Decision:
    state = s.record.state
    if obstacle := when_moved(s, kind, live) or s.unresolved or _when_adopting_another(s, live):
        return _repair_meanwhile(s, kind, live, obstacle)
    assert s.target
    assert s.difference
    update = s.difference
    failure = live.rejected or (state.instance.binding and state.instance.binding.incomplete)
    if failure and state.instance.spec_hash == digest(s.target.fields):
        message = f"{failure}. Change the manifest, or run `konverge retry`"
        return Idle(Reason.ERROR, message, compared=_compared(s, kind, live))
    if update.delta or live.rejected or _wants_update(s, live):
        return _when_different(s, kind, update)

    compared = Compared(s.target, update.delta, update.reported)
    if live.broken and live.update_at is not None and s.record.manifest.policy.may_update:
        return Wait(f"Will try again: {live.broken}", compared)
    if live.broken:
        return Idle(Reason.ERROR, live.broken, compared=compared)
    if update.live.pending:
        return Wait(update.live.pending, compared)
    synced = Synced(update.delta, update.reported, s.notices)
    if state.serving:
        return retire_when_unused(s, compared)
    return Serve(synced) if state.replacement else synced


def goal_of(s: Situation) -> str:
    """Updates are counted for as long as this stays the same."""
    return digest([s.target.fields, s.target.tags] if s.target else s.record.declared.generation)


def _when_adopting_another(s: Situation, live: Live) -> Idle | None:
    if not (name := s.record.manifest.policy.adopt):
        return None
    adopted_as = s.binding.adopted_as if s.binding else live.adopted_as
    shown = (text for _, text in strings([live.outputs, live.fields]))
    if name in {adopted_as, live.identifier, live.name, *shown}:
        return None
    return Idle(Reason.ERROR, f"It already stands for {live.identifier}, so it cannot adopt {name}")


def _wants_update(s: Situation, live: Live) -> bool:
    """Whether to update a resource in which no field differs."""
    # `retry` clears the aim, and an update sets it.
    retried = live.retriable and bool(s.record.declared.retry) and s.record.instance.spec_hash is None
    due = live.update_at is not None and s.now >= live.update_at
    return s.record.manifest.policy.may_update and (retried or due)


def _when_different(s: Situation, kind: Kind, update: Update) -> Decision:
    if attaching := s.neighbours.attaching:
        return Wait(f"Waiting for {some(key.label for key in attaching)}")
    if frozen := frozen_in(s, kind, update):
        return _repair_meanwhile(s, kind, update.live, when_frozen(s, kind, update, frozen))
    allowed = without_losses(s, kind, update)
    if allowed.hold and (unshown := _just_sent(s, losses(s, kind, update))):
        # Its approval is spent, so a read that lags would ask for another.
        return Wait(f"Waiting for AWS to show the update of {some(unshown)}")

    def largest_first() -> Iterator[Update]:
        assert s.target
        # Beside a held loss, repairs go first, so that history tells them from the edit.
        yield from () if allowed.hold else [allowed]
        yield from repairs(s, kind, restoration(s, kind, update.live, s.target))
        yield allowed
        yield partial.edits_in(s, allowed)
        if not s.record.instance.synced_at:
            # After an adoption or a loss of state, drift cannot be told from an edit.
            yield from partial.each_field(s, allowed)

    return _first_not_refused(s, kind, update.live, largest_first(), allowed.hold)


def _just_sent(s: Situation, paths: Iterable[str]) -> list[str]:
    """Those paths whose update AWS has accepted a moment ago."""
    attempts = s.record.state.schedule.attempts
    if not attempts or attempts.goal != goal_of(s) or s.now >= attempts.at + _LONGEST_LAG_SECONDS:
        return []
    sent = [path for path, count in attempts.counts.items() if count and s.record.state.approvals_spent]
    return [path for path in paths if any(under(each, path) for each in sent)]


def _repair_meanwhile(s: Situation, kind: Kind, live: Live, decision: Decision) -> Decision:
    """An edit that has to wait must not stop the repair of what was applied before it."""
    if not isinstance(decision, Idle) or not _has_baseline(s) or not (wanted := _wanted(s, kind)):
        return decision
    updates = () if live.rejected else repairs(s, kind, restoration(s, kind, live, wanted))
    return _first_not_refused(s, kind, live, updates, decision)


def _first_not_refused(
    s: Situation, kind: Kind, live: Live, updates: Iterable[Update], hold: Idle | None
) -> Decision:
    """One field that AWS refuses fails a whole update, so smaller ones are tried in turn."""
    refusals, failures, stalled = s.record.instance.refusals, [], []
    refused = refusals.messages if refusals and not refusals.final else {}
    for update in updates:
        if update.partial and (not update.delta or partial.overwrites_unasked(s, update)):
            continue
        if bar := bar_to_update(kind, update):
            failures += [] if hold else [bar]
        elif said := [message for stored, message in refused.items() if is_same_update(s, update, stored)]:
            failures += said
        elif not (pause := _pause_before(s, update)):
            return replace(update, hold=hold)
        elif isinstance(pause, Wait):
            return pause
        elif hold or failures:
            stalled += update.delta.paths
        else:
            return replace(pause, compared=_compared(s, kind, live, update.delta.paths))
    compared = _compared(s, kind, live, stalled)
    if failures:
        return Fail(Terminal(failures[0]), hold, compared)
    assert hold
    return replace(hold, compared=compared)


def _pause_before(s: Situation, update: Update) -> Wait | Idle | None:
    """AWS gets time to show an update that it accepted, and only so many tries."""
    attempts, delta = s.record.state.schedule.attempts, update.delta
    if not attempts or attempts.goal != goal_of(s):
        return None
    updates = min((attempts.counts.get(path, 0) for path in delta.paths), default=0)
    if s.now < attempts.at + SETTLE_SECONDS * updates:
        return Wait(f"Waiting for AWS to show the update of {some(delta.paths)}")
    if updates < MAX_UPDATES:
        return None
    left = some([*map(in_words, delta.changes.values()), *delta.paths[len(delta.changes) :]])
    return Idle(
        Reason.STALLED,
        f"AWS accepted {MAX_UPDATES} updates and still differs: {left}. Write the value as AWS "
        "reports it, or stop whatever keeps changing it and run `konverge retry`",
    )


def _has_baseline(s: Situation) -> bool:
    """Whether we know what the resource held when it was last as its manifest said."""
    applied = s.record.instance.applied
    return not applied.is_blank and bool(s.record.instance.synced_at or None not in applied.fields.values())


def _wanted(s: Situation, kind: Kind) -> Target | None:
    """What the manifest asks for, as far as its references tell."""
    if not s.unresolved or s.draft is None:
        return s.target
    fields, tags = kind.split_tags(deepcopy(s.draft))
    applied = {key: value for key, value in s.record.instance.applied.tags.items() if value is not None}
    return Target(kind.desired(fields), {**applied, **tags} if kind.traits.marked else {})


def _compared(s: Situation, kind: Kind, live: Live, stalled: Sequence[str] = ()) -> Compared | None:
    is_found_again = s.record.instance.applied.is_blank and not (
        s.unresolved or s.moving or s.record.manifest.policy.adopt
    )
    if not (_has_baseline(s) or is_found_again) or not (wanted := _wanted(s, kind)):
        return None
    drift = restoration(s, kind, live, wanted)
    # Only a target that could be sent may be recorded as applied.
    target = drift.applies if s.unresolved or s.moving else wanted
    return Compared(
        target, difference(s, kind, live, target).delta, [*drift.drifted, *drift.reported], stalled
    )
