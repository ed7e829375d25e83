"""A month's bill, from counted usage and us-east-1's list prices, with no free tier."""

from collections import Counter

from bench.rig import Rig
from bench.usage import MANAGED_CALL_SECONDS, OWN_CALL_SECONDS, Invocation, Usage, managed, own
from konverge.aws.paging import listed
from konverge.model.settings import DEFAULT_SWEEP_MINUTES
from konverge.topology import FUNCTIONS, RECONCILE, TABLES, QueueTrigger
from konverge_sandbox import backends
from konverge_sandbox.cloud import Call

MONTH_SECONDS = 730 * 3600
SWEEPS = MONTH_SECONDS / (DEFAULT_SWEEP_MINUTES * 60)
# A test holds this to the stack's template.
ALARM_METRICS = 6
_GB = 2**30
_DOLLARS = {
    "Lambda GB-seconds": 0.0000133334,
    "Lambda requests": 0.20 / 1e6,
    "DynamoDB read units": 0.125 / 1e6,
    "DynamoDB write units": 0.625 / 1e6,
    "DynamoDB GB, with point-in-time recovery": 0.25 + 0.20,
    "S3 PUT and LIST requests": 0.005 / 1e3,
    "S3 GET requests": 0.0004 / 1e3,
    "S3 GB": 0.023,
    "SQS requests": 0.40 / 1e6,
    "SQS receives by idle triggers": 0.40 / 1e6,
    "SQS requests to a fair queue, surcharge": 0.10 / 1e6,
    "Step Functions transitions": 25 / 1e6,
    "EventBridge events and schedules": 1.00 / 1e6,
    "Log GB, ingested and kept for a month": 0.50 + 0.03,
    "Alarm metrics": 0.10,
    "Custom metrics": 0.30,
}

# Lambda gives a whole core for this much memory, and a share of one for less.
_MB_PER_CORE = 1769
# START, END and REPORT.
_LAMBDA_LOG_BYTES = 350
_LONG_POLL_SECONDS = 20
_MEMORY_MB = {function.name: function.memory_mb for function in FUNCTIONS}


def lambda_seconds(run: Invocation) -> float:
    cpu = run.cpu * max(1, _MB_PER_CORE / _MEMORY_MB[run.function])
    if run.slow_seconds:
        return run.slow_seconds - run.cpu + cpu
    # Accounts are worked on at the same time, so only the busiest counts.
    busiest = max(Counter(call.account for call in managed(run.calls)).values(), default=0)
    return cpu + busiest * MANAGED_CALL_SECONDS + len(own(run.calls)) * OWN_CALL_SECONDS


def consumed(usage: Usage) -> dict[str, float]:
    s3 = [call.operation for call in usage.calls if call.service == "s3"]
    runs = usage.invocations
    return {
        "Lambda GB-seconds": sum(lambda_seconds(run) * _MEMORY_MB[run.function] / 1024 for run in runs),
        "Lambda requests": len(runs),
        "DynamoDB read units": usage.read_units,
        "DynamoDB write units": usage.write_units.total(),
        "S3 PUT and LIST requests": sum(name.startswith(("Put", "List")) for name in s3),
        "S3 GET requests": sum(name.startswith(("Get", "Head")) for name in s3),
        # A trigger receives and deletes each batch.
        "SQS requests": sum(call.service == "sqs" for call in usage.calls) + 2 * len(runs),
        "SQS requests to a fair queue, surcharge": sum(map(_has_group, usage.calls))
        + 2 * sum(run.function == RECONCILE.name for run in runs),
        "Step Functions transitions": usage.transitions,
        "EventBridge events and schedules": sum(
            len(call.params["Entries"]) for call in usage.calls if call.operation == "PutEvents"
        ),
        "Log GB, ingested and kept for a month": sum(len(run.log) + _LAMBDA_LOG_BYTES for run in runs) / _GB,
    }


def _has_group(call: Call) -> bool:
    return call.service == "sqs" and any("MessageGroupId" in each for each in call.params.get("Entries", ()))


def monthly(rig: Rig, sweep: Usage, intervals: int = 1) -> dict[str, float]:
    """For a deployment in which nothing changes, and whose drift check spans so many intervals."""
    month = {item: amount * SWEEPS / intervals for item, amount in consumed(sweep).items()}
    month["EventBridge events and schedules"] += SWEEPS
    month["SQS requests"] += SWEEPS
    tables = (getattr(rig.settings, f"{table.name}_table") for table in TABLES)
    dynamodb = backends.backend("dynamodb", rig.cloud.account, rig.cloud.region)
    items = (item for name in tables for item in dynamodb.get_table(name).all_items())
    versions = listed(rig.cloud.client("s3"), "list_object_versions", "Versions", Bucket=rig.settings.bucket)
    triggers = [
        each for function in FUNCTIONS for each in function.triggers if isinstance(each, QueueTrigger)
    ]
    return month | {
        # DynamoDB adds 100 bytes to each item.
        "DynamoDB GB, with point-in-time recovery": sum(item.size() + 100 for item in items) / _GB,
        "S3 GB": sum(version["Size"] for version in versions) / _GB,
        "SQS receives by idle triggers": sum(map(_pollers, triggers)) * MONTH_SECONDS / _LONG_POLL_SECONDS,
        "Alarm metrics": ALARM_METRICS,
        "Custom metrics": sum(run.log.count('"Unit"') for run in sweep.invocations),
    }


def _pollers(trigger: QueueTrigger) -> int:
    """Lambda goes down from five to two only for a trigger with no maximum concurrency."""
    return 5 if trigger.max_concurrency else 2


def priced(amounts: dict[str, float]) -> dict[str, float]:
    return {item: amounts[item] * dollars for item, dollars in _DOLLARS.items() if item in amounts}


def total(amounts: dict[str, float]) -> float:
    return sum(priced(amounts).values())
