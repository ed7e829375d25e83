"""References to secrets, in CloudFormation's syntax.

Before anything is compared or stored, each is pinned to a version: `{{resolve:…#<version>}}`. The value
itself exists only for the length of one write.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

OPENING = "{{resolve:"
# A secret's id may itself be a template.
REFERENCE = re.compile(r"\{\{resolve:((?:\$\{\{[^{}]{1,700}\}\}|[^{}#]){1,2200})(?:#([\w-]+))?\}\}")
STATUS = "status:"
# What state holds in place of a secret status field. A manifest cannot write one.
STAND_IN = re.compile(r"\{\{resolve:status:([0-9a-f]{16})#[\w-]+\}\}")
# An AppSync API key is its own id, so it is in the identifier that messages quote.
KEY_AS_ID = re.compile(r"\bda2-[a-z0-9]{26}\b")
HIDDEN = "(secret)"
# What export writes in place of text that it withholds. It must never reach AWS.
PLACEHOLDER = "NOT-EXPORTED"
# A secret is looked for by its value only from this length. A shorter one could turn up by chance.
DISTINCTIVE = 8
# The version of a value that AWS holds and that we have no record of sending.
UNKNOWN = "unknown"

_SECRETS_MANAGER = re.compile(
    r"secretsmanager:(?P<id>arn:(?:[^:]*:){5}[^:]+|[^:]+)"
    r"(?::(?:SecretString)?(?::(?P<key>[^:]*)(?::(?P<stage>[^:]*)(?::(?P<version>[^:]*))?)?)?)?"
)
_PARAMETER = re.compile(r"ssm-secure:(?P<id>[^:]+)(?::(?P<version>[0-9]+))?")


@dataclass(frozen=True)
class Secret:
    in_ssm: bool
    id: str
    key: str | None = None
    """Within a secret that is a JSON object."""
    stage: str | None = None
    version: str | None = None

    @classmethod
    def of(cls, reference: re.Match[str]) -> Self:
        """Raises ValueError, with what to write instead."""
        found = _SECRETS_MANAGER.fullmatch(reference[1]) or _PARAMETER.fullmatch(reference[1])
        if not found or (found.groupdict().get("stage") and found["version"]):
            raise ValueError(
                "write secretsmanager:<id>[:SecretString:<key>[:<stage>|::<version>]] "
                "or ssm-secure:<name>[:<version>]"
            )
        parts = {name: value for name, value in found.groupdict().items() if value}
        return cls(found.re is _PARAMETER, **parts | ({"version": reference[2]} if reference[2] else {}))


@dataclass(frozen=True)
class DigestKey:
    """Keys the digests of secret status fields and of outsiders' text. A plan has the blank one."""

    inner: str = ""
    """From the stack's id, which is in tags, so it is no secret. Some stored digests have no other key."""
    outer: Callable[[], str] = str
    """Fetches the secret one, which a deployment with neither never needs."""


NO_KEY = DigestKey()


class Sensitive(str):
    """Text that holds a secret's value. Digests and memos take its `stand_in` instead."""

    stand_in: str

    @classmethod
    def of(cls, text: str, stand_in: str) -> Self:
        made = cls(text)
        made.stand_in = stand_in
        return made


def concealed(data: Any) -> Any:
    return each_text(data, lambda text: text.stand_in if isinstance(text, Sensitive) else text)


def without_keys(text: str) -> str:
    return KEY_AS_ID.sub(HIDDEN, text)


def as_shown(outputs: dict[str, Any]) -> dict[str, Any]:
    """Status fields for people and events, which have no use for a stand-in."""
    return dict(each_text(outputs, lambda text: STAND_IN.sub(HIDDEN, text)))


def pinned(data: Any, version: Callable[[re.Match[str]], str]) -> Any:
    def pin(reference: re.Match[str]) -> str:
        return f"{OPENING}{reference[1]}#{version(reference)}}}}}"

    return each_text(data, lambda text: REFERENCE.sub(pin, text))


def unversioned(data: Any) -> Any:
    return pinned(data, lambda _: UNKNOWN)


def each_text(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {name: each_text(value, change) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [each_text(item, change) for item in data]
    return change(data) if isinstance(data, str) else data
