"""The three-way diff of manifest, last applied and live. It serves every kind."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from konverge.diff.ignore import holds_ignored, is_ignored, with_live_values
from konverge.model.context import Context
from konverge.model.data import Json, canonical, dig, digest, overlaps, strings, under, with_values
from konverge.model.delta import Change, Delta
from konverge.model.kind import Kind, Live, Target, Verdict
from konverge.model.marks import UNORDERED, WRITE_ONLY, Differs, FilledAtCreation, Means, Resets
from konverge.model.secret import HIDDEN, NO_KEY, OPENING, DigestKey, unversioned
from konverge.model.spec import Shape
from konverge.model.state import AccountRegion, Applied
from konverge.secrets.free_text import hiding, is_sealed_from, outsiders_text, sealed, with_private_text
from konverge.secrets.masking import guarded
from konverge.secrets.paths import noting, noting_sent, shows_a_secret, touches_secret
from konverge.secrets.seals import is_seal, is_seal_of, seal


def declared(kind: Kind, fields: Json) -> Json:
    """The comparable values that `fields` sets, by dotted path."""
    values = {path: dig(fields, path) for path in kind.leaves}
    return {path: value for path, value in values.items() if value is not None}


def diff(
    kind: Kind,
    target: Target,
    applied: Applied,
    live: Live,
    place: AccountRegion | None = None,
    key: DigestKey = NO_KEY,
    written: tuple[Json, Json] | None = None,
) -> Delta:
    """`written` is the manifest's fields and those last applied, where the two others have yielded to AWS."""
    own_fields, own_applied = written or (target.fields, applied.fields)
    where = (place.account, place.region) if place else ("", "")
    remembered = any(value is not None for value in applied.fields.values())
    context = Context(target.fields, live.fields, *where, remembered=remembered)
    wanted, changes, echoes = declared(kind, target.fields), {}, {}
    secrecy = noting(applied.secrecy, target.fields)
    unsent = [path for path in applied.unsent if _is_unedited(path, target, applied)]
    uncleared = {
        path: value for path, value in applied.uncleared.items() if _is_kept(path, value, target, live, key)
    }
    for leaf, shape in kind.leaves.items():
        actual = dig(live.fields, leaf)
        if leaf not in wanted and (
            leaf not in applied.fields or _never_landed(leaf, actual, applied, shape, key)
        ):
            continue
        values = wanted.get(leaf), applied.fields.get(leaf), actual
        for change in _changes(leaf, shape, context, *values):
            if (verdict := kind.judge(change, live)).same:
                continue
            own = [dig(own_fields, leaf), own_applied.get(leaf)]
            change = with_private_text(change, leaf, shape, *values, own)
            path, frozen = change.path, verdict.frozen
            if touches_secret(path, secrecy) or OPENING in canonical(change.new):
                change = replace(change, secret=True)
            if change.presumed:
                # The first read is taken for AWS's form of the value, and any other read is drift.
                echoes[path] = applied.echoes.get(path) or _echo(change, key)
                if _is_echo_of(echoes[path], change, key):
                    continue
            if dig(target.fields, path) is None and (frozen or not (shape.get(Resets) or shape.get(Differs))):
                uncleared[path] = _storable(change, key)
            elif change.blind and change.old is None and frozen and not applied.since_creation:
                # It was adopted or found again, and the field can be neither read nor sent.
                continue
            elif change.blind and applied.is_blank:
                # What AWS holds may be a rotated password or newer code, which sending this would undo.
                unsent.append(path)
            elif change.secret and frozen and _is_rotation(path, leaf, shape, context, values):
                # A rotation is no reason to replace a database whose user name came from the same secret.
                continue
            elif _is_unedited(path, target, applied) and _is_echo(change, applied, verdict, key):
                echoes[path] = _echo(change, key)
            else:
                changes[path] = replace(change, secret=True) if shows_a_secret(kind, change) else change
    own_items = {}
    for leaf, value in wanted.items():
        filled = kind.leaves[leaf].get(FilledAtCreation)
        if filled and (items := dig(live.fields, leaf)) and not is_ignored(leaf, target.ignored):
            first = applied.own_items.get(leaf, map(filled.key, items))
            own_items[leaf] = sorted({*first, *map(filled.key, value)})
            known = {*own_items[leaf], *filled.declared_elsewhere(target.fields)}
            if (ours := [item for item in items if filled.key(item) in known]) != items:
                changes.setdefault(leaf, Change(leaf, items, ours, only_reported=True))
    return Delta(
        changes,
        put_tags={tag: value for tag, value in target.tags.items() if live.tags.get(tag) != value},
        drop_tags=tuple(
            tag
            for tag in applied.tags
            if tag not in target.tags
            and tag in live.tags
            and applied.before.get(f"tags.{tag}") != live.tags[tag]
        ),
        uncleared=uncleared,
        echoes=echoes,
        unsent=tuple(unsent),
        own_items=own_items,
    )


