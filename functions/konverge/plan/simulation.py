"""Reconcile, acted out on copies of the records. It reads AWS, and writes nothing anywhere.

Each resource is judged by `decide` and then given the status that it would have, with a stand-in for each
value that only AWS can tell. Whatever refers to it is then judged by that.
"""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from konverge.kinds.registry import kind_of
from konverge.lifecycle import decisions
from konverge.lifecycle.decide import held
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.transitions import after, bound, located, observed, ready_with, reported, resting
from konverge.model.abilities import Generated
from konverge.model.control import Controls
from konverge.model.data import Json, under
from konverge.model.delta import Change
from konverge.model.guardrail import is_guardrail
from konverge.model.manifest import ANY, CLUSTER, Key
from konverge.model.record import Record
from konverge.model.secret import REFERENCE, UNKNOWN, DigestKey, each_text, without_keys
from konverge.model.state import Reason
from konverge.model.unknown import holds_unknown, unknown
from konverge.observe.assess import observe_all, prepare
from konverge.observe.assessment import Assessment, unexpected
from konverge.plan.changes import FAILURES, UNFORESEEN, Action, PlannedChange
from konverge.plan.describe import describe, describe_stop
from konverge.plan.guardrails import note_ruling
from konverge.references.graph import Graph, ordering
from konverge.references.records import PlannedRecords
from konverge.runtime.deployment import Deployment
from konverge.scrub.state import scrubbed
from konverge.secrets.stand_ins import with_versions_of

# Only resources that name each other are judged more than twice.
_MOST_LOOKS = 6


class Judged(NamedTuple):
    planned: PlannedChange
    seen: Assessment


