"""Whose a subnet's association is, who is waited for, and for how long."""

from dataclasses import replace

import pytest

from konverge.model.manifest import CLUSTER
from konverge.references.parents import PARENTS
from konverge.store.state import Save
from tests.engine.test_subnet_moves import (
    AN_HOUR,
    LINK,
    MOVE,
    NEW,
    OLD,
    ROLE,
    TABLES,
    assert_moved_once,
    assert_rests_in,
    changes,
    in_aws,
    link,
    network,  # noqa: F401
    table,
    table_id,
    verbatim,
)
from tests.support.manifests import manifest, subnet, vpc

ALLOW = {"annotations": {"konverge/replace": "allow"}}
PAUSED = {"annotations": {"konverge/paused": "true"}}


def subnet_id(site, name="a"):
    return site.status(f"Subnet/{name}")["subnetId"]


def their_table(site):
    made = site.client("ec2").create_route_table(VpcId=site.status("VPC/main")["vpcId"])
    return made["RouteTable"]["RouteTableId"]


def associate(site, to):
    """As an outsider would."""
    ec2 = site.client("ec2")
    if old := in_aws(site):
        ec2.disassociate_route_table(AssociationId=old["RouteTableAssociationId"])
    return ec2.associate_route_table(RouteTableId=to, SubnetId=subnet_id(site))["AssociationId"]


def assert_leaves_alone(site, theirs, label=LINK):
    assert site.reason(label) == "Conflict"
    assert f"konverge/adopt: {theirs}" in site.message(label)
    site.apply("", key=NEW)
    assert (site.record(label), in_aws(site)["RouteTableAssociationId"]) == (None, theirs)


# Ownership


@pytest.mark.parametrize("crash", [None, "before", "after"])
def test_an_outsiders_association_is_a_conflict(site, crash):
    theirs = associate(site, to := their_table(site))
    if crash:
        site.box.crash("ec2", "DescribeRouteTables", crash)
    site.upload(link("", routeTableId=to), key=NEW)
    site.settle(AN_HOUR)
    assert_leaves_alone(site, theirs)


@pytest.mark.parametrize("role", [{}, ROLE], ids=["no role", "role"])
def test_an_outsiders_association_in_our_table_is_a_conflict_until_it_is_adopted(site, role):
    site.apply(table("one"), key=TABLES)
    theirs = associate(site, table_id(site, "one"))
    with site.writes() as writes:
        site.apply(verbatim("one", **role), key=NEW)
        site.sweep()
        assert site.reason("CloudControlResource/link") == "Conflict"
        site.apply(verbatim("one", annotations={"konverge/adopt": theirs}, **role), key=NEW)
    assert writes == []
    assert_rests_in(site, "one")


@pytest.mark.parametrize("holder", ["outsider", "table"])
def test_waiting_for_a_subnet_gives_no_right_to_what_an_outsider_makes(site, holder):
    to = their_table(site)
    if holder == "table":
        site.apply(table("one", "a"), key=OLD)
        site.apply(table("one", "a", **PAUSED), key=OLD)
    else:
        associate(site, their_table(site))
    site.apply(link("", routeTableId=to), key=NEW)
    theirs = associate(site, to)
    site.settle()
    assert_leaves_alone(site, theirs)


def test_an_outsiders_copy_of_our_association_is_not_ours(site):
    site.apply(link("", routeTableId=(to := their_table(site))), key=NEW)
    theirs = associate(site, to)
    site.sweep()
    assert_leaves_alone(site, theirs)


@pytest.mark.parametrize("crash", ["before", "after"])
def test_our_own_association_is_no_conflict_after_a_crash(site, crash):
    site.apply(table("one"), key=TABLES)
    site.box.crash("cloudcontrol", "CreateResource", crash)
    site.upload(link("one"), key=NEW)
    site.settle(AN_HOUR)
    assert_rests_in(site, "one")


def until_moved(site, to):
    for _ in range(2000):
        site.box.advance(0.25)
        site.box.drain()
        if in_aws(site)["RouteTableId"] == to:
            return


def test_an_association_that_is_removed_as_it_is_handed_a_subnet_leaves_nothing(site):
    site.apply(table("one", "a"), key=OLD)
    site.apply(link("", routeTableId=(to := their_table(site))), key=NEW)
    site.upload(table("one"), key=OLD)
    until_moved(site, to)
    assert site.reason(LINK) != "Synced"
    site.apply("", key=NEW)
    assert (site.record(LINK), in_aws(site)) == (None, None)


def test_an_association_that_is_edited_as_it_is_handed_a_subnet_takes_it_along(site):
    site.apply(table("one", "a"), table("two"), key=OLD)
    site.apply(link("", routeTableId=(to := their_table(site))), key=NEW)
    site.upload(table("one"), table("two"), key=OLD)
    until_moved(site, to)
    with site.writes() as writes:
        site.apply(link("two"), key=NEW)
    assert_moved_once(site, writes)


