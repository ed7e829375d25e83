"""What ECS does after it has answered: deployments, tasks, and their instances in Cloud Map."""

import time
from copy import deepcopy
from functools import partial
from secrets import randbelow, token_hex

from konverge.model.data import Json, dig
from konverge_sandbox.strict.ecs.clusters import Clusters
from konverge_sandbox.strict.ecs.definitions import Definitions

BROKEN_TAG = "broken"
"""A task never starts if one of its images has a tag that ends in this."""
DEPLOYED = (
    "taskDefinition",
    "networkConfiguration",
    "platformVersion",
    "loadBalancers",
    "serviceRegistries",
    "serviceConnectConfiguration",
    "volumeConfigurations",
    "vpcLatticeConfigurations",
)
"""Only ECS's own controller can change these."""
REVISED = (*DEPLOYED, "gatewayConnectors", "monitoring")
"""A change to one of these starts a deployment with a new service revision, and a rollback undoes it."""
_MAX_EVENTS = 100


class Scheduler(Clusters, Definitions):
    def _deploy(self, service: Json) -> None:
        """Only ECS's own controller has deployments."""
        if service["deploymentController"]["type"] == "ECS":
            now, identifier = time.time(), f"ecs-svc/{randbelow(10**19):019}"
            deployment = {name: deepcopy(service.get(name)) for name in REVISED}
            deployment |= {"id": identifier, "createdAt": now, "runningCount": 0, "pendingCount": 0}
            prefix = service["serviceArn"].replace(":service/", ":service-revision/")
            arn = deployment["arn"] = identifier.replace("ecs-svc", prefix)
            self._resources[arn] = deployment | {"serviceRevisionArn": arn, "status": "ACTIVE"}
            service["deployments"].insert(0, deployment)
            _promote(service, deployment, f"ECS deployment {identifier} in progress.")

    def _schedule(self, service: Json) -> None:
        """A later write puts the work off, so that each gets its full second."""
        turn = service["Turn"] = object()
        self.world.timeline.later(lambda: self._converge(service) if service["Turn"] is turn else None)

    def _converge(self, service: Json) -> None:
        primary = next(iter(service["deployments"]), None)
        if service["desiredCount"] and self._cannot_start(service):
            if primary:
                self._fail(service, primary)
            return
        self._run(service, primary["id"] if primary else "", service["desiredCount"])
        if primary and primary["rolloutState"] != "FAILED":
            _set_state(primary, "COMPLETED", f"ECS deployment {primary['id']} completed.")
            primary.update(desiredCount=service["desiredCount"], runningCount=service["runningCount"])
            service.update(deployments=[primary], LastCompleted=primary)
            _tell(service, "has reached a steady state.")
        if service["status"] == "DRAINING":
            self.world.timeline.later(lambda: service.update(status="INACTIVE", tags=[]))

    def _cannot_start(self, service: Json) -> bool:
        definition = self._resources.get(service.get("taskDefinition", ""))
        return not definition or any(
            c["image"].endswith(BROKEN_TAG) for c in definition["containerDefinitions"]
        )

    def _fail(self, service: Json, deployment: Json) -> None:
        """Without the circuit breaker it tries for ever."""
        _tell(service, "is unable to consistently start tasks successfully.")
        breaker = dig(service, "deploymentConfiguration.deploymentCircuitBreaker")
        if not breaker["enable"] or deployment["rolloutState"] != "IN_PROGRESS":
            return
        _set_state(deployment, "FAILED", "ECS deployment circuit breaker: tasks failed to start.")
        _tell(service, f"(deployment {deployment['id']}) deployment failed: tasks failed to start.")
        earlier = service.get("LastCompleted")
        if breaker["rollback"] and earlier and earlier is not deployment:
            _tell(service, f"rolling back to deployment {earlier['id']}.")
            _promote(service, earlier, f"ECS deployment circuit breaker: rolling back to {earlier['id']}.")
            service.update({name: deepcopy(earlier[name]) for name in REVISED})
            self._schedule(service)

    def _run(self, service: Json, deployment: str, count: int) -> None:
        """A task's instances stay in Cloud Map for a moment after it has stopped."""
        kept = [task for task in service["Tasks"] if task["deployment"] == deployment][:count]
        for task in service["Tasks"]:
            for instances in () if task in kept else task["registries"]:
                self.world.timeline.later(partial(instances.pop, task["id"], None))
        started = [self._start_task(service, deployment) for _ in range(count - len(kept))]
        service.update(Tasks=kept + started, runningCount=count)

    def _start_task(self, service: Json, deployment: str) -> Json:
        identifier = token_hex(16)
        attributes = {"ECS_SERVICE_NAME": service["serviceName"], "AWS_INSTANCE_IPV4": "10.0.0.10"}
        registries = [service["Instances"][each["registryArn"]] for each in service["serviceRegistries"]]
        for instances in registries:
            instances[identifier] = {"Id": identifier, "Attributes": attributes}
        return {"id": identifier, "deployment": deployment, "registries": registries}


def _promote(service: Json, deployment: Json, reason: str) -> None:
    others = [each for each in service["deployments"] if each is not deployment]
    for other in others:
        other["status"] = "ACTIVE"
    deployment.update(status="PRIMARY", desiredCount=service["desiredCount"])
    _set_state(deployment, "IN_PROGRESS", reason)
    service["deployments"] = [deployment, *others]


def _set_state(deployment: Json, state: str, reason: str) -> None:
    deployment.update(rolloutState=state, rolloutStateReason=reason, updatedAt=time.time())


def _tell(service: Json, news: str) -> None:
    event = {
        "id": token_hex(16),
        "createdAt": time.time(),
        "message": f"(service {service['serviceName']}) {news}",
    }
    service["events"] = [event, *service["events"]][:_MAX_EVENTS]
