"""A plan shows what comes of declaring a subnet, a VPC's gateway or a rule that something else has."""

import pytest

from tests.engine.test_subnet_handover import ALLOW, PAUSED, associate, their_table
from tests.engine.test_subnet_moves import (
    AN_HOUR,
    LINK,
    ROLE,
    in_aws,
    link,
    managed,
    table,
    table_id,
    verbatim,
)
from tests.kinds.test_subscription import ours, theirs
from tests.support.manifests import manifest, role, security_group, subnet, vpc
from tests.support.planning import actions, changes

NETWORK = [vpc(), subnet(), subnet("b", cidrBlock="10.0.2.0/24")]
FORMS = pytest.mark.parametrize("form", [link, verbatim, managed])
ABANDON = {"annotations": {"aws.konfig.io/deletion-policy": "abandon"}}


@pytest.fixture
def apply(konverge, project, site):
    def run(*documents, file="a.yaml"):
        konverge("apply", project(file, *documents), "--prune", "--yes")
        site.settle(AN_HOUR)

    run(*NETWORK, file="network.yaml")
    return run


@pytest.fixture
def foreseen(plan, project, site, apply):
    """Plans and applies the documents. The plan has to give the action, and the engine's own words."""

    def run(label, action, *documents):
        result = plan(project("a.yaml", *documents), "-o", "json", code=1 if action == "conflict" else 2)
        change = changes(result)[label]
        apply(*documents)
        assert change["action"] == action
        (status,) = (it.status for it in site.store.snapshot().records.values() if _is_of(change, it.key))
        assert (status.reason == "Conflict") == (action == "conflict")
        assert change["notes"][-1] in status.message
        return actions(result)

    return run


def _is_of(change, key):
    return (key.kind, key.name) == (change["kind"], change["name"])


def label_of(document):
    return f"{document['kind']}/{document['metadata']['name']}"


@FORMS
def test_an_outsiders_association_with_the_same_table_is_a_conflict(site, apply, foreseen, form):
    apply(table("one"))
    associate(site, table_id(site, "one"))
    foreseen(label_of(form("one")), "conflict", table("one"), form("one"))


@FORMS
def test_an_association_waits_for_a_subnet_in_an_outsiders_table(site, apply, foreseen, form):
    associate(site, their_table(site))
    foreseen(label_of(form("one")), "wait", table("one"), form("one"))


@pytest.mark.parametrize("exists", [False, True])
def test_a_table_waits_for_a_subnet_in_an_outsiders_table_and_so_do_its_users(site, apply, foreseen, exists):
    if exists:
        apply(table("one"))
    associate(site, their_table(site))
    user = role(description="${{ RouteTable/one.routeTableId }}")
    assert foreseen("RouteTable/one", "wait", table("one", "a"), user)["IAMRole/worker"] == "wait"
    assert site.reason("IAMRole/worker") == "ReferenceNotReady"


def test_a_table_that_waits_for_one_subnet_still_hands_another_over(site, apply, foreseen):
    apply(table("one", "b"))
    associate(site, their_table(site))
    planned = foreseen("RouteTable/one", "wait", table("one", "a"), table("two", "b"))
    assert (planned["RouteTable/two"], site.reason("RouteTable/two")) == ("create", "Synced")


def test_a_replacement_waits_for_its_new_subnet(site, apply, foreseen):
    apply(table("one"), link("one", of="b", **ALLOW))
    associate(site, their_table(site))
    foreseen(LINK, "wait", table("one"), link("one", **ALLOW))


@pytest.mark.parametrize("to", ["one", "two"])
def test_an_association_waits_for_a_manifest_that_keeps_the_subnet(apply, foreseen, to):
    apply(table("one", "a"), table("two"))
    foreseen(LINK, "wait", table("one", "a"), table("two"), link(to))


def test_a_paused_table_hands_nothing_over(apply, foreseen):
    apply(table("one", "a"), table("two"))
    foreseen("RouteTable/two", "wait", table("one", **PAUSED), table("two", "a"))


def test_an_abandoned_association_hands_nothing_over(apply, foreseen):
    apply(table("one"), link("one", "old", **ABANDON))
    foreseen("RouteTable/two", "wait", table("one"), table("two", "a"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([table("one", "a")], [table("one"), table("two", "a")]),
        ([table("one", "a")], [table("one"), table("two"), link("two")]),
        ([table("one", "a")], [table("one"), link("one")]),
        ([table("one", "a")], [table("two"), link("two")]),
        ([table("one", "a")], [table("one"), table("two"), verbatim("two", **ROLE)]),
        ([table("one"), link("one")], [table("one"), table("two", "a")]),
        ([table("one"), link("one")], [table("one", "a")]),
        ([table("one"), link("one")], [table("one"), verbatim("one")]),
        ([table("one", "a"), table("two", "b")], [table("one", "b"), table("two", "a")]),
        (
            [table("one"), table("two"), link("one", "x", "a", **ALLOW), link("two", "y", "b", **ALLOW)],
            [table("one"), table("two"), link("one", "x", "b", **ALLOW), link("two", "y", "a", **ALLOW)],
        ),
    ],
)
def test_a_handover_is_no_wait(site, plan, project, apply, before, after):
    apply(*before)
    assert plan(project("a.yaml", *after), "-o", "json").json["digest"]
    apply(*after)
    assert set(site.reasons().values()) == {"Synced"}


