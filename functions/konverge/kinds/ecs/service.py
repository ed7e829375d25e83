"""ECSService."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache, partial

from konverge.aws.errors import ignoring
from konverge.aws.paging import chunks, listed
from konverge.diff.three_way import declared, same
from konverge.kinds.ecs import base, rollout
from konverge.kinds.ecs.base import PASS_ROLE, READ_NAMESPACE, TAGGING, EcsKind, tags_in, to_tags, writing
from konverge.kinds.ecs.service_revision import ONLY_IN_REVISION, add_revised_fields
from konverge.kinds.ecs.service_spec import DEPLOYED, OPTIONS, ServiceSpec, as_request, exported, fields_in
from konverge.kinds.ecs.specs import includes, short
from konverge.kinds.ecs.task_definition import active_revision
from konverge.kinds.listing import Found, Listing, read_each, separately
from konverge.kinds.native import actions, link_role
from konverge.model.data import Json, canonical, dig, digest, grouped, plant
from konverge.model.delta import Change, Delta
from konverge.model.errors import Terminal
from konverge.model.kind import Aws, Finding, Live, Probe, Target, Traits, Verdict, WriteResult
from konverge.model.secret import OPENING
from konverge.model.text import some
from konverge.secrets.credentials import in_words

_SERVICES_PER_CALL = 10
_PAGES = {"PageSize": 100}
_TOKEN_LENGTH = 36
_DEFINITION = "taskDefinitionArn"
_NAMESPACE = "serviceConnectConfiguration.namespace"
_COUNT = "desiredCount"
_COUNTS = (_COUNT, "runningCount", "pendingCount")
# In the memo: the count that a deletion scaled down from, and the one that the manifest had.
_FORMER_COUNT, _DECLARED_COUNT = "countBeforeDeletion", "countDeclared"
# ECS resolves names in these, and fills in defaults that depend on the cluster or the namespace.
_RESPELT = (
    "platformVersion",
    "deploymentConfiguration.lifecycleHooks",
    _NAMESPACE,
    "serviceConnectConfiguration.services",
    "serviceConnectConfiguration.accessLogConfiguration",
    "volumeConfigurations",
)


class Service(EcsKind):
    name = "ECSService"
    spec = ServiceSpec
    outputs = ("serviceArn", "serviceName", "status", "taskDefinitionArn", *_COUNTS)
    traits = Traits(volatile_outputs=_COUNTS, altered_by_delete=(_COUNT,), inherited=(_COUNT,))
    reads = actions("ecs", "DescribeServices", "DescribeServiceRevisions", "DescribeTaskDefinition")
    writes = (
        *TAGGING,
        *actions("ecs", "CreateService", "UpdateService", "DeleteService"),
        READ_NAMESPACE,
        PASS_ROLE,
        link_role("ecs"),
    )

    def check(self, spec: Json) -> Iterable[Finding]:
        if not spec.keys() & {"clusterName", "clusterRef"}:
            yield Finding((), "names no cluster", "add clusterRef or clusterName")
        if not spec.keys() & {_DEFINITION, "taskDefinitionRef"} and rollout.controller_of(spec) != "EXTERNAL":
            yield Finding((), "names no task definition", "add taskDefinitionRef or taskDefinitionArn")
        if _COUNT in spec and _is_daemon(spec):
            message = "left out: a DAEMON service runs one task on each instance"
            yield Finding((_COUNT,), message, "remove it", warning=True, drop=True)
        if "launchType" in spec and spec.get("capacityProviderStrategy"):
            message = "AWS takes this or capacityProviderStrategy"
            yield Finding(("launchType",), message, "keep one of the two", warning=True)

    def desired(self, fields: Json) -> Json:
        fields.pop("forceDelete", None)
        if dig(fields, "serviceConnectConfiguration.enabled") is False:
            fields["serviceConnectConfiguration"] = {"enabled": False}
        return fields

    def aws_name(self, fields: Json) -> str:
        cluster = fields.get("clusterName") or fields.get("clusterRef")
        return f"{short(str(cluster))}/{fields['serviceName']}"

    def judge(self, change: Change, live: Live) -> Verdict:
        """Under another controller, ECS reports the version that LATEST stood for at the last deployment."""
        is_latest = (change.path, change.new) == ("platformVersion", "LATEST")
        if is_latest and rollout.controller_of(live.raw) != "ECS":
            return Verdict(same=True)
        return super().judge(change, live)

    def carryover(self, outputs: Json, applied: Json, memo: Json) -> Json:
        """The larger count, since the step before may have scaled it down, or have been refused."""
        counts = [each for each in (memo.get(_FORMER_COUNT), outputs.get(_COUNT)) if each is not None]
        return {_FORMER_COUNT: max(counts), _DECLARED_COUNT: applied.get(_COUNT)} if counts else {}

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        """An ARN or `cluster/name`. A name alone is looked for in the manifest's cluster."""
        name = wanted.partition("/")[2] if wanted.startswith("arn:") else wanted
        cluster = probe.name.partition("/")[0] if probe.name else "default"
        return super().lookup(aws, probe, name if "/" in name else f"{cluster}/{name}")

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        found, newest = _described(aws, [(p.identifier, p) for p in probes]), cache(partial(_resolved, aws))
        return {
            p.identifier: _to_live(raw, p.memo, newest) for p in probes if (raw := found.get(p.identifier))
        }

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        for raw in _described(aws, [(probe.name, probe) for probe in probes if probe.name]).values():
            # Someone else's that is on its way out is no conflict. ECS refuses the name until it has gone.
            if raw["status"] != "DRAINING" or any(probe.marks(tags_in(raw)) for probe in probes):
                yield _to_live(raw, {}, partial(_resolved, aws))

    def survey(self, aws: Aws) -> Listing:
        def describe(live: Live) -> Iterator[Found]:
            if not live.busy:
                spec = exported(live.fields)
                yield Found(live, live.identifier, spec, live.identifier, ignore=_changed_by_others(spec))

        def within(cluster: str) -> Listing:
            arns = listed(
                aws.client("ecs"), "list_services", "serviceArns", cluster=cluster, PaginationConfig=_PAGES
            )
            return read_each(self, aws, (f"{short(cluster)}/{short(arn)}" for arn in arns), describe)

        return separately(base.cluster_arns(aws), short, within)

    def create(self, aws: Aws, target: Target) -> WriteResult:
        request = as_request(target.fields)
        if not _is_daemon(request):
            request[_COUNT] = _first_count(target)
        if rollout.controller_of(request) == "EXTERNAL":
            request.pop("taskDefinition", None)
        with writing(aws) as ecs:
            answer = ecs.create_service(
                **request, tags=to_tags(target.tags), clientToken=target.token[:_TOKEN_LENGTH]
            )
        made = dict(answer["service"])
        return WriteResult(identifier=_name_of(made), memo=_memo(target, target.fields, made, {}))

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        # ECS takes a block whole, so the members that did not change are sent as it has them.
        whole, service = delta.over(self._sendable(live.fields, target.fields)), live.raw
        differing = delta.alone().keys()
        if target.taking_over:
            # No memo tells what ECS made of the manifest's values.
            met = {path for path, change in delta.changes.items() if _is_met(aws, change)}
            delta = delta.without(met.__contains__)
        changed = {name: whole[name] for name in delta.alone() if name not in OPTIONS}
        respelt = {name: whole[name] for name in differing - changed.keys()}
        changed |= _count_to_restore(target, live)
        running = short(service.get("taskDefinition", ""))
        if _DEFINITION in changed and _resolved(aws, changed[_DEFINITION]) == running:
            del changed[_DEFINITION]
        if (controller := rollout.controller_of(whole)) == "ECS":
            force = _needs_deployment(target, live, delta, changed)
        else:
            changed, force = _outside_deployments(changed, delta, controller), False
        if changed or force:
            with writing(aws) as ecs:
                request: Json = as_request(changed) | ({"forceNewDeployment": True} if force else {})
                service = dict(ecs.update_service(**_address(live), **request)["service"])
        return WriteResult(memo=_memo(target, respelt | changed, service, live.raw["memo"]))

    def _sendable(self, live: Json, wanted: Json) -> Json:
        """The live fields, with the defaults that ECS leaves out and the secrets that the memo hides."""
        fields = deepcopy(live)
        for path, value in declared(self, wanted).items():
            is_default = dig(live, path) is None and same(self.leaves[path], value, None)
            if is_default or (path in _RESPELT and OPENING in canonical(dig(live, path))):
                plant(fields, path, value)
        return fields

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        service, force = live.raw, bool(target.fields.get("forceDelete"))
        with writing(aws) as ecs:
            if not (force or _is_daemon(service)):
                if service[_COUNT]:
                    ecs.update_service(**_address(live), desiredCount=0)
                    return WriteResult(waiting="Scaling it to zero first")
                if left := service["runningCount"] + service["pendingCount"]:
                    return WriteResult(waiting=f"Waiting for its tasks to stop: {left} to go")
            ecs.delete_service(**_address(live), force=force)
        return WriteResult()


