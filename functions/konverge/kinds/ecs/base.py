"""What ECS's kinds share: tags, errors, and values that read back in another spelling."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from konverge.aws.errors import ignoring, retrying
from konverge.aws.paging import listed
from konverge.kinds.native import NativeKind, pass_role
from konverge.model.data import Json, Tags, canonical, children, dig, digest, plant, strings
from konverge.model.errors import Retryable
from konverge.model.kind import Aws, Live
from konverge.model.secret import HIDDEN, OPENING, concealed
from konverge.model.spec import Shape
from konverge.secrets.free_text import free_text, hiding
from konverge.secrets.masking import fitted, guarded

if TYPE_CHECKING:
    from types_boto3_ecs import ECSClient
    from types_boto3_ecs.type_defs import TagTypeDef

TAGGING = ("ecs:TagResource", "ecs:UntagResource")
READ_NAMESPACE = "servicediscovery:GetNamespace"
PASS_ROLE = pass_role("ecs", "ecs-tasks")

# Refusals that pass by themselves, and how many seconds that may take.
_PASSING = {
    "still draining": 3600,
    "updateinprogress": 900,
    "not idempotent": 120,
    "was not active": 600,
    "deployments are active": 1200,
    # A capacity provider stays in use until the tasks that it placed have gone.
    "resourceinuse": 600,
    # IAM is slow to show a new role or policy to other services.
    "unable to assume": 120,
    "role is not valid": 120,
    "role being passed has the proper permissions": 240,
    # The listener that ties a target group to its load balancer may wait for that, and for a certificate.
    "does not have an associated load balancer": 1800,
}


@contextmanager
def writing(aws: Aws) -> Iterator["ECSClient"]:
    """An ECS client. Most refusals share two codes, so only the message tells if one will pass."""
    with retrying(_PASSING):
        yield aws.client("ecs")


def is_namespace_named(aws: Aws, arn: str | None, name: str | None) -> bool:
    """Whether Cloud Map's namespace has this name. ECS takes the name, and reports the ARN."""
    if not (arn and name) or not arn.startswith("arn:") or name.startswith("arn:"):
        return False
    with ignoring("NamespaceNotFound"):
        return bool(aws.client("servicediscovery").get_namespace(Id=arn)["Namespace"]["Name"] == name)
    return False


def check_failures(answer: Mapping[str, Any]) -> None:
    """Only a MISSING failure means absent."""
    for failure in answer.get("failures", ()):
        if failure.get("reason") != "MISSING":
            raise Retryable(f"ECS could not describe {failure.get('arn')}: {failure.get('reason')}")


def described(answer: Mapping[str, Any], key: str) -> list[Json]:
    """Those that exist. A deleted one stays describable."""
    check_failures(answer)
    return [raw for raw in answer[key] if raw["status"] != "INACTIVE"]


def cluster_arns(aws: Aws) -> Iterator[str]:
    return listed(aws.client("ecs"), "list_clusters", "clusterArns")


def to_tags(tags: Tags) -> list["TagTypeDef"]:
    return [{"key": key, "value": value} for key, value in tags.items()]


def tags_in(raw: Json) -> Tags:
    return {tag["key"]: tag.get("value", "") for tag in raw.get("tags", ())}


def spellings(paths: Iterable[str], sent: Json, answered: Json) -> Json:
    """For a memo: what was sent at each path, and what ECS made of it, such as an ARN for a name."""
    values = {path: concealed(dig(sent, path)) for path in paths}
    return {path: {"sent": value, "reads": _reading(answered, path, value)} for path, value in values.items()}


def as_sent(fields: Json, remembered: Json) -> Json:
    """Live fields, with each that is still what ECS made of our value spelt as we sent it."""
    respelt = deepcopy(fields)
    for path, spelling in remembered.items():
        if _reading(fields, path, spelling["sent"]) == spelling["reads"]:
            plant(respelt, path, _filled(spelling["sent"], dig(fields, path)))
    return respelt


def _filled(sent: Any, actual: Any) -> Any:
    """A memo leaves out the text that we only passed on, so that is taken from ECS."""
    members = dict(children(actual))
    if isinstance(sent, dict):
        return {name: _filled(value, members.get(name)) for name, value in sent.items()}
    if isinstance(sent, list):
        return [_filled(item, members.get(index)) for index, item in enumerate(sent)]
    return actual if sent == HIDDEN else sent


def _reading(fields: Json, path: str, sent: Any) -> str:
    """No digest may cover others' text: what we passed on, or what an adopted service has besides."""
    actual, known = dig(fields, path), {text for _, text in strings(sent)}
    if OPENING in canonical(sent):
        return digest(guarded(fitted(actual, sent), sent))
    passed_on = {text for _, text in strings(_filled(sent, actual))} - known
    besides = free_text(path, Shape(()), actual, lambda _, text: text not in known)
    return digest(hiding(actual, passed_on.union(besides)))


class EcsKind(NativeKind):
    def tag(self, aws: Aws, live: Live, put: Tags, drop: Sequence[str]) -> None:
        arn = live.outputs[self.id_output]
        with writing(aws) as ecs:
            if drop:
                ecs.untag_resource(resourceArn=arn, tagKeys=list(drop))
            if put:
                ecs.tag_resource(resourceArn=arn, tags=to_tags(put))
