from konverge.model.data import dig
from tests.support.contract import Case
from tests.support.manifests import manifest, role

ROLE = "arn:aws:iam::123456789012:role/"
TARGET_GROUP = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/0123456789abcdef"
ON_FARGATE = {"launchType": "FARGATE", "networkConfiguration": {"subnetRefs": [{"id": "subnet-1"}]}}
BALANCED = [{"targetGroupArn": TARGET_GROUP, "containerName": "app", "containerPort": 80}]


def cluster(name="main", /, **spec):
    return manifest("ECSCluster", name, **{"clusterName": name} | spec)


def definition(name="web", /, image="app:1", container=None, **spec):
    app = {"name": "app", "image": image, "portMappings": [{"name": "http", "containerPort": 80}]}
    defaults = {
        "family": name,
        "cpu": "256",
        "memory": "512",
        "containerDefinitions": [app | (container or {})],
    }
    return manifest("ECSTaskDefinition", name, **defaults | spec)


def service(name="web", /, **spec):
    """A field given as None is left out."""
    defaults = {"serviceName": name, "clusterRef": {"name": "main"}, "taskDefinitionRef": {"name": "web"}}
    whole = defaults | {"desiredCount": 2} | ON_FARGATE | spec
    return manifest("ECSService", name, **{key: value for key, value in whole.items() if value is not None})


def namespace(name="mesh"):
    return manifest("CloudMapNamespace", name, name=name, type="HTTP")


def ecs(site):
    return site.client("ecs")


def shown(found):
    if found and found["status"] != "INACTIVE":
        return found | {"tags": {tag["key"]: tag["value"] for tag in found.get("tags", ())}}
    return None


def look_at_cluster(site, status=None):
    name = (status or {}).get("clusterName", "main")
    found = ecs(site).describe_clusters(clusters=[name], include=["TAGS", "SETTINGS", "CONFIGURATIONS"])
    return shown(next(iter(found["clusters"]), None))


def revisions(site, family="web"):
    arns = ecs(site).list_task_definitions(familyPrefix=family)["taskDefinitionArns"]
    return [int(arn.rpartition(":")[2]) for arn in arns]


def look_at_definition(site, status=None):
    """The newest, which is what a caller gets who names the family."""
    family = (status or {}).get("family", "web")
    if not revisions(site, family):
        return None
    found = ecs(site).describe_task_definition(taskDefinition=family, include=["TAGS"])
    return shown(found["taskDefinition"] | {"tags": found["tags"]})


def look_at_service(site, status=None):
    name = (status or {}).get("serviceName", "web")
    found = ecs(site).describe_services(cluster="main", services=[name], include=["TAGS"])
    return shown(next(iter(found["services"]), None))


def register(site, image="theirs", tags=None):
    """As a pipeline does."""
    return ecs(site).register_task_definition(
        family="web",
        networkMode="awsvpc",
        cpu="256",
        memory="512",
        containerDefinitions=[{"name": "app", "image": image}],
        tags=[{"key": key, "value": value} for key, value in (tags or {}).items()],
    )["taskDefinition"]


def foreign_service(site):
    network = {"awsvpcConfiguration": {"subnets": ["subnet-1"]}}
    return ecs(site).create_service(
        cluster="main", serviceName="web", taskDefinition="web", desiredCount=1, networkConfiguration=network
    )


def verbatim(values, within=lambda found: found):
    """Updates that read back at the same path."""

    def shows(path, value):
        return lambda found: dig(within(found), path) == value

    return {path: (value, shows(path, value)) for path, value in values.items()}


def ends(path, ending):
    return lambda found: (dig(found, path) or "").endswith(ending)


def deployed(found):
    return found["deployments"][0]


def was_sent(member):
    """For what DescribeServices leaves out."""
    return lambda found: any(member in params for params in found["updates"])


def look_with_updates(site, status):
    found = look_at_service(site, status)
    updates = [call.params for call in list(site.cloud.calls) if call.operation == "UpdateService"]
    return found and found | {"updates": updates, "revision": current_revision(site, found)}


def current_revision(site, found):
    arns = [each["arn"] for each in found["currentServiceRevisions"][-1:]]
    return (
        ecs(site).describe_service_revisions(serviceRevisionArns=arns)["serviceRevisions"][0] if arns else {}
    )


def insights(value):
    return lambda found: found["settings"] == [{"name": "containerInsights", "value": value}]


def cluster_case(variant, updates):
    return Case(
        kind="ECSCluster",
        variant=variant,
        needs=[namespace()],
        spec=cluster(capacityProviders=["FARGATE"])["spec"],
        look=look_at_cluster,
        updates=updates,
        frozen={"clusterName": "other"},
        tamper=lambda site, status: ecs(site).put_cluster_capacity_providers(
            cluster="main", capacityProviders=[], defaultCapacityProviderStrategy=[]
        ),
        intact=lambda found: found["capacityProviders"] == ["FARGATE"],
        destroy=lambda site, status: ecs(site).delete_cluster(cluster="main"),
        namesake=lambda site: ecs(site).create_cluster(clusterName="main"),
    )


