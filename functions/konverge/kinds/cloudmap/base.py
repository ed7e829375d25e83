"""What Cloud Map's kinds share: reads, tags, and asynchronous operations."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, Final

from botocore.exceptions import ClientError

from konverge.aws.errors import code_of, ignoring
from konverge.aws.paging import glance, listed, pages_of
from konverge.aws.tags import from_pairs, to_pairs
from konverge.kinds.cloudmap.tags import batched_tags
from konverge.kinds.native import NativeKind, actions, deleted, id_in, only
from konverge.model.abilities import Polls
from konverge.model.data import Json, Tags, present
from konverge.model.errors import Conflict, Terminal
from konverge.model.kind import Aws, Live, Probe, Target, WriteResult

if TYPE_CHECKING:
    from types_boto3_servicediscovery.type_defs import OperationTypeDef

API: Final = "servicediscovery"
DOMAIN_TAKEN = "The VPC already has this domain. Choose another name, or delete that one"
READS = (
    *actions(API, "ListTagsForResource", "GetOperation", "GetNamespace", "ListNamespaces"),
    "tag:GetResources",
)
TAGGING = ("servicediscovery:TagResource", "servicediscovery:UntagResource")
# Lists are throttled sooner than gets, so each page has to stand a chance of saving this many.
_GETS_PER_PAGE = 4


@dataclass(frozen=True)
class Catalogue:
    """Namespaces or services, whose calls differ only in that word."""

    noun: str

    def read(self, aws: Aws, identifiers: Collection[str], gone: Collection[str] = ()) -> dict[str, Json]:
        """Those that exist. A list may lag or be cut short, so it can say absent only of the `gone`."""
        pages = pages_of(aws.client(API), f"list_{self.noun.lower()}s")
        seen = glance(
            pages, f"{self.noun}s", itemgetter("Id"), identifiers, len(identifiers) // _GETS_PER_PAGE
        )
        found = {identifier: raw for identifier, [raw, *_] in seen.found.items()}
        get = getattr(aws.client(API), f"get_{self.noun.lower()}")
        for identifier in sorted(set(identifiers).difference(found, gone if seen.complete else ())):
            with ignoring(f"{self.noun}NotFound"):
                found[identifier] = get(Id=identifier)[self.noun]
        return found


NAMESPACES, SERVICES = Catalogue("Namespace"), Catalogue("Service")


def services_in(aws: Aws, namespace: str) -> Iterator[Json]:
    filters = [{"Name": "NAMESPACE_ID", "Values": [namespace]}]
    return listed(aws.client(API), "list_services", "Services", Filters=filters)


class CloudMapKind(NativeKind, Polls):
    id_prefix: ClassVar[str]

    @abstractmethod
    def to_live(self, raw: Json, tags: Tags) -> Live: ...

    @abstractmethod
    def named(self, aws: Aws, probe: Probe, name: str) -> Iterable[Json]:
        """Those that a user may mean by this name."""

    def live_of(self, raw: Json, name: str | None, fields: Json, tags: Tags, **outputs: str | None) -> Live:
        outputs = {self.id_output: raw["Id"], "arn": raw["Arn"], **present(**outputs)}
        return Live(raw["Id"], name, fields, tags, outputs, fingerprint=raw["Id"], raw=raw)

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        if wanted.startswith("arn:") or re.fullmatch(rf"{self.id_prefix}-[a-z0-9]{{16}}", wanted):
            return super().lookup(aws, probe, id_in(wanted))
        identifier = only(wanted, (raw["Id"] for raw in self.named(aws, probe, wanted)))
        return super().lookup(aws, probe, identifier) if identifier else None

    def with_tags(self, aws: Aws, described: Iterable[Json], probes: Sequence[Probe] = ()) -> Iterator[Live]:
        """Whatever has gone meanwhile is left out."""
        described = list(described)
        may_lag = probes and all(probe.may_lag and probe.identifier for probe in probes)
        known = batched_tags(aws, [raw["Arn"] for raw in described]) if may_lag else {}
        for raw in described:
            if raw["Arn"] in known:
                yield self.to_live(raw, known[raw["Arn"]])
                continue
            with ignoring("ResourceNotFoundException"):
                pairs = aws.client(API).list_tags_for_resource(ResourceARN=raw["Arn"]).get("Tags", ())
                yield self.to_live(raw, from_pairs(pairs))

    def tag(self, aws: Aws, live: Live, put: Tags, drop: Sequence[str]) -> None:
        if drop:
            aws.client(API).untag_resource(ResourceARN=live.raw["Arn"], TagKeys=list(drop))
        if put:
            aws.client(API).tag_resource(ResourceARN=live.raw["Arn"], Tags=to_pairs(put))

    def poll(self, aws: Aws, operation: str) -> WriteResult:
        # If AWS has forgotten the operation, a read shows how it ended.
        with ignoring("OperationNotFound"):
            return _outcome(aws.client(API).get_operation(OperationId=operation)["Operation"])
        return WriteResult()


def _outcome(operation: "OperationTypeDef") -> WriteResult:
    if operation["Status"] == "FAIL":
        cause = f"{operation.get('ErrorCode')}: {operation.get('ErrorMessage')}"
        if "ConflictingDomainExists" in cause:
            return WriteResult(failure=Conflict(f"{DOMAIN_TAKEN}. {cause}"))
        return WriteResult(failure=Terminal(f"{operation['Type']} failed: {cause}"))
    if operation["Status"] != "SUCCESS":
        return WriteResult(operation=operation["Id"])
    if operation["Type"] == "DELETE_NAMESPACE":
        return deleted(operation["Targets"]["NAMESPACE"])
    return WriteResult(
        identifier=operation["Targets"]["NAMESPACE"] if operation["Type"] == "CREATE_NAMESPACE" else None
    )


def common_params(target: Target) -> Json:
    """What every create takes."""
    return present(
        Name=target.fields["name"],
        Description=target.fields.get("description") or None,
        CreatorRequestId=target.token,
        Tags=to_pairs(target.tags),
    )


def existing(error: ClientError, id_key: str, target: Target) -> WriteResult:
    """After an AlreadyExists error. It is ours only if an earlier try of this very request made it."""
    identifier = error.response.get(id_key)
    if error.response.get("CreatorRequestId") != target.token:
        raise Conflict(
            f"{identifier or target.fields['name']} already exists, and konverge did not create it. "
            "Choose another name, or delete it"
        ) from error
    return WriteResult(identifier=identifier)


def start(call: Callable[..., Any], **params: Any) -> WriteResult:
    """Start an operation on an existing resource, or else follow the one that is under way."""
    try:
        return WriteResult(operation=call(**params)["OperationId"])
    except ClientError as error:
        if code_of(error) != "DuplicateRequest":
            raise
        running = error.response.get("DuplicateOperationId")
        return WriteResult(operation=running, waiting="Waiting for an earlier operation to end")
