"""The control plane as data. The CDK construct and the sandbox both build from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from konverge.model.data import Json
from konverge.model.guardrail import COPIES
from konverge.model.layout import MANIFESTS, NAMELESS, NAMESPACES, PAUSE, REQUESTS, STATUS, UNCLAIMED
from konverge.model.provider import DEFAULT_SESSION_NAME

EVENT_SOURCE = METRICS_NAMESPACE = "konverge"
MAX_RECEIVES = 5
STREAM_RETRIES = 8
# While Lambda cannot invoke a function it counts no retries, and a stream drops a record after a day.
STREAM_MAX_AGE_SECONDS = 12 * 3600
# Where the bucket has the state stream's batches whose events may not have gone out. Lambda fixes the name.
SAVED_BATCHES = "aws/lambda/"
MAX_POLL_SECONDS = 60
# Enough for an operation's 36 hours. At nine events each, it leaves room for retries in a history of 25,000.
MAX_POLLS = 2300
# glibc would keep a heap for each thread, though only one runs Python at a time.
ENVIRONMENT = {"MALLOC_ARENA_MAX": "1"}


@dataclass(frozen=True)
class Table:
    """Its name reaches the Lambdas as the setting `<name>_table`. Keys are strings."""

    name: str
    partition_key: str
    sort_key: str | None
    expiry: str | None = None
    """The attribute that holds an item's time to live."""
    index: str | None = None
    """A string attribute, and the name of a global index with the keys of the items that have it."""


@dataclass(frozen=True)
class Index:
    table: Table


@dataclass(frozen=True)
class Queue:
    """Its URL reaches the Lambdas as the setting `<name>_queue`. They share a dead-letter queue."""

    name: str


@dataclass(frozen=True)
class Objects:
    prefix: str


@dataclass(frozen=True)
class QueueTrigger:
    queue: Queue
    batch_size: int
    max_concurrency: int


@dataclass(frozen=True)
class StreamTrigger:
    table: Table
    batch_size: int
    filters: tuple[Json, ...] = ()
    saves_batches: bool = False
    """A batch that is given up on goes whole to the bucket. Otherwise a failure queue gets a note of it."""


@dataclass(frozen=True)
class Access:
    """Actions on one part of the control plane. "bus" is the account's default event bus."""

    to: Table | Index | Queue | Objects | Literal["bucket", "bus", "machine"]
    actions: tuple[str, ...]


@dataclass(frozen=True)
class Function:
    """Every trigger reports partial batch failures."""

    name: str
    timeout_seconds: int
    memory_mb: int
    triggers: tuple[QueueTrigger | StreamTrigger, ...]
    access: tuple[Access, ...]
    managed: Literal["none", "read", "write"] = "none"
    """Which of the kinds' permissions it gets. With any, it may also assume providers' roles."""

    @property
    def handler(self) -> str:
        return f"konverge.handlers.{self.name}.handler"

    @property
    def visibility_seconds(self) -> int:
        """For the queue that feeds it: six times the timeout, as AWS advises."""
        return 6 * self.timeout_seconds

    @property
    def lease_seconds(self) -> int:
        """A lease outlives its holder, so two workers never act at once."""
        return self.timeout_seconds + 30


STATE = Table("state", "pk", "sk", index="pending")
INBOX = Table("inbox", "path", None)
HISTORY = Table("history", "pk", "sk", expiry="expires")
# Apart, since readers and planners may scan the others.
KEYS = Table("keys", "pk", None)
TABLES = (STATE, INBOX, HISTORY, KEYS)

SOURCES = Queue("sources")
WORK = Queue("work")
SWEEPS = Queue("sweeps")
QUEUES = (SOURCES, WORK, SWEEPS)

_SOURCE_EVENTS = ("s3:ObjectCreated:*", "s3:ObjectRemoved:*", "s3:LifecycleExpiration:*")
# S3 events that go to the sources queue, by prefix.
NOTIFICATIONS = {MANIFESTS: _SOURCE_EVENTS, NAMESPACES: _SOURCE_EVENTS, REQUESTS: ("s3:ObjectCreated:*",)}
# What the schedule sends to the sweeps queue.
SCHEDULED_SWEEP = "{}"


def _table(table: Table, *actions: str) -> Access:
    return Access(table, tuple(f"dynamodb:{action}" for action in actions))


def _objects(prefix: str, *actions: str) -> Access:
    return Access(Objects(prefix), tuple(f"s3:{action}Object" for action in actions))


