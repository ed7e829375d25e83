"""Taking out of a record the values that were stored in plain text and are now known to be secret.

That happens after an upgrade, and when a manifest starts to ignore a property. A stand-in that lacks
the outer key counts as such a value. Each value gives way to the
stand-in that it would have had, so nothing looks changed and nothing is written to AWS.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from konverge.model.data import Json, Location, as_text, canonical, dig, digest, scalars, strings, with_values
from konverge.model.history import Difference, Entry
from konverge.model.kind import Kind
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.secret import DISTINCTIVE, HIDDEN, OPENING, STAND_IN, DigestKey, each_text, unversioned
from konverge.model.state import Applied, Resolved, State, state_codec
from konverge.model.text import document_in
from konverge.references.resolve import filled_with
from konverge.secrets.paths import noting_sent, touches_secret
from konverge.secrets.stand_ins import has_outer_key, is_stand_in, stand_in, with_outer_key, with_stand_ins

_DIGESTS = ("spec_hash", "made_for")
_FIELDS = ("applied", "on_success", "fields", "tags", "memo")
_MESSAGES = ("message", "messages", "incomplete", "unproven")


@dataclass
class Scrubbed:
    state: State
    values: set[str]
    """What was taken out. History may quote these."""


def scrubbed(
    record: Record, kind: Kind | None, find: Callable[[Key], Record | None], key: DigestKey
) -> Scrubbed | None:
    """None if it holds no such value. What it took by template is secret once its owner says so."""
    if kind is None:
        return None
    state, taken = record.state, _Taken.by(record, find, key)
    if taken.resolved:
        state = _without_taken(record, kind, taken)
    was = state.status.outputs
    outputs = with_stand_ins(kind, record, was, state.shown.applied.secrecy, key) if was else {}
    values = {*taken.stand_ins, *_hidden_since(was, outputs)}
    if not values:
        return None
    state = _with_text(state, _MESSAGES, lambda text: _unquoted(text, values))
    journal, refusals = state.journal, state.instance.refusals
    entries = [scrubbed_entry(entry, values) for entry in journal.entries]
    if refusals and refusals.entry:
        refusals = replace(refusals, entry=scrubbed_entry(refusals.entry, values))
    clean = replace(record, state=state).having(
        replace(state.status, outputs=outputs),
        replace(state.instance, refusals=refusals),
        replace(journal, open=journal.open and scrubbed_entry(journal.open, values), entries=entries),
    )
    return Scrubbed(clean.state, values)


def quotes(difference: Difference, values: set[str]) -> bool:
    """History cuts a long value short, so the start of a secret is enough."""
    texts = [text for text in (difference.old, difference.new) if text]
    starts = {form[: 2 * DISTINCTIVE] for value in values for form in _forms(value)}
    cut = tuple(f"{start[:end]}…" for start in starts for end in range(4, len(start)))
    return any(text.endswith(cut) or any(start in text for start in starts) for text in texts)


def scrubbed_entry(entry: Entry, values: set[str], paths: frozenset[str] = frozenset()) -> Entry:
    """At `paths` no value is kept, since an earlier one may be an earlier secret."""
    diff = [Difference(path=it.path) if it.path in paths or quotes(it, values) else it for it in entry.diff]
    return entry.having(diff=diff, message=_unquoted(entry.message, values))


@dataclass
class _Taken:
    """The secrets that a record took in plain text."""

    resolved: Resolved = field(default_factory=dict)
    """The entries of `State.resolved` that hold one, as they should be."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """By value."""

    @classmethod
    def by(cls, record: Record, find: Callable[[Key], Record | None], key: DigestKey) -> "_Taken":
        taken = cls()
        linked = {link.target for link in record.manifest.meaning.links}
        edited = record.status.confirmed != record.declared.generation
        for name, value in record.state.resolved.items():
            target, output = name
            # Only a template takes a secret, and an edit may have removed the template.
            owner = find(target) if edited or target in linked else None
            now = dig(owner.status.outputs, output) if owner and output else None
            if OPENING in canonical(now):
                was = value if isinstance(now, str) else document_in(value)
                if (hidden := taken._hide(was, now, key)) != was:
                    taken.resolved[name] = as_text(hidden) or ""
        return taken

    def _hide(self, was: Any, now: Any, key: DigestKey) -> Any:
        """The version is that of the old value, so a secret that has changed since is still sent."""
        if isinstance(was, dict) and isinstance(now, dict):
            return {name: self._hide(inner, now.get(name), key) for name, inner in was.items()}
        if isinstance(was, list) and isinstance(now, list):
            return [self._hide(item, dig(now, str(index)), key) for index, item in enumerate(was)]
        found = STAND_IN.fullmatch(now) if isinstance(now, str) else None
        # The owner's stand-in gets the outer key first, or its own would look like a change of the secret.
        if not (found and has_outer_key(now)) or was is None or (is_stand_in(was) and has_outer_key(was)):
            return was
        hidden = with_outer_key(was, key) if is_stand_in(was) else stand_in(found[1], was, key)
        self.stand_ins[as_text(was) or ""] = hidden
        return hidden


def _without_taken(record: Record, kind: Kind, taken: _Taken) -> State:
    state = record.state
    resolved = state.resolved | taken.resolved
    before, after = (dict(strings(filled_with(record, each))) for each in (state.resolved, resolved))
    edits = {at: (before.get(at, ""), text) for at, text in after.items() if before.get(at) != text}
    whole, others = dict(edits.values()), {text for at, text in before.items() if at not in edits}

    def hide(text: str) -> str:
        if text in others or text in resolved.values():
            return text
        return whole.get(text) or _replaced(text, taken.stand_ins)

    new = replace(_with_text(state, _FIELDS, hide), resolved=resolved)
    for applied in _all_applied(new, old_ones=False):
        _hide_leftovers(applied, kind, edits)
    digests = {}
    for old_applied, applied in zip(_all_applied(state), _all_applied(new), strict=True):
        _note_secrecy(applied)
        digests[digest(_nested(old_applied))] = digest(_nested(applied))
    if state.instance.pending_create and new.instance.pending_create:
        digests[digest(state.instance.pending_create.fields)] = digest(new.instance.pending_create.fields)
    return _with_text(new, _DIGESTS, lambda it: digests.get(it, it))


def _hide_leftovers(applied: Applied, kind: Kind, edits: Mapping[Location, tuple[str, str]]) -> None:
    """Where a template stands, other text is an earlier secret, or a value that the manifest repeats."""
    for at, (old, new) in edits.items():
        path = kind.compared_as(".".join(map(str, at)))
        fields = _nested(applied)
        last = dig(fields, path)
        if isinstance(last, str) and OPENING not in last and all(isinstance(step, str) for step in at):
            fields = with_values(fields, {path: new if last == old else unversioned(new)})
            applied.fields = {leaf: dig(fields, leaf) for leaf in applied.fields}


def _note_secrecy(applied: Applied) -> None:
    fields = _nested(applied)
    known = {tuple(each.place) for each in applied.secrecy}
    new = [each for each in noting_sent([], fields, None) if tuple(each.place) not in known]
    applied.secrecy = sorted([*applied.secrecy, *new], key=lambda each: each.place)
    # How AWS echoes a secret is stored in another form, so the next read has to note it again.
    stale = [path for path in applied.echoes if touches_secret(path, new)]
    applied.echoes = {path: echo for path, echo in applied.echoes.items() if path not in stale}
    applied.unread = sorted({*applied.unread, *stale})


def _all_applied(state: State, old_ones: bool = True) -> Iterator[Applied]:
    yield from filter(None, (state.instance.applied, state.write and state.write.on_success))
    yield from (old.applied for old in state.old_instances() if old_ones)


def _nested(applied: Applied) -> Json:
    values = {path: each_text(value, str) for path, value in applied.fields.items() if value is not None}
    return with_values({}, values)


def _hidden_since(was: Json, now: Json) -> Iterator[str]:
    pairs = zip(scalars(was), scalars(now), strict=True)
    return (as_text(old) or "" for (_, old), (_, new) in pairs if old != new)


def _with_text(state: State, names: tuple[str, ...], change: Callable[[str], str]) -> State:
    stored = state_codec().dump_python(state, mode="json")
    return state_codec().validate_python(_rewritten(stored, names, change))


def _rewritten(stored: Json, names: tuple[str, ...], change: Callable[[str], str]) -> Json:
    """A dumped model, with all text under these attribute names changed, however deep its models nest."""
    return {
        name: each_text(value, change)
        if name in names
        else _rewritten(value, names, change)
        if isinstance(value, dict) and name not in ("outputs", "resolved", *_FIELDS)
        else value
        for name, value in stored.items()
    }


def _unquoted(text: str, values: set[str]) -> str:
    return _replaced(text, dict.fromkeys(values, HIDDEN))


def _replaced(text: str, by_value: Mapping[str, str]) -> str:
    longest_first = sorted(by_value, key=len, reverse=True)
    pairs = ((form, by_value[value]) for value in longest_first for form in _forms(value))
    return reduce(lambda so_far, pair: so_far.replace(*pair), pairs, text)


def _forms(value: str) -> list[str]:
    """As it is, and as it is inside JSON text."""
    return [value, json.dumps(value, ensure_ascii=False)[1:-1]] if len(value) >= DISTINCTIVE else []