# Across namespaces


def elsewhere(site, form):
    if form == "table":
        where = {"vpcRef": {"id": site.status("VPC/main")["vpcId"]}}
        return table("far", {"id": subnet_id(site)}, namespace="net", **where)
    return link("", namespace="net", routeTableId=their_table(site), subnetId=subnet_id(site))


@pytest.mark.parametrize("outwards", [True, False])
@pytest.mark.parametrize("far", ["table", "link"])
def test_a_subnet_is_handed_to_another_namespace(site, far, outwards):
    uploads = [([table("one", "a")], [table("one")], OLD), ([elsewhere(site, far)], [""], NEW)]
    (held, dropped, key), (taken, _, its_key) = uploads if outwards else reversed(uploads)
    site.apply(*held, key=key)
    with site.writes() as writes:
        site.upload(*dropped, key=key)
        site.apply(*taken, key=its_key)
    assert changes(writes) == [MOVE]
    assert set(site.reasons().values()) == {"Synced"}


def test_a_tenant_cannot_make_another_namespace_keep_a_subnet(site):
    site.apply(table("one", "a"), key=OLD)
    site.apply(table("far", {"id": subnet_id(site)}), key="namespaces/red/stack.yaml")
    site.apply(table("one"), key=OLD)
    assert (in_aws(site), site.reason("RouteTable/one")) == (None, "Synced")


def test_a_manifest_of_another_region_is_not_waited_for(site):
    site.apply(table("one"), link("one"), manifest("AWSProvider", "west", region="us-west-2"), key=OLD)
    site.apply(table("far", {"id": subnet_id(site)}, providerRef={"name": "west"}), key=NEW)
    site.apply(table("one"), manifest("AWSProvider", "west", region="us-west-2"), key=OLD)
    assert (in_aws(site), site.record(LINK)) == (None, None)


def test_a_wait_does_not_read_the_namespaces_other_tables(site):
    site.apply(table("one", "a"), table("bystander"), key=OLD)
    site.apply(table("two", "a", "missing"), key=NEW)
    site.apply(table("one"), table("bystander"), key=OLD)
    with site.calls() as calls:
        site.settle(300)
    asked = [str(call.params) for call in calls if call.caller == "reconcile" and call.service == "dynamodb"]
    assert asked
    assert not [each for each in asked if "CloudControlResource" in each or "bystander" in each]


# The minute for another upload


def test_an_association_keeps_its_old_subnet_for_a_minute(site):
    site.apply(table("one"), link("one", **ALLOW), key=OLD)
    with site.writes() as writes:
        site.upload(table("one"), link("one", of="b", **ALLOW), key=OLD)
        site.settle(45)
        site.apply(table("two", "a"), key=NEW)
    assert changes(writes) == [MOVE, "CreateResource"]
    assert_rests_in(site, "two")
    site.apply(table("one"), link("one", of="c", **ALLOW), subnet("c", cidrBlock="10.0.3.0/24"), key=OLD)
    assert (in_aws(site, "b"), site.reason(LINK)) == (None, "Synced")


def test_a_table_that_has_long_been_waiting_keeps_a_relabelled_subnet_for_a_minute(site):
    def labelled(*tiers):
        subnets = [subnet(name, cidrBlock=f"10.0.{n}.0/24") for n, name in enumerate("abc", 1)]
        for each, tier in zip(subnets, tiers, strict=True):
            each["metadata"]["labels"] = {"tier": tier}
        return vpc(), *subnets

    site.apply(*labelled("one", "one", "one"))
    site.client("ec2").associate_route_table(RouteTableId=their_table(site), SubnetId=subnet_id(site, "b"))
    site.apply(table("one", {"selector": {"matchLabels": {"tier": "one"}}}), key=OLD)
    site.upload(*labelled("two", "one", "one"))
    site.settle(45)
    assert in_aws(site)
    site.settle()
    assert not in_aws(site)


# Waits


def test_history_does_not_call_an_association_that_stays_deleted(site):
    site.apply(table("one"), link("one"), key=OLD)
    site.apply(table("one", "a"), key=OLD)
    actions = [entry.action for entry in site.history(LINK)]
    assert (actions[-1], "Deleted" in actions) == ("Abandoned", False)
    assert "RouteTable/one" in site.history(LINK)[-1].message
    last = [event["detail"] for event in site.box.events if event["detail-type"] == "Resource Removed"][-1]
    assert last["status"]["conditions"][0]["message"] == "Abandoned"


