"""From records to situations: locate each, resolve its references, and observe it."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed

from konverge.lifecycle.arrivals import held_on_arrival
from konverge.lifecycle.decide import held
from konverge.lifecycle.decisions import Fail, Idle
from konverge.lifecycle.members import held_by_members
from konverge.lifecycle.neighbours import before_reading
from konverge.lifecycle.transitions import after_observing
from konverge.model.data import Json, grouped
from konverge.model.errors import Terminal
from konverge.model.kind import Kind
from konverge.model.manifest import CLUSTER
from konverge.model.ownership import UID_TAG, mark_of
from konverge.model.provider import Provider, Route
from konverge.model.record import Record
from konverge.model.settings import Settings
from konverge.model.state import Output, Reason
from konverge.observe.assessment import Assessment, unexpected
from konverge.observe.read import observe
from konverge.references.cycles import cycle_through, explain_cycle
from konverge.references.graph import Graph
from konverge.references.providers import UndeclaredProvider
from konverge.references.resolve import resolve
from konverge.runtime.deployment import Deployment

PARALLEL_ACCOUNTS = 16


def assess(
    deployment: Deployment, graph: Graph, records: Iterable[Record], read_only: bool
) -> Iterator[list[Assessment]]:
    return observe_all(deployment, (prepare(deployment, graph, record) for record in records), read_only)


def observe_all(
    deployment: Deployment, prepared: Iterable[Assessment], read_only: bool
) -> Iterator[list[Assessment]]:
    """Each account and region is read in a thread and given when done, so a slow one delays no other."""
    by_route = grouped((None if a.obstacle else a.route, a) for a in prepared)
    yield by_route.pop(None, [])

    def read(route: Route) -> list[Assessment]:
        aws = deployment.accounts.at(route.for_reading() if read_only else route, retries=read_only)
        for a in by_route[route]:
            a.may_reveal = not read_only
        observe(deployment, aws, by_route[route])
        return by_route[route]

    with ThreadPoolExecutor(PARALLEL_ACCOUNTS) as pool:
        yield from (
            done.result() for done in as_completed([pool.submit(read, route) for route in by_route if route])
        )


def prepare(deployment: Deployment, graph: Graph, record: Record) -> Assessment:
    """Everything that can be known without the managed account."""
    mark = {**mark_of(deployment.settings.owner, record.key), UID_TAG: record.declared.uid}
    a = Assessment(after_observing(record), time.time(), mark, graph)
    try:
        a.kind = graph.kind_of(record)
        a.neighbours = before_reading(record, graph, a.now)
        unwritten = not record.state.may_exist or record.manifest.policy.observe
        if held(record, a.neighbours, a.now) or (record.leaving and unwritten):
            return a
        if arrival := held_on_arrival(record, graph.records.controls.arrivals.get(record.key.namespace, ())):
            a.obstacle = arrival
        elif a.kind:
            _check_enabled(deployment.settings, a.kind, record)
            _locate(a, a.kind)
        elif record.manifest.meaning.expansion:
            _resolve_instance(a)
        elif record.key.namespace != CLUSTER:
            _resolve(a)
        elif record.key.kind == Provider.name:
            a.route = graph.providers.route(record.key.name)
    except UndeclaredProvider as missing:
        a.obstacle = Idle(Reason.REFERENCE_NOT_READY, str(missing))
    except Terminal as refusal:
        a.obstacle = Idle(Reason.ERROR, str(refusal))
    except Exception as error:
        a.obstacle = Fail(unexpected(error))
    return a


def _check_enabled(settings: Settings, kind: Kind, record: Record) -> None:
    if kind.traits.long_operations and not (record.leaving or settings.enables(kind.aws_type)):
        raise Terminal(f"{kind.aws_type} is not enabled. {settings.how_to_enable(kind.aws_type)}")


def _locate(a: Assessment, kind: Kind) -> None:
    record, state, observed = a.record, a.record.state, a.record.manifest.policy.observe
    providers = a.graph.providers
    bound = state.instance.place if state.instance.started and not observed else None
    a.destination = None if record.leaving else providers.choose(record, kind.traits.regional)
    if record.retiring and record.subject.place:
        a.place = providers.revisit(record, record.subject.place)
    elif bound and not (a.destination and a.destination.scope == bound.scope):
        a.place = providers.revisit(record, bound)
    else:
        a.place = a.destination
    assert a.place
    if not (record.leaving or observed):
        for name, was in state.pinned.items() if state.may_exist else ():
            if name in kind.traits.pinned and record.manifest.native_spec[name] != was:
                raise Terminal(f"spec.{name} is {was} for as long as the resource exists. Put that back")
        _resolve(a)
    if state.may_exist or a.fields is not None or observed:
        a.route = Route(a.place.account, a.place.region or providers.home.region, a.place.hops)
        named = record.manifest.native_spec.get("providerRef", {}).get("region")
        a.secrets_region = a.place.region or providers.route(a.place.provider, named).region


def _resolve(a: Assessment) -> None:
    resolution = resolve(a.kind, a.record, a.graph.records)
    a.resolved, a.draft = resolution.values, _without_provider(resolution.draft)
    if cycle := cycle_through(a.graph, a.record):
        a.unresolved = Idle(Reason.ERROR, f"Its {explain_cycle(cycle)}. Remove one of them")
        return
    if resolution.unresolved:
        a.unresolved = Idle(Reason.REFERENCE_NOT_READY, resolution.waiting_for)
    if resolution.can_create:
        a.fields = _without_provider(resolution.fields)


def _resolve_instance(a: Assessment) -> None:
    """Its native spec holds its outputs. While one of them cannot be resolved, all stay as they were."""
    _resolve(a)
    links = a.record.manifest.meaning.links
    known = all(Output(link.target, link.output or "") in a.resolved for link in links if link.text)
    a.outputs = a.draft if known and a.draft is not None else a.record.status.outputs
    records = a.graph.records
    by_members = held_by_members(a.record, records.get, a.graph.kind_of, planned=records.is_planned)
    is_cycle = a.unresolved and a.unresolved.reason is Reason.ERROR
    a.unresolved = a.unresolved if is_cycle else by_members or a.unresolved


def _without_provider(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if name != "providerRef"}
