"""Keeping secrets out of comparisons. It goes by place and not by value, since AWS may echo an old value."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial, reduce
from itertools import takewhile
from typing import Any

from konverge.model.abilities import secret_outputs
from konverge.model.data import Json, canonical, digest, overlaps, strings, with_values
from konverge.model.delta import Change
from konverge.model.errors import Failure, Retryable
from konverge.model.kind import Kind, Live
from konverge.model.record import Record
from konverge.model.secret import HIDDEN, KEY_AS_ID, OPENING, REFERENCE, Sensitive, each_text, unversioned
from konverge.model.state import Resolved, SecretPath
from konverge.secrets.masking import UNKNOWN_VALUES, Values, fitted, guarded

_WITHHELD = "AWS's words are withheld, since they could quote a secret"
_CODE = re.compile(r"[A-Za-z_ ]{1,40}: [A-Za-z.]{1,60}(?=: )")
_ADVICE = re.compile(r"Add \w+ to the setting konverge:\w+")


def holds_secrets(record: Record, resolved: Resolved | None = None) -> bool:
    """`resolved` is what its references give now. A template may bring a secret too."""
    once_did = any(each.applied.secrecy for each in (record.instance, *record.state.old_instances()))
    taken = (resolved or record.state.resolved).values()
    return bool(once_did) or OPENING in canonical([record.manifest.native_spec, *taken])


def public_part(kind: Kind | None, spec: Json) -> Any:
    """Where no secret may stand. Names and tags end up in identifiers, status, bills and others' listings."""
    return [kind.split_tags(spec)[1], kind.aws_name(spec), kind.names_in(spec)] if kind else spec


def is_in_public_part(kind: Kind | None, spec: Json, template: str) -> bool:
    """Whether the template stands where no secret may. That includes the id in a secret reference."""
    references = [found[0] for _, text in strings(spec) for found in REFERENCE.finditer(text)]
    return canonical(template)[1:-1] in canonical([public_part(kind, spec), references])


def places(fields: Json) -> list[tuple[str, ...]]:
    """AWS reorders and fills in lists, so a list that holds a secret is one place."""
    found = (at for at, text in strings(fields) if OPENING in text)
    return sorted({tuple(map(str, takewhile(lambda step: isinstance(step, str), at))) for at in found})


def noting(secrecy: Sequence[SecretPath], fields: Json) -> list[SecretPath]:
    """With the places in `fields`. One that no longer holds a secret stays listed, since AWS may still."""
    noted = {place: SecretPath(place=list(place)) for place in places(fields)}
    noted |= {tuple(each.place): each for each in secrecy}
    return [noted[place] for place in sorted(noted)]


def noting_sent(
    secrecy: Sequence[SecretPath], fields: Json, changes: Collection[Change] | None
) -> list[SecretPath]:
    """After a write of `changes`, or with None of everything. An ignored place is not written."""
    current = places(fields)
    return [
        _resent(each, at_place(fields, each.place) if tuple(each.place) in current else None)
        if changes is None or any(_rewrites(change, each) for change in changes)
        else each
        for each in noting(secrecy, fields)
    ]


def _resent(path: SecretPath, sent: Any) -> SecretPath:
    """AWS may treat a value differently in new surroundings. One that is known to differ stays so."""
    kept = {
        name: check for name, check in path.checks.items() if sent == path.sent or (sent and check.differs)
    }
    return SecretPath(place=path.place, sent=sent, checks=kept)


def fit_at(fields: Json, path: SecretPath, values: Values) -> None:
    """Shows `values` what `fields` has for each template at this place."""
    name = path.place[0]
    _overwrite({name: deepcopy(fields.get(name))}, path.place, path.sent, partial(fitted, values=values))


def masked(
    live: Live,
    secrecy: Sequence[SecretPath],
    wanted: Json,
    values_at: Callable[[SecretPath], Values] = lambda _: UNKNOWN_VALUES,
) -> Live:
    """Each secret is replaced by the reference that we last sent, so only a new version shows as a change.

    What does not fit stays, as drift. `Change.secret` keeps it from being shown or stored.
    """
    compared, shown = deepcopy(live.fields), deepcopy(live.fields)
    noted = [
        (each, unversioned(at_place(wanted, each.place)) if each.sent is None else each.sent)
        for each in noting(secrecy, wanted)
    ]
    for path, sent in noted:
        _overwrite(compared, path.place, sent, partial(fitted, values=values_at(path)))
    for path, sent in noted:
        _overwrite(compared, path.place, sent, guarded)
        _overwrite(shown, path.place, sent, lambda *_: HIDDEN)
    return replace(
        live,
        fields=compared,
        outputs=live.outputs | {"specHash": digest(shown)} if "specHash" in live.outputs else live.outputs,
        broken=live.broken and f"AWS reports it as failed. {_WITHHELD}",
        pending=live.pending and "Waiting for AWS",
        rejected=live.rejected and f"AWS undid the change. {_WITHHELD}",
        unmasked=live,
    )


def with_versions_from(current: Json, fields: Json) -> Json:
    """`fields`, with each secret reference at the version that it has in `current`."""
    references = (found for _, text in strings(current) for found in REFERENCE.finditer(text))
    pinned = {found[1]: found[0] for found in references if found[2]}
    return dict(each_text(fields, lambda text: REFERENCE.sub(lambda it: pinned.get(it[1], it[0]), text)))


def touches_secret(path: str, secrecy: Iterable[SecretPath]) -> bool:
    return any(overlaps(path, ".".join(each.place)) for each in secrecy)


def shows_a_secret(kind: Kind, change: Change) -> bool:
    """Whether the value that AWS has is one that the type keeps secret, such as a generated API key."""
    if change.blind or change.new is None or not isinstance(change.old, str):
        return False
    return bool(secret_outputs(kind, with_values({}, {change.path: change.old})))


def quotes_a_key(failure: Failure) -> bool:
    """AWS quotes identifiers, and an AppSync API key is one."""
    return bool(KEY_AS_ID.search(str(failure)))


def quotes_aws(message: str) -> bool:
    return bool(_CODE.match(message))


def withheld(failure: Failure) -> Failure:
    """Only the operation and the error's code are kept."""
    text = str(failure)
    code, advice = _CODE.match(text), _ADVICE.search(text)
    message = ". ".join(
        [code[0] if code else "It failed", _WITHHELD, advice[0] if advice else "CloudTrail has them"]
    )
    return (
        type(failure)(message, failure.patience) if isinstance(failure, Retryable) else type(failure)(message)
    )


def _rewrites(change: Change, secrecy: SecretPath) -> bool:
    carried = at_place(change.new, secrecy.place[change.path.count(".") + 1 :])
    # An outsider's value that is ignored goes back as it came.
    is_new = carried != secrecy.sent and not isinstance(carried, Sensitive)
    return touches_secret(change.path, [secrecy]) and (secrecy.sent is None or is_new)


def at_place(data: Any, place: Sequence[str]) -> Any:
    return reduce(lambda inner, step: inner.get(step) if isinstance(inner, dict) else None, place, data)


def _overwrite(holder: Json, place: Sequence[str], sent: Any, mask: Callable[[Any, Any], Any]) -> None:
    """Where AWS holds nothing there is nothing to hide, and its absence is drift like any other."""
    step, *deeper = place
    if holder.get(step) in (None, "", []):
        return
    if deeper and isinstance(holder[step], dict):
        _overwrite(holder[step], deeper, sent, mask)
    else:
        # AWS may return an object as JSON text.
        holder[step] = mask(holder[step], reduce(lambda inner, name: {name: inner}, reversed(deeper), sent))
