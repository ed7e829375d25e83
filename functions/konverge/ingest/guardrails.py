"""After a loss of the state table, guardrails come back before any resource that they would deny."""

from konverge.lifecycle.inventory import declare
from konverge.model.guardrail import COPIES, GUARDRAIL
from konverge.model.manifest import ANY, CLUSTER, OWN_GROUP, Key
from konverge.model.record import Declaration
from konverge.runtime.deployment import Deployment
from konverge.runtime.messages import Changed
from konverge.topology import INGEST


def lost_guardrails(deployment: Deployment) -> list[Declaration]:
    """Those that have no record, from the copies in the bucket."""
    if not (names := deployment.bucket.versions(COPIES)):
        return []
    known = {key.name for key in deployment.store.keys_of_kind(Key.of(CLUSTER, GUARDRAIL, ANY, OWN_GROUP))}
    copies = (deployment.bucket.read(name) for name in names if name.removeprefix(COPIES) not in known)
    return [Declaration.model_validate_json(copy.data) for copy in copies if copy]


def restore_guardrail(deployment: Deployment, declaration: Declaration) -> None:
    """Its own source is then read again, and has the last word. Raises Busy if that source is leased."""
    store, key = deployment.store, declaration.manifest.key
    lease, source = store.lease_source(declaration.source, INGEST.lease_seconds)
    if source.version and source.valid:
        store.release(lease)
        return
    keys = list(dict.fromkeys([*source.keys, key]))
    store.save_source(lease, source.unfinished(keys=keys), done=True)
    store.redeclare(key, None, lambda record: None if record else declare(None, declaration))
    deployment.sources_queue.send([Changed(name=declaration.source).model_dump_json()])
