"""What follows from a guardrail that is added, edited or removed. It is imported only when one is."""

from collections.abc import Iterator, Mapping, Sequence

from konverge.dispatch.waking import RecordChange
from konverge.drift.guardrails import copy_of, write_copy
from konverge.guardrails.preview import subject_of
from konverge.guardrails.rules import Rule, check, rules_in_force
from konverge.kinds.registry import kind_of
from konverge.model.guardrail import copy_key
from konverge.model.manifest import CLUSTER, Key
from konverge.model.record import Record
from konverge.references.graph import Graph
from konverge.references.records import Records
from konverge.runtime.deployment import Deployment, logger
from konverge.runtime.messages import SweepOrder


def on_guardrail_changes(deployment: Deployment, changes: Sequence[RecordChange]) -> None:
    changed = [change for change in changes if copy_of(change.old) != copy_of(change.new)]
    for change in changed:
        write_copy(deployment, copy_key(change.record.key), copy_of(change.new))
    if not changed:
        return
    if (page := deployment.page(consistent=True).read()).is_last:
        deployment.work_queue.send(list(_concerned(deployment, page.records)))
    else:
        # The sweep judges each resource by the rules in force, a shard at a time.
        deployment.sweeps_queue.send([SweepOrder(at_once=True).model_dump_json()])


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
