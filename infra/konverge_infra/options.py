"""What the person who deploys konverge may choose."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel

from konverge.kinds.cloudcontrol.catalog import type_names
from konverge.kinds.cloudcontrol.grants import checked_entry, enabled_types, is_third_party
from konverge.model.enabled_types import DEFAULT, EVERY_SERVICE, ONLY_BY_NAME, service_of
from konverge.model.marks import closest
from konverge.model.ownership import MAX_TAGS, is_reserved
from konverge.model.settings import (
    DEFAULT_DEPLOYMENT,
    DEFAULT_GRACE_SECONDS,
    DEFAULT_HISTORY_DAYS,
    DEFAULT_REMOVAL_LIMIT,
    DEFAULT_SWEEP_MINUTES,
)
from konverge.model.spec import must_match
from konverge_infra.names import PREFIX, bus_name

CONTEXT_PREFIX = "konverge:"
_written = partial(must_match, flags=re.ASCII)
_MAX_TAGS_BYTES = 2000
# The settings have 4 KB, in a function's environment and in the SSM parameter. Generated names take the rest.
_MAX_CHOSEN_BYTES = 2470
_RETENTION_DAYS = (
    *(1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180),
    *(365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653),
)


def _retention(days: int) -> int:
    if days not in _RETENTION_DAYS:
        raise ValueError(f"CloudWatch Logs takes only {', '.join(map(str, _RETENTION_DAYS))}")
    return days


def _pairs(value: object) -> object:
    if not isinstance(value, str):
        return value
    pairs = [pair.partition("=") for pair in value.split(",") if pair.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise ValueError("write key=value, with commas between tags")
    return {key.strip(): text.strip() for key, _, text in pairs}


def _tags(tags: dict[str, str]) -> dict[str, str]:
    for key, value in tags.items():
        if is_reserved(key):
            raise ValueError(f"the prefix {key.partition(':')[0]}: is reserved; rename the tag")
        # What every service accepts, since they go on every resource.
        if not (re.fullmatch(r"[\w .:/=+@-]{1,128}", key) and re.fullmatch(r"[\w .:/=+@-]{0,256}", value)):
            raise ValueError(
                f"in the tag {key!r}, use letters, digits, spaces or _.:/=+-@, "
                "1 to 128 for the key and up to 256 for the value"
            )
    if len(tags) > MAX_TAGS or len(json.dumps(tags)) > _MAX_TAGS_BYTES:
        raise ValueError(f"use at most {MAX_TAGS} tags, of {_MAX_TAGS_BYTES} bytes in all")
    return tags


def _spellings(entries: tuple[str, ...]) -> Iterator[Sequence[str]]:
    """Ever shorter ways to tell the functions what is enabled. None leaves a type out.

    Where one says more than was chosen, the roles still have only the chosen types' permissions.
    """
    yield entries
    enabled, known = enabled_types(entries), {service_of(name) for name in type_names()}
    by_name = [name for name in ONLY_BY_NAME if name in enabled]
    services = {service_of(name) for name in enabled if name not in by_name}
    if EVERY_SERVICE not in entries:
        yield [*sorted(services), *by_name, *filter(is_third_party, entries)]
    yield [EVERY_SERVICE, *by_name, *(f"-{name}" for name in sorted(known - services))]
    yield [EVERY_SERVICE, *by_name]


def _split_at(separator: str) -> BeforeValidator:
    """A command line can give only text."""

    def split(value: object) -> object:
        if isinstance(value, str):
            return re.split(separator, value.strip()) if value.strip() else ()
        return value

    return BeforeValidator(split)


def _not_a_flag(value: object) -> object:
    """pydantic would read `false` as 0, which for a grace period means none at all."""
    return str(value) if isinstance(value, bool) else value


Number = Annotated[int, BeforeValidator(_not_a_flag)]
# It must suit a stack name, an SSM parameter name and every service's tag values.
Name = Annotated[
    str,
    _written(
        r"[a-z0-9][a-z0-9-]{0,31}", "use 1 to 32 lower-case letters, digits or hyphens, with no hyphen first"
    ),
]
RolePattern = Annotated[
    str,
    _written(
        r"arn:([a-z-]+|\*):iam::([0-9]{12}|\*):role/[\w+=,.@/*?-]+",
        "write arn:aws:iam::<12-digit account or *>:role/<name, which may hold *>",
    ),
]
Reader = Annotated[
    str,
    _written(
        r"arn:[a-z-]+:iam::[0-9]{12}:(role|user)/[\w+=,.@/*?-]+",
        "write arn:aws:iam::<12-digit account>:role/<name, which may hold *>",
    ),
]
Boundary = Annotated[
    str,
    _written(
        r"|arn:[a-z-]+:iam::([0-9]{12}|aws):policy/[\w+=,.@/-]+",
        "write arn:aws:iam::<12-digit account>:policy/<name>",
    ),
]
ExternalId = Annotated[str, _written(r"[\w+=,.@:/-]{2,1224}", "use 2 to 1224 letters, digits or _+=,.@:/-")]
Account = Annotated[str, _written(r"[0-9]{12}", "write the account's 12 digits")]
Stream = Annotated[
    str,
    _written(
        r"|arn:[a-z-]+:dynamodb:[a-z0-9-]+:[0-9]{12}:table/[\w.-]+/stream/[\w.:-]+",
        "give the restored table's LatestStreamArn",
    ),
]
StackName = Annotated[str, _written(r"[A-Za-z][A-Za-z0-9-]{0,127}", "give a CloudFormation stack's name")]
# Role names may hold commas, so split only before an ARN.
_ARNS = _split_at(r"\s*,\s*(?=arn:)")
Services = Annotated[tuple[Annotated[str, AfterValidator(checked_entry)], ...], _split_at(r"\s*,\s*")]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    deployment: Name = DEFAULT_DEPLOYMENT
    sweep_minutes: Annotated[Number, Field(ge=1, le=24 * 60)] = DEFAULT_SWEEP_MINUTES
    grace_seconds: Annotated[Number, Field(ge=0)] = DEFAULT_GRACE_SECONDS
    removal_limit: Annotated[Number, Field(ge=0)] = DEFAULT_REMOVAL_LIMIT
    history_days: Annotated[Number, Field(ge=1, le=3653)] = DEFAULT_HISTORY_DAYS
    log_retention_days: Annotated[Number, AfterValidator(_retention)] = 30
    provider_roles: Annotated[tuple[RolePattern, ...], _ARNS] = (f"arn:*:iam::*:role/{PREFIX}*",)
    """Not every role, because many trust a whole account, as an organization's access role does."""
    cloud_control_services: Services = (DEFAULT,)
    default_tags: Annotated[dict[str, str], BeforeValidator(_pairs), AfterValidator(_tags)] = {}
    permissions_boundary: Boundary = ""
    """Each managed account has its own policy of this name."""
    trail_accounts: Annotated[tuple[Account, ...], _split_at(r"\s*,\s*")] = ()
    """Other accounts, whose forwarders may send CloudTrail's events here."""
    dashboard: bool = False
    restored_state_stream: Stream = ""
    """The stream of a table to use as the state table. Its ARN names the table too."""
    build_for: Literal["lambda", "host"] = "lambda"
    """The host suits an emulator that runs functions as processes of this machine."""
    reset: Annotated[tuple[str, ...], _split_at(r"\s*,\s*")] = ()
    """Settings of the deployed stack that are left out on purpose, or `all`."""

    @model_validator(mode="after")
    def _fits_beside_the_names(self) -> Self:
        if (size := self._size_with(self.cloud_control_setting)) > _MAX_CHOSEN_BYTES:
            raise ValueError(
                f"defaultTags, cloudControlServices and permissionsBoundary take {size} bytes together, "
                f"and there is room for {_MAX_CHOSEN_BYTES}; put some of the tags in a provider's defaultTags"
            )
        return self

    @property
    def stack_name(self) -> str:
        return f"konverge-{self.deployment}"

    @property
    def cloud_control_setting(self) -> str:
        """`cloud_control_services` as the functions get it: the most exact spelling that fits."""
        for entries in _spellings(self.cloud_control_services):
            if self._size_with(setting := ",".join(entries)) <= _MAX_CHOSEN_BYTES:
                break
        return setting

    def _size_with(self, setting: str) -> int:
        return len(json.dumps(",".join((json.dumps(self.default_tags), setting, self.permissions_boundary))))

    @classmethod
    def from_context(cls, context: Mapping[str, Any]) -> Self:
        """Read the `konverge:` keys of a CDK context. Raises ValueError, with a line for each fault."""
        keys = {name: CONTEXT_PREFIX + to_camel(name) for name in cls.model_fields}
        known = list(keys.values())
        faults = [
            f"{key}: no such setting; {_advice(key, known)}"
            for key in context
            # Ignoring a bare `deployment=prod` would deploy over the default deployment.
            if CONTEXT_PREFIX + key in known or (key.startswith(CONTEXT_PREFIX) and key not in known)
        ]
        try:
            options = cls.model_validate({name: context[key] for name, key in keys.items() if key in context})
        except ValidationError as error:
            for fault in error.errors():
                message = fault["msg"].removeprefix("Value error, ")
                if not fault["loc"]:
                    faults.append(message)
                    continue
                key, reason = keys[str(fault["loc"][0])], f"cannot be {fault['input']!r}: {message}"
                faults.append(f"{key}: {'a spoke needs it' if fault['type'] == 'missing' else reason}")
        if faults:
            raise ValueError("\n".join(faults))
        return options


