"""What a function may do to managed resources."""

import re
from collections.abc import Iterator
from functools import cache

from konverge.kinds.cloudcontrol.grants import enabled_types, handler_permissions
from konverge.kinds.registry import KINDS
from konverge.model.data import Json
from konverge.model.enabled_types import ONLY_BY_NAME, service_of
from konverge.model.kind import Grant
from konverge.secrets import values as secrets
from konverge_infra.packing import packed

_CONTROL_READS = ("DescribeType", "GetResource", "GetResourceRequestStatus", "ListResources")
_CONTROL_WRITES = ("CreateResource", "UpdateResource", "DeleteResource")
# Schemas also list `s3:*` and names that IAM refuses. Only `providerRoles` says which roles may be assumed.
_GRANTABLE = re.compile(r"(?!sts:AssumeRole)[a-z0-9-]+:[a-z0-9]+\*?", re.IGNORECASE)
_READ = re.compile(r"(?!sts:).*:(Admin|Batch)?(Describe|Get|List|Search|View).*", re.IGNORECASE)
# These return data or credentials, rather than configuration.
_REVEALING = re.compile(
    r"s3:GetObject.*|dynamodb:(Batch)?GetItem|ssm:Get(Parameter.*|\*)|ec2:Get\*|glue:GetConnection"
    r"|.*Get(SecretValue|AccessToken|AuthorizationToken)",
    re.IGNORECASE,
)
# Without these, the type itself cannot be read.
_READS_ITSELF_WITH = {
    "AWS::SSM::Parameter": "ssm:GetParameters",
    "AWS::Glue::Connection": "glue:GetConnection",
}

VIA_SECRET_STORES = {"StringLike": {"kms:ViaService": ["secretsmanager.*", "ssm.*"]}}
_VIA_A_SERVICE = {"Null": {"kms:ViaService": "false"}}
_DECRYPT = Grant(("kms:Decrypt",), _VIA_A_SERVICE)
_USES_A_KEY = re.compile(r"kms:(Decrypt|Encrypt|ReEncrypt.*|GenerateDataKey.*|CreateGrant)", re.IGNORECASE)
# Whom a service's types pass roles to. A service that is not here may pass them to any but
# CloudFormation, which would do whatever a template says with the role.
_PASSES_TO = {
    "Batch": ("batch", "ec2", "ecs", "ecs-tasks", "spotfleet"),
    "ECR": ("ecr", "*.ecr"),
    "Logs": ("logs", "logs.*", "*opensearchservice"),
    "S3": ("s3", "*.s3"),
    "SNS": ("sns",),
    "SecretsManager": ("secretsmanager",),
}
_NOT_TO_CLOUDFORMATION = {"StringNotLike": {"iam:PassedToService": "*cloudformation.amazonaws.com*"}}
_EC2, _EC2_IN_CHINA = "ec2.amazonaws.com", "ec2.amazonaws.com.cn"


def control_actions(*, write: bool) -> list[str]:
    names = (*_CONTROL_READS, *(_CONTROL_WRITES if write else ()))
    # These also need the service's own tagging action, which comes with a type's handlers.
    tagging = ("tag:TagResources", "tag:UntagResources") if write else ()
    lookups = ("kms:DescribeKey", "tag:GetResources", "sns:ListSubscriptions", "sns:ListSubscriptionsByTopic")
    return [*(f"cloudformation:{name}" for name in names), *lookups, *tagging]


def native_needs(*, write: bool) -> list[str | Grant]:
    kinds = [need for kind in KINDS.values() for need in (*kind.reads, *(kind.writes if write else ()))]
    revealing: list[str | Grant] = [*secrets.REVEALS, Grant(("kms:Decrypt",), VIA_SECRET_STORES)]
    return [*kinds, *secrets.READS, *(revealing if write else ())]


def _handler_needs(type_name: str, *, write: bool) -> Iterator[str | Grant]:
    for handler, permissions in handler_permissions(type_name).items():
        for listed in filter(_GRANTABLE.fullmatch, permissions):
            prefix, _, verb = listed.partition(":")
            action = f"{prefix.lower()}:{verb}"
            if write and handler != "list":
                yield from _for_a_writer(action, type_name)
            elif handler in ("read", "list"):
                yield from _for_a_reader(action, type_name)


def _for_a_writer(action: str, type_name: str) -> Iterator[str | Grant]:
    """Schemas list actions with no conditions, and some of those would reach far beyond the type."""
    service, passes = service_of(type_name), action.lower() == "iam:passrole"
    if passes and service in _PASSES_TO:
        principals = [f"{name}.amazonaws.com" for name in _PASSES_TO[service]]
        # Not every service sets the key.
        yield Grant((action,), {"StringLikeIfExists": {"iam:PassedToService": principals}})
    elif passes and type_name not in ONLY_BY_NAME:
        yield Grant((action,), _NOT_TO_CLOUDFORMATION)
    elif _USES_A_KEY.fullmatch(action) and service != "KMS":
        yield Grant((action,), _VIA_A_SERVICE)
    elif action != "iam:AttachUserPolicy" or service == "IAM":
        yield action


def _for_a_reader(action: str, type_name: str) -> Iterator[str | Grant]:
    """Some read handlers list writes, and more than it takes to read a model."""
    if action in _DECRYPT.actions:
        yield _DECRYPT
    elif _READS_ITSELF_WITH.get(type_name) == action or (
        _READ.fullmatch(action) and not _REVEALING.fullmatch(action)
    ):
        yield action


def _also_in_china(grant: Grant) -> Grant:
    """There, EC2's service principal has another name."""
    condition = {operator: dict(tests) for operator, tests in grant.condition.items()}
    for tests in condition.values():
        if isinstance(services := tests.get("iam:PassedToService"), list) and _EC2 in services:
            tests["iam:PassedToService"] = list(dict.fromkeys([*services, _EC2_IN_CHINA]))
    return Grant(grant.actions, condition)


@cache
def policies(entries: tuple[str, ...], *, write: bool) -> list[Json]:
    """A role's managed policies, for the native kinds and these entries of `cloudControlServices`."""
    needs = native_needs(write=write)
    if entries:
        needs += control_actions(write=write)
        needs += [need for name in enabled_types(entries) for need in _handler_needs(name, write=write)]
    grants = (_also_in_china(it) if isinstance(it, Grant) else Grant((it,), {}) for it in needs)
    return packed(grants, write=write)
