"""What an ECSService's manifest may say, and how ECS spells the same."""

from typing import Annotated

from konverge.kinds.ec2.base import TO_GROUP, TO_SUBNET
from konverge.kinds.ecs.rollout import primary_of
from konverge.kinds.ecs.service_revision import UNREAD, connector_changes, monitoring_changes
from konverge.kinds.ecs.specs import CapacityStrategy, EcsName, NamespaceRef, marked, pruned, short, spec_of
from konverge.kinds.shapes import block_of
from konverge.model.data import Json, dig, present
from konverge.model.marks import (
    IMMUTABLE,
    UNDIFFED,
    UNORDERED,
    WHOLE,
    WRITE_ONLY,
    Differs,
    Means,
    Ref,
    Renews,
    Resets,
    between,
    one_of,
)
from konverge.model.spec import ArnRef, Block, IdRef, Name, Reference, RoleRef

Switch = Annotated[bool | None, Resets(False)]
Option = Annotated[bool | None, UNDIFFED]
_NO_ALARMS = {"alarmNames": [], "enable": False, "rollback": False}


def _any_order(alarms: Json) -> Json:
    return alarms | {"alarmNames": sorted(alarms.get("alarmNames", ()))}


def _any_case(strategy: list[Json]) -> list[Json]:
    """ECS reports the fields `cpu` and `memory` in capitals, and `host` is `instanceId`."""
    same = {"CPU": "cpu", "MEMORY": "memory", "host": "instanceId"}
    return [rule | {"field": same.get(rule.get("field", ""), rule.get("field"))} for rule in strategy]


class ClusterRef(Reference):
    clusterName: Name | None = None


class NetworkConfiguration(Block):
    subnetRefs: Annotated[list[IdRef], UNORDERED, TO_SUBNET, Resets([])]
    securityGroupRefs: Annotated[list[IdRef] | None, UNORDERED, TO_GROUP, Resets([])] = None
    assignPublicIp: Annotated[str | None, one_of("ENABLED", "DISABLED"), Resets("DISABLED")] = None


_Registry = block_of(
    "ecs",
    "ServiceRegistry",
    registryRef=marked(ArnRef, Ref("CloudMapService", "arn", into="registryArn")),
)
_CircuitBreaker = block_of(
    "ecs",
    "DeploymentCircuitBreaker",
    enable=Annotated[bool, Resets(False)],
    rollback=Annotated[bool, Resets(False)],
    resetOnHealthyTask=Annotated[bool | None, Resets(True)],
)
_DeploymentConfiguration = block_of(
    "ecs",
    "DeploymentConfiguration",
    deploymentCircuitBreaker=_CircuitBreaker | None,
    alarms=marked("DeploymentAlarms", WHOLE, Means(_any_order), Resets(_NO_ALARMS)),
    strategy=marked("DeploymentStrategy", Resets("ROLLING")),
    lifecycleHooks=marked("DeploymentLifecycleHookList", Resets([])),
)
_DeploymentController = block_of(
    "ecs",
    "DeploymentController",
    type=Annotated[str, one_of("ECS", "CODE_DEPLOY", "EXTERNAL"), Resets("ECS")],
)
_ServiceConnect = block_of(
    "ecs",
    "ServiceConnectConfiguration",
    enabled=Annotated[bool, Resets(False)],
    namespace=Annotated[Name | None, Resets(None)],
    namespaceRef=NamespaceRef,
    services=marked("ServiceConnectServiceList", Resets([])),
    logConfiguration=marked("LogConfiguration", WHOLE, Means(pruned), Resets(None)),
    accessLogConfiguration=marked("ServiceConnectAccessLogConfiguration", WHOLE, Resets(None)),
    containerConfigurations=marked("ServiceConnectContainerConfigurations", Resets([])),
)