def service_case(variant, spec, needs, updates, frozen):
    return Case(
        kind="ECSService",
        variant=variant,
        needs=[cluster(), *needs],
        spec=spec["spec"],
        look=look_with_updates,
        updates=updates,
        frozen=frozen,
        tamper=lambda site, status: ecs(site).update_service(cluster="main", service="web", desiredCount=7),
        intact=lambda found: found["desiredCount"] == 2,
        destroy=lambda site, status: ecs(site).delete_service(cluster="main", service="web", force=True),
        namesake=foreign_service,
    )


def prefixed(prefix, values):
    return {f"{prefix}.{path}": value for path, value in values.items()}


VPC = "networkConfiguration.awsvpcConfiguration"
CONNECT = "serviceConnectConfiguration"
DEPLOYMENT = {
    "maximumPercent": 150,
    "minimumHealthyPercent": 50,
    "deploymentCircuitBreaker.enable": True,
    "deploymentCircuitBreaker.rollback": True,
    "deploymentCircuitBreaker.resetOnHealthyTask": False,
    "deploymentCircuitBreaker.thresholdConfiguration.type": "COUNT",
    "deploymentCircuitBreaker.thresholdConfiguration.value": 5,
    "alarms": {"alarmNames": ["errors"], "enable": True, "rollback": True},
    "strategy": "LINEAR",
    "bakeTimeInMinutes": 5,
    "lifecycleHooks": [{"targetType": "PAUSE", "lifecycleStages": ["POST_SCALE_UP"]}],
    "linearConfiguration.stepPercent": 20,
    "linearConfiguration.stepBakeTimeInMinutes": 3,
    "canaryConfiguration.canaryPercent": 7.5,
    "canaryConfiguration.canaryBakeTimeInMinutes": 4,
    "earlySuccessCriteria.enable": True,
    "earlySuccessCriteria.healthyPercent": 90,
    "earlySuccessCriteria.sourceServiceRevisionCleanup": "DEFERRED",
}
IN_DEPLOYMENT = {
    "volumeConfigurations": [
        {"name": "data", "managedEBSVolume": {"roleArn": f"{ROLE}disks", "sizeInGiB": 5}}
    ],
    "vpcLatticeConfigurations": [{"roleArn": f"{ROLE}lattice", "targetGroupArn": "tg-1", "portName": "http"}],
    f"{CONNECT}.enabled": True,
    f"{CONNECT}.logConfiguration": {"logDriver": "awslogs", "options": {"awslogs-group": "proxy"}},
    f"{CONNECT}.accessLogConfiguration": {"format": "JSON"},
    f"{CONNECT}.containerConfigurations": [{"logLevel": "debug"}],
}

