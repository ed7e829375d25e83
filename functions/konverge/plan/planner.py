"""What would come of uploading some sources: ingest, reconcile and the review of removals, in memory."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from konverge.diff.ignore import with_live_values
from konverge.kinds.registry import kind_of
from konverge.lifecycle.arrivals import is_blocked
from konverge.lifecycle.decisions import Inherit
from konverge.lifecycle.inventory import Uploads, Verdict, after_uploads, as_cleared
from konverge.lifecycle.moves import annotated_moves, inherited, when_inheriting
from konverge.lifecycle.neighbours import before_reading
from konverge.lifecycle.ownership import explain_conflict
from konverge.model.control import Arrival, Controls
from konverge.model.delta import shown
from konverge.model.manifest import CLUSTER, Key
from konverge.model.record import Pause, Record, Removal
from konverge.model.source import Ledger, Source
from konverge.model.text import some
from konverge.observe.assessment import Assessment
from konverge.plan import field_changes
from konverge.plan.changes import REMOVALS, UNFORESEEN, Action, PlannedChange
from konverge.plan.failures import mark_failures
from konverge.plan.guardrails import note_reports
from konverge.plan.pruning import note_pruning
from konverge.plan.renewals import note_renewals
from konverge.plan.simulation import Simulation
from konverge.plan.taking import stop_takers
from konverge.references.graph import Graph
from konverge.references.records import Records
from konverge.removals.guards import Review, is_due
from konverge.runtime.claims import claim_on, name_to_claim
from konverge.runtime.deployment import Deployment


@dataclass
class Planner:
    deployment: Deployment
    records: Mapping[Key, Record]
    """All that can bear on the plan, as far as the caller may see."""
    controls: Controls
    invalid: Collection[str]
    """The sources that were rejected."""
    blocking: Sequence[Source] | None
    """Those of them that hold new namespaces. None for a tenant, who may not read the admins' sources."""
    ledger: Callable[[], Ledger]
    left_out: Sequence[str]
    """The source of each declared resource that is not among `records`."""

    def plan(
        self, uploads: Uploads, bystanders: Collection[Key], doubts: Mapping[str, str]
    ) -> list[PlannedChange]:
        """For all that the sources declare or drop, but `bystanders`, and for what would follow."""
        now = time.time()
        removal = Removal(at=now, due=now + self.deployment.settings.grace_seconds)
        after, keys = after_uploads(self.records, uploads, removal, doubts)
        blocked = self._blocked(uploads, {key.namespace for key in after})
        keys.difference_update(bystanders)
        moved = self._take_over(after, keys)
        # A removal is acted out as if it were cleared, and is reviewed once its users' fate is known.
        dropped = {key: its_own for key in keys if (its_own := after[key].declared.removal)}
        after |= as_cleared(after, dropped)
        simulation = self._rehearsed(after, keys, blocked)
        stop_takers(self.deployment, simulation, paused={key for key in after if after[key].pause_at(now)})
        self._check_names(simulation)
        mark_failures(simulation)
        planned_changes = {key: judged.planned for key, judged in simulation.judged.items()}
        if dropped or any(is_due(record, removal.due) for record in self.records.values()):
            self._review(simulation, planned_changes, dropped, removal, self.invalid - uploads.keys())
        for key in keys - moved.keys():
            self._note_declaration(planned_changes[key], after[key])
        for key, old in moved.items():
            planned = planned_changes[key]
            action = Action.MOVE if planned.action in (Action.UPDATE, Action.NONE) else planned.action
            planned.becomes(action, f"It takes over from {old.label}")
        for key, planned in planned_changes.items():
            if pause := after[key].pause_at(now):
                _note_pause(planned, pause)
        note_renewals(simulation)
        note_pruning(self.deployment, simulation)
        note_reports(planned_changes, self.records, simulation.graph, self.deployment.settings)
        return [planned_changes[key] for key in sorted(planned_changes)]

    def as_they_stand(self, keys: Collection[Key]) -> list[PlannedChange]:
        """With no upload."""
        judged = self._rehearsed(self.records, keys).judged
        return [judged[key].planned for key in keys]

    def _blocked(self, uploads: Uploads, namespaces: Iterable[str]) -> set[str]:
        """Those that a rejected source would hold after these uploads."""
        arrivals = [it for some in self.controls.arrivals.values() for it in some if not it.is_over]
        if self.blocking is None:
            return {each.namespace for each in arrivals if each.is_blocked}
        new = set(namespaces) - {CLUSTER, *(key.namespace for key in self.records)}
        left = [source for source in self.blocking if source.name not in uploads]
        return {name for name in new | {each.namespace for each in arrivals} if is_blocked(name, left)}

    def _controls(self, blocked: Iterable[str] = ()) -> Controls:
        """With no pause, and no hold on a namespace that passes by itself."""
        holds = (Arrival(id="", namespace=it, since=0, gathers_until=0, is_blocked=True) for it in blocked)
        return Controls(moves=dict(self.controls.moves), arrivals={it.namespace: [it] for it in holds})

    def _rehearsed(
        self, after: Mapping[Key, Record], keys: Collection[Key], blocked: Collection[str] | None = None
    ) -> Simulation:
        """It looks past `konverge pause`, since that can end with no further plan."""
        now = self._controls(self._blocked({}, ()))
        then = now if blocked is None else self._controls(blocked)
        simulation = Simulation(self.deployment, _resumed(self.records), _resumed(after), now, then)
        simulation.run(keys)
        return simulation

    def _take_over(self, after: dict[Key, Record], keys: set[Key]) -> dict[Key, Key]:
        """Carries out the moves that these sources complete, and returns them."""
        graph = Graph(Records(after, self._controls()), kind_of, self.deployment.home)
        moved = {}
        for new, old in (annotated_moves(after.values(), after.get) | self.controls.moves).items():
            if new in after and keys & {new, old}:
                keys.add(new)
                move = when_inheriting(before_reading(after[new], graph, time.time()))
                if isinstance(move, Inherit):
                    after[new], moved[new] = inherited(after[new], move.old), old
                    del after[old]
                    keys.discard(old)
        return moved

    def _check_names(self, simulation: Simulation) -> None:
        """A name that is wanted must be free in AWS, and claimed by no other manifest."""
        wanting = [a for planned, a in simulation.judged.values() if planned.action in _CLAIMING]
        for a in simulation.observed(_successors(simulation)):
            if a.live and not a.is_ours:
                conflict = explain_conflict(a.live, a.record, a.mark, bound=False)
                simulation.judged[a.record.key].planned.becomes(Action.CONFLICT, conflict)
            else:
                wanting.append(a)
        holders = {claim: key for key, record in self.records.items() for claim in record.state.claims}
        for a in sorted(wanting, key=lambda a: a.record.key):
            key, name = a.record.key, _claimed_name(a)
            if a.place and a.kind and name:
                holder = holders.setdefault(claim_on(a.place, a.kind, name), key)
                if holder != key:
                    conflict = f"{holder.label} names {name} too. Choose another name, or keep one manifest"
                    simulation.judged[key].planned.becomes(Action.CONFLICT, conflict)

    def _review(
        self,
        simulation: Simulation,
        planned_changes: dict[Key, PlannedChange],
        dropped: Mapping[Key, Removal],
        removal: Removal,
        invalid: Iterable[str],
    ) -> None:
        """Also adds the earlier removals that wait for what this apply does."""

        def by_then(record: Record) -> Record:
            if record.key in dropped:
                return replace(record, declared=record.declared.having(removal=dropped[record.key]))
            if record.key in planned_changes and record.ready:
                uses = simulation.graph.named_by(record)
                return record.having(uses=uses)
            return record

        def reviewed(records: Iterable[Record], rejected: Iterable[str]) -> dict[Key, Verdict]:
            doubtful = dict.fromkeys(sorted(rejected), "is invalid")
            return Review(
                list(records), kind_of, doubtful, ledger, limit, removal.due, self.left_out
            ).verdicts()

        ledger, limit = self.ledger(), self.deployment.settings.removal_limit
        verdicts = reviewed(map(by_then, simulation.records.values()), invalid)
        freed = [
            key
            for key, was in reviewed(self.records.values(), self.invalid).items()
            if key in verdicts and _is_set_free(was, verdicts[key])
        ]
        if freed:
            judged = self._rehearsed(simulation.records | as_cleared(self.records, freed), freed).judged
            for key in freed:
                planned_changes[key] = judged[key].planned
                planned_changes[key].notes.append("It was dropped earlier, and this apply ends its wait")
        for key in (*dropped, *freed):
            planned, verdict = planned_changes[key], verdicts[key]
            if planned.action in REMOVALS and verdict.needed_by:
                planned.becomes(Action.WAIT, f"It is not removed while it is needed by {verdict.needed_by}")
            elif planned.action in REMOVALS:
                planned.approval = verdict.hold

    def _note_declaration(self, planned: PlannedChange, record: Record) -> None:
        """Some edits change nothing in AWS, and still change what konverge does later."""
        if planned.action in UNFORESEEN | REMOVALS:
            return
        old, new = self.records.get(record.key), record.declared.current
        if old and old.declared.removal:
            planned.notes.append("Its removal is called off")
        elif old and old.declared.current.source != new.source:
            planned.notes.append(f"Its manifest moves here from {old.declared.current.source}")
        if old and old.instance.binding and planned.action not in (Action.CREATE, Action.REPLACE):
            planned.notes += _ignored_edits(old, record)
        if old or planned.action is Action.NONE:
            was, with_spec = old.manifest if old else None, kind_of(record) is None
            planned.fields += field_changes.of_declaration(was, new.manifest, with_spec)
        if planned.action is Action.NONE and (not old or old.declared != record.declared):
            planned.action = Action.RECORD


