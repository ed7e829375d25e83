"""Every finding of cdk-nag and cfn-lint that we accept, and why. Apps that use the construct inherit them."""

from collections.abc import Sequence

from aws_cdk import Acknowledgment, CfnResource, Stack, Validations
from constructs import IConstruct

from konverge import topology
from konverge.model.data import Json


def dead_letter_queue(queue: IConstruct) -> None:
    _accept(queue, "SQS3", "This is itself a dead-letter queue.")


def access_logs(bucket: IConstruct) -> None:
    _accept(bucket, "S1", "Every version of a manifest is kept. CloudTrail data events can say who wrote it.")


def log_delivery(role: IConstruct) -> None:
    _accept(role, "IAM5[Resource::*]", "The actions that set up log delivery take no resource.")


def tracing(machine: IConstruct) -> None:
    _accept(machine, "SF2", "A loop around one function has nothing to trace, and X-Ray bills each trace.")


def wildcards(
    role: IConstruct, function: topology.Function, bucket: IConstruct, provider_roles: Sequence[str]
) -> None:
    reasons = {}
    bucket_id = Stack.of(bucket).get_logical_id(_resource(bucket))
    for access in function.access:
        if isinstance(access.to, topology.Objects):
            reasons[f"<{bucket_id}.Arn>/{access.to.prefix}*"] = "Users choose the keys under this prefix."
    if any(isinstance(trigger, topology.StreamTrigger) for trigger in function.triggers):
        reasons["*"] = "dynamodb:ListStreams takes no resource."
    if function.managed != "none":
        reasons |= dict.fromkeys(provider_roles, "The deployment chose this pattern for providers' roles.")
    for resource, reason in reasons.items():
        _accept(role, f"IAM5[Resource::{resource}]", reason)


def destination(role: IConstruct, bucket: IConstruct) -> None:
    objects = f"<{Stack.of(bucket).get_logical_id(_resource(bucket))}.Arn>/*"
    _accept(role, f"IAM5[Resource::{objects}]", "Lambda requires it. Manifests and requests are denied.")


def generated_grants(policy: IConstruct, document: Json) -> None:
    _accept(policy, "IAM5[Resource::*]", "Manifests name the managed resources, so no ARN is known here.")
    for statement in document["Statement"]:
        for action in statement["Action"]:
            if action.endswith("*"):
                _accept(policy, f"IAM5[Action::{action}]", "Handlers need actions that it matches.")
    _ignore(policy, "W3037", "Types' schemas name actions that cfn-lint's list lacks.")


def boundary(policy: IConstruct) -> None:
    reason = "A permissions boundary grants nothing."
    _accept(policy, "IAM5", reason)
    Validations.of(policy).acknowledge(Acknowledgment(id="CloudFormation-Validate::W2512", reason=reason))


def dependency_on_role(function: IConstruct) -> None:
    _ignore(function, "W3005", "CDK makes a function depend on its role's policy, and repeats the role.")


def _ignore(construct: IConstruct, check: str, reason: str) -> None:
    _resource(construct).add_metadata("cfn-lint", {"config": {"ignore_checks": [check]}, "reason": reason})


def _accept(construct: IConstruct, rule: str, reason: str) -> None:
    Validations.of(construct).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=reason))


def _resource(construct: IConstruct) -> CfnResource:
    resource = construct.node.default_child
    assert isinstance(resource, CfnResource)
    return resource