CASES = [
    cluster_case(
        "",
        {
            "containerInsights": (True, insights("enabled")),
            **verbatim(
                {
                    "configuration.executeCommandConfiguration": {"logging": "NONE"},
                    "configuration.managedStorageConfiguration": {"kmsKeyId": "alias/storage"},
                    "defaultCapacityProviderStrategy": [
                        {"capacityProvider": "FARGATE", "weight": 1, "base": 2}
                    ],
                }
            ),
            "capacityProviders": (
                ["FARGATE", "FARGATE_SPOT"],
                lambda found: len(found["capacityProviders"]) == 2,
            ),
            "serviceConnectDefaults.namespaceRef": (
                {"name": "mesh"},
                lambda found: "serviceConnectDefaults" in found,
            ),
        },
    ),
    cluster_case(
        "api",
        {
            "settings": ([{"name": "containerInsights", "value": "enhanced"}], insights("enhanced")),
            "serviceConnectDefaults.namespace": ("mesh", lambda found: "serviceConnectDefaults" in found),
        },
    ),
    Case(
        kind="ECSTaskDefinition",
        needs=[role("worker")],
        spec=definition()["spec"],
        look=look_at_definition,
        updates={
            "containerDefinitions": (
                [{"name": "app", "image": "app:2"}],
                lambda found: found["containerDefinitions"][0]["image"] == "app:2",
            ),
            "executionRoleRef": ({"name": "worker"}, ends("executionRoleArn", "/worker")),
            "taskRoleRef": ({"name": "worker"}, ends("taskRoleArn", "/worker")),
            "volumes": ([{"name": "data"}], lambda found: found["volumes"] == [{"name": "data", "host": {}}]),
            **verbatim(
                {
                    "executionRoleArn": f"{ROLE}execution",
                    "taskRoleArn": f"{ROLE}task",
                    "memory": "1024",
                    "cpu": "512",
                    "ephemeralStorage": {"sizeInGiB": 30},
                    "runtimePlatform": {"cpuArchitecture": "ARM64"},
                    "enableFaultInjection": True,
                    "trustedExecutionConfiguration": {"isolationMode": "ISOLATED_SANDBOX"},
                    "proxyConfiguration": {"containerName": "app"},
                    "requiresCompatibilities": ["EC2"],
                    "networkMode": "host",
                    "pidMode": "task",
                    "ipcMode": "none",
                    "placementConstraints": [{"type": "memberOf", "expression": "attribute:gpu exists"}],
                    "inferenceAccelerators": [{"deviceName": "one", "deviceType": "eia2.medium"}],
                }
            ),
        },
        frozen={"family": "other"},
        tamper=lambda site, status: register(site, tags=look_at_definition(site)["tags"]),
        intact=lambda found: found["containerDefinitions"][0]["image"] == "app:1",
        destroy=lambda site, status: ecs(site).deregister_task_definition(
            taskDefinition=status["taskDefinitionArn"]
        ),
        namesake=register,
    ),
    service_case(
        "EC2",
        service(
            launchType=None, serviceConnectConfiguration={"enabled": False, "namespaceRef": {"name": "mesh"}}
        ),
        [definition(), namespace(), namespace("second")],
        updates={
            "placementStrategy": (
                [{"type": "binpack", "field": "memory"}],
                lambda found: found["placementStrategy"] == [{"type": "binpack", "field": "MEMORY"}],
            ),
            **verbatim({"placementConstraints": [{"type": "distinctInstance"}]}),
            **verbatim(IN_DEPLOYMENT, within=deployed),
            f"{CONNECT}.services": (
                [{"portName": "http", "clientAliases": [{"port": 80}]}],
                lambda found: "http.mesh" in str(deployed(found)),
            ),
            f"{CONNECT}.namespaceRef": (
                {"name": "second"},
                lambda found: "http.second" in str(deployed(found)),
            ),
            f"{CONNECT}.namespace": ("mesh", lambda found: "http.mesh" in str(deployed(found))),
            "gatewayConnectors": (
                [{"portName": "http"}],
                lambda found: "gatewayConnectors" in found["revision"],
            ),
            "monitoring": (
                {"metricConfigurations": [{"metricNames": ["CPUUtilization"], "resolutionSeconds": 20}]},
                lambda found: "monitoring" in found["revision"],
            ),
            "triggers": ({"release": "2"}, was_sent("forceNewDeployment")),
        },
        frozen={
            "serviceName": "other",
            "clusterName": "other",
            "launchType": "FARGATE",
            "schedulingStrategy": "DAEMON",
            "role": "worker",
        },
    ),
    service_case(
        "FARGATE",
        service(
            launchType=None,
            capacityProviderStrategy=[{"capacityProvider": "FARGATE"}],
            deploymentConfiguration={
                "deploymentCircuitBreaker": {
                    "enable": False,
                    "rollback": False,
                    "thresholdConfiguration": {"type": "BOUNDED_PERCENT", "value": 50},
                }
            },
        ),
        [
            definition(),
            definition("next"),
            namespace(),
            manifest("CloudMapService", "web", name="web", namespaceRef={"name": "mesh"}),
        ],
        updates={
            "taskDefinitionRef": ({"name": "next"}, ends("taskDefinition", "/next:1")),
            "taskDefinitionArn": ("web:1", ends("taskDefinition", "/web:1")),
            "networkConfiguration.subnetRefs": (
                [{"id": "subnet-1"}, {"id": "subnet-2"}],
                lambda found: "subnet-2" in dig(found, f"{VPC}.subnets"),
            ),
            "networkConfiguration.securityGroupRefs": (
                [{"id": "sg-1"}],
                lambda found: dig(found, f"{VPC}.securityGroups") == ["sg-1"],
            ),
            "networkConfiguration.assignPublicIp": ("ENABLED", ends(f"{VPC}.assignPublicIp", "ENABLED")),
            "serviceRegistries": (
                [{"registryRef": {"name": "web"}}],
                lambda found: found["serviceRegistries"],
            ),
            **verbatim(prefixed("deploymentConfiguration", DEPLOYMENT)),
            **verbatim(
                {
                    "desiredCount": 3,
                    "capacityProviderStrategy": [
                        {"capacityProvider": "FARGATE_SPOT", "weight": 1, "base": 0}
                    ],
                    "platformVersion": "1.4.0",
                    "loadBalancers": BALANCED,
                    "availabilityZoneRebalancing": "DISABLED",
                    "healthCheckGracePeriodSeconds": 30,
                    "enableECSManagedTags": True,
                    "enableExecuteCommand": True,
                    "propagateTags": "SERVICE",
                    "deploymentController.type": "CODE_DEPLOY",
                }
            ),
        },
        frozen={"serviceName": "other"},
    ),
]
