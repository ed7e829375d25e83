"""The AWS clients that kinds call, typed so that mypy checks each call. The types are not loaded to run."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal, Protocol, overload

if TYPE_CHECKING:
    from types_boto3_batch import BatchClient
    from types_boto3_cloudcontrol import CloudControlApiClient
    from types_boto3_ec2 import EC2Client
    from types_boto3_ecs import ECSClient
    from types_boto3_iam import IAMClient
    from types_boto3_kms import KMSClient
    from types_boto3_resourcegroupstaggingapi import ResourceGroupsTaggingAPIClient
    from types_boto3_route53 import Route53Client
    from types_boto3_secretsmanager import SecretsManagerClient
    from types_boto3_servicediscovery import ServiceDiscoveryClient
    from types_boto3_ssm import SSMClient


class Aws(Hashable, Protocol):
    """One account and region."""

    @property
    def account(self) -> str: ...
    @property
    def region(self) -> str: ...

    def in_region(self, region: str) -> "Aws": ...

    @overload
    def client(self, service: Literal["batch"]) -> "BatchClient": ...
    @overload
    def client(self, service: Literal["cloudcontrol"]) -> "CloudControlApiClient": ...
    @overload
    def client(self, service: Literal["ec2"]) -> "EC2Client": ...
    @overload
    def client(self, service: Literal["ecs"]) -> "ECSClient": ...
    @overload
    def client(self, service: Literal["iam"]) -> "IAMClient": ...
    @overload
    def client(self, service: Literal["kms"]) -> "KMSClient": ...
    @overload
    def client(self, service: Literal["resourcegroupstaggingapi"]) -> "ResourceGroupsTaggingAPIClient": ...
    @overload
    def client(self, service: Literal["route53"]) -> "Route53Client": ...
    @overload
    def client(self, service: Literal["secretsmanager"]) -> "SecretsManagerClient": ...
    @overload
    def client(self, service: Literal["servicediscovery"]) -> "ServiceDiscoveryClient": ...
    @overload
    def client(self, service: Literal["ssm"]) -> "SSMClient": ...
    @overload
    def client(self, service: str) -> Any: ...