class Simulation:
    def __init__(
        self,
        deployment: Deployment,
        before: Mapping[Key, Record],
        after: Mapping[Key, Record],
        controls: Controls,
        controls_after: Controls,
    ) -> None:
        """`after` and `controls_after` are `before` and `controls` as ingest would leave them."""
        before, after = _scrubbed(before), _scrubbed(after)
        self._deployment, self._before, self._after = deployment, before, dict(after)
        self._present = Graph(PlannedRecords(before, controls), kind_of, deployment.home)
        self.records = {key: replace(record) for key, record in after.items()}
        """Each as it would end up, as far as that has been worked out."""
        self._planned = PlannedRecords(self.records, controls_after)
        self.graph = Graph(self._planned, kind_of, deployment.home)
        self.judged: dict[Key, Judged] = {}
        self.stops: dict[Key, decisions.Idle | decisions.Fail] = {}
        """What a resource's write would end in, where `decide` cannot tell."""
        self._released = controls.arrivals.keys() - controls_after.arrivals.keys()
        self._inputs: dict[Key, object] = {}
        self._looks: dict[Key, int] = defaultdict(int)
        self._vanished: dict[Key, PlannedChange] = {}
        self._users: dict[Key, set[Key]] = defaultdict(set)
        self._asked_of: dict[Key, set[str]] = defaultdict(set)
        for key, record in after.items():
            self._note_uses(key, record.state.uses)
            for link in record.manifest.meaning.links:
                self._asked_of[link.target] |= {link.output} if link.output else set()

    def run(self, keys: Collection[Key]) -> None:
        """What exists is taken to keep its status until it is seen not to, so one batch reads all of that."""
        for key in keys:
            self._note_uses(key, self.graph.named_by(self.records[key]))
            if outputs := self.records[key].status.outputs:
                self.records[key].state = ready_with(self._after[key], outputs, time.time()).state
        was = {key: self._before[key].declared for key in keys if key in self._before}
        edited = {key for key in keys if was.get(key) != self._after[key].declared}
        steered = any(key.namespace == CLUSTER for key in edited)
        pending = {*keys, *self._disturbed(self.records if steered else self._users_of(edited))}
        if any(map(is_guardrail, edited)):
            # What a guardrail holds may now go ahead.
            pending |= {key for key, it in self._after.items() if it.state.admission and not it.ready}
        pending |= {key for key in self._after if key.namespace in self._released}
        self._settle(pending)

    def stop(self, stops: Mapping[Key, decisions.Idle | decisions.Fail]) -> None:
        """Judges these resources again, and whatever follows from their writes not succeeding."""
        self.stops |= stops
        self._looks.clear()
        self._settle(set(stops))

    def _settle(self, pending: set[Key]) -> None:
        # One that waits for a target is not looked at again until that target has been judged.
        waiting_for: dict[Key, set[Key]] = defaultdict(set)
        waiting: set[Key] = set()
        while pending:
            for key in pending - waiting:
                if target := self._awaited_by(key, pending):
                    waiting_for[target].add(key)
                    waiting.add(key)
            due = sorted(pending - waiting or pending)
            waiting.difference_update(*(waiting_for.pop(key, ()) for key in due))
            moved = [a.record.key for a in self.observed(map(self._subject, due)) if self._judge(a)]
            pending = (pending - set(due)) | self._disturbed({*moved, *self._users_of(moved)})

    def observed(self, records: Iterable[Record]) -> list[Assessment]:
        prepared = [self._prepared(record) for record in records]
        return [a for batch in observe_all(self._deployment, prepared, read_only=True) for a in batch]

    def _subject(self, key: Key) -> Record:
        """With the status that it is to have, since a security group may name itself."""
        record = self._after[key]
        outputs = self.records[key].status.outputs
        return record.having(replace(record.status, outputs=outputs))

    def _prepared(self, record: Record) -> Assessment:
        a = prepare(self._deployment, self.graph, record)
        self._inputs[record.key], a.in_plan = _inputs_of(a), True
        if a.fields and a.has_secrets:
            # A secret that this apply makes has no version to ask for yet.
            targets = (self.judged.get(key) for key in self.graph.named_by(record))
            new = not record.state.may_exist and any(t and t.planned.action is Action.CREATE for t in targets)
            a.fields = each_text(a.fields, lambda text: _versionless(text, every=new))
        return a

    def _judge(self, a: Assessment) -> bool:
        """Returns whether that may matter to anything, itself included."""
        key, record = a.record.key, self.records[a.record.key]
        was = record.usable, record.status.outputs
        self._looks[key] += 1
        a.outputs = with_versions_of(self._after[key].status.outputs, a.outputs)
        try:
            s = a.situation()
            planned, decision = describe(s)
        except Exception as error:
            s = replace(a, obstacle=decisions.Fail(unexpected(error, a.has_secrets))).situation()
            planned, decision = describe(s)
        note_ruling(planned, a)
        planned.identifier = planned.identifier and without_keys(planned.identifier)
        planned.notes = [without_keys(note) for note in (*self._planned.notes_on(key), *planned.notes)]
        self.judged[key] = Judged(planned, a)
        if planned.action is Action.NONE and isinstance(decision, decisions.Unbind):
            self._vanished[key], self._inputs[key] = planned, None
            self._after[key] = after(a.record, s, decision)
            return True
        if gone := self._vanished.get(key):
            planned.notes.append(f"{gone.identifier} was deleted outside konverge")
            planned.approval = gone.approval
        if planned.action in (Action.UPDATE, Action.REPLACE):
            planned.because = [each for each in s.moved_references if each != key and _follows(s, each)]
        if (stop := self.stops.get(key)) and planned.action not in UNFORESEEN:
            describe_stop(planned, decision := stop)
        self._carry_out(a, s, planned, decision)
        return was != (record.usable, record.status.outputs)

    def _carry_out(
        self, a: Assessment, s: Situation, planned: PlannedChange, decision: decisions.Decision
    ) -> None:
        """By the engine's own transitions, with each write taken to succeed."""
        record = self._after[a.record.key]
        match decision:
            case decisions.Synced():
                record = ready_with(record, s.outputs, s.now)
            case decisions.Update() if s.kind:
                delta = decision.delta
                # Only Cloud Control's tags are a property, and so may be in a status field.
                is_retagged = isinstance(s.kind, Generated) and (delta.put_tags or delta.drop_tags)
                tags = [Change("tags", None, None)] if is_retagged else []
                verdicts = (s.kind.judge(each, decision.live) for each in (*delta.changes.values(), *tags))
                renewed = dict.fromkeys(name for verdict in verdicts for name in verdict.renews)
                record = ready_with(record, self._with_unknowns(a, s.outputs, renewed), s.now)
            case decisions.Create() if s.kind:
                record = ready_with(record, self._with_unknowns(a, {}, s.kind.outputs), s.now)
                record = resting(record, s.unresolved, s.now) if s.unresolved else record
            case decisions.Replace() if s.kind and planned.succession:
                record = after(bound(located(record, s, None), s), s, decision)
                record = ready_with(record, self._with_unknowns(a, {}, s.kind.outputs), s.now)
            case _:
                if planned.action in FAILURES:
                    record = reported(record, Reason.ERROR, planned.notes[-1], s.now)
                if s.is_ours and not record.state.replacement:
                    # Its id is known once it is bound, which is all that a late reference needs.
                    record = observed(record, s)
        self.records[record.key].state = record.state

    def _with_unknowns(self, a: Assessment, outputs: Json, renewed: Iterable[str]) -> Json:
        key, aliases, paths = a.record.key, a.record.manifest.meaning.aliases, set(renewed)
        paths |= {name for name, path in aliases.items() if any(under(path, each) for each in paths)}
        asked = self._asked_of[key] | self._asked_of[key.named(ANY)]
        paths |= {path for path in asked if any(under(path, each) for each in paths)}
        outputs = deepcopy(outputs)
        for path in sorted(paths):
            _plant_through(outputs, path, unknown(f"{path} of {key.label}"))
        return outputs

    def _awaited_by(self, key: Key, pending: Collection[Key]) -> Key | None:
        first = ordering(self.graph.named_by(self.records[key]))
        return next((it for it in first if it in pending and not self.records[it].status.outputs), None)

    def _note_uses(self, user: Key, targets: Iterable[Key]) -> None:
        for target in targets:
            self._users[target].add(user)

    def _users_of(self, keys: Iterable[Key]) -> set[Key]:
        return {user for key in keys for target in (key, key.named(ANY)) for user in self._users[target]}

    def _disturbed(self, keys: Iterable[Key]) -> set[Key]:
        """Those whose references or provider now lead elsewhere than when they were last judged."""
        found = set()
        for key in keys:
            if key not in self._inputs and key in self._before:
                self._inputs[key] = _inputs_of(prepare(self._deployment, self._present, self._before[key]))
            now = _inputs_of(prepare(self._deployment, self.graph, self._subject(key)))
            if self._looks[key] < _MOST_LOOKS and self._inputs.get(key) != now:
                found.add(key)
        return found


