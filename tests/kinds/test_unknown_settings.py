"""An adopted resource keeps the write-only settings that its manifest does not give."""

import pytest

from tests.support.manifests import manifest
from tests.support.outsiders import create
from tests.support.site import operations

PARAMETER, VOLUME, ROUTE = "SSMParameter/flag", "EC2Volume/disk", "ApiGatewayV2Route/r"
TAGGING = "resourcegroupstaggingapi"


def applying(site, *documents):
    """The writes that applying these, and then a drift check, cause."""
    with site.writes() as writes:
        site.apply(*documents)
        site.sweep()
    return operations(writes)


def parameter(**spec):
    spec = {"name": "flag", "type": "String", "value": "on"} | spec
    return manifest(*PARAMETER.split("/"), annotations={"konverge/adopt": "flag"}, **spec)


@pytest.fixture
def ssm(site):
    client = site.client("ssm")
    client.put_parameter(Name="flag", Type="String", Value="on", Description="Theirs")
    return client


def held(ssm):
    """The parameter's description and version, and its tags."""
    [found] = ssm.describe_parameters(Filters=[{"Key": "Name", "Values": ["flag"]}])["Parameters"]
    tags = ssm.list_tags_for_resource(ResourceType="Parameter", ResourceId="flag")["TagList"]
    return (found.get("Description"), found["Version"]), {tag["Key"]: tag["Value"] for tag in tags}


def test_adopting_retagging_repairing_tags_and_abandoning_run_no_update(site, ssm):
    assert applying(site, parameter()) == ["TagResources"]
    assert site.reason(PARAMETER) == "Synced"
    assert applying(site, parameter(tags={"a": "1"})) == ["TagResources"]
    assert applying(site, parameter(tags={"b": "2"})) == ["UntagResources", "TagResources"]

    ssm.remove_tags_from_resource(ResourceType="Parameter", ResourceId="flag", TagKeys=list(held(ssm)[1]))
    site.sweep()
    assert {"b", "konverge:resource"} <= held(ssm)[1].keys()

    site.lose_state()
    site.sweep()
    assert site.reason(PARAMETER) == "Synced"
    site.remove()
    site.settle()
    assert (held(ssm), site.reasons()) == ((("Theirs", 1), {"b": "2"}), {})


@pytest.mark.parametrize("loses_state", [False, True])
def test_the_first_edit_waits_for_approval_while_tags_go_ahead(site, ssm, loses_state):
    site.apply(parameter())
    if loses_state:
        site.lose_state()
        site.sweep()
    assert applying(site, parameter(value="off", tags={"a": "1"})) == ["TagResources"]
    assert (site.reason(PARAMETER), held(ssm)[0]) == ("ApprovalRequired", ("Theirs", 1))
    assert "description" in site.message(PARAMETER)
    site.approve(PARAMETER)
    assert applying(site, parameter(value="again", tags={"a": "1"})) == ["UpdateResource"]
    assert site.reason(PARAMETER) == "Synced"


def test_so_does_the_first_repair(site, ssm):
    site.apply(parameter())
    ssm.put_parameter(Name="flag", Type="String", Value="off", Description="Theirs", Overwrite=True)
    site.sweep()
    assert (site.reason(PARAMETER), held(ssm)[0]) == ("ApprovalRequired", ("Theirs", 2))
    assert site.message(PARAMETER).startswith("The repair")


def test_an_edit_goes_ahead_once_the_manifest_has_every_such_setting(site, ssm):
    site.apply(parameter())
    settings = {"description": "Theirs", "tier": "Standard", "allowedPattern": ".*", "policies": "[]"}
    assert applying(site, parameter(value="off", **settings)) == ["UpdateResource"]
    assert (site.reason(PARAMETER), held(ssm)[0]) == ("Synced", ("Theirs", 2))


def test_where_the_tagging_api_refuses_it_is_asked_once_and_the_claim_holds_the_resource(site, ssm):
    site.cloud.faults.refuse(TAGGING, "TagResources", "InvalidParameterException", times=None)
    assert applying(site, parameter()) == ["TagResources"]
    assert (site.reason(PARAMETER), held(ssm)) == ("Synced", (("Theirs", 1), {}))


def test_with_no_arn_the_claim_holds_the_resource_until_an_update_is_approved(site):
    identifier = create(site, "AWS::EC2::Volume", AvailabilityZone="us-east-1a", Size=1)

    def volume(name="disk", adopts=True, **spec):
        annotations = {"konverge/adopt": identifier} if adopts else {}
        return manifest("EC2Volume", name, annotations=annotations, availabilityZone="us-east-1a", **spec)

    assert (applying(site, volume()), site.reason(VOLUME)) == ([], "Synced")
    assert applying(site, volume(adopts=False), volume("rival")) == []
    assert site.reasons() == {VOLUME: "Synced", "EC2Volume/rival": "Conflict"}

    assert (applying(site, volume(tags={"a": "1"})), site.reason(VOLUME)) == ([], "ApprovalRequired")
    site.approve(VOLUME)
    tags = {tag["Key"] for tag in site.cloud.control.models("AWS::EC2::Volume")[identifier]["Tags"]}
    assert site.reason(VOLUME) == "Synced"
    assert {"a", "konverge:resource"} <= tags


@pytest.mark.parametrize(("key", "reason"), [("GET /", "Synced"), ("GET /new", "ApprovalRequired")])
def test_a_type_that_takes_no_tags_is_as_safe(site, key, reason):
    identifier = create(site, "AWS::ApiGatewayV2::Route", ApiId="a1", RouteKey="GET /", AuthorizerId="theirs")
    route = manifest(*ROUTE.split("/"), annotations={"konverge/adopt": identifier}, apiId="a1", routeKey=key)
    assert (applying(site, route), site.reason(ROUTE)) == ([], reason)