_CLAIMING = (Action.CREATE, Action.ADOPT)


def _ignored_edits(old: Record, new: Record) -> list[str]:
    if not (new.manifest.policy.ignore and (kind := kind_of(new))):
        return []
    parts = (kind.split_tags(each.manifest.native_spec) for each in (old, new))
    was, now = (fields | {"tags": dict(tags)} for fields, tags in parts)
    return [
        f"The edit of {path} has no effect, since konverge/ignore lists it"
        for path in new.manifest.policy.ignore
        if with_live_values(was, now, [path]) != was
    ]


def _is_set_free(was: Verdict, now: Verdict) -> bool:
    return not now.needed_by if was.needed_by else now.clears and not was.clears


def _resumed(records: Mapping[Key, Record]) -> dict[Key, Record]:
    return {
        key: replace(each, declared=each.declared.having(pause=None)) if each.declared.pause else each
        for key, each in records.items()
    }


def _note_pause(planned: PlannedChange, pause: Pause) -> None:
    if planned.is_repair:
        # That is what the pause is for, and no doing of this apply.
        drifted = (each for each in planned.fields if not (each.secret or each.unchanged))
        planned.notes += [
            f"{f.path}: {shown(f.before)} in AWS, {shown(f.after)} in the manifest" for f in drifted
        ]
        paths, planned.fields = some(each.path for each in planned.fields), []
        planned.becomes(Action.NONE, f"It is paused: {pause.reason}. Resuming it will put back {paths}")
    elif planned.action not in (Action.NONE, Action.RECORD):
        planned.notes.append(f"It is paused, so this waits until it is resumed: {pause.reason}")


def _successors(simulation: Simulation) -> Iterable[Record]:
    """Each replacement that is to exist beside the old one, as it is just before it is created."""
    for key, (planned, _) in simulation.judged.items():
        if planned.action is Action.REPLACE and planned.succession and not planned.succession.old_goes_first:
            yield simulation.records[key]


def _claimed_name(a: Assessment) -> str | None:
    wanted = a.probe.name if a.probe else None
    return name_to_claim(a.live, wanted) if a.live else wanted
