"""Starting the hold on a new namespace."""

import time
from collections.abc import Iterable
from uuid import uuid4

from konverge.model.control import Arrival
from konverge.model.layout import WRITTEN_BY_APPLY
from konverge.model.manifest import CLUSTER, Key
from konverge.runtime.deployment import Deployment
from konverge.store.bucket import Content

# Uploads belong together while less than this passes between them, for up to `_GATHERING_SECONDS`.
QUIET_SECONDS = 3
_GATHERING_SECONDS = 60


def was_ordered(content: Content, keys: Iterable[Key]) -> bool:
    """`apply` has every file with a cluster-scoped kind read before it uploads the others."""
    return WRITTEN_BY_APPLY in content.metadata and all(key.namespace != CLUSTER for key in keys)


def hold_new_namespaces(
    deployment: Deployment, new: Iterable[Key], known: Iterable[Key], is_ordered: bool
) -> set[str]:
    """Call it before the records are stored. Returns the namespaces that it holds."""
    unknown = {key.namespace for key in new} - {CLUSTER, *(key.namespace for key in known)}
    held, now = deployment.arrivals.without_records(unknown), time.time()
    until = now if is_ordered else now + _GATHERING_SECONDS
    deployment.arrivals.put(
        Arrival(id=uuid4().hex[:8], namespace=name, since=now, gathers_until=until) for name in sorted(held)
    )
    return held
