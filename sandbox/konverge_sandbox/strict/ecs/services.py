"""Services: what ECS accepts, and how it reads back."""

import time
from copy import deepcopy

from konverge.model.data import Json, dig, strings
from konverge_sandbox.strict.ecs.scheduler import DEPLOYED, REVISED, Scheduler
from konverge_sandbox.wire import AwsError

_MAX_TOKEN = 36
_FARGATE_PROVIDERS = ["FARGATE", "FARGATE_SPOT"]
_LATEST_PLATFORM = "1.4.0"
_BALANCING = "AWS::ElasticLoadBalancingV2::"
_DEFAULTS: Json = {
    "schedulingStrategy": "REPLICA",
    "deploymentController": {"type": "ECS"},
    "availabilityZoneRebalancing": "ENABLED",
    "propagateTags": "NONE",
    "enableECSManagedTags": False,
    "enableExecuteCommand": False,
    "healthCheckGracePeriodSeconds": 0,
    "desiredCount": 0,
    "runningCount": 0,
    "pendingCount": 0,
    "loadBalancers": [],
    "serviceRegistries": [],
    "placementConstraints": [],
    "placementStrategy": [],
    "deployments": [],
    "events": [],
    "Tasks": [],
    "Instances": {},
}
_DEPLOYMENT_DEFAULTS = {
    "deploymentCircuitBreaker": {"enable": False, "rollback": False},
    "maximumPercent": 200,
    "minimumHealthyPercent": 100,
    "strategy": "ROLLING",
    "bakeTimeInMinutes": 0,
}


