"""The EC2 instances that use instance profiles. A profile is global, so they may be in any region."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from botocore.exceptions import BotoCoreError, ClientError

from konverge.aws.errors import code_of, ignoring, message_of
from konverge.aws.paging import listed
from konverge.model.data import grouped
from konverge.model.errors import Retryable
from konverge.model.kind import Aws

_DENIED = "UnauthorizedOperation"
# The other two come from a region that is not enabled.
_CLOSED = (_DENIED, "AuthFailure", "OptInRequired")


class Use(NamedTuple):
    region: str
    instances: Sequence[str]


class ProfileUsers:
    """It serves the profiles of one read, and asks each region at most once for them all."""

    def __init__(self) -> None:
        self._enabled: list[str] = []
        self._by_region: dict[str, Mapping[str, list[str]]] = {}
        self._refusals: dict[str, ClientError] = {}

    def first_use(self, aws: Aws, arn: str, likeliest: str | None) -> Use | None:
        """One region is enough to hold a deletion, so the rest are asked only once that is clear."""
        for region in self._regions(aws, likeliest):
            if instances := self._in(aws, region).get(arn):
                return Use(region, instances)
        if self._refusals.keys() == self._by_region.keys():
            # Some regions may be closed to the account. If all are, it is the role that lacks the action.
            refusals = self._refusals.values()
            if not any("service control policy" in message_of(each) for each in refusals):
                raise next(iter(refusals))
        return None

    def _regions(self, aws: Aws, likeliest: str | None) -> Iterator[str]:
        yield from filter(None, (likeliest, aws.client("ec2").meta.region_name))
        self._enabled = self._enabled or _enabled_regions(aws)
        yield from self._enabled

    def _in(self, aws: Aws, region: str) -> Mapping[str, list[str]]:
        if region not in self._by_region:
            try:
                self._by_region[region] = _by_profile(aws.in_region(region))
            except (BotoCoreError, ClientError) as error:
                if not (isinstance(error, ClientError) and code_of(error) in _CLOSED):
                    raise Retryable(
                        f"Cannot tell whether instances in {region} use it ({error}). "
                        "If none can, delete the profile by hand"
                    ) from error
                self._by_region[region], self._refusals[region] = {}, error
        return self._by_region[region]


def _enabled_regions(aws: Aws) -> list[str]:
    """An SCP may deny even the region that would list them. Then every one that the SDK knows is tried."""
    ec2 = aws.client("ec2")
    with ignoring(_DENIED):
        return sorted(each["RegionName"] for each in ec2.describe_regions()["Regions"])
    # Imported late, since `validate` loads the kinds and makes no call.
    import botocore.session

    return sorted(botocore.session.get_session().get_available_regions("ec2", ec2.meta.partition))


def _by_profile(aws: Aws) -> Mapping[str, list[str]]:
    operation, key = "describe_iam_instance_profile_associations", "IamInstanceProfileAssociations"
    return grouped(
        (each["IamInstanceProfile"]["Arn"], each["InstanceId"])
        for each in listed(aws.client("ec2"), operation, key)
        if each["State"] in ("associating", "associated")
    )
