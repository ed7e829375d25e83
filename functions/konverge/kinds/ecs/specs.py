"""Pieces of spec that ECS's kinds share."""

from typing import Annotated, Any

from pydantic import create_model

from konverge.kinds.shapes import block_of, optional
from konverge.model.data import Json
from konverge.model.marks import IMMUTABLE, UNORDERED, Means, Ref, Resets, like
from konverge.model.spec import ArnRef, Block, Name, Spec

EcsName = Annotated[Name, IMMUTABLE, like(r"[A-Za-z0-9_-]{1,255}", "up to 255 letters, digits, - and _")]

_NAMESPACE_KINDS = ("CloudMapPrivateDnsNamespace", "CloudMapPublicDnsNamespace", "CloudMapHttpNamespace")
NamespaceRef = Annotated[
    ArnRef | None,
    Ref("CloudMapNamespace", "arn", into="namespace", also=tuple((kind, "arn") for kind in _NAMESPACE_KINDS)),
]


def spec_of(request: str, /, without: tuple[str, ...] = (), **own: Any) -> type[Block]:
    """A request's members as a spec. `own` adds or replaces fields."""
    return create_model(request, __base__=(Spec, block_of("ecs", request, ("tags", *without), **own)))


def marked(shape: str | type[Block], *marks: object) -> Any:
    """An optional field with marks."""
    return Annotated[(optional("ecs", shape) if isinstance(shape, str) else shape | None, *marks)]


def pruned(value: Any) -> Any:
    """Without empty lists and objects, which ECS adds and drops freely."""
    if isinstance(value, list):
        return [pruned(item) for item in value]
    if isinstance(value, dict):
        members = {name: pruned(member) for name, member in value.items()}
        return {name: member for name, member in members.items() if member not in (None, [], {})}
    return value


def includes(actual: Any, wanted: Any) -> bool:
    """Whether they differ only by members that `wanted` does not set."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        return all(includes(actual.get(name), value) for name, value in wanted.items())
    if isinstance(wanted, list) and isinstance(actual, list):
        return len(actual) == len(wanted) and all(map(includes, actual, wanted))
    return bool(actual == wanted)


def short(name_or_arn: str) -> str:
    """The name of a cluster, a role or a capacity provider, or a task definition's `family:revision`."""
    return name_or_arn.rpartition("/")[2]


def _weighted(strategy: list[Json]) -> list[Json]:
    return [
        {"weight": 0, "base": 0} | item | {"capacityProvider": short(item["capacityProvider"])}
        for item in strategy
    ]


CapacityStrategy = marked("CapacityProviderStrategy", UNORDERED, Means(_weighted), Resets([]))
