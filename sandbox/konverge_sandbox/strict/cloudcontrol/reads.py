"""How real handlers' reads differ from what was sent, as recorded in real accounts.

The recordings are those of github.com/go-to-k/cdk-real-drift. Nothing here uses konverge's own rules or
facts, so that a test can catch a mistake in them.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any

from konverge.model.data import Json, canonical

Rewrite = Callable[[Any], Any]

KEEPS_ORDER = frozenset(
    {
        ("AWS::AppSync::Resolver", "Functions"),
        ("AWS::Logs::Transformer", "TransformerConfig"),
        ("AWS::SSMContacts::Plan", "Stages"),
        ("AWS::Scheduler::Schedule", "PlacementStrategy"),
    }
)
"""Lists that run in order and are returned in order, though their schemas call them unordered."""

_LOAD_BALANCER = {
    "access_logs.s3.bucket": "",
    "access_logs.s3.enabled": "false",
    "deletion_protection.enabled": "false",
    "idle_timeout.timeout_seconds": "60",
    "load_balancing.cross_zone.enabled": "true",
    "routing.http.desync_mitigation_mode": "defensive",
    "routing.http2.enabled": "true",
}
_TARGET_GROUP = {
    "deregistration_delay.timeout_seconds": "300",
    "load_balancing.algorithm.type": "round_robin",
    "slow_start.duration_seconds": "0",
    "stickiness.enabled": "false",
    "stickiness.type": "lb_cookie",
}
_STANDARD_ATTRIBUTES = ("sub", "email", "name", "phone_number", "given_name", "family_name", "locale")
_FULL_VERSIONS = {"8.0": "8.0.45", "8.4": "8.4.7", "16": "16.10", "17": "17.6", "1.3": "1.3.5.0"}


def as_read(type_name: str, model: Json, account: str, region: str) -> Json:
    """The model as the type's read handler returns it."""
    rewrites = _REWRITES.get(type_name, ())
    if type_name in ("AWS::Lambda::Alias", "AWS::Lambda::EventSourceMapping"):
        rewrites = [*rewrites, ("FunctionName", _arn(f"arn:aws:lambda:{region}:{account}:function:"))]
    if type_name in ("AWS::RDS::DBInstance", "AWS::RDS::DBCluster"):
        key_arn = _arn(f"arn:aws:kms:{region}:{account}:key/", r"[0-9a-f-]{36}")
        rewrites = [*rewrites, ("KmsKeyId", key_arn)]
    model = deepcopy(model) if rewrites else model
    for path, rewrite in rewrites:
        _rewrite_at(model, path.split("."), rewrite)
    return model


def stored_identifier(type_name: str, given: str, stored: Iterable[str]) -> str:
    """RDS finds a resource by its name in any case, and Secrets Manager by a secret's name or ARN."""
    if type_name == "AWS::ApiGateway::Account":
        # The service has no id for its one setting.
        return next(iter(stored), given)
    if type_name.startswith("AWS::SecretsManager::") and type_name != "AWS::SecretsManager::Secret":
        return next((each for each in stored if _secret_name(each) == _secret_name(given)), given)
    if not type_name.startswith("AWS::RDS::"):
        return given
    return next((each for each in stored if each.lower() == given.lower()), given)


def _secret_name(secret_id: str) -> str:
    return re.sub(r"^arn:.*:secret:(.*)-\w{6}$", r"\1", secret_id)


def _rewrite_at(value: Any, path: list[str], rewrite: Rewrite) -> None:
    if isinstance(value, list):
        for item in value:
            _rewrite_at(item, path, rewrite)
    elif isinstance(value, dict) and path[0] in value:
        if path[1:]:
            _rewrite_at(value[path[0]], path[1:], rewrite)
        else:
            value[path[0]] = rewrite(value[path[0]])


def _sorted(items: list[Any]) -> list[Any]:
    return sorted(items, key=canonical)


def _lowered(items: list[str]) -> list[str]:
    return [item.lower() for item in items]


def _completed(version: str) -> str:
    return _FULL_VERSIONS.get(version, version)


def _arn(prefix: str, name: str = r"[\w-]+") -> Rewrite:
    return lambda text: prefix + text if re.fullmatch(name, text) else text


def _with_defaults(defaults: Mapping[str, str]) -> Rewrite:
    def pad(attributes: list[Json]) -> list[Json]:
        given = {each.get("Key") for each in attributes}
        rest = [{"Key": key, "Value": value} for key, value in defaults.items() if key not in given]
        return _sorted(attributes + rest)

    return pad


def _with_standard_attributes(schema: list[Json]) -> list[Json]:
    given = {each.get("Name") for each in schema}
    standard = [{"Name": name, "Mutable": True} for name in _STANDARD_ATTRIBUTES if name not in given]
    return standard + schema


def _each(rewrite: Rewrite, *paths: str) -> list[tuple[str, Rewrite]]:
    return [(path, rewrite) for path in paths]


_REWRITES: Mapping[str, Sequence[tuple[str, Rewrite]]] = {
    "AWS::ApiGatewayV2::Api": _each(
        _lowered, "CorsConfiguration.AllowHeaders", "CorsConfiguration.ExposeHeaders"
    ),
    "AWS::CloudFront::Distribution": _each(
        _sorted,
        "DistributionConfig.CacheBehaviors.AllowedMethods",
        "DistributionConfig.DefaultCacheBehavior.AllowedMethods",
    ),
    "AWS::Cognito::UserPool": [("Schema", _with_standard_attributes)],
    "AWS::Cognito::UserPoolClient": _each(
        _sorted, "AllowedOAuthFlows", "AllowedOAuthScopes", "CallbackURLs", "ExplicitAuthFlows"
    ),
    "AWS::Cognito::UserPoolResourceServer": [("Scopes", _sorted)],
    "AWS::DynamoDB::Table": _each(
        _sorted, "AttributeDefinitions", "GlobalSecondaryIndexes.Projection.NonKeyAttributes"
    ),
    "AWS::ElasticLoadBalancingV2::LoadBalancer": [("LoadBalancerAttributes", _with_defaults(_LOAD_BALANCER))],
    "AWS::ElasticLoadBalancingV2::TargetGroup": [("TargetGroupAttributes", _with_defaults(_TARGET_GROUP))],
    "AWS::KMS::Alias": [("TargetKeyId", lambda key: key.rpartition(":key/")[2])],
    "AWS::Neptune::DBCluster": [("EngineVersion", _completed)],
    "AWS::RDS::DBCluster": [("DBClusterIdentifier", str.lower), ("EngineVersion", _completed)],
    "AWS::RDS::DBInstance": [("DBInstanceIdentifier", str.lower), ("EngineVersion", _completed)],
    "AWS::RDS::DBParameterGroup": _each(str.lower, "DBParameterGroupName", "Family"),
    "AWS::RDS::DBSubnetGroup": [("DBSubnetGroupName", str.lower)],
    "AWS::WAFv2::IPSet": [("Addresses", _sorted)],
}
