"""Batches of the stream that wait in the bucket until their events have gone out.

Lambda saves one that it gives up on, and dispatch one whose events are refused. Each sweep hands those that
are there to ingest, which publishes their events.
"""

import json
from collections.abc import Sequence

from botocore.exceptions import BotoCoreError, ClientError

from konverge.dispatch.batch import Batch
from konverge.dispatch.events import publish_events
from konverge.model.data import Json
from konverge.runtime.deployment import Deployment, logger
from konverge.runtime.messages import SavedBatches
from konverge.store.bucket import encode, version_of
from konverge.topology import SAVED_BATCHES

# Each may take twenty calls, and an invocation may have ten messages.
_AT_ONCE = 5


def publish_or_save(deployment: Deployment, batch: Batch) -> None:
    """Failing the batch instead would hold up the wake-ups behind it."""
    try:
        publish_events(deployment, batch)
    except Exception:
        logger.exception("Could not publish events, so their batch is saved")
        saved = _as_lambda_saves(batch.records)
        # Named by its content, so that a retry of the batch adds no second copy.
        key = f"{SAVED_BATCHES}refused/{version_of(encode(saved))}"
        deployment.bucket.write_json(key, saved)
        deployment.sources_queue.send([SavedBatches(batches=[key]).model_dump_json()])


def finish_saved(deployment: Deployment, keys: Sequence[str]) -> None:
    """What fails stays in the bucket, where the next sweep finds it and tells the alarm."""
    for key in keys[:_AT_ONCE]:
        try:
            _finish(deployment, key)
        except Exception as error:
            logger.exception("Could not finish a saved batch", extra={"batch": key})
            if isinstance(error, BotoCoreError | ClientError):
                # The others would fail too, and keep sources waiting meanwhile.
                return
    if rest := list(keys[_AT_ONCE:]):
        deployment.sources_queue.send([SavedBatches(batches=rest).model_dump_json()])


def _finish(deployment: Deployment, key: str) -> None:
    if not (content := deployment.bucket.read(key)):
        return
    batch = Batch(json.loads(json.loads(content.data)["payload"])["Records"])
    publish_events(deployment, batch)
    if not batch.unreadable:
        deployment.bucket.delete(key)
        return
    if batch.changes:
        # A newer release may read the rest. Until then, these events are not to be sent again.
        deployment.bucket.write_json(key, _as_lambda_saves(list(batch.unreadable.values())))
    raise ValueError(f"{len(batch.unreadable)} of its records cannot be read")


def _as_lambda_saves(records: Sequence[Json]) -> Json:
    return {"payload": json.dumps({"Records": records})}
