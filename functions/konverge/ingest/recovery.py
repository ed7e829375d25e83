"""What the bucket remembers of a source's resources, for when the state table has forgotten them.

A status object is written after a create, so it can lack the newest resources. Those that no name can find
would then be made twice. So a list of them is written before their records are.
"""

import json
import time
from collections.abc import Collection, Iterable

from konverge.kinds.registry import kind_for
from konverge.lifecycle.status.recovery import LastKnown, instances_in
from konverge.model.data import digest
from konverge.model.layout import NAMELESS, status_key
from konverge.model.manifest import Key, Manifest
from konverge.model.source import Source
from konverge.runtime.deployment import Deployment


def nameless_among(manifests: Iterable[Manifest]) -> list[Key]:
    """Cloud Control resources whose identifier AWS chooses. A search by their mark can miss."""
    return [
        each.key
        for each in manifests
        if (kind := kind_for(each)) and kind.traits.long_operations
        if each.policy.may_create and not each.policy.observe and not kind.aws_name(each.native_spec)
    ]


def last_known(
    deployment: Deployment, source: Source, new: Collection[Key], nameless: Iterable[Key]
) -> dict[Key, LastKnown]:
    """Of those keys that have no record, the ones that an earlier table had."""
    # The inventory grows before the list does, so a key in both was left by a crash, and not by a loss.
    suspects = set(nameless).intersection(new).difference(() if source.recovering else source.keys)
    lost = dict.fromkeys(suspects.intersection(_listed(deployment, source) if suspects else ()), LastKnown())
    # Only a restore leaves a source whole and behind. Otherwise its status object is no news.
    report = deployment.bucket.read(status_key(source.name)) if new and (lost or not source.whole) else None
    return lost | (instances_in(report.data, report.metadata, time.time()) if report else {})


def list_nameless(deployment: Deployment, source: Source, nameless: list[Key], is_partial: bool) -> bool:
    """Returns whether there is a list. While an instance does not expand, its members have to stay on it."""
    if keys := sorted({*nameless, *(_listed(deployment, source) if is_partial else ())}):
        deployment.bucket.write_json(_list_key(source), {"source": source.name, "keys": keys})
    elif source.has_nameless:
        deployment.bucket.delete(_list_key(source))
    return bool(keys)


def _listed(deployment: Deployment, source: Source) -> list[str]:
    stored = deployment.bucket.read(_list_key(source))
    return list(json.loads(stored.data)["keys"]) if stored else []


def _list_key(source: Source) -> str:
    """A source's own name may be too long to go under a prefix."""
    return NAMELESS + digest(source.name)