def _send(queue: Queue) -> Access:
    return Access(queue, ("sqs:SendMessage",))


# Without it, S3 also answers 403 rather than 404 for a missing key.
_LIST = Access("bucket", ("s3:ListBucket",))
# To tell a restored table from the one that it copies.
_IDENTIFY = _table(STATE, "DescribeTable")
_DIGEST_KEY = _table(KEYS, "UpdateItem")
_PENDING = Access(Index(STATE), ("dynamodb:Scan",))

# A new account may allow 512 MB for a function, and ten executions at once in all. The queues' triggers
# together stay below ten, so a burst of sources cannot throttle other messages into the dead-letter queue.
INGEST = Function(
    "ingest",
    timeout_seconds=120,
    memory_mb=512,
    triggers=(QueueTrigger(SOURCES, batch_size=10, max_concurrency=2), StreamTrigger(INBOX, batch_size=10)),
    access=(
        _table(STATE, "GetItem", "BatchGetItem", "Query", "PartiQLSelect", "Scan"),
        _PENDING,
        _table(STATE, "PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem"),
        _IDENTIFY,
        _table(INBOX, "GetItem", "Scan"),
        _LIST,
        Access("bucket", ("s3:GetLifecycleConfiguration", "s3:ListBucketVersions")),
        *(Access(Objects(p), ("s3:GetObject", "s3:GetObjectVersion")) for p in (MANIFESTS, NAMESPACES)),
        _objects(REQUESTS, "Get", "Delete"),
        # After the state table is lost, a resource's last status object still names it in AWS.
        _objects(STATUS, "Get"),
        _objects(STATUS + REQUESTS, "Put"),
        _objects(NAMELESS, "Put", "Delete"),
        _objects(UNCLAIMED, "Put"),
        _objects(PAUSE, "Put", "Delete"),
        _send(SOURCES),
        _send(WORK),
        _send(SWEEPS),
        # It finishes the batches that dispatch could not.
        _objects(SAVED_BATCHES, "Get", "Put", "Delete"),
        Access("bus", ("events:PutEvents",)),
    ),
)
DISPATCH = Function(
    "dispatch",
    timeout_seconds=60,
    memory_mb=512,
    triggers=(
        StreamTrigger(
            STATE,
            batch_size=200,
            # A filter cannot compare two images, so each write says whether it is news.
            filters=(
                {"dynamodb": {"NewImage": {"news": {"S": ["yes"]}}}},
                {"eventName": ["REMOVE"], "dynamodb": {"OldImage": {"type": {"S": ["resource", "source"]}}}},
            ),
            saves_batches=True,
        ),
    ),
    access=(
        # It scans only when a guardrail changes.
        _table(STATE, "GetItem", "BatchGetItem", "Query", "PartiQLSelect", "Scan", "BatchWriteItem"),
        _LIST,
        _objects(STATUS, "Get", "Put", "Delete"),
        _objects(SAVED_BATCHES, "Put"),
        # A delayed message ends the deferral of a large source's status.
        _send(SOURCES),
        _send(WORK),
        _send(SWEEPS),
        Access("bus", ("events:PutEvents",)),
    ),
)
RECONCILE = Function(
    "reconcile",
    timeout_seconds=120,
    memory_mb=512,
    triggers=(QueueTrigger(WORK, batch_size=10, max_concurrency=5),),
    access=(
        _table(STATE, "GetItem", "BatchGetItem", "Query", "PartiQLSelect", "Scan"),
        _table(STATE, "PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem"),
        _table(HISTORY, "Query", "BatchWriteItem"),
        _DIGEST_KEY,
        _send(WORK),
        _IDENTIFY,
        Access("machine", ("states:StartExecution",)),
    ),
    managed="write",
)
SWEEP = Function(
    "sweep",
    timeout_seconds=240,
    memory_mb=512,
    triggers=(QueueTrigger(SWEEPS, batch_size=10, max_concurrency=2),),
    access=(
        _table(STATE, "GetItem", "BatchGetItem", "Query", "PartiQLSelect", "Scan"),
        _table(STATE, "PutItem", "BatchWriteItem"),
        _PENDING,
        _IDENTIFY,
        _table(INBOX, "Scan"),
        # Once, to scrub what format 1 left.
        _table(HISTORY, "Scan", "PutItem"),
        _DIGEST_KEY,
        _LIST,
        _objects(STATUS + REQUESTS, "Put"),
        _objects(COPIES, "Put", "Delete"),
        _send(SOURCES),
        _send(WORK),
        _send(SWEEPS),
    ),
    managed="read",
)
POLL = Function(
    "poll",
    timeout_seconds=60,
    memory_mb=512,
    triggers=(),
    access=(_table(STATE, "BatchGetItem", "Query"), _IDENTIFY, _send(WORK)),
    managed="read",
)
# EventBridge invokes it directly, since Lambda's polling of one more queue would cost more than the events.
TRAIL = Function(
    "trail",
    timeout_seconds=30,
    memory_mb=512,
    triggers=(),
    access=(_table(STATE, "BatchGetItem", "Query"), _send(WORK)),
)
FUNCTIONS = (INGEST, DISPATCH, RECONCILE, SWEEP, POLL, TRAIL)
STREAMED = {it.table for function in FUNCTIONS for it in function.triggers if isinstance(it, StreamTrigger)}

