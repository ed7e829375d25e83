"""Whether a resource's create, edit or adoption may go ahead. What is already in AWS is only reported."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import reduce
from hashlib import sha256
from operator import getitem
from typing import Any

from konverge.diff.ignore import with_live_values
from konverge.diff.three_way import declared
from konverge.guardrails.rules import Breach, Findings, Rule, check
from konverge.guardrails.subject import Subject
from konverge.lifecycle.decisions import Idle, Update
from konverge.lifecycle.situation import Situation
from konverge.model.abilities import secret_outputs
from konverge.model.data import Json, dig, digest, with_values
from konverge.model.guardrail import Admission
from konverge.model.kind import Kind, Live, Target
from konverge.model.ownership import OWN_KEYS, RESOURCE_TAG
from konverge.model.secret import OPENING, unversioned
from konverge.model.state import STUCK, Reason
from konverge.model.text import some
from konverge.secrets.free_text import outsiders_text

_MAX_SETTLED = 50_000
_settled: set[bytes] = set()
"""The inputs that are known to give the stored ruling, so that a further look evaluates no rule."""


@dataclass(frozen=True)
class Ruling:
    admission: Admission | None = None
    hold: Idle | None = None
    """Why the change may not go ahead."""
    undecided: list[Rule] = field(default_factory=list)
    meanwhile: Target | None = None
    """What guides repairs during a hold. The held edit must not, or it could be made by hand and stay."""


@dataclass
class _Edit:
    """What a manifest changes, as the values from before it. None stands for an absent one."""

    fields: Json = field(default_factory=dict)
    tags: dict[str, str | None] = field(default_factory=dict)

    def undone_in(self, subject: Subject) -> Subject:
        tags = {key: text for key, text in {**subject.tags, **self.tags}.items() if text is not None}
        return replace(subject, fields=with_values(subject.fields, self.fields), tags=tags)

    def pieces(self) -> list["_Edit"]:
        return [
            *(_Edit(fields={path: value}) for path, value in self.fields.items()),
            *(_Edit(tags={key: text}) for key, text in self.tags.items()),
        ]


def is_adopting(s: Situation) -> bool:
    """One that has our mark is found again after a loss of state, and is not adopted."""
    is_new = s.is_ours and not (s.record.state.may_exist or s.neighbours.renamed)
    return bool(s.live and is_new and RESOURCE_TAG not in s.live.tags)


def rule_on(
    rules: Sequence[Rule], s: Situation, difference: Callable[[], Update | None], in_plan: bool
) -> Ruling:
    """`s` has a target. `difference` compares it with AWS, which is seldom needed."""
    stored, inputs = s.record.state.admission, None if in_plan else _inputs_of(rules, s)
    if inputs in _settled:
        return Ruling(stored)
    ruling = _ruling(rules, s, difference, in_plan)
    if inputs and ruling == Ruling(stored):
        if len(_settled) >= _MAX_SETTLED:
            _settled.clear()
        _settled.add(inputs)
    return ruling


def _inputs_of(rules: Sequence[Rule], s: Situation) -> bytes | None:
    """A digest of all that decides a ruling which changes nothing. None if AWS's values play a part."""
    assert s.target
    record, policy = s.record, s.record.manifest.policy
    if s.unresolved or policy.ignore or not policy.may_update:
        return None
    if not s.binding and (record.state.admission or is_adopting(s)):
        return None
    scope = s.destination and s.destination.scope
    inputs = hash(tuple(rules)), record.key, record.revision, scope, s.target, record.state.admission
    return sha256(repr(inputs).encode()).digest()


def _ruling(
    rules: Sequence[Rule], s: Situation, difference: Callable[[], Update | None], in_plan: bool
) -> Ruling:
    assert s.kind
    assert s.target
    subject = Subject(s.record.manifest, s.kind, s.target.fields, s.target.tags, s.destination, in_plan)
    findings = _findings(rules, s, subject)
    if not findings.breaches:
        return Ruling(undecided=findings.undecided)
    earlier = s.record.state.admission or Admission()
    blocking = {it.fingerprint(): it for it in findings.breaches.values() if it.violation.action != "warn"}
    new = [breach for fingerprint, breach in blocking.items() if fingerprint not in earlier.accepted]
    hold = None
    if new and not (_is_under_way(s) or _adds_no_breach(rules, s, subject, difference)):
        hold = _hold(s, new, sorted(blocking))
    admission = Admission(findings.violations, earlier.accepted if hold else sorted(blocking))
    return Ruling(admission, hold, findings.undecided, _without_edit(rules, s, subject) if hold else None)


def _without_edit(rules: Sequence[Rule], s: Situation, subject: Subject) -> Target | None:
    """Parts of the edit that satisfy a rule stay, so that a repair never undoes a fix made by hand."""
    if not (s.is_ours and (edit := _edit_in(s, subject, lambda: None))):
        return None
    now, kept = _broken(rules, subject), subject
    for piece in edit.pieces():
        if _broken(rules, piece.undone_in(subject)) <= now:
            kept = piece.undone_in(kept)
    return Target(kept.fields, kept.tags)


def _broken(rules: Sequence[Rule], subject: Subject) -> set[Rule]:
    return set(check(rules, subject).breaches)