ServiceSpec = spec_of(
    "CreateServiceRequest",
    without=("cluster", "taskDefinition", "clientToken"),
    serviceName=EcsName,
    clusterName=Annotated[Name | None, IMMUTABLE, Means(short)],
    clusterRef=marked(ClusterRef, UNDIFFED, Ref("ECSCluster", "clusterArn", into="clusterName")),
    taskDefinitionArn=Annotated[Name | None, Means(short), Renews("taskDefinitionArn")],
    taskDefinitionRef=marked(ArnRef, Ref("ECSTaskDefinition", "taskDefinitionArn", into="taskDefinitionArn")),
    desiredCount=Annotated[int | None, between(0)],
    launchType=marked("LaunchType", IMMUTABLE),
    schedulingStrategy=marked("SchedulingStrategy", IMMUTABLE, Resets("REPLICA")),
    role=Annotated[Name | None, IMMUTABLE, Means(short)],
    roleRef=marked(RoleRef, UNDIFFED, Ref("IAMRole", "arn", into="role")),
    capacityProviderStrategy=CapacityStrategy,
    platformVersion=Annotated[Name | None, Resets("LATEST")],
    deploymentConfiguration=_DeploymentConfiguration | None,
    deploymentController=_DeploymentController | None,
    networkConfiguration=NetworkConfiguration | None,
    loadBalancers=marked("LoadBalancers", UNORDERED, Resets([])),
    serviceRegistries=Annotated[list[_Registry] | None, UNORDERED, Resets([])],  # type: ignore[valid-type]
    serviceConnectConfiguration=_ServiceConnect | None,
    placementConstraints=marked("PlacementConstraints", UNORDERED, Resets([])),
    placementStrategy=marked("PlacementStrategies", Means(_any_case), Resets([])),
    volumeConfigurations=marked("ServiceVolumeConfigurations", Resets([])),
    vpcLatticeConfigurations=marked("VpcLatticeConfigurations", UNORDERED, Resets([])),
    healthCheckGracePeriodSeconds=Annotated[int | None, between(0), Resets(0)],
    enableECSManagedTags=Switch,
    enableExecuteCommand=Switch,
    propagateTags=marked("PropagateTags", Resets("NONE")),
    gatewayConnectors=marked(
        "GatewayConnectorList", Differs(connector_changes, takes_context=True), Resets([])
    ),
    monitoring=marked(
        "MonitoringConfiguration",
        WHOLE,
        Differs(monitoring_changes, takes_context=True),
        Resets({"metricConfigurations": []}),
    ),
    # konverge's own options.
    triggers=Annotated[dict[str, str] | None, WRITE_ONLY, Resets(None)],
    forceNewDeployment=Option,
    forceDelete=Option,
)

_USUAL_DEPLOYMENT = {"maximumPercent": 200, "minimumHealthyPercent": 100, "bakeTimeInMinutes": 0}
OPTIONS = ("triggers", "forceNewDeployment", "forceDelete")
_API_NAMES = {"clusterName": "cluster", "taskDefinitionArn": "taskDefinition"}
_VPC_NAMES = {
    "subnetRefs": "subnets",
    "securityGroupRefs": "securityGroups",
    "assignPublicIp": "assignPublicIp",
}
ONLY_IN_DEPLOYMENT = ("serviceConnectConfiguration", "volumeConfigurations", "vpcLatticeConfigurations")
# Only a deployment changes these, so ECS refuses them where another controller does the deploying.
DEPLOYED = (
    "taskDefinitionArn",
    "networkConfiguration",
    "platformVersion",
    "loadBalancers",
    "serviceRegistries",
    *ONLY_IN_DEPLOYMENT,
)


def fields_in(service: Json) -> Json:
    """From ECS's description."""
    primary, vpc = primary_of(service), dig(service, "networkConfiguration.awsvpcConfiguration") or {}
    return {
        **{name: service[name] for name in ServiceSpec.model_fields if name in service and name != "tags"},
        **{name: primary[name] for name in ONLY_IN_DEPLOYMENT if name in primary},
        **({UNREAD: True} if UNREAD in service else {}),
        "clusterName": service["clusterArn"],
        "taskDefinitionArn": service.get("taskDefinition"),
        "role": service.get("roleArn"),
        "networkConfiguration": {ours: vpc[theirs] for ours, theirs in _VPC_NAMES.items() if theirs in vpc},
    }


def as_request(fields: Json) -> Json:
    """Each field is whole. One that is empty clears what the service has."""
    request = {_API_NAMES.get(name, name): value for name, value in fields.items() if name not in OPTIONS}
    if network := fields.get("networkConfiguration"):
        vpc = pruned({_VPC_NAMES[name]: value for name, value in network.items()})
        request["networkConfiguration"] = {"awsvpcConfiguration": vpc} if "subnets" in vpc else {}
    if connect := fields.get("serviceConnectConfiguration"):
        request["serviceConnectConfiguration"] = (
            pruned(connect) if connect.get("enabled") else {"enabled": False}
        )
    if deployment := fields.get("deploymentConfiguration"):
        request["deploymentConfiguration"] = present(**deployment)
    return request


def exported(fields: Json) -> Json:
    """Live fields as a manifest may spell them, without the usual values."""
    deployment = fields.get("deploymentConfiguration", {})
    chosen = {name: value for name, value in deployment.items() if _USUAL_DEPLOYMENT.get(name) != value}
    spec = fields | {"deploymentConfiguration": chosen}
    if "/aws-service-role/" in (fields["role"] or ""):
        del spec["role"]
    if fields.get("schedulingStrategy") == "DAEMON":
        del spec["desiredCount"]
    spec = {name: pruned(value) for name, value in spec.items() if name != UNREAD}
    if "alarms" in deployment:
        # Their list of names is required, even when it is empty.
        spec["deploymentConfiguration"]["alarms"] = {"alarmNames": []} | deployment["alarms"]
    return spec
