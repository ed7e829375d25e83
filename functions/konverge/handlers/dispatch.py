"""The state table's stream."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from konverge.dispatch.batch import Batch
from konverge.dispatch.changes import dispatch
from konverge.handlers.runtime import deployment, failures
from konverge.model.data import Json
from konverge.runtime.deployment import logger


@logger.inject_lambda_context
def handler(event: Json, context: LambdaContext) -> Json:
    batch = Batch(event["Records"])
    failed = dispatch(deployment(), batch)
    unreported = (number for number, change in batch.changes.items() if change.sources & failed)
    return failures([*batch.unreadable, *unreported])
