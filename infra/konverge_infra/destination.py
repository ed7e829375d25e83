"""The bucket as the place where Lambda saves a stream's batch that it gives up on."""

import jsii
from aws_cdk import Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_s3 as s3

from konverge.model.layout import MANIFESTS, NAMESPACES, REQUESTS
from konverge_infra import waivers


@jsii.implements(lambda_.IEventSourceDlq)
class BucketDestination:
    """CDK's `S3OnFailureDestination` would let the function read, write and delete every manifest."""

    def __init__(self, bucket: s3.IBucket) -> None:
        self._bucket = bucket

    def bind(
        self, target: lambda_.IEventSourceMapping, target_handler: lambda_.IFunction
    ) -> lambda_.DlqDestinationConfig:
        bucket, role = self._bucket, target_handler.role
        assert role
        inputs = [bucket.arn_for_objects(f"{prefix}*") for prefix in (MANIFESTS, NAMESPACES, REQUESTS)]
        for statement in (
            iam.PolicyStatement(actions=["s3:ListBucket"], resources=[bucket.bucket_arn]),
            # Lambda writes under one prefix, but refuses a trigger whose role is granted only that.
            iam.PolicyStatement(
                actions=["s3:PutObject"],
                resources=[bucket.arn_for_objects("*")],
                conditions={"StringEquals": {"s3:ResourceAccount": Stack.of(bucket).account}},
            ),
            iam.PolicyStatement(effect=iam.Effect.DENY, actions=["s3:PutObject"], resources=inputs),
        ):
            role.add_to_principal_policy(statement)
        waivers.destination(role, bucket)
        return lambda_.DlqDestinationConfig(destination=bucket.bucket_arn)
