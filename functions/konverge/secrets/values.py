"""Secrets Manager and SSM, reached with the resource's own provider."""

import json
import re
from collections.abc import Callable, Container
from typing import Any

from konverge.aws.paging import listed
from konverge.aws.tags import from_pairs
from konverge.model.clients import Aws
from konverge.model.data import Tags, strings
from konverge.model.errors import Retryable, Terminal
from konverge.model.ownership import is_of_another_namespace
from konverge.model.secret import OPENING, REFERENCE, STAND_IN, Secret, Sensitive, each_text, pinned
from konverge.model.text import inserter

# Neither can reveal a value.
READS = ("secretsmanager:DescribeSecret", "ssm:DescribeParameters")
REVEALS = ("secretsmanager:GetSecretValue", "ssm:GetParameter", "ssm:ListTagsForResource")
_CURRENT, _PENDING = "AWSCURRENT", "AWSPENDING"
_LAG_SECONDS = 60


class Versions:
    """Each secret is asked about once."""

    def __init__(self, aws: Aws) -> None:
        self._aws = aws
        self._known: dict[tuple[bool, str], dict[str, str]] = {}

    def pin(self, data: Any) -> Any:
        return pinned(data, lambda found: found[2] or self._version(_secret(found)))

    def rotating(self, data: Any) -> set[str]:
        """The references in `data`, once it has been pinned, whose secret is about to get a new value."""
        references = (it for _, text in strings(data) for it in REFERENCE.finditer(text) if not it[2])
        return {it[1] for it in references if self._has_pending_version(_secret(it))}

    def _has_pending_version(self, secret: Secret) -> bool:
        stages = self._known.get((secret.in_ssm, secret.id), {})
        return not secret.version and stages.get(_PENDING) not in (None, stages.get(_CURRENT))

    def _version(self, secret: Secret) -> str:
        if secret.version:
            return secret.version
        if (secret.in_ssm, secret.id) not in self._known:
            self._known[secret.in_ssm, secret.id] = self._by_stage(secret)
        if version := self._known[secret.in_ssm, secret.id].get(secret.stage or _CURRENT):
            return version
        if secret.in_ssm:
            raise Retryable(f"SSM has no parameter {secret.id}", _LAG_SECONDS)
        raise Retryable(f"{secret.id} has no {secret.stage or _CURRENT} version", _LAG_SECONDS)

    def _by_stage(self, secret: Secret) -> dict[str, str]:
        home = _home(self._aws, secret)
        if secret.in_ssm:
            named = [{"Key": "Name", "Option": "Equals", "Values": [secret.id]}]
            found = listed(home.client("ssm"), "describe_parameters", "Parameters", ParameterFilters=named)
            return {_CURRENT: str(first["Version"])} if (first := next(found, None)) else {}
        described = home.client("secretsmanager").describe_secret(SecretId=secret.id)
        versions = described.get("VersionIdsToStages", {})
        return {stage: version for version, stages in versions.items() for stage in stages}


class Revealed:
    """The values behind the references in `own`. Any other, such as one read from AWS, stays text."""

    def __init__(self, aws: Aws, own: Any, tenant: str | None, from_status: Callable[[str], str]) -> None:
        """`from_status` gives the value of a secret status field, by its stand-in's name."""
        references = {found[0]: found for _, text in strings(own) for found in REFERENCE.finditer(text)}
        names = {text: found[1] for text in references if (found := STAND_IN.fullmatch(text))}
        secrets = {text: _secret(found) for text, found in references.items() if text not in names}
        for secret in secrets.values():
            if tenant and is_of_another_namespace(_tags(aws, secret), tenant):
                raise Terminal(f"The secret {secret.id} belongs to another namespace. Use one of your own")
        self._values = {text: _value(aws, secret) for text, secret in secrets.items()}
        self._values |= {text: from_status(name) for text, name in names.items()}

    def into(self, data: Any) -> Any:
        return each_text(data, self._filled) if self._values else data

    def _filled(self, text: str) -> str:
        if OPENING not in text:
            return text
        fit = inserter(text)
        filled = REFERENCE.sub(lambda found: fit(self._values.get(found[0], found[0])), text)
        return Sensitive.of(filled, stand_in=text.stand_in if isinstance(text, Sensitive) else text)


def references_in(data: Any) -> set[str]:
    return {found[0] for _, text in strings(data) for found in REFERENCE.finditer(text)}


def without_references(text: str, references: Container[str]) -> str:
    return REFERENCE.sub(lambda found: "" if found[0] in references else found[0], text)


def _home(aws: Aws, secret: Secret) -> Aws:
    """An ARN may name another region."""
    region = secret.id.split(":")[3] if secret.id.startswith("arn:") else None
    return aws.in_region(region) if region else aws


def _tags(aws: Aws, secret: Secret) -> Tags:
    home = _home(aws, secret)
    if secret.in_ssm:
        answer = home.client("ssm").list_tags_for_resource(ResourceType="Parameter", ResourceId=secret.id)
        return from_pairs(answer["TagList"])
    return from_pairs(home.client("secretsmanager").describe_secret(SecretId=secret.id).get("Tags", ()))


def _secret(reference: re.Match[str]) -> Secret:
    try:
        return Secret.of(reference)
    except ValueError as error:
        raise Terminal(f"{reference[0]} is not a secret reference: {error}") from None


def _value(aws: Aws, secret: Secret) -> str:
    home = _home(aws, secret)
    if secret.in_ssm:
        name = f"{secret.id}:{secret.version}"
        return str(home.client("ssm").get_parameter(Name=name, WithDecryption=True)["Parameter"]["Value"])
    assert secret.version, "a reference is pinned before it is revealed"
    answer = home.client("secretsmanager").get_secret_value(SecretId=secret.id, VersionId=secret.version)
    text: Any = answer.get("SecretString")
    try:
        value = json.loads(text)[secret.key] if secret.key else text
    except (ValueError, LookupError, TypeError):
        value = None
    if value is None:
        raise Terminal(
            f"The secret {secret.id} has no {f'JSON key {secret.key}' if secret.key else 'text value'}"
        )
    return value if isinstance(value, str) else json.dumps(value)
