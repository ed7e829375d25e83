"""BatchComputeEnvironment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from konverge.aws.errors import retrying
from konverge.aws.paging import listed
from konverge.kinds.batch import environment_spec
from konverge.kinds.batch.base import PASS_ROLE, TAGGING, SwitchedKind, invalidity, just_changed, writing
from konverge.kinds.batch.environment_spec import API_NAMES, DEFAULT_STRATEGY, EC2, is_best_fit, is_linked
from konverge.kinds.batch.holders import queues_listing, read_ahead, tasks_in
from konverge.kinds.batch.naming import base_name, prefix_of, prefixed_name, successor_name
from konverge.kinds.native import actions, link_role
from konverge.kinds.shapes import respell_enums
from konverge.model.abilities import Disrupts
from konverge.model.data import Json, dig, plant, present
from konverge.model.delta import Change, Delta
from konverge.model.errors import Conflict, Retryable
from konverge.model.kind import Aws, Finding, Grant, Live, Probe, Target, Verdict, WriteResult
from konverge.model.text import some

# With these, the order of instanceTypes is a preference.
_RANKING_STRATEGIES = ("BEST_FIT_PROGRESSIVE_ORDERED", "SPOT_CAPACITY_OPTIMIZED_PRIORITIZED")
# Changing any other EC2 resource is an infrastructure update.
_SCALING = ("minvCpus", "maxvCpus", "scalingPolicy.minScaleDownDelayMinutes")
_LATEST_IMAGE = "updateToLatestImageVersion"
_MAXIMUM = "computeResources.maxvCpus"
_PROVIDER = "computeResources.managedInstancesProvider"
_OWN_ROLE = "arn:*:iam::*:role/*AWSServiceRoleForBatch"
_OWN_ACCESS_POLICIES = "arn:*:eks::aws:cluster-access-policy/AWSBatch*"


class ComputeEnvironment(SwitchedKind, Disrupts):
    name = "BatchComputeEnvironment"
    spec = environment_spec.ComputeEnvironmentSpec
    outputs = ("computeEnvironmentArn", "computeEnvironmentName", "ecsClusterArn", "status", "statusReason")
    listing = ("describe_compute_environments", "computeEnvironments")
    reads = ("batch:DescribeComputeEnvironments", "batch:DescribeJobQueues", "ecs:DescribeClusters")
    writes = (
        *TAGGING,
        *actions("batch", "CreateComputeEnvironment", "UpdateComputeEnvironment", "DeleteComputeEnvironment"),
        "batch:SetCapacityTags",
        # With the caller's permissions, Batch reads a launch template and gives itself access to EKS.
        "ec2:DescribeLaunchTemplateVersions",
        *actions("eks", "DescribeCluster", "DescribeAccessEntry"),
        *actions("eks", "ListAssociatedAccessPolicies", "DeleteAccessEntry"),
        Grant(("eks:CreateAccessEntry",), {"ArnLike": {"eks:principalArn": _OWN_ROLE}}),
        Grant(("eks:AssociateAccessPolicy",), {"ArnLike": {"eks:policyArn": _OWN_ACCESS_POLICIES}}),
        PASS_ROLE,
        link_role("batch"),
    )

    def check(self, spec: Json) -> Iterable[Finding]:
        return environment_spec.findings(spec)

    def desired(self, fields: Json) -> Json:
        resources = super().desired(fields).get("computeResources", {})
        _sort_instance_types(resources)
        if resources.get("type") in EC2:
            # Recorded even when unset, so that turning it on differs from having lost the record.
            resources.setdefault(_LATEST_IMAGE, False)
        return fields

    def aws_name(self, fields: Json) -> str | None:
        return base_name(fields["name"]) if "name" in fields else None

    def judge(self, change: Change, live: Live) -> Verdict:
        if (verdict := super().judge(change, live)).frozen:
            return verdict
        if change.path == "serviceRole" and is_linked(change.old) != is_linked(change.new):
            why = "AWS cannot switch between Batch's service-linked role and a role of your own"
            return Verdict(frozen=why)
        if change.path == "computeResources.type" and not (change.old in EC2 and change.new in EC2):
            return Verdict(frozen="AWS changes the type only between EC2 and SPOT")
        if _replaces_instances(change, live):
            return Verdict(frozen=_bars_infrastructure_update(change, live))
        return verdict

    def disruption(self, live: Live, delta: Delta) -> str | None:
        if not _is_infrastructure_update(delta, live):
            return None
        # A new updatePolicy goes in the same request.
        return f"It replaces the instances, and {_fate_of_jobs(delta.over(live.fields))}"

    def coexists(self, target: Target, live: Live) -> bool:
        return True

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        found = super().read(aws, probes)
        read_ahead(aws, (found[p.identifier] for p in probes if p.leaving and p.identifier in found))
        return found

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        """A suffix hides the name, but a region holds at most 50, so one call lists them all."""
        return self._all(aws)

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        if exact := super().lookup(aws, probe, wanted):
            return exact
        successors = [live for live in self._all(aws) if live.name == wanted]
        if len(successors) > 1:
            raise Conflict(f"{wanted} may be {some(live.identifier for live in successors)}. Give the ARN")
        return next(iter(successors), None)

    def fields_in(self, raw: Json) -> Json:
        resources = raw.get("computeResources", {})
        spelt = resources | present(**{ours: resources.get(theirs) for ours, theirs in API_NAMES.items()})
        for image in spelt.get("ec2Configuration", ()):
            image.pop("batchImageStatus", None)
        name = raw["computeEnvironmentName"]
        whole = raw | {"name": base_name(name), "namePrefix": prefix_of(name), "computeResources": spelt}
        fields: Json = {}
        for path in self.leaves:
            if (value := dig(whole, path)) is not None:
                plant(fields, path, value)
        respell_enums(self.spec, fields)
        _sort_instance_types(fields.get("computeResources", {}))
        return fields

    def to_live(self, raw: Json) -> Live:
        live = super().to_live(raw)
        if live.busy == "UPDATING" and dig(live.fields, "computeResources.type") in EC2:
            return replace(live, busy=f"UPDATING. If it replaces instances, {_fate_of_jobs(raw)}")
        return live

    def exported(self, fields: Json) -> Json:
        resources = {name: held for name, held in fields.get("computeResources", {}).items() if held != []}
        return fields | {"namePrefix": None, "computeResources": resources}

    def create(self, aws: Aws, target: Target) -> WriteResult:
        request = _as_request(target.fields, without=("name", "namePrefix", "updatePolicy"))
        if dig(request, "computeResources.type") in EC2:
            # The API calls it optional, and refuses an EC2 environment without it.
            request["computeResources"].setdefault("minvCpus", 0)
        request.get("computeResources", {}).pop(_LATEST_IMAGE, None)
        with writing(aws) as batch:
            made = batch.create_compute_environment(
                computeEnvironmentName=self._new_name(aws, target), tags=dict(target.tags), **request
            )
        return WriteResult(identifier=made["computeEnvironmentArn"], memo=just_changed())

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        in_use = dig(live.raw, "computeResources.desiredvCpus") or 0
        if _MAXIMUM not in delta or delta.changes[_MAXIMUM].new >= in_use:
            self._send_changes(aws, target, live, delta)
            return WriteResult()
        # Batch refuses a maximum below the vCPUs in use, so it is lowered in steps as jobs end.
        maximum, rest = delta.changes[_MAXIMUM], delta.without(_MAXIMUM.__eq__)
        step = {_MAXIMUM: replace(maximum, new=in_use)} if in_use < maximum.old else {}
        self._send_changes(aws, target, live, replace(rest, changes=rest.changes | step))
        waiting = (
            f"Lowering maxvCpus to {maximum.new} as jobs end: {in_use} vCPUs are in use. "
            "If waiting jobs keep them busy, set state: DISABLED for a while"
        )
        return WriteResult(waiting=None if rest.changes else waiting)

    def revalidation(self, live: Live) -> Json:
        role = live.fields.get("serviceRole")
        return super().revalidation(live) | ({} if is_linked(role) else {"serviceRole": role})

    def _send_changes(self, aws: Aws, target: Target, live: Live, delta: Delta) -> None:
        changed = _whole_where_needed(delta, live)
        resources = changed.pop("computeResources", {})
        resources.pop(_LATEST_IMAGE, None)
        if _is_infrastructure_update(delta, live):
            # Batch does not keep the flag: it counts for the update that carries it.
            if dig(target.fields, f"computeResources.{_LATEST_IMAGE}"):
                resources[_LATEST_IMAGE] = True
            _spell_out_removals(resources, live)
        if request := _as_request(changed | present(computeResources=resources or None)):
            # Batch may have scaled up since the read.
            with retrying({"desiredvcpus": 300}):
                self.send_update(aws, live, request)

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        """It stays enabled, and keeps its nodes, while a queue lists it, so that its jobs still run."""
        if (live.fields["state"] != "DISABLED" or _on_eks(live)) and (held := _held_by_queues(aws, live)):
            return held
        return super().delete(aws, target, live)

    def delete_disabled(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        """Disabling lets running jobs go on. Deleting would end them or, on Fargate, turn it INVALID."""
        if _on_eks(live) and dig(live.raw, "computeResources.minvCpus"):
            self.send_update(aws, live, {"computeResources": {"minvCpus": 0}})
            return WriteResult(waiting="Letting it scale down")
        if work := _work_left(aws, live):
            name = live.raw["computeEnvironmentName"]
            return _held_by_queues(aws, live) or WriteResult(
                waiting=f"Draining {name}, which still has {work}. To stop waiting, terminate its jobs"
            )
        try:
            with writing(aws) as batch:
                batch.delete_compute_environment(computeEnvironment=live.identifier)
        except Retryable:
            # Batch refuses while a queue lists it, and for a while after, without saying which.
            if held := _held_by_queues(aws, live):
                return held
            raise
        if not live.broken:
            return WriteResult()
        # A deletion that Batch cannot finish comes back as INVALID, and is tried again from here.
        role = live.fields.get("serviceRole", environment_spec.LINKED_ROLE)
        return WriteResult(
            waiting=f"If the deletion does not finish, restore the role {role} and its policies, "
            f"which Batch needs to clean up. {invalidity(live.raw)}"
        )

    def send_update(self, aws: Aws, live: Live, request: Json) -> None:
        with writing(aws) as batch:
            batch.update_compute_environment(computeEnvironment=live.identifier, **request)

    def _all(self, aws: Aws) -> list[Live]:
        return self.existing(listed(aws.client("batch"), *self.listing))

    def _new_name(self, aws: Aws, target: Target) -> str:
        if "namePrefix" in target.fields:
            return prefixed_name(target.fields["namePrefix"], target.token)
        name: str = target.fields["name"]
        if target.replacing and any(live.name == base_name(name) for live in self._all(aws)):
            return successor_name(name, target.token)
        return name


def _sort_instance_types(resources: Json) -> None:
    if "instanceTypes" in resources and resources.get("allocationStrategy") not in _RANKING_STRATEGIES:
        resources["instanceTypes"] = sorted(set(resources["instanceTypes"]))


def _on_eks(live: Live) -> bool:
    return "eksConfiguration" in live.raw


def _replaces_instances(change: Change, live: Live) -> bool:
    block, _, field = change.path.partition(".")
    if block != "computeResources" or dig(live.fields, "computeResources.type") not in EC2:
        return False
    if field == _LATEST_IMAGE:
        return change.old is False and change.new is True
    return field not in _SCALING


def _is_infrastructure_update(delta: Delta, live: Live) -> bool:
    return any(_replaces_instances(change, live) for change in delta.changes.values())


def _bars_infrastructure_update(change: Change, live: Live) -> str | None:
    if change.path == "computeResources.allocationStrategy" and change.new == DEFAULT_STRATEGY:
        return f"AWS takes {DEFAULT_STRATEGY} only at creation"
    conditions = {
        "a service role other than Batch's service-linked one": not is_linked(live.fields.get("serviceRole")),
        f"the {DEFAULT_STRATEGY} allocation strategy": is_best_fit(live.fields["computeResources"]),
    }
    bars = " and ".join(condition for condition, holds in conditions.items() if holds)
    return f"AWS cannot update the infrastructure of an environment that has {bars}" if bars else None


def _fate_of_jobs(environment: Json) -> str:
    policy = present(**environment.get("updatePolicy") or {})
    if policy.get("terminateJobsOnUpdate"):
        return "running jobs are terminated (see updatePolicy)"
    minutes = policy.get("jobExecutionTimeoutMinutes", environment_spec.DEFAULT_GRACE_MINUTES)
    return f"running jobs get {minutes} minutes to finish (see updatePolicy)"


def _as_request(fields: Json, without: Sequence[str] = ()) -> Json:
    request = {name: value for name, value in fields.items() if name not in without}
    if resources := fields.get("computeResources"):
        request["computeResources"] = {API_NAMES.get(name, name): value for name, value in resources.items()}
    return request


def _whole_where_needed(delta: Delta, live: Live) -> Json:
    """The changes alone, apart from the objects that Batch does not merge."""
    changed, merged = delta.alone(), delta.over(live.fields)
    for path in ("updatePolicy", _PROVIDER):
        if dig(changed, path):
            plant(changed, path, dig(merged, path))
    for fixed in ("capacityOptionType", "fipsEnabled"):
        (dig(changed, f"{_PROVIDER}.instanceLaunchTemplate") or {}).pop(fixed, None)
    return changed


def _spell_out_removals(resources: Json, live: Live) -> None:
    """To Batch, what is left out of an update is unchanged."""
    if resources.get("ec2Configuration") == []:
        resources["ec2Configuration"] = environment_spec.DEFAULT_IMAGES["EKS" if _on_eks(live) else "ECS"]
    if template := resources.get("launchTemplate"):
        unset = {"version": environment_spec.DEFAULT_VERSION, "overrides": []}
        resources["launchTemplate"] = unset | template
    elif template is not None:
        resources["launchTemplate"] = {"launchTemplateId": ""}


def _held_by_queues(aws: Aws, environment: Live) -> WriteResult | None:
    names, advice = some(queues_listing(aws, environment)), "Take it out of them, or delete them"
    return WriteResult(waiting=f"Job queues still list it: {names}. {advice}") if names else None


def _work_left(aws: Aws, live: Live) -> str | None:
    """On EKS, only idle nodes go."""
    if _on_eks(live):
        vcpus = dig(live.raw, "computeResources.desiredvCpus")
        return f"{vcpus} vCPU{'s' if vcpus > 1 else ''} in use" if vcpus else None
    tasks = tasks_in(aws, live)
    return f"{tasks} running task{'s' if tasks > 1 else ''}" if tasks else None
