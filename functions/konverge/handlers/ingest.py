"""The sources queue (S3 events and our own messages) and the inbox table's stream."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import cast
from urllib.parse import unquote_plus

from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes import S3Event, SQSRecord
from aws_lambda_powertools.utilities.data_classes.dynamo_db_stream_event import DynamoDBRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from konverge.dispatch.saved import finish_saved
from konverge.handlers.runtime import count, deployment
from konverge.ingest.arrivals.review import review_arrivals
from konverge.ingest.doubts import asks_to_keep
from konverge.ingest.instances import outdated_sources
from konverge.ingest.requests import carry_out
from konverge.ingest.sources import ingest
from konverge.model.data import Json
from konverge.model.layout import INBOX, REQUESTS, is_source
from konverge.removals.review import review_removals
from konverge.runtime.deployment import logger
from konverge.runtime.messages import REVIEW_REMOVALS, ArrivalsDue, Changed, RemovalsDue, SavedBatches
from konverge.store.inbox import content_of
from konverge.store.stream import stream_image
from konverge.store.table import Busy

_EXPIRED_BY_EVENT = {"LifecycleExpiration": True, "ObjectRemoved": False}


@logger.inject_lambda_context
def handler(event: Json, context: LambdaContext) -> PartialItemFailureResponse:
    from_queue = event["Records"][0]["eventSource"] == "aws:sqs"
    processor = BatchProcessor(
        EventType.SQS if from_queue else EventType.DynamoDBStreams,
        raise_on_entire_batch_failure=False,
        logger=cast(logging.Logger, logger),
    )
    return process_partial_response(event, _message if from_queue else _inbox_change, processor, context)


def _message(record: SQSRecord) -> None:
    due = RemovalsDue.model_validate(record.json_body).due if "due" in record.json_body else None
    if due or record.body == REVIEW_REMOVALS:
        _when_free(partial(review_removals, deployment(), outdated_sources, due), record.body)
    elif "arrivals_at" in record.json_body:
        order = ArrivalsDue.model_validate(record.json_body)
        _when_free(partial(review_arrivals, deployment(), order), record.body)
    elif "batches" in record.json_body:
        saved = SavedBatches.model_validate(record.json_body)
        count({"BatchesSaved": saved.found})
        finish_saved(deployment(), saved.batches)
    else:
        for hint in _hints(record.json_body):
            _follow(hint)


def _hints(body: Json) -> Iterator[Changed]:
    if "Records" in body:
        for entry in S3Event(body).records:
            expired = _EXPIRED_BY_EVENT.get(entry.event_name.partition(":")[0])
            yield Changed(name=unquote_plus(entry["s3"]["object"]["key"]), expired=expired)
    elif body.get("Event") != "s3:TestEvent":
        yield Changed.model_validate(body)


def _inbox_change(record: DynamoDBRecord) -> None:
    assert record.dynamodb
    by_time_to_live = (record.get("userIdentity") or {}).get("principalId") == "dynamodb.amazonaws.com"
    hint = Changed(name=INBOX + record.dynamodb.keys["path"], expired=by_time_to_live)
    if image := record["dynamodb"].get("NewImage"):
        content = content_of(stream_image(image))
        hint.unheeded = content.version if asks_to_keep(content.data) else None
    _follow(hint)


def _follow(hint: Changed) -> None:
    if hint.name.startswith(REQUESTS):
        carry_out(deployment(), hint.name)
    elif is_source(hint.name):
        _when_free(partial(ingest, deployment(), hint), hint.model_dump_json())


def _when_free(work: Callable[[], None], message: str) -> None:
    """Failing the message instead would hide it for the whole visibility timeout."""
    try:
        work()
    except Busy as held:
        deployment().sources_queue.send([message], delay=held.retry_after)