class SpokeOptions(Options):
    """The hub's own options, so that one cdk.json serves both, and what only a spoke needs."""

    hub_account: Account
    hub_stack: StackName | None = None
    """For a hub in the same account whose stack's name does not start with `konverge-`."""
    spoke_name: Name | None = None
    external_id: ExternalId | None = None
    readers: Annotated[tuple[Reader, ...], _ARNS] = ()

    @property
    def name(self) -> str:
        return self.spoke_name or self.deployment

    @property
    def stack_name(self) -> str:
        return f"konverge-{self.name}-spoke"


class ForwarderOptions(Options):
    """The hub's own options, and where to send events."""

    forward_to: Annotated[
        str,
        _written(
            r"arn:[a-z-]+:events:[a-z0-9-]+:[0-9]{12}:event-bus/.+", "give the hub's TrailBusArn output"
        ),
    ]

    @property
    def stack_name(self) -> str:
        return f"konverge-{self.deployment}-forwarder"

    @field_validator("forward_to")
    @classmethod
    def _of_this_deployment(cls, arn: str, info: ValidationInfo) -> str:
        """Another deployment's bus would refuse every event, and nothing would say so."""
        if (name := info.data.get("deployment")) and not arn.endswith(f"/{bus_name(name)}"):
            raise ValueError(f"it is not the bus of the deployment {name}; use the hub's cdk.json")
        return arn


def options_in(context: Mapping[str, Any]) -> Options:
    """A forwarder's or a spoke's, if the context has a setting that only that takes."""
    for options in (ForwarderOptions, SpokeOptions):
        own = options.model_fields.keys() - Options.model_fields.keys()
        # Bare keys too, which are refused with advice rather than deploying a hub.
        if any(start + to_camel(name) in context for name in own for start in (CONTEXT_PREFIX, "")):
            return options.from_context(context)
    return Options.from_context(context)


def _advice(key: str, known: list[str]) -> str:
    guess = closest(key.removeprefix(CONTEXT_PREFIX), [name.removeprefix(CONTEXT_PREFIX) for name in known])
    return f"did you mean {CONTEXT_PREFIX}{guess}?" if guess else f"choose from {', '.join(known)}"
