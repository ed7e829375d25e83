"""Replacement, in stages that are each stored: create, serve, let users move, retire the old one."""

from collections.abc import Mapping

from konverge.lifecycle.decisions import Compared, Decision, Idle, Replace, Retire, Update
from konverge.lifecycle.fate import with_its_data
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.updates.partial import edits_in
from konverge.lifecycle.updates.refused import is_same_update
from konverge.model.data import dig, digest
from konverge.model.delta import Change, Delta
from konverge.model.kind import Kind, Live
from konverge.model.state import Consent, Reason
from konverge.model.text import some
from konverge.references.sharing import users_in_words
from konverge.secrets.credentials import in_words
from konverge.secrets.free_text import hiding


def frozen_in(s: Situation, kind: Kind, update: Update) -> dict[str, tuple[Change, str]]:
    """By path, the changes that AWS cannot make in place, each with the reason."""
    changes = _with_tags_as_one(update.delta, update.live)
    frozen = {
        change.path: (change, why) for change in changes if (why := kind.judge(change, update.live).frozen)
    }
    refused = s.record.instance.refusals and s.record.instance.refusals.not_updatable
    if frozen or not refused or not is_same_update(s, edits := edits_in(s, update), refused):
        return frozen
    changes = list(edits.delta.changes.values())
    suspects = [change for change in changes if kind.judge(change, update.live).may_be_frozen] or changes
    return {change.path: (change, "AWS refused to change it in place") for change in suspects}


def _with_tags_as_one(delta: Delta, live: Live) -> list[Change]:
    """Some types take tags only at creation."""
    if not (delta.put_tags or delta.drop_tags):
        return list(delta.changes.values())
    old = {key: live.tags[key] for key in (*delta.put_tags, *delta.drop_tags) if key in live.tags}
    return [*delta.changes.values(), Change("tags", old, delta.put_tags)]


def when_frozen(
    s: Situation, kind: Kind, update: Update, frozen: Mapping[str, tuple[Change, str]]
) -> Decision:
    record, live, state = s.record, update.live, s.record.state
    what = "; ".join(f"{in_words(change)} ({why})" for change, why in frozen.values())
    if bar := _bars_replacement(s, update, frozen):
        return Idle(Reason.ERROR, f"Cannot change {what}. {bar}")
    again = False
    if ongoing := state.replacement:
        same_edit = ongoing.change_id == s.change_id
        references_moved = same_edit and digest(s.target and s.target.fields) != ongoing.spec_hash
        if not state.instance.synced_at and (references_moved or not same_edit):
            # Nothing has used the successor, so it can be thrown away.
            return Replace(old_goes_first=True)
        if references_moved and state.serving:
            # This replacement ends first, unless a user has followed them already and cannot come back.
            again = any(user.state.replacement for user in s.neighbours.not_moved) and kind.coexists(
                update.target, live
            )
            if not again:
                return retire_when_unused(s)
        elif same_edit and not (again := _allows_a_third(s, kind, update)):
            return Idle(
                Reason.ERROR,
                f"Cannot change {what}. {ongoing.old.identifier} is still being replaced. "
                "Go back to a spec that fits one of the two",
            )
    old_goes_first = not state.replacement and not kind.coexists(update.target, live)
    if old_goes_first and s.keeps:
        return Idle(
            Reason.ERROR, f"Cannot change {what}. The old one is to be kept, so give the new one another name"
        )
    if old_goes_first and (users := s.neighbours.users):
        return Idle(
            Reason.ERROR,
            f"Cannot change {what}. It would have to be deleted from under "
            f"{users_in_words(s.record, users)}. Give it a new name too, so that both can exist for a while",
        )
    # A new instance that was built on these could be left behind in what is itself being replaced.
    if not state.replacement and (unsettled := some(key.label for key in s.neighbours.unsettled_targets)):
        return Idle(
            Reason.REFERENCE_NOT_READY, f"Changing {what} needs a replacement, which waits for {unsettled}"
        )
    replace = Replace(old_goes_first, again)
    if not old_goes_first and s.neighbours.host_is_replaced:
        return replace
    # After a loss of state, nothing tells an edit from a value that AWS merely spells otherwise.
    is_edit = state.instance.applied.since_creation or state.instance.synced_at
    # The annotation is consent only to what a plan could show.
    verdicts = (kind.judge(change, live) for change, _ in frozen.values())
    foreseeable = all(verdict.frozen or verdict.may_be_frozen for verdict in verdicts)
    if record.manifest.policy.may_replace and is_edit and foreseeable:
        return replace
    order = "before a new one is created" if old_goes_first else "after a new one takes over"
    # The target has AWS's values wherever a part of a field is ignored.
    fields = hiding(update.target.fields, s.outsiders_text(live, frozen))
    new = [(it, dig(fields, it), update.delta.put_tags if it == "tags" else None) for it in frozen]
    why = f"Changing {what} needs a replacement: {live.identifier} is {_fate(s, kind)} {order}"
    return _ask(s, live, why, new) or replace