def same(shape: Shape, one: Any, other: Any) -> bool:
    return bool(one == other or _meaning(shape, one) == _meaning(shape, other))


def drifted(delta: Delta, target: Target, applied: Applied) -> list[str]:
    """The paths that differ because AWS moved, not because the manifest did."""
    awaited = [*applied.unread, *applied.unconfirmed]
    fields = [
        path
        for path in delta.changes
        if _is_unedited(path, target, applied) and not any(overlaps(path, each) for each in awaited)
    ]
    return fields + [f"tags.{key}" for key, value in delta.put_tags.items() if applied.tags.get(key) == value]


def yielding(target: Target, live: Live, ignored: Sequence[str]) -> Target:
    """With the live values of paths that are left to others, for APIs that take every field each time."""
    return replace(target, fields=with_live_values(target.fields, live.fields, ignored), ignored=ignored)


def as_newest(live: Live, ignored: Sequence[str]) -> Live:
    """As if our revision had the newest one's values at these paths, so that a write guards them as usual."""
    if live.newest is None:
        return live
    # It may have our secrets. A mask would take a rotated one for ours, and so put the old one back.
    newest = guarded(live.newest, None) if live.unmasked else live.newest
    # One level down, a value that the newest lacks counts as removed, and not as one that cannot be read.
    merged = with_live_values({"at": live.fields}, {"at": newest}, [f"at.{path}" for path in ignored])
    return replace(live, fields=merged["at"], unmasked=live.unmasked and as_newest(live.unmasked, ignored))


def yielded(applied: Applied, live: Live, ignored: Sequence[str]) -> Applied:
    """The same for what was last applied, or others' changes would look like edits of ours."""
    if not ignored:
        return applied
    fields = with_live_values(with_values({}, applied.fields), live.fields, ignored)
    taken = {leaf: last if last is None else dig(fields, leaf) for leaf, last in applied.fields.items()}
    return applied.having(fields=taken)


def as_last_applied(target: Target, applied: Applied, paths: Iterable[str]) -> Target:
    """`target`, with the edits at these paths undone."""
    return replace(target, fields=with_values(target.fields, {p: last_applied(p, applied) for p in paths}))


def attempted(
    kind: Kind, target: Target, applied: Applied, live: Live | None, key: DigestKey = NO_KEY
) -> Applied:
    """Stored before a write, so that a field set just before a crash is still known to be ours."""
    applied = applied.having(secrecy=noting(applied.secrecy, target.fields))
    paths = declared(kind, target.fields)
    # What is left to others is not sent, and what they put there may be a secret.
    theirs = [p for p in paths if is_ignored(p, target.ignored) or holds_ignored(p, target.ignored)]
    applied = touching(applied, theirs, (), None)
    new = {path: dig(live.fields, path) for path in paths if path not in applied.fields} if live else {}
    private = outsiders_text(kind, with_values({}, new), target.fields) if new else ()
    return touching(applied, paths, target.tags, live, private, key)