def _inputs_of(a: Assessment) -> object:
    tags = a.destination and a.graph.providers.default_tags(a.destination.provider)
    return a.resolved, a.unresolved, held(a.record, a.neighbours, a.now), a.obstacle, a.destination, tags


def _follows(s: Situation, target: Key) -> bool:
    """A reference that is new in the manifest is an edit, unless its value is not known yet."""
    taken = ((output, value) for output, value in s.resolved.items() if output.key == target)
    return any(holds_unknown(value) or output in s.record.state.resolved for output, value in taken)


def _versionless(text: str, every: bool) -> str:
    def unpinned(found: re.Match[str]) -> str:
        is_new = not found[2] and (every or holds_unknown(found[0]))
        return f"{found[0][:-2]}#{UNKNOWN}}}}}" if is_new else found[0]

    return REFERENCE.sub(unpinned, text)


def _scrubbed(records: Mapping[Key, Record]) -> dict[Key, Record]:
    """As reconcile will leave them. Those that templates name go first, since their users follow them."""
    clean = dict(records)
    users = [key for key, record in records.items() if record.manifest.meaning.links]
    owners = {link.target for key in users for link in records[key].manifest.meaning.links} & clean.keys()
    for key in (*sorted(owners), *users):
        if found := scrubbed(clean[key], kind_of(clean[key]), clean.get, DigestKey()):
            clean[key] = replace(clean[key], state=found.state)
    return clean


def _plant_through(outputs: Json, path: str, value: str) -> None:
    """Where a part of a value is asked for, the whole cannot stand as one piece of text."""
    *parents, last = path.split(".")
    for step in parents:
        if not isinstance(outputs.get(step), dict):
            outputs[step] = {}
        outputs = outputs[step]
    outputs[last] = value
