"""A subnet that changes its route table is never on the VPC's main table in between."""

import pytest

from tests.support import crossplane
from tests.support.manifests import manifest, subnet, vpc
from tests.support.site import operations

AN_HOUR = 3600
OLD, NEW, TABLES = (f"manifests/{name}.yaml" for name in ("old", "new", "tables"))
MOVE = "ReplaceRouteTableAssociation"
LINK = "EC2SubnetRouteTableAssociation/link"
ROUTE = {"destinationCidr": "10.1.0.0/16", "vpcPeeringConnectionId": "pcx-0123456789abcdef0"}
ROLE = {"roleArn": "arn:aws:iam::123456789012:role/handler"}
TYPE = "AWS::EC2::SubnetRouteTableAssociation"


def table(name, *subnets, **spec):
    return manifest("RouteTable", name, **{"vpcRef": {"name": "main"}} | spec, subnetAssociations=[*subnets])


def ids(to, of):
    return f"${{{{ RouteTable/{to}.routeTableId }}}}", f"${{{{ Subnet/{of}.subnetId }}}}"


def link(to, name="link", of="a", **more):
    spec = dict(zip(("routeTableId", "subnetId"), ids(to, of), strict=True))
    return manifest("EC2SubnetRouteTableAssociation", name, **spec | more)


def verbatim(to, name="link", **more):
    state = dict(zip(("RouteTableId", "SubnetId"), ids(to, "a"), strict=True))
    return manifest("CloudControlResource", name, typeName=TYPE, desiredState=state, **more)


def managed(to, name="link"):
    parameters = dict(zip(("routeTableId", "subnetId"), ids(to, "a"), strict=True))
    return crossplane.managed("RouteTableAssociation.ec2", name, parameters | {"region": "us-east-1"})


@pytest.fixture(autouse=True)
def network(site):
    site.apply(vpc(), subnet(), subnet("b", cidrBlock="10.0.2.0/24"))


def table_id(site, name):
    return site.status(f"RouteTable/{name}")["routeTableId"]


def in_aws(site, name="a"):
    identifier = site.status(f"Subnet/{name}")["subnetId"]
    tables = site.client("ec2").describe_route_tables()["RouteTables"]
    return next(
        (it for each in tables for it in each["Associations"] if it.get("SubnetId") == identifier), None
    )


def changes(writes):
    """Cloud Control's calls associate and disassociate too."""
    return [name for name in operations(writes) if "ssociat" in name or name.endswith("Resource")]


def assert_rests_in(site, name, of="a"):
    assert in_aws(site, of)["RouteTableId"] == table_id(site, name)
    assert set(site.reasons().values()) == {"Synced"}
    for record in site.store.snapshot().records.values():
        if record.key.kind not in ("VPC", "Subnet", "RouteTable"):
            links = [in_aws(site, each) or {} for each in "ab"]
            assert record.instance.identifier in [it.get("RouteTableAssociationId") for it in links]
    with site.calls() as calls:
        site.sweep()
    assert {call.caller for call in calls} == {"sweep"}


def strike(site, fault):
    if fault == "lost":
        site.cloud.faults.lose_response("ec2", MOVE)
    elif fault:
        site.box.crash("ec2", MOVE, fault)


def assert_moved_once(site, writes):
    assert not site.box.crashes
    assert changes(writes) == [MOVE]
    assert_rests_in(site, "two")


FAULTS = pytest.mark.parametrize("fault", [None, "lost", "before", "after"])


# Between tables


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize("drops_first", [True, False])
def test_tables_that_are_uploaded_apart_move_a_subnet_after_the_routes(site, drops_first, is_new):
    site.apply(table("one", "a"), key=OLD)
    if not is_new:
        site.apply(table("two"), key=NEW)
    uploads = [(table("one"), OLD), (table("two", "a", routes=[ROUTE]), NEW)]
    with site.writes() as writes:
        for document, key in uploads if drops_first else reversed(uploads):
            site.upload(document, key=key)
            site.settle(45)
        site.settle()
    assert operations(writes)[-2:] == ["CreateRoute", MOVE]
    assert_moved_once(site, writes)


def test_a_dropped_subnet_stays_for_a_minute_and_an_outsiders_does_not(site):
    site.apply(table("one", "a"), key=OLD)
    site.upload(table("one"), key=OLD)
    site.settle(5)
    b = site.status("Subnet/b")["subnetId"]
    site.client("ec2").associate_route_table(RouteTableId=table_id(site, "one"), SubnetId=b)
    site.settle(45)
    assert (bool(in_aws(site)), in_aws(site, "b")) == (True, None)
    assert f"keeps {in_aws(site)['SubnetId']} for a minute" in site.message("RouteTable/one")
    site.settle(65)
    assert (in_aws(site), site.reason("RouteTable/one")) == (None, "Synced")

    site.client("ec2").associate_route_table(RouteTableId=table_id(site, "one"), SubnetId=b)
    site.box.sweep()
    site.box.drain()
    assert in_aws(site, "b") is None


