"""What ECS's kinds share: tags, errors, and values that read back in another spelling."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from konverge.aws.errors import ignoring, retrying
from konverge.aws.paging import listed
from konverge.kinds.native import NativeKind, pass_role
from konverge.model.data import Json, Tags, canonical, dig, digest, plant, strings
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
    return {
        path: {"sent": value, "reads": _reading(_without_others(answered, path, value), value)}
        for path, value in values.items()
        if HIDDEN not in canonical(value)
    }


def as_sent(fields: Json, remembered: Json) -> Json:
    """Live fields, with each that is still what ECS made of our value spelt as we sent it."""
    respelt = deepcopy(fields)
    for path, spelling in remembered.items():
        sent = spelling["sent"]
        forms = dig(fields, path), _without_others(fields, path, sent)
        if any(_reading(form, sent) == spelling["reads"] for form in forms):
            plant(respelt, path, sent)
    return respelt


def _without_others(fields: Json, path: str, sent: Any) -> Any:
    """What is adopted may have more than we sent, such as a hook's details. No digest may cover that text."""
    actual, known = dig(fields, path), {text for _, text in strings(sent)}
    return hiding(actual, set(free_text(path, Shape(()), actual, lambda _, text: text not in known)))


def _reading(actual: Any, sent: Any) -> str:
    return digest(guarded(fitted(actual, sent), sent) if OPENING in canonical(sent) else actual)


class EcsKind(NativeKind):
    def tag(self, aws: Aws, live: Live, put: Tags, drop: Sequence[str]) -> None:
        arn = live.outputs[self.id_output]
        with writing(aws) as ecs:
            if drop:
                ecs.untag_resource(resourceArn=arn, tagKeys=list(drop))
            if put:
                ecs.tag_resource(resourceArn=arn, tags=to_tags(put))
