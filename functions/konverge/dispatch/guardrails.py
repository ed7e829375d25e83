"""What follows from a guardrail that is added, edited or removed. It is imported only when one is."""

from collections.abc import Iterator, Mapping, Sequence

from konverge.dispatch.waking import RecordChange
from konverge.guardrails.preview import subject_of
from konverge.guardrails.rules import Rule, check, rules_in_force
from konverge.kinds.registry import kind_of
from konverge.model.guardrail import copy_key
from konverge.model.manifest import CLUSTER, Key
from konverge.model.record import Declaration, Record
from konverge.references.graph import Graph
from konverge.references.records import Records
from konverge.runtime.deployment import Deployment, logger
from konverge.runtime.messages import SweepOrder


def on_guardrail_changes(deployment: Deployment, changes: Sequence[RecordChange]) -> None:
    changed = [change for change in changes if _in_force(change.old) != _in_force(change.new)]
    for change in changed:
        _copy(deployment, change.record.key, _in_force(change.new))
    if not changed:
        return
    if (page := deployment.page(consistent=True).read()).is_last:
        deployment.work_queue.send(list(_concerned(deployment, page.records)))
    else:
        # The sweep judges each resource by the rules in force, a shard at a time.
        deployment.sweeps_queue.send([SweepOrder(at_once=True).model_dump_json()])


def catch_up_copies(deployment: Deployment, changes: Sequence[RecordChange]) -> None:
    """For old changes, which later ones may have overtaken. So each copy is made from the table."""

    def stored(key: Key) -> Declaration | None:
        return _in_force(deployment.store.records([key]).get(key))

    for key, last in {change.record.key: change for change in changes}.items():
        declaration = stored(key)
        if not declaration and _in_force(last.new):
            # Either its removal comes in a later batch, or the table is lost and needs the copy.
            continue
        _copy(deployment, key, declaration)
        # Dispatch may have copied a newer one just before.
        while (newer := stored(key)) != declaration:
            _copy(deployment, key, declaration := newer)


def _copy(deployment: Deployment, key: Key, declaration: Declaration | None) -> None:
    """The copy is what brings the rule back first after a loss of the state table."""
    if declaration:
        deployment.bucket.write_json(copy_key(key), declaration.model_dump(mode="json"))
    else:
        deployment.bucket.delete(copy_key(key))


def _in_force(record: Record | None) -> Declaration | None:
    return record.declared.current if record and not record.leaving else None


def _concerned(deployment: Deployment, records: Mapping[Key, Record]) -> Iterator[Key]:
    """The resources that broke a rule or break one now. The others cost no call to AWS."""
    graph = Graph(Records(records), kind_of, deployment.home)
    rules = rules_in_force(graph)
    for key, record in records.items():
        # One that is leased may have read the rules before the change.
        if key.namespace != CLUSTER and (
            record.state.admission or record.leased_until or _breaks_any(deployment, rules, record, graph)
        ):
            yield key


def _breaks_any(deployment: Deployment, rules: Sequence[Rule], record: Record, graph: Graph) -> bool:
    if not (rules and record.state.may_exist):
        return False
    try:
        subject = subject_of(record, graph, deployment.settings.default_tags)
        return bool(subject and check(rules, subject).breaches)
    except Exception:
        # Reconcile shows the fault in this one resource's status.
        logger.exception("Could not check guardrails", extra={"resource": record.key})
        return True
