"""`konverge describe`."""

import time
from collections.abc import Iterable, Sequence

from rich.text import Text

from konverge import Client
from konverge.client.formats import to_yaml
from konverge.client.operations.read import history_item, view_with_users
from konverge.client.progress import HIDDEN, UNDECLARED, Rows, row_of
from konverge.client.query import key_of, not_found
from konverge.client.remote import Remote
from konverge.client.status.blockers import references, undeclared, waits_for, warn_of_pause
from konverge.client.status.instances import history_with_members
from konverge.model.data import Json
from konverge.model.history import Entry
from konverge.model.manifest import ANY, CLUSTER, INSTANCE_GROUP, Key
from konverge_cli.render.history import lines_of
from konverge_cli.render.progress import coloured, table
from konverge_cli.render.terminal import Part, columns, line, sections, write

_ENTRIES = 5


def run(client: Client, words: Sequence[str], namespace: str | None) -> None:
    key = key_of(words, namespace)
    with client.connect() as remote:
        store = remote.store
        record = store.records([key]).get(key)
        if record is None:
            raise not_found(key)
        named, users = {*record.state.uses, *(references(record) if record.unseen else ())}, store.users(key)
        members = list(record.manifest.members)
        related = store.visible([*named, *users, *members])
        # Of those that the grant hides, `status.usedBy` says all that a tenant may know.
        users = [user for user in users if not store.hides(user)]
        shown = view_with_users(store, record, store.visible_checks(), named=True)
        entries = _latest(remote, key)
        warn_of_pause(store, client.listener)
    related[key] = record
    waiting = [
        other for other in (*named, *users) if other in related and key in waits_for(related[other], related)
    ]
    rows = {other: HIDDEN for other in (*named, *users) if store.hides(other) and other.name != ANY}
    rows |= {other: row_of(each) for other, each in related.items()}
    uses = {used for used in named if used in rows or used.namespace == CLUSTER}
    uses.update(undeclared(record, rows.__contains__))
    status, owner = shown["status"], record.manifest.meaning.owner
    conditions, source = status.pop("conditions"), status.pop("source")
    rivals = [f"{rival.source} (also declares it)" for rival in record.declared.rivals]
    origin = f"{source}, as part of {owner.label}" if owner else source
    bodies = {
        "Conditions": columns(map(_condition, conditions), indent="  "),
        "Source": [line("  ", name) for name in (origin, *rivals)],
        "Metadata": _indented(shown["metadata"]),
        "Spec": _indented(shown.get("spec", {})),
        "Status": _indented(status),
        "Members": _related(members, rows),
        "Uses": _related(uses - {*members}, rows),
        "Used by": _related((user for user in users if user != record.manifest.meaning.member_of), rows),
        "Waits for": _related(waits_for(record, related), rows),
        "Waiting for it": _related(waiting, rows),
        "History": [
            text
            for of, entry in entries
            for text in lines_of(history_item(of, entry), named=of != key, indent="  ")
        ],
    }
    write([line((key.label, "bold")), *sections(bodies)])


def _latest(remote: Remote, key: Key) -> list[tuple[Key, Entry]]:
    """Oldest first. An instance's history includes that of its members."""
    if key.group != INSTANCE_GROUP:
        return [(key, entry) for entry in remote.history.of(key, _ENTRIES, time.time())[::-1]]
    return sorted(history_with_members(remote, key, time.time()), key=lambda each: each[1].at)[-_ENTRIES:]


def _condition(c: Json) -> Sequence[Part]:
    reason = coloured(c["reason"], c["reason"] in ("NoDrift", "Repaired"))
    return c["type"], c["status"], reason, (c["lastTransitionTime"], "dim"), c["message"]


def _indented(data: Json) -> list[Text]:
    return [line("  ", text) for text in to_yaml(data).splitlines()] if data else []


def _related(keys: Iterable[Key], rows: Rows) -> list[Text]:
    return table({key: rows.get(key, UNDECLARED) for key in sorted(keys)})
