"""Scrubbing a batch's records, and the history that quotes what they held."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from konverge.kinds.registry import kind_of
from konverge.model.history import Entry
from konverge.model.manifest import Key
from konverge.model.record import Declared, Record
from konverge.model.secret import NO_KEY
from konverge.references.graph import Graph
from konverge.runtime.deployment import Deployment
from konverge.scrub.old_history import Unquoter
from konverge.scrub.old_state import without_outsiders_text
from konverge.scrub.state import quotes, scrubbed, scrubbed_entry

# So that a namespace's history is not read again for each of its batches.
_namespaces_done: WeakKeyDictionary[Deployment, set[str]] = WeakKeyDictionary()


def needs_scrubbing(record: Record, find: Callable[[Key], Record | None]) -> bool:
    return record.state.unscrubbed or scrubbed(record, kind_of(record), find, NO_KEY) is not None


def scrub(deployment: Deployment, graph: Graph, records: Sequence[Record]) -> None:
    """History goes first, since the records are all that tells which values to look for."""
    key, states = deployment.digest_key, []
    values: dict[str, set[str]] = defaultdict(set)
    for record in records:
        kind, state = graph.kind_of(record), record.state
        if state.unscrubbed:
            _drop_approval(deployment, record)
            state = without_outsiders_text(record, kind, key)
        if clean := scrubbed(replace(record, state=state), kind, graph.records.get, key):
            values[record.key.namespace] |= clean.values
        states.append((record, clean.state if clean else state))
    for namespace, secrets in values.items():
        _scrub_history(deployment, namespace, secrets)
    done = _namespaces_done.setdefault(deployment, set())
    for namespace in {record.key.namespace for record in records if record.state.unscrubbed} - done:
        _scrub_old_history(deployment, namespace)
        done.add(namespace)
    for record, state in states:
        record.state = state


def _drop_approval(deployment: Deployment, record: Record) -> None:
    """The id of format 1 is a digest that covers ignored text. One that is still to be acted on can stay."""
    approved, asked = record.declared.approved, record.status.approval
    is_awaited = asked and asked.id == approved and not record.manifest.policy.ignore

    def without(now: Record | None) -> Declared | None:
        return now.declared.having(approved=None) if now and now.declared.approved == approved else None

    if approved and not is_awaited:
        deployment.store.redeclare(record.key, record, without)


def _scrub_history(deployment: Deployment, namespace: str, values: set[str]) -> None:
    """The whole namespace's, since a resource that used a value may be gone, or use it no longer."""
    paths: dict[Key, set[str]] = defaultdict(set)
    for key, entry in deployment.history.within(namespace, now=0):
        paths[key] |= {each.path for each in entry.diff if quotes(each, values)}

    def clean(key: Key, entry: Entry) -> Entry:
        return scrubbed_entry(entry, values, frozenset(paths[key]))

    deployment.history.rewrite(namespace, clean)


def _scrub_old_history(deployment: Deployment, namespace: str) -> None:
    """Only format 1 wrote entries with no id. The resources of some are gone."""
    keys = {key for key, entry in deployment.history.within(namespace, now=0) if not entry.id}
    known = {key: Unquoter.of(it, kind_of(it)) for key, it in deployment.store.records(keys).items()}

    def clean(key: Key, entry: Entry) -> Entry:
        return entry if entry.id else known.get(key, Unquoter()).entry(entry)

    if keys:
        deployment.history.rewrite(namespace, clean)