def touching(
    applied: Applied,
    paths: Iterable[str],
    tags: Iterable[str],
    live: Live | None,
    private: Collection[str] = (),
    key: DigestKey = NO_KEY,
) -> Applied:
    new_fields = dict.fromkeys(path for path in paths if path not in applied.fields)
    new_tags = dict.fromkeys(tag for tag in tags if tag not in applied.tags)
    readable = [path for path in new_fields if not touches_secret(path, applied.secrecy)]
    before = {path: sealed(dig(live.fields, path), private, key) for path in readable} if live else {}
    before |= {f"tags.{tag}": live.tags.get(tag) for tag in new_tags} if live else {}
    return applied.having(
        fields=applied.fields | new_fields, tags=applied.tags | new_tags, before=applied.before | before
    )


def created(kind: Kind, target: Target, applied: Applied) -> Applied:
    """After a create. An operation sets every field; a native create may leave some to an update."""
    wanted = declared(kind, target.fields)
    if not kind.traits.long_operations:
        wanted = {path: value for path, value in wanted.items() if WRITE_ONLY in kind.leaves[path]}
    return applied.having(
        fields=applied.fields | wanted,
        since_creation=True,
        secrecy=noting_sent(applied.secrecy, target.fields, None),
        unread=sorted(wanted) if kind.traits.long_operations else [],
    )


def accepted(
    kind: Kind, target: Target, applied: Applied, delta: Delta, drift: Sequence[str], key: DigestKey = NO_KEY
) -> Applied:
    """After an update. A removed field stays listed until a read shows whether AWS cleared it."""
    edits, changes = [path for path in delta.changes if path not in drift], delta.changes.values()
    # An operation that succeeds and leaves a removed field as it was will do so every time.
    removed = {c.path: _storable(c, key) for c in changes if c.new is None and kind.traits.long_operations}
    removed |= {
        f"{change.path}[{label}]": sealed(item, change.private, key) if change.private else item
        for change in changes
        if not change.secret
        for label, item in change.dropped.items()
    }
    still_listed = {} if kind.traits.long_operations else dict.fromkeys(applied.fields)
    # A value that AWS never shows is no different after an edit.
    never_shown = {path: None for path, echo in applied.echoes.items() if echo is None and path in delta}
    never_shown |= {c.path: None for c in changes if c.old is None and _is_unread(c.path, applied)}
    return applied.having(
        fields=still_listed | declared(kind, target.fields),
        secrecy=noting_sent(applied.secrecy, target.fields, changes),
        unread=[],
        unconfirmed=sorted({*applied.unconfirmed, *edits}),
        echoes={path: echo for path, echo in delta.echoes.items() if path not in delta} | never_shown,
        uncleared=removed | delta.uncleared,
        unsent=list(delta.unsent),
        own_items=delta.own_items,
    )


def confirmed(kind: Kind, target: Target, applied: Applied, delta: Delta) -> Applied:
    """Once AWS has been compared with `target`. What still differs stays as it was recorded."""
    paths = delta.paths

    def differs(path: str) -> bool:
        return any(overlaps(path, each) for each in paths)

    kept = {path: value for path, value in applied.fields.items() if path in delta.uncleared or differs(path)}
    matching_tags = {key: value for key, value in target.tags.items() if key not in delta.put_tags}
    return Applied(
        fields=kept | declared(kind, as_last_applied(target, applied, delta.changes).fields),
        tags={key: value for key, value in applied.tags.items() if f"tags.{key}" in paths} | matching_tags,
        since_creation=applied.since_creation,
        as_adopted=applied.as_adopted,
        before={path: value for path, value in applied.before.items() if differs(path)},
        secrecy=applied.secrecy,
        unread=list(filter(differs, applied.unread)),
        unconfirmed=list(filter(differs, applied.unconfirmed)),
        echoes=delta.echoes,
        uncleared=delta.uncleared,
        unsent=list(delta.unsent),
        own_items=delta.own_items,
    )


