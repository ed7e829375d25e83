"""`Client.get` and `Client.history`."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, overload

import jmespath
from jmespath.exceptions import JMESPathError

from konverge.client.errors import Error
from konverge.client.grants import GrantedStore
from konverge.client.query import Query, as_query
from konverge.client.remote import Connection, Remote
from konverge.client.status.instances import history_with_members, with_instance_kind
from konverge.lifecycle.status.conditions import view
from konverge.model.data import Json
from konverge.model.history import Entry
from konverge.model.manifest import CLUSTER, INSTANCE_GROUP, Key
from konverge.model.record import Record
from konverge.model.source import DriftChecks
from konverge.model.text import timestamp
from konverge.references.sharing import shared_with, used_by
from konverge.store.state import Store


@overload
def get(
    client: Connection, what: str | Query = "", *, namespace: str | None = None, not_ready: bool = False
) -> list[Json]: ...
@overload
def get(
    client: Connection,
    what: str | Query = "",
    *,
    namespace: str | None = None,
    not_ready: bool = False,
    query: str,
) -> Any: ...
def get(
    client: Connection,
    what: str | Query = "",
    *,
    namespace: str | None = None,
    not_ready: bool = False,
    query: str | None = None,
) -> Any:
    """Manifests with their status. `what` is `Kind/name`, `Kind`, a `Query`, or nothing for every kind.

    With a JMESPath `query`, it returns what that finds in the output of `konverge get -o json`.
    """
    chosen, search = _query(client, what, namespace), None if query is None else searcher(query)
    with client.connect() as remote:
        records = [
            record for record in chosen.require(remote.store) if not (not_ready and record.wholly_ready)
        ]
        items = views_of(remote.store, records, chosen)
    return search(as_document(items, chosen)) if search else items


def views_of(store: GrantedStore, records: Iterable[Record], chosen: Query) -> list[Json]:
    checks = store.visible_checks()
    return [view_with_users(store, record, checks, named=bool(chosen.key)) for record in records]


def as_document(items: list[Json], chosen: Query) -> Json | None:
    """One resource that was asked for by name stands alone."""
    return next(iter(items), None) if chosen.key else {"items": items}


def searcher(expression: str) -> Callable[[Any], Any]:
    """Checks a JMESPath expression, and returns the function that evaluates it."""
    with _explaining_jmespath():
        search: Callable[[Any], Any] = jmespath.compile(expression).search
    return _explaining_jmespath()(search)


@contextmanager
def _explaining_jmespath() -> Iterator[None]:
    try:
        yield
    except (JMESPathError, TypeError, ValueError, RecursionError) as error:
        advice = (
            "Write JMESPath, such as status.vpcId for one resource or 'items[].metadata.name' for a list."
        )
        raise Error("the query cannot be used", advice, str(error).splitlines()) from None


def history(
    client: Connection, what: str | Query = "", *, namespace: str | None = None, limit: int = 50
) -> list[Json]:
    """The latest `limit` changes, repairs and failures, oldest first."""
    query = _query(client, what, namespace)
    with client.connect() as remote:
        found = sorted(_entries(remote, query, limit), key=lambda each: (each[1].at, each[0]))
        if query.key and not found:
            query.require(remote.store)
    return [history_item(*each) for each in found[max(len(found) - limit, 0) :]]


def history_item(key: Key, entry: Entry) -> Json:
    return {
        "key": key,
        "time": timestamp(entry.at),
        **entry.model_dump(mode="json", exclude={"at", "id"}, exclude_none=True),
    }


def view_with_users(store: Store, record: Record, checks: DriftChecks, named: bool) -> Json:
    """`status.usedBy` is read from the edges. Storing it would cost the owner a pass for each new user.

    One that is asked for by name is looked up even with no share, since a withdrawn share leaves users.
    """
    shown = view(record, checks)
    may_have_users = record.key.namespace != CLUSTER and (named or shared_with(record.manifest))
    if may_have_users and (counts := used_by(record, store.users(record.key))):
        shown["status"]["usedBy"] = counts
    return shown


def _query(client: Connection, what: str | Query, namespace: str | None) -> Query:
    if not isinstance(what, str):
        return as_query(what, namespace)
    words = what.split()
    return Query.of([*(with_instance_kind(client, it, namespace) for it in words[:1]), *words[1:]], namespace)


def _entries(remote: Remote, query: Query, limit: int) -> Iterable[tuple[Key, Entry]]:
    history, now = remote.history, time.time()
    if (key := query.key) and key.group == INSTANCE_GROUP:
        return history_with_members(remote, key, now)
    if key:
        return [(key, entry) for entry in history.of(key, limit, now)]
    if query.everywhere:
        found = history.everywhere(now)
    else:
        found = (each for namespace in query.namespaces for each in history.within(namespace, now))
    return (each for each in found if not query.kind or (each[0].group, each[0].kind) == query.kind)
