"""The life cycle of a resource, as one pure function. Reconcile acts on it; the sweep only compares."""

from konverge.lifecycle.absence import SETTLE_SECONDS, when_absent, when_foreign
from konverge.lifecycle.converge import MAX_UPDATES, when_ours
from konverge.lifecycle.decisions import (
    Abandon,
    Create,
    Decision,
    Delete,
    Fail,
    Forget,
    Idle,
    Retired,
    Synced,
    Unbind,
    Wait,
)
from konverge.lifecycle.inventory import awaiting_consent
from konverge.lifecycle.moves import when_inheriting
from konverge.lifecycle.ownership import explain_conflict, is_hidden_from
from konverge.lifecycle.replacement import called_off
from konverge.lifecycle.situation import Neighbours, Situation
from konverge.model.errors import Terminal
from konverge.model.kind import Kind, Live, Target
from konverge.model.record import Pause, Record
from konverge.model.state import Consent, Reason
from konverge.model.text import timestamp
from konverge.references.deletion import MOST_HOLDERS
from konverge.references.sharing import users_in_words

# Among update attempts, it stands for a delete or a release.
LETTING_GO = "existence"
# AWS honours a client token for 36 hours.
_REPLAY_SECONDS = 35 * 3600


def decide(s: Situation) -> Decision:
    record, kind, live = s.record, s.kind, s.live
    if hold := held(record, s.neighbours, s.now):
        return hold
    if s.obstacle:
        return _out_of_reach(s, s.obstacle)
    if kind is None:
        return Forget() if record.leaving else s.unresolved or Synced()
    if record.manifest.policy.observe:
        return Forget() if record.leaving else _observe(s, live)
    if move := when_inheriting(s.neighbours):
        return move
    if replay := _replay(s, kind):
        return replay
    if undo := called_off(s):
        return undo
    if record.retiring and not s.is_ours:
        return Retired()
    if live is None:
        return when_absent(s, kind)
    if not s.is_ours:
        return when_foreign(s, live)
    if live.busy:
        return Wait(f"AWS reports {live.busy}")
    if record.leaving or record.retiring:
        return _let_go(s, live)
    return when_ours(s, kind, live)


def held(record: Record, neighbours: Neighbours, now: float) -> Idle | None:
    """Why AWS is not to be touched, or even read."""
    holder = neighbours.holder
    if consent := awaiting_consent(record, lambda _: holder):
        return consent
    if any(each and each.manifest.policy.paused for each in (record, holder)):
        then = "Declare it again without that" if record.leaving else "Remove that to go on"
        return Idle(Reason.PAUSED, f"An annotation has paused it, so nothing is written to AWS. {then}")
    if pause := record.pause_at(now):
        return _paused("It", pause, "konverge resume")
    if pause := neighbours.deployment_pause:
        return _paused("The deployment", pause, "konverge resume --whole-deployment")
    if holder and (pause := holder.pause_at(now)):
        return _paused(holder.key.label, pause, "konverge resume")
    if users := neighbours.blocking_deletion:
        who = users_in_words(record, users)
        if len(users) > MOST_HOLDERS:
            who = f"over {MOST_HOLDERS} resources, among them {users_in_words(record, users[:3])}"
        return Idle(Reason.DELETING, f"Waiting for what needs it to go: {who}")
    return None


def _paused(what: str, pause: Pause, command: str) -> Idle:
    until = f"{timestamp(pause.until)} or " if pause.until else ""
    return Idle(
        Reason.PAUSED, f"{what} is paused until {until}`{command}`: {pause.reason}", until=pause.until
    )


def _out_of_reach(s: Situation, obstacle: Idle | Fail) -> Decision:
    """An account can be closed, and what was in it must still be possible to let go."""
    match obstacle:
        case Idle(Reason.ERROR, why) | Fail(Terminal() as why) if s.record.leaving and s.keeps:
            unmarked = f"Its mark cannot be removed ({why}), but it can be forgotten"
            return s.ask(unmarked, s.record.declared.removal, Consent.FORGETTING) or Forget()
    return obstacle


def _observe(s: Situation, live: Live | None) -> Decision:
    record = s.record
    if live and is_hidden_from(record, live):
        return Idle(Reason.CONFLICT, explain_conflict(live, record, s.mark, bound=False))
    if live is None:
        name = record.manifest.policy.observe
        return Idle(Reason.ERROR, f"There is no {name} to observe. Check the name and the provider")
    if live.busy:
        return Wait(f"AWS reports {live.busy}")
    return Idle(Reason.ERROR, live.broken) if live.broken else Synced()


def _replay(s: Situation, kind: Kind) -> Decision | None:
    """The same request under the same token tells how an unanswered create went, and cannot make a twin."""
    create = s.record.instance.pending_create
    if create is None or create.fields is None:
        return None
    if s.now < create.at + _REPLAY_SECONDS:
        return Create(Target(create.fields, create.tags))
    if kind.traits.marked and s.is_ours:
        return None
    why = "A create went unanswered, and its token has expired. Check that it left nothing behind in AWS"
    return s.ask(why, create.token) or Unbind()


def _let_go(s: Situation, live: Live) -> Decision:
    goal = f"the {'release' if s.keeps else 'deletion'} of {live.identifier}"
    attempts = s.record.state.schedule.attempts
    tries = attempts.counts.get(LETTING_GO, 0) if attempts and attempts.goal == live.identifier else 0
    if attempts and s.now < attempts.at + SETTLE_SECONDS * tries:
        return Wait(f"Waiting for AWS to show {goal}")
    if tries >= MAX_UPDATES:
        return Idle(
            Reason.STALLED, f"AWS accepted {goal} {tries} times, and does not show it. Run `konverge retry`"
        )
    return Abandon(live) if s.keeps else Delete(live)
