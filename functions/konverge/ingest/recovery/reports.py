"""The resources that a lost table had, by its status objects.

A status object is rewritten once its source has been read again. What the source has dropped meanwhile is
kept apart first, since it is still in AWS, and a manifest in another source may be its new name.
"""

import json
import time
from collections.abc import Iterator, Mapping

from konverge.lifecycle.status.recovery import LastKnown, dumped, instances_in, loaded
from konverge.model.data import digest
from konverge.model.layout import STATUS, UNCLAIMED, source_of, status_key, tenant_of
from konverge.model.manifest import Key
from konverge.runtime.deployment import Deployment


def reported_by(deployment: Deployment, source: str) -> dict[Key, LastKnown]:
    report = deployment.bucket.read(status_key(source))
    return instances_in(report.data, report.metadata, time.time()) if report else {}


def keep_unclaimed(deployment: Deployment, undeclared: Mapping[Key, LastKnown]) -> None:
    known = deployment.store.records(undeclared)
    if rest := dumped(
        {key: each for key, each in undeclared.items() if each.is_lasting and key not in known}
    ):
        deployment.bucket.write_json(UNCLAIMED + digest(rest), rest)


def unclaimed(deployment: Deployment) -> dict[Key, LastKnown]:
    objects = filter(None, map(deployment.bucket.read, deployment.bucket.versions(UNCLAIMED)))
    return {key: each for it in objects for key, each in loaded(json.loads(it.data)).items()}


def unrecovered(deployment: Deployment) -> Iterator[Key]:
    """The keys that may have a resource and no record. It costs a listing of every status object."""
    written = [name for key in deployment.bucket.versions(STATUS) if (name := source_of(key))]
    sources = deployment.store.sources_of_each({*map(tenant_of, written)}).sources
    for name in written:
        if not (name in sources and sources[name].whole):
            yield from (key for key, each in reported_by(deployment, name).items() if each.is_lasting)
    # These come last, since one of those sources may have been read just now.
    yield from unclaimed(deployment)
