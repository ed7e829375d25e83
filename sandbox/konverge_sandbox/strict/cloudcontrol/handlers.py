"""What single types' handlers do beyond storing a model, as users of real accounts have reported it."""

import json
from collections.abc import Callable, Iterator
from secrets import token_urlsafe
from uuid import uuid4

from konverge.model.data import Json, dig
from konverge_sandbox.strict.cloudcontrol.bridges.secrets import Secret
from konverge_sandbox.strict.cloudcontrol.paths import Path, holders, is_within, values_at
from konverge_sandbox.strict.cloudcontrol.requests import Failed
from konverge_sandbox.strict.cloudcontrol.schema import ResourceType
from konverge_sandbox.strict.service import Service

_RESTORE_SOURCES = {
    *("DBSnapshotIdentifier", "SourceDBInstanceIdentifier", "SourceDbiResourceId"),
    *("SourceDBInstanceAutomatedBackupsArn", "RestoreTime", "UseLatestRestorableTime"),
}
# Write-only values that an update loses unless it carries them.
_LOST_IF_OMITTED = {"AWS::ECS::Service": ("VolumeConfigurations", "ServiceConnectConfiguration")}
# Write-only parts that are one value, so that sending any of them replaces them all.
_ONE_VALUE = {"AWS::Lambda::Function": "Code"}
_REFUSALS: dict[str, tuple[Callable[[Json], object], str]] = {
    "AWS::CloudFront::Distribution": (
        lambda model: all(
            dig(model, f"DistributionConfig.ViewerCertificate.{name}")
            for name in ("CloudFrontDefaultCertificate", "SslSupportMethod")
        ),
        "SslSupportMethod needs IamCertificateId or AcmCertificateArn",
    ),
    "AWS::Glue::Job": (
        lambda model: "MaxCapacity" in model and model.keys() & {"WorkerType", "AllocatedCapacity"},
        "Do not set Max Capacity together with Worker Type or Allocated Capacity",
    ),
    "AWS::GuardDuty::Detector": (
        lambda model: model.get("DataSources") and model.get("Features"),
        "DataSources and Features cannot be provided in the same request",
    ),
    "AWS::Lambda::EventSourceMapping": (
        lambda model: dig(model, "DestinationConfig.OnFailure") == {},
        "The Destination field is required",
    ),
    "AWS::OpenSearchService::Domain": (
        lambda model: dig(model, "AdvancedOptions.override_main_response_version"),
        "Unrecognized advanced option 'override_main_response_version'",
    ),
    "AWS::VpcLattice::Rule": (
        lambda model: dig(model, "Match.HttpMatch.HeaderMatches") == [],
        "headerMatches must have at least one member",
    ),
}


def with_flaws(kind: ResourceType, model: Json) -> Json:
    """Adds to a read the parts that the type's own update refuses."""
    match kind.name.removeprefix("AWS::"):
        case "WAFv2::WebACL" | "WAFv2::RuleGroup" | "WAFv2::IPSet" | "WAFv2::RegexPatternSet":
            model.setdefault("Description", "")
        case "Lambda::EventInvokeConfig":
            model["DestinationConfig"] = {"OnSuccess": {}, "OnFailure": {}} | model.get(
                "DestinationConfig", {}
            )
        case "Lambda::EventSourceMapping" if "StartingPosition" in model:
            model.setdefault("DestinationConfig", {}).setdefault("OnFailure", {})
        case "Glue::Job" if "WorkerType" in model:
            model.setdefault("MaxCapacity", model.get("NumberOfWorkers", 1))
        case "CloudFront::Distribution" if "DistributionConfig" in model:
            default = {"CloudFrontDefaultCertificate": True, "SslSupportMethod": "vip"}
            model["DistributionConfig"].setdefault("ViewerCertificate", default)
    return model


def expand_scaling_target(model: Json) -> None:
    """A scaling policy's read spells out what the write-only id of its target stands for."""
    parts = str(model.get("ScalingTargetId")).split("|")
    if len(parts) == 3:
        model |= zip(("ResourceId", "ScalableDimension", "ServiceNamespace"), parts, strict=True)


def check_update(kind: ResourceType, patched: Json) -> None:
    """The handler compares with the read, so every write-only value in `patched` looks new to it."""
    if kind.name == "AWS::RDS::DBInstance" and patched.keys() & _RESTORE_SOURCES:
        raise Failed("NotUpdatable", "Resource is immutable")
    if (refusal := _REFUSALS.get(kind.name)) and refusal[0](patched):
        raise Failed("InvalidRequest", refusal[1])


def keep_omitted(kind: ResourceType, before: Json, after: Json) -> None:
    """A write-only value that a patch leaves out is no change, so the service keeps it."""
    lost = list(_LOST_IF_OMITTED.get(kind.name, ()))
    if (whole := _ONE_VALUE.get(kind.name)) and after.get(whole):
        lost.append(whole)
    omitted = [
        path
        for path in kind.write_only
        if path[0] not in lost
        and not any(other != path and is_within(path, other) for other in kind.write_only)
    ]
    for path in omitted:
        for old, new in _same_holders(before, after, path, omitted):
            if path[-1] in old:
                new.setdefault(path[-1], old[path[-1]])


def _same_holders(before: Json, after: Json, path: Path, hidden: list[Path]) -> Iterator[tuple[Json, Json]]:
    """Among the items of a list, those that read the same."""
    olds, news = list(holders(before, path)), list(holders(after, path))
    names = {each[-1] for each in hidden}
    for new in news:
        for old in olds:
            alike = all(old.get(key) == new.get(key) for key in (old.keys() | new.keys()) - names)
            if alike or len(olds) == len(news) == 1:
                yield old, new
                break


def manage_master_secret(home: Service, kind: ResourceType, model: Json, deleted: bool = False) -> None:
    """RDS keeps a managed master password in a secret for as long as the database asks for one."""
    if kind.name not in ("AWS::RDS::DBInstance", "AWS::RDS::DBCluster"):
        return
    secrets, arns = Secret(home), values_at(model, ("MasterUserSecret", "SecretArn"))
    wanted = model.get("ManageMasterUserPassword") and not deleted
    if wanted and not arns:
        login = {"username": model.get("MasterUsername"), "password": token_urlsafe(21)}
        name = f"rds!{'db' if kind.noun == 'DBInstance' else 'cluster'}-{uuid4()}"
        arn = secrets.create({"Name": name, "SecretString": json.dumps(login)})
        model.setdefault("MasterUserSecret", {})["SecretArn"] = arn
    elif arns and not wanted:
        if secrets.read(arns[0]):
            secrets.delete(arns[0])
        del model["MasterUserSecret"]["SecretArn"]