@pytest.mark.parametrize(
    "other",
    [table("two", "a", **PAUSED), table("two", "a", "missing"), link("", routeTableId="rtb-0", **PAUSED)],
    ids=["paused", "waiting", "paused link"],
)
def test_an_outsiders_association_is_not_kept_for_a_manifest_that_cannot_take_it(site, other):
    site.apply(table("one"), other, key=OLD)
    associate(site, table_id(site, "one"))
    site.sweep()
    assert (in_aws(site), site.reason("RouteTable/one")) == (None, "Synced")


def test_nothing_is_moved_into_a_table_that_is_paused(site):
    site.apply(table("one", "a"), key=OLD)
    site.apply(table("two", "a"), key=NEW)
    two = site.record("RouteTable/two")
    pause = {"resources": [{"key": two.key, "uid": two.declared.uid}], "reason": "audit"}
    assert site.request("default", "pause", pause)["ok"]
    with site.writes() as writes:
        site.apply(table("one"), key=OLD)
    assert writes == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            [table("one", "a"), table("two", "b")],
            [table("one"), table("two"), link("two", "x", "a"), link("one", "y", "b")],
        ),
        (
            [table("one"), table("two"), link("one", **ALLOW)],
            [table("one"), table("two", "a"), link("two", of="b", **ALLOW)],
        ),
    ],
    ids=["each keeps one", "the holder needs the taker"],
)
def test_tables_and_associations_do_not_wait_for_each_other(site, before, after):
    site.apply(*before, key=OLD)
    with site.writes() as writes:
        site.upload(*after, key=OLD)
        site.settle(AN_HOUR)
    assert not {"DisassociateRouteTable", "DeleteResource"} & set(changes(writes))
    assert_rests_in(site, "two")


def test_a_removal_says_which_denied_manifest_it_keeps_the_subnet_for(site):
    rules = [{"expression": "false", "message": "No"}]
    deny = manifest("Guardrail", "no", match={"kinds": ["CloudControlResource"]}, rules=rules)
    site.apply(deny | {"apiVersion": "konverge/v1"}, table("one"), table("two"), key=TABLES)
    site.apply(link("one"), key=OLD)
    with site.writes() as writes:
        site.apply(verbatim("two"), key=OLD)
    assert writes == []
    assert "until CloudControlResource/link is ready for it, or stops declaring it" in site.message(LINK)
    with site.writes() as writes:
        site.upload(table("one"), table("two"), key=TABLES)
        site.settle(AN_HOUR)
    assert_moved_once(site, writes)


# A loss of state


def lose_state(site):
    site.lose_state()
    site.sweep()
    assert site.request(CLUSTER, "resume", {"deployment": True})["ok"]


def test_a_table_goes_on_keeping_a_subnet_after_a_loss_of_state(site):
    site.apply(table("one", "a"), key=OLD)
    site.apply(table("one"), table("two", "a", "missing"), key=OLD)
    with site.writes() as writes:
        lose_state(site)
        site.settle(AN_HOUR)
        site.apply(table("one"), table("two", "a"), key=OLD)
    assert_moved_once(site, writes)


def test_a_loss_of_state_gives_no_right_to_an_outsiders_association(site):
    site.apply(table("one"), key=TABLES)
    theirs = associate(site, table_id(site, "one"))
    site.apply(link("one"), key=NEW)
    with site.writes() as writes:
        lose_state(site)
        site.approve(LINK)
    assert (writes, site.reason(LINK)) == ([], "Conflict")
    assert theirs in site.message(LINK)


def test_an_association_that_was_handed_over_is_still_ours_after_a_loss_of_state(site):
    site.apply(table("one", "a"), table("two"), key=OLD)
    site.apply(table("one"), table("two"), link("two"), key=OLD)
    lose_state(site)
    assert_rests_in(site, "two")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([table("one", "a"), table("two")], [table("one"), table("two"), link("two")]),
        ([table("two", "a")], [table("two"), link("two")]),
        ([table("one"), link("one")], [table("one"), table("two"), link("two", "next")]),
        ([table("two", "a"), link("two", name="spare", of="b")], [table("two", "a", "b")]),
    ],
)
def test_records_from_before_the_upgrade_hand_over_too(site, before, after):
    site.apply(*before, key=OLD)
    for key in site.store.snapshot().records:
        lease, record = site.store.lease_record(key, 60)
        items = {each for each in record.state.uses if each.namespace == PARENTS}
        site.store.unlink((key, each) for each in items)
        uses = {each: edge for each, edge in record.state.uses.items() if each not in items}
        old = record.having(replace(record.instance, memo={}), uses=uses)
        assert site.store.save_and_release([Save(lease, old, False)]) == [None]
    with site.writes() as writes:
        site.apply(*after, key=OLD)
    assert set(changes(writes)) <= {MOVE}
    assert_rests_in(site, "two")
