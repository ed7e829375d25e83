"""Which status fields an update changes. No schema says, so their names have to."""

import re
from collections.abc import Iterator
from typing import Any

from konverge.kinds.cloudcontrol.outputs import output_names, read_only_part
from konverge.kinds.cloudcontrol.schema import ResourceType
from konverge.model.data import Json

_VERSIONS = re.compile(r"(?i)version|revision")
_LASTING = re.compile(r"(?:\b|(?=[A-Z]))(?i:id|identifier|arn|name|ur[il]|address|ip)(e?s)?(\.[0-9]+)?$")


def renewed_by(type: ResourceType, path: str, fields: Json) -> list[str]:
    """Versions, and the changed property's namesakes, as `endpoint.port` is of `port`."""
    name = path.rpartition(".")[2].lower()
    # An `arn` or a `name` deep in the spec is another resource's.
    is_its_own = "." not in path or not is_lasting(path)
    status = _paths(read_only_part(type.root, fields)) if is_its_own else ()
    namesakes = (each for each in status if each.rpartition(".")[2].lower() == name)
    return [*filter(_VERSIONS.search, output_names(type)), *namesakes]


def is_lasting(path: str) -> bool:
    """Whether it is an id, an ARN, a name, a URL or an address."""
    return bool(_LASTING.search(path))


def _paths(value: Any) -> Iterator[str]:
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield key
        yield from (f"{key}.{path}" for path in _paths(inner))
