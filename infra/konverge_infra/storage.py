"""The bucket, tables and queues. CloudFormation names them, so kept ones never block a new deployment."""

from aws_cdk import Duration, RemovalPolicy, Stack
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_iam as iam
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_sqs as sqs
from constructs import Construct

from konverge import topology
from konverge.model.layout import REQUESTS, STATUS
from konverge_infra import waivers

_WEEK = Duration.days(7)


def make_table(scope: Construct, table: topology.Table) -> dynamodb.Table:
    def key(name: str) -> dynamodb.Attribute:
        return dynamodb.Attribute(name=name, type=dynamodb.AttributeType.STRING)

    made = dynamodb.Table(
        scope,
        f"{table.name.title()}Table",
        partition_key=key(table.partition_key),
        sort_key=key(table.sort_key) if table.sort_key else None,
        billing_mode=dynamodb.BillingMode.PAY_PER_REQUEST,
        stream=dynamodb.StreamViewType.NEW_AND_OLD_IMAGES if table in topology.STREAMED else None,
        time_to_live_attribute=table.expiry,
        point_in_time_recovery_specification=dynamodb.PointInTimeRecoverySpecification(
            point_in_time_recovery_enabled=True
        ),
        deletion_protection=True,
        removal_policy=RemovalPolicy.RETAIN,
    )
    if table.index:
        made.add_global_secondary_index(
            index_name=table.index,
            partition_key=key(table.index),
            projection_type=dynamodb.ProjectionType.KEYS_ONLY,
        )
    return made


class RestoredTable(Construct):
    """A table that the stack uses and does not own."""

    def __init__(self, scope: Construct, table: topology.Table, stream_arn: str) -> None:
        super().__init__(scope, f"Restored{table.name.title()}")
        self.table = dynamodb.Table.from_table_attributes(
            self, "Table", table_arn=stream_arn.partition("/stream/")[0], table_stream_arn=stream_arn
        )


def make_failure_queue(scope: Construct, name: str) -> sqs.Queue:
    queue = sqs.Queue(
        scope,
        f"{name.title()}Failures",
        encryption=sqs.QueueEncryption.SQS_MANAGED,
        enforce_ssl=True,
        retention_period=Duration.days(14),
    )
    waivers.dead_letter_queue(queue)
    return queue


def make_queue(scope: Construct, queue: topology.Queue, failures: sqs.Queue) -> sqs.Queue:
    (reader,) = (
        function
        for function in topology.FUNCTIONS
        for trigger in function.triggers
        if isinstance(trigger, topology.QueueTrigger) and trigger.queue == queue
    )
    return sqs.Queue(
        scope,
        f"{queue.name.title()}Queue",
        encryption=sqs.QueueEncryption.SQS_MANAGED,
        enforce_ssl=True,
        visibility_timeout=Duration.seconds(reader.visibility_seconds),
        dead_letter_queue=sqs.DeadLetterQueue(queue=failures, max_receive_count=topology.MAX_RECEIVES),
    )


def make_bucket(scope: Construct, sources: sqs.Queue) -> s3.Bucket:
    bucket = s3.Bucket(
        scope,
        "Bucket",
        versioned=True,
        encryption=s3.BucketEncryption.S3_MANAGED,
        block_public_access=s3.BlockPublicAccess.BLOCK_ALL,
        object_ownership=s3.ObjectOwnership.BUCKET_OWNER_ENFORCED,
        enforce_ssl=True,
        removal_policy=RemovalPolicy.RETAIN,
        lifecycle_rules=[
            s3.LifecycleRule(id="abandoned-uploads", abort_incomplete_multipart_upload_after=_WEEK),
            s3.LifecycleRule(id="old-status", prefix=STATUS, noncurrent_version_expiration=_WEEK),
            s3.LifecycleRule(id="old-answers", prefix=STATUS + REQUESTS, expiration=_WEEK),
            s3.LifecycleRule(
                id="old-requests",
                prefix=REQUESTS,
                noncurrent_version_expiration=_WEEK,
                expired_object_delete_marker=True,
            ),
            s3.LifecycleRule(
                id="old-batches",
                prefix=topology.SAVED_BATCHES,
                noncurrent_version_expiration=_WEEK,
                expired_object_delete_marker=True,
            ),
        ],
    )
    # A kept bucket stays TLS-only.
    assert bucket.policy
    bucket.policy.apply_removal_policy(RemovalPolicy.RETAIN)
    waivers.access_logs(bucket)
    _notify(bucket, sources)
    return bucket


def _notify(bucket: s3.Bucket, queue: sqs.Queue) -> None:
    """In the bucket's own properties, where `add_event_notification` would add a Lambda to set them."""
    # S3 tests this policy while it creates the bucket, so the policy cannot name the bucket. An event
    # from another of the account's buckets is harmless: ingest re-reads the key in its own.
    permission = queue.add_to_resource_policy(
        iam.PolicyStatement(
            principals=[iam.ServicePrincipal("s3.amazonaws.com")],
            actions=["sqs:SendMessage"],
            resources=[queue.queue_arn],
            conditions={"StringEquals": {"aws:SourceAccount": Stack.of(bucket).account}},
        )
    )
    resource = bucket.node.default_child
    assert isinstance(resource, s3.CfnBucket)
    assert permission.policy_dependable
    resource.node.add_dependency(permission.policy_dependable)
    resource.add_property_override(
        "NotificationConfiguration.QueueConfigurations",
        [
            {
                "Event": event,
                "Queue": queue.queue_arn,
                "Filter": {"S3Key": {"Rules": [{"Name": "prefix", "Value": prefix}]}},
            }
            for prefix, events in topology.NOTIFICATIONS.items()
            for event in events
        ],
    )
