"""Status fields that are secret. State holds a stand-in for each, which a template passes on like any value.

A stand-in is a pinned secret reference, `{{resolve:status:<name>#<version>}}`, so whatever receives one is
treated as holding a secret. The name tells which value of which AWS resource it is. The version is a keyed
digest of the value: the read that a drift check makes anyway shows a change, and a guess cannot be tested.
"""

from collections.abc import Collection, Sequence
from typing import Any

from konverge.model.abilities import secret_outputs
from konverge.model.data import Json, Location, as_text, digest, scalars, strings
from konverge.model.kind import Kind
from konverge.model.record import Record
from konverge.model.secret import HIDDEN, OPENING, STAND_IN, STATUS, DigestKey, each_text
from konverge.model.state import SecretPath
from konverge.secrets.seals import keyed

# Starts a version that has been through both keys.
_KEYED = "k"


def with_stand_ins(
    kind: Kind,
    record: Record,
    outputs: Json,
    secrecy: Sequence[SecretPath],
    key: DigestKey,
    sent: Collection[str] = (),
    private: Sequence[str] = (),
) -> Json:
    """`outputs` as they may be stored. Whatever is ignored or holds a reference counts as secret too.

    `sent` are the values that references have put into the resource, which a read-only property may repeat.
    `private` are the paths of more fields that are secret.
    """
    ignored = map(kind.compared_as, record.manifest.policy.ignore)
    secret = secret_outputs(kind, outputs, [*ignored, *private, *(".".join(each.place) for each in secrecy)])

    def hide(value: Any, at: Location) -> Any:
        if isinstance(value, dict):
            return {name: hide(inner, (*at, name)) for name, inner in value.items()}
        if isinstance(value, list):
            return [hide(item, (*at, index)) for index, item in enumerate(value)]
        if is_stand_in(value):
            return with_outer_key(value, key)
        if (at not in secret and value not in sent) or value in ("", HIDDEN):
            return value
        return stand_in(_name(outputs, at), value, key)

    return dict(hide(outputs, ())) if secret or sent or stand_ins_in(outputs) else outputs


def stand_in(name: str, value: Any, key: DigestKey) -> str:
    version = keyed(key.inner, f"{name} {as_text(value)}")
    return with_outer_key(f"{OPENING}{STATUS}{name}#{version}}}}}", key)


def with_outer_key(text: str, key: DigestKey) -> str:
    """It digests the digest, so a stored stand-in that lacks this key gets it without the secret's value."""
    start, _, version = text.removesuffix("}}").partition("#")
    return text if has_outer_key(text) else f"{start}#{_KEYED}{keyed(key.outer(), version)}}}}}"


def has_outer_key(text: str) -> bool:
    return f"#{_KEYED}" in text


def is_stand_in(value: Any) -> bool:
    return isinstance(value, str) and bool(STAND_IN.fullmatch(value))


def stand_ins_in(data: Any) -> dict[str, str]:
    """Each by its name."""
    return {found[1]: found[0] for _, text in strings(data) for found in STAND_IN.finditer(text)}


def values_by_name(outputs: Json) -> dict[str, str]:
    """Every value in `outputs` as AWS gave them, by the name that its stand-in would have."""
    return {_name(outputs, at): as_text(value) or "" for at, value in scalars(outputs)}


def with_versions_of(stored: Json, outputs: Json) -> Json:
    """For a plan. It lacks the key, so it takes each secret to be the one that was last seen."""
    known = stand_ins_in(stored)
    return dict(each_text(outputs, lambda text: STAND_IN.sub(lambda it: known.get(it[1], it[0]), text)))


def _name(outputs: Json, at: Location) -> str:
    """It says nothing of the manifest, so renaming that causes no write."""
    return digest([outputs.get("identifier"), at])
