"""`konverge get` and `konverge history`."""

import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf

from konverge import Client
from konverge.client.errors import Error
from konverge.client.formats import count, to_json, to_text, to_yaml
from konverge.client.grants import GrantedStore
from konverge.client.operations.read import as_document, searcher, views_of
from konverge.client.progress import identifier, message_of
from konverge.client.query import Query
from konverge.client.status.blockers import warn_of_pause
from konverge.client.status.waiting import Patience
from konverge.lifecycle.decisions import MATCHES
from konverge.lifecycle.status.conditions import news_in, standing, view
from konverge.model.data import Json
from konverge.model.manifest import CLUSTER, qualified
from konverge.model.record import Record
from konverge_cli.render.history import lines_of
from konverge_cli.render.progress import coloured
from konverge_cli.render.terminal import Part, columns, emit, say, warn, write

_UNITS = (("d", 86400), ("h", 3600), ("m", 60))


def run(
    client: Client, query: Query, output: str | None, *, watch: bool, not_ready: bool, expression: str | None
) -> None:
    if watch and (not_ready or expression is not None):
        raise Error("--watch goes with neither --not-ready nor --query")
    if output == ("text" if expression is None else "wide"):
        raise Error("-o text needs --query, and -o wide cannot take it", "Try --query status -o yaml.")
    search = None if expression is None else searcher(expression)
    with client.connect() as remote:
        store = remote.store
        warn_of_pause(store, client.listener)
        if query.spans_namespaces and not query.kind:
            snapshot = store.snapshot()
            records, sources = query.among(snapshot.records), snapshot.sources
        else:
            records = [] if watch else query.require(store)
            sources = {} if query.kind else store.visible_sources(query.namespaces[0])
        rejected = {name: source for name, source in sources.items() if not source.valid}
        for name, source in rejected.items():
            warn(f"{name} was rejected, so it changes nothing: {source.problems[0]}")
        records = [record for record in records if not (not_ready and record.wholly_ready)]
        if watch:
            with suppress(KeyboardInterrupt):
                _watch(store, query, output)
        elif search:
            found = search(as_document(views_of(store, records, query), query))
            emit({"text": to_text, "yaml": to_yaml}.get(output or "", to_json)(found))
        elif output in ("json", "yaml"):
            _print_data(store, query, records, output)
        elif records:
            write(columns(_table([_cells(record, query, output) for record in records])))
        else:
            what = query.kind.label if query.kind else "resources"
            none = (
                f"Found nothing{query.where} that is not Ready."
                if not_ready
                else f"No {what} found{query.where}."
            )
            say(none, query.wider if query.where else "")
    if not_ready and records:
        raise Error(f"{count(len(records), 'resource')} not Ready")
    if not_ready and rejected:
        raise Error(f"{count(len(rejected), 'source')} rejected")


def history(client: Client, query: Query, limit: int, as_json: bool) -> None:
    found = client.history(query, limit=limit + 1)
    if len(found) > limit:
        say(f"These are the latest {limit}. --limit shows more.")
    if as_json:
        emit(to_json({"items": found[-limit:]}))
    elif found:
        write([text for item in found[-limit:] for text in lines_of(item, named=item["key"] != query.key)])
    else:
        say(f"Nothing is on record{'' if query.key else query.where}.", "" if query.key else query.wider)


def _print_data(store: GrantedStore, query: Query, records: Sequence[Record], output: str) -> None:
    if output == "yaml" and not query.key:
        # The list can be applied again, and then each owner declares what derives from it.
        records = [record for record in records if not record.manifest.meaning.owner]
    items = views_of(store, records, query)
    if output == "yaml" and not query.key:
        emit(to_yaml({"apiVersion": "v1", "kind": "List", "items": items}))
    else:
        emit((to_json if output == "json" else to_yaml)(as_document(items, query)))


def _watch(store: GrantedStore, query: Query, output: str | None) -> None:
    known: dict[str, Record] = {}
    # Every row that was printed, in its last form, so that later ones line up with them.
    printed: dict[str, dict[str, Part]] = {}
    for _ in Patience(inf).polls():
        found: dict[str, Record] = {record.key: record for record in query.find(store)}
        changes = [
            (r, False) for key, r in found.items() if key not in known or _news(known[key]) != _news(r)
        ]
        changes += [(record, True) for key, record in known.items() if key not in found]
        known = found
        if not changes:
            continue
        if output in ("json", "yaml"):
            checks = store.visible_checks()
            for record, gone in changes:
                shown = view(record, checks) | ({"status": {"gone": True}} if gone else {})
                emit(to_json(shown) if output == "json" else f"---\n{to_yaml(shown)}")
        else:
            rows = {r.key: _cells(r, query, output) | (_GONE if gone else {}) for r, gone in changes}
            lines = columns(_table([*printed.values(), *rows.values()]))
            write(lines[-len(rows) :] if printed else lines)
            printed.update(rows.items())


_GONE: dict[str, Part] = {"READY": "False", "REASON": ("Gone", "dim"), "MESSAGE": ""}


def _news(record: Record) -> tuple[int, Json]:
    return record.declared.generation, news_in(record).status


def _table(rows: Sequence[Mapping[str, Part]]) -> list[list[Part]]:
    return [[(heading, "bold") for heading in rows[0]], *(list(row.values()) for row in rows)]


def _cells(record: Record, query: Query, output: str | None) -> dict[str, Part]:
    key, now, place = record.key, standing(record), record.instance.place
    cells: dict[str, Part] = {}
    if query.spans_namespaces:
        cells["NAMESPACE"] = "-" if key.namespace == CLUSTER else key.namespace
    cells |= {
        "NAME": key.name if query.kind else f"{qualified(key.group, key.kind)}/{key.name}",
        "READY": str(record.wholly_ready),
        "REASON": coloured(now.reason),
        "AGE": _age(time.time() - record.declared.created_at),
    }
    if output == "wide":
        cells |= {
            "ID": identifier(record) or "-",
            "ACCOUNT": place.account if place else "-",
            "REGION": place.region or "global" if place else "-",
            "SOURCE": record.declared.current.source,
        }
    if now.message == MATCHES and record.ready and sys.stdout.isatty():
        # Said on every row, it would hide the rows that need reading.
        return cells | {"MESSAGE": ""}
    return cells | {"MESSAGE": (now.message, "dim") if record.wholly_ready else message_of(record)}


def _age(seconds: float) -> str:
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= 2 * size), ("s", 1))
    return f"{max(0, int(seconds // size))}{unit}"