def _is_daemon(service: Json) -> bool:
    return service.get("schedulingStrategy") == "DAEMON"


def _name_of(service: Json) -> str:
    return f"{short(service['clusterArn'])}/{service['serviceName']}"


def _address(live: Live) -> Json:
    return {"cluster": live.raw["clusterArn"], "service": live.raw["serviceName"]}


def _described(aws: Aws, probes: Sequence[tuple[str, Probe]]) -> dict[str, Json]:
    """By `cluster/name`. A revision costs a call, so it is read only where its fields are compared."""
    found = dict(_existing(aws, (name for name, _ in probes)))
    revised = {name for name, probe in probes if not probe.paths.isdisjoint(ONLY_IN_REVISION)}
    add_revised_fields(aws, (raw for name, raw in found.items() if name in revised))
    return found


def _existing(aws: Aws, names: Iterable[str]) -> Iterator[tuple[str, Json]]:
    """By `cluster/name`."""
    parts = (name.partition("/") for name in dict.fromkeys(names))
    by_cluster = grouped((cluster, service) for cluster, _, service in parts)
    for cluster, services in by_cluster.items():
        with ignoring("ClusterNotFoundException"):
            for chunk in chunks(services, _SERVICES_PER_CALL):
                answer = aws.client("ecs").describe_services(
                    cluster=cluster, services=chunk, include=["TAGS"]
                )
                yield from ((_name_of(raw), raw) for raw in base.described(answer, "services"))


