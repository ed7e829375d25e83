"""Digests that state keeps of what was read from AWS, in a form against which no guess can be tested.

A seal is `digest:<open>:<keyed>`. A value with no private text has only the open part, and needs no key.
Otherwise the keyed part covers the whole value, and the open part, if any, its outline: the value without
that text. A plan has no key, so it goes by the outline and takes the text to be what was last seen.
"""

import hmac
import re
from typing import Any

from konverge.model.secret import DigestKey

_START = "digest:"
_SEAL = re.compile(rf"{_START}([0-9a-f]{{16}})?:[0-9a-f-]*")


def keyed(key: str, text: str) -> str:
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:16]


def seal(whole: str, outline: str, key: DigestKey) -> str:
    """Both are digests. An empty `outline` keeps all of the value from a plan."""
    if whole == outline:
        return f"{_START}{whole}:"
    # A digest under the blank key would be open to guesses.
    return f"{_START}{outline}:{keyed(secret, whole) if (secret := key.outer()) else '-'}"


def is_seal(stored: Any) -> bool:
    return isinstance(stored, str) and bool(_SEAL.fullmatch(stored))


def is_seal_of(stored: Any, whole: str, outline: str, key: DigestKey, presumed: bool = True) -> bool:
    """`presumed` is the answer where there is neither a key nor a stored outline to go by."""
    if not is_seal(stored):
        return bool(stored == whole)
    open_part, _, keyed_part = stored.removeprefix(_START).partition(":")
    if not keyed_part:
        return bool(open_part == whole)
    if secret := key.outer():
        return bool(keyed_part == keyed(secret, whole))
    return bool(open_part == outline) if open_part else presumed
