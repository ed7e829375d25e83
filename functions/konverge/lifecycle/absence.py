"""What to do when our resource is not there: nothing is, or someone else's is."""

from konverge.lifecycle.decisions import Create, Decision, Forget, Idle, Unbind, Wait
from konverge.lifecycle.ownership import explain_conflict, is_another
from konverge.lifecycle.placeholders import bar_to_sending
from konverge.lifecycle.situation import Situation
from konverge.model.errors import Conflict
from konverge.model.kind import Kind, Live
from konverge.model.renames import HOW_TO_RECOVER, former_keys
from konverge.model.state import Binding, Consent, Reason
from konverge.model.text import some

# How long an accepted update, or a young resource that was already seen, may be missing from reads.
SETTLE_SECONDS = 10


def when_absent(s: Situation, kind: Kind) -> Decision:
    record, state, policy = s.record, s.record.state, s.record.manifest.policy
    binding, create = state.instance.binding, state.instance.pending_create
    if create and s.now < create.at + (lag := kind.traits.read_lag):
        return Wait(f"A create went unanswered. Watching for it for {lag} s, to avoid a duplicate")
    is_expected = binding and not (state.instance.deleting or binding.unproven)
    if binding and is_expected and _may_be_lagging(binding, kind, s.now):
        return Wait(f"{binding.identifier} is new, and AWS's reads do not show it yet")
    if state.instance.existence == "lost" and s.now < record.declared.created_at + kind.traits.read_lag:
        return Wait("The state table was lost. Watching for a create from just before, to avoid a duplicate")
    if doubt := _when_never_read(s) or _when_lost(s, kind):
        return doubt
    if record.leaving:
        return Unbind() if state.replacement else Forget()
    if binding:
        return _when_vanished(s, kind, binding)
    if create and (s.moving or not s.target or kind.aws_name(s.target.fields) != state.instance.aws_name):
        return Unbind()
    if not s.target:
        assert s.unresolved
        return s.unresolved
    if not policy.may_create:
        name = policy.adopt or record.instance.aws_name
        return Idle(Reason.ERROR, f"There is no {name} to adopt. Check the name and the provider")
    if bar := bar_to_sending(s.target.fields):
        return Idle(Reason.ERROR, bar)
    if attaching := s.neighbours.attaching:
        return Wait(f"Waiting for {some(key.label for key in attaching)}")
    return Create(s.target)


def when_foreign(s: Situation, live: Live) -> Decision:
    record, binding = s.record, s.record.instance.binding
    if record.leaving:
        return Unbind() if record.state.replacement else Forget()
    conflict = explain_conflict(live, record, s.mark, bound=bool(binding and not binding.unproven))
    if binding and binding.unproven:
        return Unbind(Conflict(conflict) if binding.in_the_way else None)
    if record.instance.pending_create or is_another(live, binding):
        return Unbind()
    return Idle(Reason.CONFLICT, conflict)


def _may_be_lagging(binding: Binding, kind: Kind, now: float) -> bool:
    if now >= binding.at + kind.traits.read_lag:
        return False
    return not binding.seen or now < (binding.missing_since or now) + SETTLE_SECONDS


def _when_never_read(s: Situation) -> Idle | None:
    """Some handlers cannot read what they create, so a second create would only leave a second orphan."""
    state, binding = s.record.state, s.record.instance.binding
    if not binding or binding.seen or not (binding.made_for and state.instance.applied.since_creation):
        return None
    then = "forget it" if s.record.leaving else "create another"
    why = f"AWS created {binding.identifier}, but no read finds it. If it exists, delete it by hand"
    return s.ask(
        f"{why}. konverge can then {then}",
        [binding.identifier, binding.at, then],
        Consent.FORGETTING if s.record.leaving else Consent.CHANGE,
    )


def _when_lost(s: Situation, kind: Kind) -> Idle | None:
    record, instance = s.record, s.record.instance
    is_behind = record.is_behind(s.neighbours.restored_at) and not instance.started
    if record.leaving or not (is_behind or instance.existence == "lost"):
        return None
    formers = [] if is_behind or record.declared.had_resource else former_keys(record.manifest)
    if formers and s.target and record.manifest.policy.may_create:
        why = f"It may have been about to take over from {formers[0].label} when the state table was lost"
        advice = f"{HOW_TO_RECOVER}. Otherwise konverge can create a new one"
        return s.ask(f"{why}. {advice}", ["lost", record.declared.created_at])
    if not _is_nameless(s, kind):
        return None
    return _ask_to_create(
        s, "One may have been created before the state table was lost, and no search finds it"
    )


def _ask_to_create(s: Situation, why: str) -> Idle | None:
    advice = (
        "If that exists, name it in the annotation konverge/adopt. Otherwise konverge can create an empty one"
    )
    return s.ask(f"{why}. {advice}", ["lost", s.record.declared.created_at, s.neighbours.restored_at])


def _is_nameless(s: Situation, kind: Kind) -> bool:
    """A search by name is certain. A search by mark, where there is one, can miss."""
    may_create = s.record.manifest.policy.may_create and kind.traits.long_operations
    return bool(may_create and s.target and not kind.aws_name(s.target.fields))


def _when_vanished(s: Situation, kind: Kind, binding: Binding) -> Decision:
    policy = s.record.manifest.policy
    if binding.unproven:
        # Any other failure was reported when it happened, and has had its back-off.
        return Unbind(Conflict(binding.unproven) if binding.in_the_way else None)
    if binding.seen and policy.may_create:
        if not policy.repairs_drift and not s.record.instance.deleting:
            advice = "Remove konverge/drift to have it made again"
            return Idle(Reason.ERROR, f"{binding.identifier} has vanished. {advice}")
        # A binding that a status object gave has no time, and has not been confirmed.
        is_recovered = not (binding.at or s.record.instance.synced_at)
        if (is_recovered or s.record.is_behind(s.neighbours.restored_at)) and _is_nameless(s, kind):
            why = f"{binding.identifier} is gone, and the lost state table may have known a newer one"
            return _ask_to_create(s, why) or Unbind()
        if kind.traits.stateful and not policy.disposable:
            how = "was deleted before it was declared again" if s.record.instance.deleting else "has vanished"
            doubt = "konverge does not know whether it held data"
            risk = doubt if kind.traits.data_unknown else "a new one would be empty"
            why = f"{binding.identifier} {how}, and {risk}"
            return s.ask(why, [binding.identifier, binding.at]) or Unbind()
    return Unbind()