def _resolved(aws: Aws, definition: str) -> str | None:
    """As `family:revision`. A family alone means its newest active revision."""
    if ":" in short(definition):
        return short(definition)
    newest = active_revision(aws, definition)
    return short(newest["taskDefinitionArn"]) if newest else None


def _memo(target: Target, sent: Json, service: Json, earlier: Json) -> Json:
    respelt = [path for path in _RESPELT if path.partition(".")[0] in sent]
    return {
        "deployment": rollout.followed(service),
        "fields": _own_fields_digest(target),
        "definition": target.fields.get(_DEFINITION),
        "revision": short(service.get("taskDefinition", "")),
        "spellings": earlier.get("spellings", {}) | base.spellings(respelt, sent, fields_in(service)),
    }


def _to_live(raw: Json, memo: Json, resolve: Callable[[str], str | None]) -> Live:
    fields, running = base.as_sent(fields_in(raw), memo.get("spellings", {})), raw.get("taskDefinition", "")
    # With no memo, as after an unanswered create, whatever it is deploying counts as ours.
    ours = memo.get("deployment") or rollout.followed(raw)
    meant = resolve(memo["definition"]) if memo.get("definition") else None
    failure = rollout.rejection(raw, ours)
    if meant == short(running):
        fields[_DEFINITION] = memo["definition"]
    return Live(
        identifier=_name_of(raw),
        name=_name_of(raw),
        fields=fields,
        tags=tags_in(raw),
        outputs={name: raw.get(name) for name in Service.outputs} | {_DEFINITION: running},
        fingerprint=str(raw["createdAt"].timestamp()),
        busy="DRAINING" if raw["status"] == "DRAINING" else None,
        broken=rollout.breakage(raw),
        pending=None if failure else rollout.progress(raw, ours),
        # A newer revision of a family that the service follows is a new try.
        rejected=failure if meant in (None, memo.get("revision")) else None,
        # This counts only once the deletion is called off.
        update_at=0 if _FORMER_COUNT in memo else None,
        raw=raw | {"memo": memo},
    )