def test_each_edit_has_its_own_minute(site):
    site.apply(table("one", "a"), key=OLD)
    for subnets in ([], ["a"], ["b"], []):
        site.upload(table("one", *subnets), key=OLD)
        site.settle(900 if subnets == ["a"] else 30)
    assert in_aws(site)
    assert in_aws(site, "b")


def test_a_subnet_that_changes_its_label_waits_for_the_table_that_selects_it(site):
    def labelled(tier):
        document = subnet()
        document["metadata"]["labels"] = {"tier": tier}
        other = subnet("b", cidrBlock="10.0.2.0/24")
        other["metadata"]["labels"] = {"tier": "one"}
        return vpc(), document, other

    site.apply(*labelled("one"))
    site.apply(table("one", {"selector": {"matchLabels": {"tier": "one"}}}), key=OLD)
    site.box.advance(AN_HOUR)
    with site.writes() as writes:
        site.upload(*labelled("two"))
        site.settle(30)
        site.apply(table("two", {"selector": {"matchLabels": {"tier": "two"}}}), key=NEW)
    assert_moved_once(site, writes)


# An association whose table is edited


@FAULTS
@pytest.mark.parametrize("form", [link, verbatim, managed])
def test_an_association_moves_in_place(site, form, fault):
    site.apply(table("one"), table("two"), form("one"), key=OLD)
    strike(site, fault)
    with site.writes() as writes:
        site.upload(table("one"), table("two"), form("two"), key=OLD)
        site.settle(AN_HOUR)
    assert not any(record.status.drift for record in site.store.snapshot().records.values())
    assert_moved_once(site, writes)


def test_an_association_leaves_a_table_that_is_removed_for_a_new_one(site):
    site.apply(table("one"), link("one"), key=OLD)
    with site.writes() as writes:
        site.apply(table("two", routes=[ROUTE]), link("two"), key=OLD)
    assert operations(writes) == ["CreateRouteTable", "CreateRoute", MOVE, "DeleteRouteTable"]
    assert_rests_in(site, "two")


def test_an_adopted_association_is_still_adopted_after_a_lost_answer(site):
    site.apply(table("two"), key=TABLES)
    ec2, a = site.client("ec2"), site.status("Subnet/a")["subnetId"]
    theirs = ec2.create_route_table(VpcId=site.status("VPC/main")["vpcId"])["RouteTable"]["RouteTableId"]
    adopt = {"konverge/adopt": ec2.associate_route_table(RouteTableId=theirs, SubnetId=a)["AssociationId"]}
    site.apply(link("", routeTableId=theirs, annotations=adopt), key=OLD)
    strike(site, "lost")
    with site.writes() as writes:
        site.apply(link("two", annotations=adopt), key=OLD)
        assert_rests_in(site, "two")
        site.apply("", key=OLD)
    assert (changes(writes), site.record(LINK)) == ([MOVE], None)


@pytest.mark.parametrize("name", ["link", "another"])
def test_a_table_of_another_vpc_is_an_error_and_the_subnet_stays(site, name):
    far = table("far", vpcRef={"name": "far"})
    site.apply(vpc("far", cidrBlock="10.9.0.0/16"), table("one"), far, key=TABLES)
    site.apply(link("one"), key=OLD)
    label = f"EC2SubnetRouteTableAssociation/{name}"
    with site.writes() as writes:
        site.upload(link("far", name), key=OLD)
        site.settle(AN_HOUR)
    assert (writes, site.reason(label)) == ([], "Error")
    assert f"has no route table {table_id(site, 'far')}" in site.message(label)


def test_an_association_follows_a_vpc_that_is_replaced(site):
    allow = {"annotations": {"konverge/replace": "allow"}}
    rest = [table("one", **allow), link("one", **allow)]
    site.apply(vpc(), subnet(**allow), subnet("b", cidrBlock="10.0.2.0/24", **allow), *rest)
    site.upload(
        vpc(cidrBlock="10.0.0.0/17", **allow),
        subnet(**allow),
        subnet("b", cidrBlock="10.0.2.0/24", **allow),
        *rest,
    )
    site.settle(AN_HOUR)
    assert len(site.vpcs()) == 1
    assert_rests_in(site, "one")


def test_a_role_of_its_own_is_not_bypassed(site):
    role = {"roleArn": f"arn:aws:iam::{site.cloud.account}:role/handler"}
    site.apply(table("one"), table("two"), key=TABLES)
    site.apply(verbatim("one", **role), key=OLD)
    with site.writes() as writes:
        site.apply(verbatim("two", **role), key=OLD)
    assert (writes, site.reason("CloudControlResource/link")) == ([], "ApprovalRequired")


# Between manifests of different kinds


@pytest.mark.parametrize("drops_first", [True, False])
@pytest.mark.parametrize("form", [link, verbatim, managed])
def test_a_listed_subnet_moves_to_an_association(site, form, drops_first):
    site.apply(table("one", "a"), key=OLD)
    uploads = [([table("one")], OLD), ([table("two", routes=[ROUTE]), form("two")], NEW)]
    with site.writes() as writes:
        for documents, key in uploads if drops_first else reversed(uploads):
            site.upload(*documents, key=key)
            site.settle(45)
        site.settle()
    assert operations(writes)[-2:] == ["CreateRoute", MOVE]
    assert_moved_once(site, writes)