def _is_kept(path: str, value: Any, target: Target, live: Live, key: DigestKey) -> bool:
    """Whether AWS still holds a removed field, or a removed item, whose path is `list[key]`."""
    field, is_item, _ = path.partition("[")
    wanted, actual = dig(target.fields, field), dig(live.fields, field)
    if is_item:
        return _is_among(value, actual or (), key) and not _is_among(value, wanted or (), key)
    return wanted is None and _is_among(value, [actual], key)


def _is_among(stored: Any, values: Iterable[Any], key: DigestKey) -> bool:
    return any(value == stored or is_sealed_from(stored, value, key) for value in values)


def _changes(
    path: str, shape: Shape, context: Context, wanted: Any, last: Any, actual: Any
) -> Iterable[Change]:
    if differs := shape.get(Differs):
        return differs.changes(path, wanted, last, actual, *([context] if differs.takes_context else []))
    if wanted is None and (resets := shape.get(Resets)):
        wanted = resets.to
    change = Change(path, last if WRITE_ONLY in shape else actual, wanted, blind=WRITE_ONLY in shape)
    return () if same(shape, change.old, change.new) else (change,)


def _is_rotation(path: str, leaf: str, shape: Shape, context: Context, values: tuple[Any, ...]) -> bool:
    return all(change.path != path for change in _changes(leaf, shape, context, *unversioned(values)))


def _storable(change: Change, key: DigestKey) -> Any:
    if change.secret:
        return HIDDEN
    return sealed(change.old, change.private, key) if change.private else change.old


def _echo(change: Change, key: DigestKey) -> Any:
    """`HIDDEN` would stand for any later value too."""
    is_private = change.secret or any(text in change.private for _, text in strings(change.old))
    return seal(*_echo_digests(change), key) if is_private else change.old


def _is_echo_of(stored: Any, change: Change, key: DigestKey) -> bool:
    if change.secret or is_seal(stored):
        return is_seal_of(stored, *_echo_digests(change), key)
    return bool(stored == change.old)


def _echo_digests(change: Change) -> tuple[str, str]:
    value = [change.old, change.new] if change.secret else change.old
    return digest(value), digest(hiding(value, change.private))


def _never_landed(path: str, actual: Any, applied: Applied, shape: Shape, key: DigestKey) -> bool:
    """An edit that AWS refused and the user took back leaves nothing of ours to clear."""
    if applied.fields[path] is not None or path not in applied.before:
        return False
    before = applied.before[path]
    return is_sealed_from(before, actual, key) if is_seal(before) else same(shape, before, actual)


def last_applied(path: str, applied: Applied) -> Any:
    """At a path that may lie within a compared field."""
    leaf = next((leaf for leaf in applied.fields if under(path, leaf)), None)
    return dig({"leaf": applied.fields[leaf]}, "leaf" + path.removeprefix(leaf)) if leaf else None


def _is_unedited(path: str, target: Target, applied: Applied) -> bool:
    last = last_applied(path, applied)
    return last is not None and bool(last == dig(target.fields, path))


def _is_unread(path: str, applied: Applied) -> bool:
    return any(under(path, written) for written in applied.unread)


def _is_echo(change: Change, applied: Applied, verdict: Verdict, key: DigestKey) -> bool:
    """A create that succeeded has stored what we sent. That is believed where no update could show more.

    A value that the read lacks may have been dropped, so it is sent once more where that is safe.
    """
    if _is_unread(change.path, applied):
        is_unsafe = change.secret or verdict.sent_once or verdict.may_be_frozen
        return bool(verdict.frozen) or (change.old is None and is_unsafe)
    return change.path in applied.echoes and _is_echo_of(applied.echoes[change.path], change, key)


def _meaning(shape: Shape, value: Any) -> Any:
    if value is None and (resets := shape.get(Resets)):
        value = resets.to
    if value is None:
        return None
    if means := shape.get(Means):
        value = means.normalise(value)
    return {canonical(item) for item in value} if UNORDERED in shape else value