def _own_fields_digest(target: Target) -> str:
    """Without the fields that others move, such as an autoscaler's count."""
    return digest({name: value for name, value in target.fields.items() if name not in target.ignored})


def _owns_count(target: Target) -> bool:
    return _COUNT in target.fields and _COUNT not in target.ignored


def _first_count(target: Target) -> int:
    """A count that is not edited may be a declared scaler's. If it is not, an update follows."""
    own: int = target.fields.get(_COUNT, 0)
    is_edited = _owns_count(target) and own != target.carryover.get(_DECLARED_COUNT)
    return own if is_edited else int(target.carryover.get(_FORMER_COUNT, own))


def _count_to_restore(target: Target, live: Live) -> Json:
    """After a deletion is called off, a count that the manifest does not own goes back to what it was."""
    count = live.raw["memo"].get(_FORMER_COUNT)
    is_settled = _owns_count(target) or _is_daemon(live.raw) or live.raw[_COUNT]
    return {_COUNT: count} if count and not is_settled else {}


def _is_met(aws: Aws, change: Change) -> bool:
    """Whether a service with no known history has this value already, so that nothing need be deployed."""
    if change.path == _NAMESPACE:
        return base.is_namespace_named(aws, change.old, change.new)
    return change.path in _RESPELT and includes(change.old, change.new)


def _needs_deployment(target: Target, live: Live, delta: Delta, changed: Json) -> bool:
    """Whether to force one, where ECS would start none by itself."""
    last, now = live.raw["memo"].get("fields"), _own_fields_digest(target)
    edited = last != now if last else bool(changed)
    return bool(
        # A retry. After an edit that goes back to what ECS restored, there is nothing to deploy.
        # A digest that the scrub has blanked cannot tell the two apart.
        (live.rejected and last in (now, ""))
        # Only an edit starts a failed deployment again. A repair or an adoption does not.
        or (live.broken and edited)
        or "capacityProviderStrategy" in changed
        or ("triggers" in delta and delta.changes["triggers"].new)
        or (changed and target.fields.get("forceNewDeployment"))
    )


def _outside_deployments(changed: Json, delta: Delta, controller: str) -> Json:
    """What can be sent under another controller. Once that is nothing, the rest is reported."""
    sendable = {name: value for name, value in changed.items() if name not in DEPLOYED}
    if changed and not sendable:
        held = [
            in_words(change) for path, change in delta.changes.items() if path.partition(".")[0] in changed
        ]
        raise Terminal(
            f"Under the {controller} controller, only a deployment can change {some(held)}. "
            "Deploy it there, or leave the field to that with the annotation konverge/ignore"
        )
    return sendable


def _changed_by_others(service: Json) -> tuple[str, ...]:
    """An autoscaler may set the count, and another controller's next deployment sets what it deploys."""
    deployed = () if rollout.controller_of(service) == "ECS" else DEPLOYED
    return tuple(name for name in (_COUNT, *deployed) if service.get(name) not in (None, [], {}))
