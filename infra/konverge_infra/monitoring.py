"""Alarms and the dashboard. CloudWatch bills each alarm by the hour, so they are few."""

from collections.abc import Mapping

from aws_cdk import Duration, Stack
from aws_cdk import aws_cloudwatch as cloudwatch
from aws_cdk import aws_cloudwatch_actions as actions
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_sns as sns
from aws_cdk import aws_sqs as sqs
from constructs import Construct

from konverge import topology
from konverge_infra.names import alarm_name
from konverge_infra.options import Options

# A sweep may straddle two periods and leave one empty, so no alarm goes by a single period.
_PERIODS = 3
_SHORTEST_MINUTES = 5


class Monitoring(Construct):
    """`alarms` are keyed by the ends of their names."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        options: Options,
        functions: Mapping[str, lambda_.IFunction],
        queues: Mapping[str, sqs.IQueue],
        failures: Mapping[str, sqs.IQueue],
    ) -> None:
        super().__init__(scope, id)
        self._deployment = options.deployment
        self._period = Duration.minutes(max(options.sweep_minutes, _SHORTEST_MINUTES))
        self.topic = self._topic()
        self.alarms: dict[str, cloudwatch.Alarm] = {}
        self._alarm(
            "queue-dead-letters",
            "Work from a queue failed again and again, and was set aside at QueueFailuresUrl",
            failures["queue"].metric_approximate_number_of_messages_visible(),
            breaches=1,
        )
        self._alarm(
            "stream-dead-letters",
            "Work from a stream failed, and was set aside at StreamFailuresUrl or in the bucket under "
            + topology.SAVED_BATCHES,
            self._set_aside(failures["stream"], functions[topology.DISPATCH.name]),
            breaches=1,
        )
        self._alarm(
            "stuck",
            "A resource needs a person, or has made no progress for an hour. Run `konverge get -A`",
            self._count("ResourcesStuck", "Maximum"),
            breaches=2,
        )
        self._alarm(
            "sweep-stopped",
            "No drift check has finished for three periods. See the sweep function's logs",
            # Lambda deletes the schedule's message only when the sweep has succeeded.
            queues[topology.SWEEPS.name].metric_number_of_messages_deleted(period=self._period),
            breaches=_PERIODS,
            when_silent=True,
        )
        if options.dashboard:
            self._dashboard(functions, queues)

    def _topic(self) -> sns.Topic:
        topic = sns.Topic(self, "Topic", enforce_ssl=True)
        topic.add_to_resource_policy(
            iam.PolicyStatement(
                principals=[iam.ServicePrincipal("cloudwatch.amazonaws.com")],
                actions=["sns:Publish"],
                resources=[topic.topic_arn],
                conditions={"StringEquals": {"aws:SourceAccount": Stack.of(self).account}},
            )
        )
        return topic

    def _alarm(
        self, name: str, meaning: str, metric: cloudwatch.IMetric, breaches: int, when_silent: bool = False
    ) -> None:
        compare, missing = cloudwatch.ComparisonOperator, cloudwatch.TreatMissingData
        alarm = self.alarms[name] = cloudwatch.Alarm(
            self,
            name.title().replace("-", ""),
            alarm_name=alarm_name(self._deployment, name),
            alarm_description=f"konverge {self._deployment}: {meaning}.",
            metric=metric,
            threshold=0,
            comparison_operator=compare.LESS_THAN_OR_EQUAL_TO_THRESHOLD
            if when_silent
            else compare.GREATER_THAN_THRESHOLD,
            treat_missing_data=missing.BREACHING if when_silent else missing.NOT_BREACHING,
            evaluation_periods=_PERIODS,
            datapoints_to_alarm=breaches,
        )
        alarm.add_alarm_action(actions.SnsAction(self.topic))
        alarm.add_ok_action(actions.SnsAction(self.topic))

    def _set_aside(self, notes: sqs.IQueue, dispatch: lambda_.IFunction) -> cloudwatch.MathExpression:
        """S3 does not tell the queue of a saved batch, since its test message would fire the alarm."""
        counts: dict[str, cloudwatch.IMetric] = {
            "noted": notes.metric_approximate_number_of_messages_visible(),
            "saved": self._count("BatchesSaved", "Maximum"),
            "unsaved": dispatch.metric("DestinationDeliveryFailures", statistic="Sum"),
        }
        # In a sum, CloudWatch takes a missing value as 0.
        return cloudwatch.MathExpression(
            expression=" + ".join(counts), using_metrics=counts, period=self._period, label="Set aside"
        )

    def _count(self, name: str, statistic: str) -> cloudwatch.Metric:
        return cloudwatch.Metric(
            namespace=topology.METRICS_NAMESPACE,
            metric_name=name,
            dimensions_map={"deployment": self._deployment},
            statistic=statistic,
            period=self._period,
        )

    def _dashboard(
        self, functions: Mapping[str, lambda_.IFunction], queues: Mapping[str, sqs.IQueue]
    ) -> None:
        graphs = {
            "Resources": [
                self._count("ResourcesStuck", "Maximum"),
                self._count("ResourcesUnread", "Maximum"),
                self._count("ResourcesTouched", "Sum"),
            ],
            "Oldest message": [
                queue.metric_approximate_age_of_oldest_message(label=name) for name, queue in queues.items()
            ],
            "Invocations": [it.metric_invocations(label=name) for name, it in functions.items()],
            "Errors": [it.metric_errors(label=name) for name, it in functions.items()],
            "Throttles": [it.metric_throttles(label=name) for name, it in functions.items()],
            "Longest run": [
                it.metric_duration(label=name, statistic="Maximum") for name, it in functions.items()
            ],
        }
        widgets = [
            cloudwatch.GraphWidget(title=title, left=lines, width=8) for title, lines in graphs.items()
        ]
        alarms = cloudwatch.AlarmStatusWidget(alarms=list(self.alarms.values()), width=24, height=2)
        cloudwatch.Dashboard(self, "Dashboard", widgets=[[alarms], widgets])
