import json
from pathlib import Path

import pytest
import yaml

from konverge.model.manifest import CLUSTER
from konverge.model.request import request_key
from tests.support.manifests import manifest, role, subnet, vpc
from tests.support.site import operations

TEAM_STACK = Path(__file__).parents[2] / "examples/team-stack.yaml"


def move(site, label, name, to_namespace=None, prefix=None):
    record = site.record(label)
    to = record.key.named(name).replace(record.key.namespace, to_namespace or record.key.namespace, 1)
    moves = [{"key": record.key, "uid": record.declared.uid, "to": to}]
    return site.request(prefix or record.key.namespace, "move", {"moves": moves})


def owner_of(found):
    return next(tag["Value"] for tag in found["Tags"] if tag["Key"] == "konverge:resource")


def test_a_whole_stack_changes_namespace_with_nothing_but_tag_writes(site):
    documents = list(yaml.safe_load_all(TEAM_STACK.read_text()))
    site.apply(*documents)
    labels = list(site.reasons())
    for label in labels:
        assert move(site, label, label.partition("/")[2], "shop", prefix=CLUSTER)["ok"]
    for document in documents:
        document["metadata"]["namespace"] = "shop"

    with site.writes() as writes:
        site.apply(*documents)
        site.sweep()

    assert len(writes) == len(labels)
    assert set(operations(writes)) <= {"CreateTags", "TagResource", "TagRole"}
    records = site.store.snapshot().records
    assert [(key.namespace, record.ready) for key, record in records.items()] == [("shop", True)] * len(
        labels
    )
    assert not site.store.snapshot().controls.moves


def test_the_new_name_waits_for_what_still_uses_the_old_one(site):
    site.apply(vpc(), subnet())
    move(site, "VPC/main", "shared")
    site.apply(vpc("shared"), subnet())
    assert len(site.vpcs()) == 1
    assert "Subnet/a no longer refers" in site.message("VPC/shared")

    site.apply(vpc("shared"), subnet(vpcRef={"name": "shared"}))
    assert site.reasons() == {"VPC/shared": "Synced", "Subnet/a": "Synced"}
    assert [owner_of(each) for each in site.vpcs()] == ["default/aws.konfig.io/VPC/shared"]
    assert [(e.action, e.message) for e in site.history("VPC/shared")] == [("Moved", "From VPC/main")]


def test_a_rename_that_was_applied_first_is_mended_by_a_move(site):
    site.apply(role())
    site.apply(role("renamed", roleName="worker"))
    assert site.reasons() == {"IAMRole/worker": "ApprovalRequired", "IAMRole/renamed": "Conflict"}
    assert "konverge move" in site.message("IAMRole/worker")

    with site.writes() as writes:
        move(site, "IAMRole/worker", "renamed")
    assert operations(writes) == ["TagRole"]
    assert site.reasons() == {"IAMRole/renamed": "Synced"}


def test_what_was_to_be_moved_is_not_deleted_unasked(site):
    site.apply(vpc())
    move(site, "VPC/main", "shared")
    site.apply(role())
    assert site.reason("VPC/main") == "ApprovalRequired"
    assert "VPC/shared, which has not taken it over" in site.message("VPC/main")


def test_a_move_that_is_called_off_leaves_the_new_name_to_itself(site):
    site.apply(vpc())
    move(site, "VPC/main", "shared")
    site.apply(vpc(), vpc("shared"))
    assert len(site.vpcs()) == 1

    move(site, "VPC/main", "main")
    assert len(site.vpcs()) == 2


@pytest.mark.parametrize("fault", ["before", "after", "lost"])
def test_a_move_survives_its_worker(site, fault):
    site.apply(vpc())
    move(site, "VPC/main", "shared")
    if fault == "lost":
        site.cloud.faults.lose_response("dynamodb", "TransactWriteItems", times=4)
    else:
        site.box.crash("dynamodb", "TransactWriteItems", when=fault)
    site.apply(vpc("shared"))
    site.sweep()

    assert site.reasons() == {"VPC/shared": "Synced"}
    assert [owner_of(each) for each in site.vpcs()] == ["default/aws.konfig.io/VPC/shared"]


