"""Lambda's event source mappings. They read moto's queues directly, without HTTP."""

import json
import math
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random
from typing import Any
from uuid import uuid4

from konverge.model.data import Json
from konverge.topology import (
    MAX_RECEIVES,
    SAVED_BATCHES,
    STREAM_RETRIES,
    Function,
    QueueTrigger,
    StreamTrigger,
)
from konverge_sandbox.filters import matches

NEVER = math.inf
_LATE_SECONDS = (0, 0, 0, 5, 400)
# The share of pending events that survives a loss.
_KEPT = 0.25
_MOST_REPEATED = 4
_SHARD = "shardId-00000001"


@dataclass(frozen=True)
class DeadLetter:
    function: str
    source: str
    """The queue or the table, by its name in the topology."""
    body: str | list[Json]
    """A message's body, or a batch of stream records."""


@dataclass(frozen=True)
class Batch:
    records: list[Json]
    ids: list[str]
    finish: Callable[[set[str]], None]
    """Takes the ids that failed."""


class QueuePoller:
    def __init__(self, function: Function, trigger: QueueTrigger, queue: Any) -> None:
        self.function = function
        self._trigger = trigger
        self._queue = queue

    def due(self) -> float:
        return min(map(_due, self._queue._messages), default=NEVER)

    def take(self, now: float) -> Batch | None:
        taken: list[Any] = []
        spent: list[Any] = []
        for message in (message for message in self._queue._messages if _due(message) <= now):
            (spent if message.approximate_receive_count >= MAX_RECEIVES else taken).append(message)
            if len(taken) == self._trigger.batch_size:
                break
        self._remove(spent)
        self._queue.dead_letter_queue._messages += spent
        for message in taken:
            message.mark_received(self.function.visibility_seconds)

        def finish(failed: set[str]) -> None:
            self._remove([message for message in taken if message.id not in failed])

        ids = [message.id for message in taken]
        return Batch([self._record(message) for message in taken], ids, finish) if taken else None

    def repeat(self, chance: Random) -> None:
        """SQS delivers at least once, and may hand out a message that a worker still holds."""
        messages = self._queue._messages
        for message in chance.sample(messages, min(len(messages), _MOST_REPEATED)):
            twin = copy(message)
            twin.id, twin.visible_at = str(uuid4()), 0
            twin.delayed_until = max(twin.delayed_until, 1000 * (time.time() + chance.choice(_LATE_SECONDS)))
            self._queue._messages.append(twin)

    def reorder(self, chance: Random) -> None:
        chance.shuffle(self._queue._messages)
        for message in self._queue._messages:
            message.delayed_until = max(_due(message), time.time() + chance.choice(_LATE_SECONDS)) * 1000

    def lose(self, chance: Random) -> None:
        self._queue._messages[:] = [message for message in self._queue._messages if chance.random() < _KEPT]

    def dead_letters(self) -> list[DeadLetter]:
        messages = self._queue.dead_letter_queue._messages
        return [DeadLetter(self.function.name, self._trigger.queue.name, m.body) for m in messages]

    def _remove(self, messages: list[Any]) -> None:
        for message in messages:
            # It may have been lost or purged meanwhile.
            with suppress(ValueError):
                self._queue._messages.remove(message)

    def _record(self, message: Any) -> Json:
        return {
            "messageId": message.id,
            "receiptHandle": message.receipt_handle,
            "body": message.body,
            "attributes": {
                "ApproximateReceiveCount": str(message.approximate_receive_count),
                "SentTimestamp": str(message.sent_timestamp),
                "SenderId": message.sender_id,
                "ApproximateFirstReceiveTimestamp": str(message.approximate_first_receive_timestamp),
            },
            "messageAttributes": {
                name: {"stringValue": value.get("StringValue"), "dataType": value["DataType"]}
                for name, value in message.message_attributes.items()
            },
            "md5OfBody": message.body_md5,
            "eventSource": "aws:sqs",
            "eventSourceARN": self._queue.queue_arn,
            "awsRegion": self._queue.region,
        }


def _due(message: Any) -> float:
    """0 for a message that was neither delayed nor received."""
    return float(max(message.visible_at, message.delayed_until)) / 1000


class StreamPoller:
    """One shard: a failed record holds up those behind it until it succeeds or is given up on."""

    def __init__(
        self, function: Function, trigger: StreamTrigger, save: Callable[[str, bytes], None]
    ) -> None:
        """`save` puts an object in the bucket."""
        self.function = function
        self.table = trigger.table
        self._trigger = trigger
        self._save = save
        self._uuid = uuid4()
        self._records: list[Json] = []
        self._dead: list[DeadLetter] = []
        self._retrying = 0
        """How many records at the front are to be tried again."""
        self._failures = 0
        self._retry_at = 0.0
        self._delivered: list[Json] = []
        """The last batch."""

    def add(self, record: Json) -> None:
        record = {**record, "dynamodb": {**record["dynamodb"], "StreamViewType": "NEW_AND_OLD_IMAGES"}}
        if not self._trigger.filters or any(matches(pattern, record) for pattern in self._trigger.filters):
            self._records.append(record)

    def due(self) -> float:
        return self._retry_at if self._records else NEVER

    def take(self, now: float) -> Batch | None:
        if self.due() > now:
            return None
        records = self._records[: self._retrying or self._trigger.batch_size]
        ids = [record["dynamodb"]["SequenceNumber"] for record in records]
        # A shard has one invocation at a time.
        self._delivered, self._retry_at = records, NEVER

        def finish(failed: set[str]) -> None:
            # Lambda starts again from the lowest sequence number that failed.
            done = min(map(ids.index, failed), default=len(ids))
            self._failures = self._failures + 1 if failed else 0
            if self._failures > STREAM_RETRIES:
                self._give_up(records[done:])
                done, self._failures = len(ids), 0
            del self._records[:done]
            self._retrying = len(ids) - done
            self._retry_at = time.time() + 2 ** (self._failures - 1) if self._failures else 0

        return Batch(deepcopy(records), ids, finish)

    def repeat(self, chance: Random) -> None:
        if self._is_idle():
            self._records[:0] = [record for record in self._delivered if record not in self._records]

    def reorder(self, chance: Random) -> None:
        """Only the records of one item keep their order."""
        if self._is_idle():
            rank = defaultdict[str, float](chance.random)
            self._records.sort(key=lambda record: rank[str(record["dynamodb"]["Keys"])])

    def lose(self, chance: Random) -> None:
        if self._is_idle():
            self._records = [record for record in self._records if chance.random() < _KEPT]

    def _give_up(self, records: list[Json]) -> None:
        self._dead.append(DeadLetter(self.function.name, self.table.name, records))
        if self._trigger.saves_batches:
            now = datetime.fromtimestamp(time.time(), UTC)
            saved = {
                "version": "1.0",
                "requestContext": {"condition": "RetryAttemptsExhausted"},
                "DDBStreamBatchInfo": {"shardId": _SHARD, "batchSize": len(records)},
                "payload": json.dumps({"Records": records}),
            }
            key = f"{SAVED_BATCHES}{self._uuid}/{_SHARD}/{now:%Y/%m/%d/%Y-%m-%dT%H.%M.%S}-{uuid4()}"
            self._save(key, json.dumps(saved).encode())

    def _is_idle(self) -> bool:
        return not (self._retry_at or self._retrying)

    def dead_letters(self) -> list[DeadLetter]:
        return list(self._dead)