def when_moved(s: Situation, kind: Kind, live: Live) -> Decision | None:
    """Another account or region means a new resource. It always asks: one provider's edit can move many."""
    if not (s.place and s.destination and s.moving):
        return None
    ongoing = s.record.state.replacement
    what = f"It lives in {s.place.scope}, but its provider now leads to {s.destination.scope}"
    if not s.record.manifest.policy.may_create or (ongoing and ongoing.old_scope != s.destination.scope):
        return Idle(Reason.ERROR, f"{what}, and it cannot be moved now. Point it back")
    why = f"{what}. That needs a replacement: {live.identifier} is {_fate(s, kind)} after the move"
    return _ask(s, live, why, s.destination.scope) or Replace(old_goes_first=False)


def _ask(s: Situation, live: Live, why: str, wanted: object) -> Idle | None:
    change = [live.identifier, s.binding and s.binding.at, s.record.state.approvals_spent, wanted]
    return s.ask(why, change, Consent.REPLACEMENT)


def called_off(s: Situation) -> Replace | None:
    """What was wanted changed before the successor was made, so the old one is judged afresh."""
    state, ongoing = s.record.state, s.record.state.replacement
    if ongoing is None or state.instance.started or s.record.leaving:
        return None
    # In a move, references are expected to change as their targets move too.
    beside = s.place is not None and s.place.scope == ongoing.old_scope and not ongoing.old_is_going
    references_changed = beside and s.target is not None and digest(s.target.fields) != ongoing.spec_hash
    return Replace(old_goes_first=False) if ongoing.change_id != s.change_id or references_changed else None


def _allows_a_third(s: Situation, kind: Kind, update: Update) -> bool:
    """For a spec that fits neither of the two. What was made for this very spec is not replaced for ever."""
    ongoing, name = s.record.state.replacement, kind.aws_name(update.target.fields)
    assert ongoing
    assert s.target
    is_new = s.binding is not None and s.binding.made_for != digest(s.target.fields)
    return (
        is_new
        and kind.coexists(update.target, update.live)
        and (name is None or name != ongoing.old.aws_name)
    )


def _fate(s: Situation, kind: Kind) -> str:
    data = with_its_data(kind.traits.stateful, kind.traits.data_unknown)
    return "abandoned" if s.keeps else f"deleted{data and f'{data},'}"


def retire_when_unused(s: Situation, compared: Compared | None = None) -> Decision:
    if users := s.neighbours.not_moved:
        return Idle(
            Reason.UPDATING,
            f"Replaced. Waiting for {users_in_words(s.record, (user.key for user in users))} "
            "to move to the new one",
            compared=compared,
        )
    return Retire()


def _bars_replacement(s: Situation, update: Update, frozen: Mapping[str, tuple[Change, str]]) -> str | None:
    record, binding = s.record, s.binding
    assert s.target
    drifted = {"tags" if path.startswith("tags.") else path for path in update.drifted}
    if not record.manifest.policy.may_create:
        return "An adopted resource is never replaced. Write the value that AWS has"
    made_for, instance = binding and binding.made_for, record.instance
    is_as_made = made_for == digest(s.target.fields) and instance.spec_hash in (None, made_for)
    just_made = is_as_made and not instance.synced_at
    if drifted >= frozen.keys() or (just_made and "tags" not in frozen):
        return "The manifest did not ask for this, and a repair never replaces. Write the value that AWS has"
    return None