def _findings(rules: Sequence[Rule], s: Situation, subject: Subject) -> Findings:
    kind = subject.kind
    if s.unresolved and s.draft is not None:
        # It is created without the fields that wait. The whole is judged now as far as it is known.
        waiting = kind.desired(kind.split_tags(deepcopy(s.draft))[0])
        findings = check(rules, replace(subject, fields=waiting, is_draft=True))
        rest = check(findings.undecided, subject)
        findings.breaches = rest.breaches | findings.breaches
    else:
        findings = check(rules, subject)
    if s.live and s.is_ours and not s.moving and (left := _as_left_in_aws(s, kind, s.live, subject.fields)):
        in_aws = check(rules, replace(subject, fields=left), discreet=True)
        if in_aws.breaches:
            private = outsiders_text(kind, left, subject.fields)
            in_aws.breaches = {rule: replace(it, private=private) for rule, it in in_aws.breaches.items()}
        findings.breaches = in_aws.breaches | findings.breaches
    return findings


def _as_left_in_aws(s: Situation, kind: Kind, live: Live, wanted: Json) -> Json | None:
    """The fields with AWS's values wherever konverge will not write its own, if that makes a difference."""
    policy, adopting = s.record.manifest.policy, is_adopting(s)
    if not (adopting or policy.ignore or not policy.may_update):
        return None
    actual = _without_secrets(kind, live.fields)
    held, ours = declared(kind, actual), declared(kind, wanted)
    taken = {
        path: value for path, value in held.items() if (not policy.may_update if path in ours else adopting)
    }
    left = with_live_values(with_values(wanted, taken), actual, policy.ignore)
    return left if left != wanted else None


def _without_secrets(kind: Kind, fields: Json) -> Json:
    """AWS generates some secrets, so the manifest does not say where they all are."""
    hidden = deepcopy(fields)
    for *parents, last in sorted(secret_outputs(kind, fields), key=len, reverse=True):
        holder: Any = reduce(getitem, parents, hidden)  # type: ignore[arg-type]
        holder[last] = OPENING
    return hidden


def _is_under_way(s: Situation) -> bool:
    """Whether this very change was sent before the rule came. Stopping it halfway would help nobody."""
    assert s.target
    state, wanted = s.record.state, digest(s.target.fields)
    if (replacement := state.replacement) and replacement.change_id == s.change_id:
        return replacement.spec_hash == wanted
    if s.moving:
        # The same fields were sent, but to another account or region.
        return False
    instance = state.instance
    sent = instance.pending_create.spec_hash if instance.pending_create else instance.spec_hash
    tags = instance.applied.tags
    same_tags = tags.keys() == s.target.tags.keys() and all(tags[k] in (None, s.target.tags[k]) for k in tags)
    is_moving_on = (
        state.status.generation == s.record.declared.generation and state.status.reason not in STUCK
    )
    return s.is_ours and sent == wanted and same_tags and is_moving_on and not instance.refusals


def _adds_no_breach(
    rules: Sequence[Rule], s: Situation, subject: Subject, difference: Callable[[], Update | None]
) -> bool:
    """True if the manifest changes nothing, or if all that it changes is needed to satisfy other rules."""
    if s.moving or (edit := _edit_in(s, subject, difference)) is None:
        return False
    if not (pieces := edit.pieces()):
        return True
    now, before = check(rules, subject).breaches, check(rules, edit.undone_in(subject)).breaches
    return (
        now.keys() < before.keys()
        and all(_broken(rules, piece.undone_in(subject)) - now.keys() for piece in pieces)
        # The field that satisfies one rule must not gain something that another rule forbids.
        and all(
            it.violation.action == "warn" or it.evidence() <= before[r].evidence() for r, it in now.items()
        )
    )


def _edit_in(s: Situation, subject: Subject, difference: Callable[[], Update | None]) -> _Edit | None:
    """None if there is nothing of ours in AWS to compare with."""
    if is_adopting(s):
        return None
    applied, wanted = s.record.instance.applied, declared(subject.kind, subject.fields)
    if s.binding and not applied.is_blank:
        last = {path: value for path, value in applied.fields.items() if path not in applied.uncleared}
        # A new version of a secret is no edit.
        paths = [p for p in wanted | last if unversioned(wanted.get(p)) != unversioned(last.get(p))]
        keys = [k for k in {**subject.tags, **applied.tags} if subject.tags.get(k) != applied.tags.get(k)]
        tags = {key: applied.tags.get(key) for key in keys if key not in OWN_KEYS}
        return _Edit({path: last.get(path) for path in paths}, tags)
    # After a loss of state, only AWS tells what the resource was.
    if not (s.live and (update := difference())):
        return None
    tags = {key: s.live.tags.get(key) for key in update.delta.put_tags if key not in OWN_KEYS}
    return _Edit({path: dig(s.live.fields, path) for path in update.delta.changes}, tags)


def _hold(s: Situation, breaches: Sequence[Breach], fingerprints: Sequence[str]) -> Idle | None:
    violations = list(dict.fromkeys(breach.violation for breach in breaches))
    if denied := [str(each) for each in violations if each.action == "deny"]:
        return Idle(Reason.ERROR, f"Denied by {some(denied)}")
    why = f"It needs approval under {some(map(str, violations))}"
    return s.ask(why, [s.record.declared.generation, *fingerprints])