@FAULTS
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([table("one", "a"), table("two")], [table("one"), table("two"), link("two")]),
        ([table("one"), table("two"), link("one")], [table("one"), table("two", "a")]),
        ([table("one"), table("two"), link("one")], [table("one"), table("two"), link("two", "next")]),
        ([table("one"), verbatim("one")], [table("two", routes=[ROUTE]), managed("two")]),
        ([table("one", "a")], [table("two", routes=[ROUTE]), table("spare"), link("two")]),
    ],
    ids=["list to link", "link to list", "link to link", "across dialects", "from a removed table"],
)
def test_a_subnet_moves_between_manifests_in_one_call(site, before, after, fault):
    site.apply(*before, key=OLD)
    strike(site, fault)
    with site.writes() as writes:
        site.upload(*after, key=OLD)
        site.settle(AN_HOUR)
    assert_moved_once(site, writes)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([table("one", "a")], [table("one"), link("one")]),
        ([table("one"), link("one")], [table("one", "a")]),
        ([table("one"), link("one")], [table("one"), verbatim("one")]),
        ([table("one"), verbatim("one", **ROLE)], [table("one", "a")]),
        ([table("one"), link("one")], [table("one"), verbatim("one", **ROLE)]),
    ],
    ids=["list to link", "link to list", "link to link", "from a role", "to a role"],
)
def test_a_subnet_that_keeps_its_table_changes_manifests_with_no_call(site, before, after):
    site.apply(*before, key=OLD)
    with site.writes() as writes:
        site.apply(*after, key=OLD)
    assert writes == []
    assert_rests_in(site, "one")


def test_two_associations_swap_their_subnets(site):
    allow = {"annotations": {"konverge/replace": "allow"}}
    site.apply(table("one"), table("two"), key=TABLES)
    site.apply(link("one", "x", "a", **allow), link("two", "y", "b", **allow), key=OLD)
    with site.writes() as writes:
        site.apply(link("one", "x", "b", **allow), link("two", "y", "a", **allow), key=OLD)
    assert changes(writes) == [MOVE] * 2
    assert_rests_in(site, "two")
    assert_rests_in(site, "one", of="b")


def test_a_removed_association_keeps_its_subnet_while_the_next_table_cannot_be_made(site):
    site.apply(table("one"), link("one"), key=OLD)
    with site.writes() as writes:
        site.apply(table("one"), table("two", "a", "missing"), key=OLD)
    assert changes(writes) == []
    assert "until RouteTable/two is ready" in site.message(LINK)
    site.apply(table("one"), key=OLD)
    assert (in_aws(site), site.record(LINK)) == (None, None)


def test_an_association_that_waits_takes_nothing_and_can_be_edited_and_removed(site):
    site.apply(table("one", "a"), table("two"), table("three"), key=TABLES)
    with site.writes() as writes:
        site.apply(link("three"), key=NEW)
        assert f"uses {table_id(site, 'one')}" in site.message(LINK)
        site.apply("", key=NEW)
        assert site.record(LINK) is None
        site.apply(link("three"), key=NEW)
        site.apply(link("two"), key=NEW)
        assert writes == []
        site.apply(table("one"), table("two"), table("three"), key=TABLES)
    assert_moved_once(site, writes)


@pytest.mark.parametrize("owner", [[table("two", "a")], [table("two"), link("two")]], ids=["list", "link"])
def test_a_subnet_that_an_outsider_moved_goes_back_at_once(site, owner):
    site.apply(table("one"), *owner, key=OLD)
    site.client("ec2").replace_route_table_association(
        AssociationId=in_aws(site)["RouteTableAssociationId"], RouteTableId=table_id(site, "one")
    )
    with site.writes() as writes:
        site.box.sweep()
        site.settle(20)
        assert in_aws(site)["RouteTableId"] == table_id(site, "two")
        site.settle()
    assert_moved_once(site, writes)


@pytest.mark.parametrize("name", ["link", "another"])
def test_a_tenant_cannot_move_its_subnet_to_another_namespaces_table(site, name):
    account, red = "222222222222", "namespaces/red/stack.yaml"
    provider = {"roleArn": f"arn:aws:iam::{account}:role/konverge", "allowedNamespaces": ["red"]}
    site.apply(manifest("AWSProvider", "shared", **provider), key=TABLES)
    there = {"providerRef": {"name": "shared"}}
    own = [vpc(**there), subnet(**there), table("one", **there)]
    site.apply(*own, link("one", **there), key=red)
    assert site.reason(f"red/{LINK}") == "Synced"
    network = {"id": site.status("red/VPC/main")["vpcId"]}
    provider["allowedNamespaces"] = ["red", "default"]
    site.apply(
        manifest("AWSProvider", "shared", **provider), table("two", vpcRef=network, **there), key=TABLES
    )
    with site.writes() as writes:
        site.apply(*own, link("", name, routeTableId=table_id(site, "two"), **there), key=red)
    assert changes(writes) == []
    assert site.reason(f"red/EC2SubnetRouteTableAssociation/{name}") in ("Error", "Conflict")
