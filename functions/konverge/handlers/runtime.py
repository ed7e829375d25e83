"""What the handlers share across invocations."""

import os
from collections.abc import Iterable, Mapping
from functools import cache

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from konverge.aws.session import lean_session
from konverge.model.data import Json
from konverge.model.settings import Settings
from konverge.runtime.deployment import Deployment
from konverge.topology import METRICS_NAMESPACE


@cache
def deployment() -> Deployment:
    return Deployment(Settings.from_environment(os.environ), lean_session())


def count(counts: Mapping[str, int]) -> None:
    """CloudWatch bills a metric for each hour in which it has data, so zeros are left out."""
    if any(counts.values()):
        metrics = EphemeralMetrics(namespace=METRICS_NAMESPACE)
        # Powertools would add the function's name as a dimension, and an alarm matches dimensions exactly.
        metrics.service = ""
        metrics.add_dimension("deployment", deployment().settings.deployment)
        for name, value in counts.items():
            if value:
                metrics.add_metric(name, MetricUnit.Count, value)
        metrics.flush_metrics()


def failures(identifiers: Iterable[str]) -> Json:
    return {"batchItemFailures": [{"itemIdentifier": identifier} for identifier in identifiers]}