class Ecs(Scheduler):
    def create_service(self, params: Json) -> Json:
        cluster, name = self._cluster(params), params["serviceName"]
        self._check_new(name, params)
        if len(params.get("clientToken", "")) > _MAX_TOKEN:
            raise self.invalid(f"clientToken can have at most {_MAX_TOKEN} characters")
        arn = self._service_arn(cluster, name)
        earlier = self._resources.get(arn, {"status": "INACTIVE"})
        if earlier["status"] == "DRAINING":
            raise self.invalid("Unable to Start a service that is still Draining.")
        if earlier["status"] == "ACTIVE":
            if "clientToken" in params and params["clientToken"] == earlier.get("clientToken"):
                return {"service": earlier}
            raise self.invalid("Creation of service was not idempotent.")
        self._check_creation(params)
        service = deepcopy(_DEFAULTS) | params | self._identity(cluster, params)
        self._resources[arn] = self._complete(service, params, cluster)
        self._deploy(service)
        self._schedule(service)
        return {"service": service}

    def update_service(self, params: Json) -> Json:
        service, force = self._service(params), params.get("forceNewDeployment")
        if service["status"] != "ACTIVE":
            raise AwsError("ServiceNotActiveException", "Service was not ACTIVE.")
        if "capacityProviderStrategy" in params and not force:
            raise self.invalid("When changing a capacity provider strategy, you must force a new deployment.")
        updated = self._complete(service | params, params, self._cluster(params))
        controller = updated["deploymentController"]["type"]
        if controller != "ECS" and (force or params.keys() & DEPLOYED):
            raise self.invalid(f"Unable to deploy on services with a {controller} deployment controller.")
        redeploys = (
            force or not service["deployments"] or any(updated.get(n) != service.get(n) for n in REVISED)
        )
        service.update(updated, deployments=service["deployments"] if controller == "ECS" else [])
        if redeploys:
            self._deploy(service)
        self._schedule(service)
        return {"service": service}

    def delete_service(self, params: Json) -> Json:
        service = self._service(params)
        if service["status"] == "ACTIVE":
            if service["desiredCount"] and not params.get("force"):
                raise self.invalid("The service cannot be stopped while it is scaled above 0.")
            service.update(status="DRAINING", desiredCount=0)
            self._schedule(service)
        return {"service": service}

    def describe_services(self, params: Json) -> Json:
        cluster = self._cluster(params)
        arns = [self._service_arn(cluster, name) for name in params["services"]]
        answer = self._described(
            "services", arns, 10, [] if "TAGS" in params.get("include", ()) else ["tags"]
        )
        for service in answer["services"]:
            service["currentServiceRevisions"] = [
                {"arn": each["arn"]} for each in service["deployments"][::-1]
            ]
        return answer

    def describe_service_revisions(self, params: Json) -> Json:
        return self._described("serviceRevisions", params["serviceRevisionArns"], 20, ())

    def list_services(self, params: Json) -> Json:
        arns = [service["serviceArn"] for service in self._services_in(self._cluster(params))]
        return self._listing("serviceArns", arns, {"maxResults": 10} | params)

    def list_tasks(self, params: Json) -> Json:
        cluster = self._cluster(params)
        arns = [
            self.arn(f"task/{cluster['clusterName']}/{task['id']}")
            for service in self._services_in(cluster)
            if params.get("serviceName") in (None, service["serviceName"])
            for task in service["Tasks"]
        ]
        return self._listing("taskArns", arns, params)

    def _service_arn(self, cluster: Json, name: str) -> str:
        return self._arn_of(f"service/{cluster['clusterName']}", name)

    def _service(self, params: Json) -> Json:
        arn = self._service_arn(self._cluster(params), params["service"])
        if arn not in self._resources:
            raise AwsError("ServiceNotFoundException", "Service not found.")
        return self._resources[arn]

    def _check_creation(self, params: Json) -> None:
        if ("taskDefinition" in params) == (dig(params, "deploymentController.type") == "EXTERNAL"):
            raise self.invalid("A task definition is needed, except under the EXTERNAL controller.")
        if "desiredCount" not in params and params.get("schedulingStrategy") != "DAEMON":
            raise self.invalid("DesiredCount is missing.")
        if "launchType" in params and params.get("capacityProviderStrategy"):
            raise self.invalid(
                "Specifying both a launch type and capacity provider strategy is not supported."
            )
        if "role" in params and ("networkConfiguration" in params or not params.get("loadBalancers")):
            raise self.invalid("A role is only for a service with a load balancer, outside awsvpc mode.")

    def _identity(self, cluster: Json, params: Json) -> Json:
        """What is settled at creation."""
        role = params.get("role", "aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS")
        default = cluster["defaultCapacityProviderStrategy"]
        placed = "launchType" in params or params.get("capacityProviderStrategy")
        return (
            {} if placed else {"capacityProviderStrategy": default} if default else {"launchType": "EC2"}
        ) | {
            "serviceArn": self._service_arn(cluster, params["serviceName"]),
            "clusterArn": cluster["clusterArn"],
            "roleArn": self._role_arn(role),
            "status": "ACTIVE",
            "createdAt": time.time(),
        }

    def _complete(self, service: Json, sent: Json, cluster: Json) -> Json:
        """Check what was sent, and put it into the form in which it reads back."""
        if "desiredCount" in sent and service["schedulingStrategy"] == "DAEMON":
            raise self.invalid("The daemon scheduling strategy does not support a desired count.")
        if "taskDefinition" in sent:
            definition = self._definition(sent["taskDefinition"], "TaskDefinition not found.")
            if definition["status"] != "ACTIVE":
                raise AwsError("ClientException", "TaskDefinition is inactive")
            service["taskDefinition"] = definition["taskDefinitionArn"]
        if strategy := sent.get("capacityProviderStrategy"):
            providers = cluster["capacityProviders"] + _FARGATE_PROVIDERS
            service.update(capacityProviderStrategy=self._strategy(strategy, providers), launchType=None)
        if vpc := dig(sent, "networkConfiguration.awsvpcConfiguration"):
            vpc |= (
                {"securityGroups": [], "assignPublicIp": "DISABLED"} | vpc | {"subnets": vpc["subnets"][::-1]}
            )
        for rule in sent.get("placementStrategy", ()):
            if rule.get("type") == "binpack":
                rule["field"] = rule.get("field", "").upper()
        for connector in sent.get("gatewayConnectors", ()):
            connector.setdefault("deregistrationDelay", {"timeoutSeconds": 300})
        for registry in sent.get("serviceRegistries", ()):
            service["Instances"][registry["registryArn"]] = self._instances_of(registry["registryArn"])
        if dig(sent, "serviceConnectConfiguration.enabled"):
            self._connect(sent["serviceConnectConfiguration"], cluster)
        if _on_fargate(service):
            service.setdefault("platformVersion", "LATEST")
            if (
                service["platformVersion"] == "LATEST"
                and service["deploymentController"]["type"] == "CODE_DEPLOY"
            ):
                service["platformVersion"] = _LATEST_PLATFORM
        for balancer in sent.get("loadBalancers", ()):
            self._check_target_group(balancer.get("targetGroupArn", ""), service)
        service["deploymentConfiguration"] = _DEPLOYMENT_DEFAULTS | service.get("deploymentConfiguration", {})
        if "taskDefinition" in service:
            self._check_fit(service, self._resources[service["taskDefinition"]])
        return service

    def _check_fit(self, service: Json, definition: Json) -> None:
        has_network = bool(dig(service, "networkConfiguration.awsvpcConfiguration"))
        if has_network != (definition.get("networkMode") == "awsvpc"):
            raise self.invalid(
                "Network Configuration must be provided for networkMode 'awsvpc', and only then."
            )
        if _on_fargate(service):
            if not (has_network and "cpu" in definition and "memory" in definition):
                raise self.invalid("Task definition does not support launch_type FARGATE.")
            if service["placementConstraints"] or service["placementStrategy"]:
                raise self.invalid("Placement is not supported with the FARGATE launch type.")
            if service["schedulingStrategy"] == "DAEMON":
                raise self.invalid("The DAEMON scheduling strategy is not supported with FARGATE.")
        elif dig(service, "networkConfiguration.awsvpcConfiguration.assignPublicIp") == "ENABLED":
            raise self.invalid("Assign public IP is not supported for this launch type.")
        if dig(service, "serviceConnectConfiguration.enabled") and "networkMode" not in definition:
            raise self.invalid("Service Connect needs a task definition that sets its network mode.")
        ports = {
            (container["name"], port.get("containerPort"))
            for container in definition["containerDefinitions"]
            for port in container["portMappings"]
        }
        for balancer in service["loadBalancers"]:
            if (balancer.get("containerName"), balancer.get("containerPort")) not in ports:
                raise self.invalid("The load balancer's container and port are not in the task definition.")

    def _check_target_group(self, arn: str, service: Json) -> None:
        """Only a target group that Cloud Control made is known. Any other is taken on trust."""
        groups, listeners, rules = (
            self.world.control.stores[self.account, self.region, f"{_BALANCING}{noun}"]
            for noun in ("TargetGroup", "Listener", "ListenerRule")
        )
        if arn not in groups:
            return
        if not any(text == arn for _, text in strings([*listeners.values(), *rules.values()])):
            raise self.invalid(
                f"The target group with targetGroupArn {arn} does not have an associated load balancer."
            )
        target_type = groups[arn].get("TargetType", "instance")
        if dig(service, "networkConfiguration.awsvpcConfiguration") and target_type != "ip":
            raise self.invalid(
                f"The target group {arn} has target type {target_type}, "
                "which is incompatible with the awsvpc network mode."
            )

    def _instances_of(self, registry: str) -> Json:
        try:
            instances: Json = self._cloud_map.get_service({"Id": registry})["Service"]["Instances"]
        except AwsError as error:
            raise self.invalid(f"The service registry {registry} was not found") from error
        return instances

    def _connect(self, configuration: Json, cluster: Json) -> None:
        """The namespace reads back as an ARN, and each alias with a name in it."""
        wanted = configuration.get("namespace") or dig(cluster, "serviceConnectDefaults.namespace")
        if not wanted:
            raise self.invalid("Service Connect needs a namespace, and the cluster has no default.")
        arn = configuration["namespace"] = self._namespace_arn(wanted)
        domain = self._cloud_map.get_namespace({"Id": arn})["Namespace"]["Name"]
        for endpoint in configuration.get("services", ()):
            name = endpoint.setdefault("discoveryName", endpoint["portName"])
            for alias in endpoint.get("clientAliases", ()):
                alias.setdefault("dnsName", f"{name}.{domain}")


def _on_fargate(service: Json) -> bool:
    providers = [item["capacityProvider"] for item in service.get("capacityProviderStrategy", ())]
    return service.get("launchType") == "FARGATE" or any(name in _FARGATE_PROVIDERS for name in providers)