def test_revisions_from_before_a_move_go_with_the_rest(site):
    def definition(name, image):
        containers = [{"name": "app", "image": image, "memory": 128}]
        return manifest("ECSTaskDefinition", name, family="web", containerDefinitions=containers)

    site.apply(definition("web", "app:1"))
    site.apply(definition("web", "app:2"))
    move(site, "ECSTaskDefinition/web", "front")
    site.apply(definition("front", "app:2"))
    assert len(site.client("ecs").list_task_definitions(status="ACTIVE")["taskDefinitionArns"]) == 2

    site.remove()
    site.settle()
    assert not site.client("ecs").list_task_definitions(status="ACTIVE")["taskDefinitionArns"]


def test_a_move_is_refused_where_it_would_lose_or_take_something(site):
    site.apply(vpc(), vpc("other"), vpc("third"), subnet(vpcRef={"name": "missing"}))
    move(site, "VPC/third", "taken")

    def refusal(*arguments):
        (why,) = move(site, *arguments)["refused"].values()
        return why

    assert "of its own" in refusal("VPC/main", "other")
    assert "already moving" in refusal("VPC/main", "taken")
    assert "requests/_cluster/" in refusal("VPC/main", "main", "shop")
    assert "new key" in refusal("VPC/main", "a b")
    assert "nothing of its own" in refusal("Subnet/a", "b")


def test_a_create_that_went_unanswered_before_a_move_is_found_and_not_repeated(site):
    site.box.crash("ec2", "CreateVpc", when="after")
    site.start(vpc())
    record = site.record("VPC/main")
    moves = [{"key": record.key, "uid": record.declared.uid, "to": record.key.named("shared")}]
    site.upload(json.dumps({"moves": moves}), key=request_key("default", "move", "1"))
    site.upload(vpc("shared"))
    site.settle()

    assert site.reasons() == {"VPC/shared": "Synced"}
    assert [owner_of(each) for each in site.vpcs()] == ["default/aws.konfig.io/VPC/shared"]


def test_an_operation_from_before_a_move_is_followed_to_its_end(site):
    def policy(name, decay):
        return manifest("BatchSchedulingPolicy", name, name="p", fairsharePolicy={"shareDecaySeconds": decay})

    site.apply(policy("old", 60))
    move(site, "BatchSchedulingPolicy/old", "new")
    site.cloud.control.slow(100)
    with site.writes() as writes:
        site.start(policy("old", 120))
        site.apply(policy("new", 120))

    assert site.reasons() == {"BatchSchedulingPolicy/new": "Synced"}
    assert [(call.operation, call.error) for call in writes] == [("UpdateResource", None)] * 2


def test_what_a_moved_resource_is_still_on_stays_until_it_has_left(site):
    site.apply(vpc(), subnet())
    move(site, "Subnet/a", "b")
    with site.writes() as writes:
        site.apply(vpc("other"), subnet("b", vpcRef={"name": "other"}))

    assert site.reason("Subnet/b") == "ApprovalRequired"
    assert "DeleteVpc" not in operations(writes)
    assert "Subnet/b" in site.message("VPC/main")


def test_a_moved_resource_stays_for_what_took_it_up_under_its_old_name(site):
    site.apply(vpc(), subnet())
    move(site, "VPC/main", "shared")
    leaving = subnet(vpcRef={"name": "other"})
    site.apply(vpc("shared"), vpc("other"), leaving)
    assert (site.reason("VPC/shared"), site.reason("Subnet/a")) == ("Synced", "ApprovalRequired")

    with site.writes() as writes:
        site.apply(vpc("other"), leaving)
    assert not writes
    assert "Subnet/a" in site.message("VPC/shared")

    site.approve("Subnet/a")
    site.sweep()
    assert site.reasons() == {"VPC/other": "Synced", "Subnet/a": "Synced"}