@pytest.mark.parametrize("left", [[table("one")], []], ids=["no longer listed", "table removed"])
@pytest.mark.parametrize("taker", [[table("two", "a")], [table("two"), link("two")]], ids=["list", "link"])
def test_a_handover_that_an_earlier_apply_began_is_no_wait(site, konverge, plan, project, apply, left, taker):
    apply(role(), table("one", "a"))
    konverge("apply", project("a.yaml", role(), *left), "--prune", "--yes")
    site.settle(5)
    assert in_aws(site)["RouteTableId"] == table_id(site, "one")
    assert set(actions(plan(project("b.yaml", *taker), "-o", "json")).values()) == {"create"}


def test_only_one_of_two_new_tables_gets_a_new_subnet(site, plan, project, apply):
    documents = [subnet("c", cidrBlock="10.0.3.0/24"), table("one", "c"), table("two", "c")]
    change = changes(plan(project("a.yaml", *documents), "-o", "json"))["RouteTable/two"]
    assert change["action"] == "wait"
    assert "RouteTable/one declares (subnetId of Subnet/c, known after apply) too" in change["notes"][-1]
    apply(*documents)
    assert [site.reason(f"RouteTable/{name}") for name in ("one", "two")].count("Synced") == 1


def test_a_subnet_that_a_paused_table_has_lost_is_only_a_remark(site, konverge, plan, apply):
    apply(table("one", "a"))
    konverge("pause", "routetable", "one", "--reason", "an incident")
    associate(site, their_table(site))
    assert "Resuming it will put back" in " ".join(plan("a.yaml", code=0).out.split())


def gateway(name, network):
    return manifest("InternetGateway", name, vpcRef={"name": network})


OTHER = vpc("other", cidrBlock="10.1.0.0/16")


@pytest.mark.parametrize("before", [[], [gateway("out", "main")]], ids=["new", "moved"])
def test_a_second_gateway_is_a_conflict(site, apply, foreseen, before):
    apply(OTHER, *before)
    ec2 = site.client("ec2")
    theirs = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=theirs, VpcId=site.status("VPC/other")["vpcId"])
    foreseen("InternetGateway/out", "conflict", OTHER, gateway("out", "other"))


def test_a_gateway_that_takes_the_place_of_another_cannot_be_foreseen(plan, project, apply):
    apply(OTHER, gateway("out", "main"), gateway("old", "other"))
    result = plan(project("a.yaml", OTHER, gateway("out", "other")), "-o", "json")
    change = changes(result)["InternetGateway/out"]
    assert change["action"] == "wait"
    assert "InternetGateway/old" in change["notes"][-1]


def rules(name, *ports):
    listed = [{"protocol": "tcp", "fromPort": it, "toPort": it, "cidrIpv4": "10.0.0.0/8"} for it in ports]
    return manifest("SecurityGroupRules", name, groupRef={"name": "web"}, direction="ingress", rules=listed)


@pytest.mark.parametrize(
    "before",
    [[], [rules("first", 80, 81)], [rules("first", 80, 81), rules("second", 443)]],
    ids=["both new", "new", "edited"],
)
def test_a_rule_that_another_manifest_has_is_a_conflict(site, plan, project, apply, before):
    apply(security_group("web"), *before)
    documents = [security_group("web"), rules("first", 80, 81), rules("second", 80, 443)]
    result = plan(project("a.yaml", *documents), "-o", "json", code=1)
    assert actions(result)["SecurityGroupRules/second"] == "conflict"
    apply(*documents)
    assert "Conflict" in site.reasons().values()


def test_a_rule_that_the_group_lacks_is_no_conflict(plan, project, apply):
    apply(security_group("web"), rules("first", 80), rules("second", 443))
    file = project("a.yaml", security_group("web"), rules("first", 80), rules("second", 81, 443))
    assert actions(plan(file, "-o", "json")) == {"SecurityGroupRules/second": "update"}


def domain(network):
    return manifest(
        "CloudMapNamespace", "dns", name="shop.local", type="PRIVATE_DNS", vpcRef={"name": network}
    )


def test_a_private_namespace_conflicts_only_with_a_namesake_in_its_vpc(site, plan, project, apply, foreseen):
    apply(OTHER)
    site.client("servicediscovery").create_private_dns_namespace(
        Name="shop.local", Vpc=site.status("VPC/other")["vpcId"]
    )
    site.box.advance(60)
    assert actions(plan(project("a.yaml", OTHER, domain("main")), "-o", "json")) == {
        "CloudMapNamespace/dns": "create"
    }
    foreseen("CloudMapNamespace/dns", "conflict", OTHER, domain("other"))


def test_an_endpoint_that_is_subscribed_already_conflicts(site, foreseen):
    theirs(site)
    foreseen("SNSSubscription/s", "conflict", ours())