CLOUDTRAIL_CALL = "AWS API Call via CloudTrail"
# CloudTrail's name for a service, where it is not IAM's prefix.
TRAIL_NAMES = {"cloudwatch": "monitoring", "mq": "amazonmq"}
# Writes that a busy account makes all day, and that change no resource that exists.
_ROUTINE_CALLS = (
    *("CreateLogStream", "StartQuery", "CreateNetworkInterface", "RunInstances", "RunTask", "SubmitJob"),
    *("SubmitTaskStateChange", "SubmitContainerStateChange", "UpdateInstanceInformation"),
    *("InitiateLayerUpload", "UploadLayerPart", "CompleteLayerUpload", "PutImage"),
    *("CreateGrant", "RetireGrant", "InitiateAuth", "PutInventory", "UpdateInstanceAssociationStatus"),
)


def trail_pattern(own_roles: str, services: Iterable[str] | None) -> Json:
    """Others' successful writes to these services, which go by IAM's prefixes. None is every service.

    `own_roles` is how the ARNs of the deployment's roles start. In a spoke, konverge is its session's name.
    """

    def if_present(rule: object) -> list[object]:
        return [rule, {"exists": False}]

    return {
        # Only AWS can put an event whose source starts with `aws.`.
        "source": [f"aws.{TRAIL_NAMES.get(it, it)}" for it in services] if services else [{"prefix": "aws."}],
        "detail-type": [CLOUDTRAIL_CALL],
        "detail": {
            "readOnly": if_present(False),
            "eventCategory": if_present("Management"),
            "errorCode": [{"exists": False}],
            "eventName": [{"anything-but": list(_ROUTINE_CALLS)}],
            "userIdentity": {
                "principalId": if_present({"anything-but": {"suffix": f":{DEFAULT_SESSION_NAME}"}}),
                "sessionContext": {
                    "sessionIssuer": {"arn": if_present({"anything-but": {"prefix": own_roles}})}
                },
            },
        },
    }


def machine_name(deployment: str) -> str:
    """Fixed, since the machine names `poll`, whose settings name the machine."""
    return f"konverge-{deployment}-operations"


def machine_definition(poll_arn: str, partition: str) -> Json:
    """The Standard state machine that follows one Cloud Control operation.

    Its input is `{"key", "operation", "polls": 0, "seconds"}`. `poll` answers with the same keys and `done`.
    """
    return {
        "StartAt": "Wait",
        "TimeoutSeconds": 40 * 3600,
        "States": {
            "Wait": {"Type": "Wait", "SecondsPath": "$.seconds", "Next": "Poll"},
            "Poll": {
                "Type": "Task",
                "Resource": f"arn:{partition}:states:::lambda:invoke",
                "Parameters": {"FunctionName": poll_arn, "Payload.$": "$"},
                "OutputPath": "$.Payload",
                "Retry": [
                    {
                        "ErrorEquals": [
                            "Lambda.AWSLambdaException",
                            "Lambda.ClientExecutionTimeoutException",
                            "Lambda.SdkClientException",
                            "Lambda.ServiceException",
                            "Lambda.TooManyRequestsException",
                            # The function ran out of time or memory.
                            "Lambda.Unknown",
                            "Sandbox.Timedout",
                        ],
                        "IntervalSeconds": 2,
                        "MaxAttempts": 6,
                        "BackoffRate": 2,
                    }
                ],
                "Next": "Done?",
            },
            "Done?": {
                "Type": "Choice",
                "Choices": [{"Variable": "$.done", "BooleanEquals": True, "Next": "Done"}],
                "Default": "Wait",
            },
            "Done": {"Type": "Succeed"},
        },
    }
