"""The state table is lost while work is unfinished."""

import json
import time

from konverge.model.layout import UNCLAIMED, status_key
from tests.support.blueprints import blueprint, instance
from tests.support.manifests import manifest, role, security_group, subnet, vpc
from tests.support.site import STACK

AN_HOUR = 3600


def roles(site):
    return sorted(each["RoleName"] for each in site.client("iam").list_roles()["Roles"])


def pool_client(annotations=None):
    return manifest(
        "CognitoUserPoolClient", "c", annotations=annotations, userPoolId="us-east-1_a", clientName="c"
    )


def test_a_new_name_that_waits_for_approval_is_not_created_by_a_loss(site):
    site.apply(role(roleName="first"))
    site.apply(role(roleName="second"))
    assert site.reason("IAMRole/worker") == "ApprovalRequired"
    site.lose_state()
    site.sweep()
    assert (roles(site), site.reason("IAMRole/worker")) == (["first"], "ApprovalRequired")


def test_a_stream_record_from_before_the_loss_does_not_wipe_the_status_object(site):
    site.apply(pool_client(), role())
    site.upload(pool_client(), role(description="Edited"))
    site.box._round(time.time())
    site.lose_state()
    site.settle()
    site.sweep()
    assert site.reason("CognitoUserPoolClient/c") == "Synced"


def test_a_replaced_vpc_outlasts_a_subnet_that_has_not_been_found_again(site):
    site.apply(vpc(), subnet())
    site.lose_state()
    site.apply(vpc(cidrBlock="10.0.0.0/17"), subnet())
    site.sweep()
    with site.writes() as writes:
        site.approve("VPC/main")
    assert "DeleteVpc" not in [call.operation for call in writes]


def test_status_does_not_say_no_drift_of_a_difference_found_after_a_loss(site):
    group = manifest("LogGroup", "g", logGroupName="g", retentionInDays=14)
    site.apply(group)
    patch = '[{"op": "add", "path": "/RetentionInDays", "value": 365}]'
    site.client("cloudcontrol").update_resource(
        TypeName="AWS::Logs::LogGroup", Identifier="g", PatchDocument=patch
    )
    site.box.advance(10)
    site.lose_state()
    site.sweep()
    assert site.reason("LogGroup/g") == "ApprovalRequired"
    (drifted,) = (each for each in site.status("LogGroup/g")["conditions"] if each["type"] == "Drifted")
    assert drifted["status"] != "False"


def test_a_vpc_that_reads_do_not_show_yet_is_not_made_again_after_a_loss(site):
    site.cloud.faults.read_lag(20)
    site.start(vpc())
    site.lose_state()
    site.sweep()
    site.settle(AN_HOUR)
    assert len(site.vpcs()) == 1


def test_a_member_that_borrows_is_remembered_if_its_file_is_read_before_its_blueprint(site):
    shared = manifest("VPC", "main", "platform", {"konverge/share": "red"}, cidrBlock="10.0.0.0/16")
    group = security_group(vpcRef={"name": "main", "namespace": "platform"})
    site.apply(shared, blueprint("Service", group), key="manifests/z.yaml")
    site.apply(instance("Service", "app", namespace="red"), key="manifests/a.yaml")
    uid = site.record("red/SecurityGroup/app-jobs").declared.uid
    site.lose_state()
    site.apply(instance("Service", "app", namespace="red"), key="manifests/a.yaml")
    site.sweep()
    assert site.record("red/SecurityGroup/app-jobs").declared.uid == uid


def test_the_first_approval_of_a_replacement_after_a_loss_counts(site):
    site.apply(vpc())
    site.lose_state()
    site.apply(vpc(cidrBlock="10.0.0.0/17"))
    assert site.approve("VPC/main")["ok"]
    assert site.reason("VPC/main") == "Synced"


def test_a_table_that_is_emptied_item_by_item_leaves_the_status_object(site):
    site.apply(pool_client())
    dynamodb, table = site.client("dynamodb"), site.box.settings.state_table
    for item in dynamodb.scan(TableName=table)["Items"]:
        dynamodb.delete_item(TableName=table, Key={"pk": item["pk"], "sk": item["sk"]})
    site.settle()
    site.sweep()
    assert site.reason("CognitoUserPoolClient/c") == "Synced"


def test_a_withdrawn_share_is_remembered_while_its_user_is_being_created_again(site):
    def platform(annotations):
        return manifest("VPC", "main", "platform", annotations, cidrBlock="10.0.0.0/16")

    site.apply(platform({"konverge/share": "red"}), key="manifests/platform.yaml")
    reference = {"name": "main", "namespace": "platform"}
    group = manifest("SecurityGroup", "g", "red", vpcRef=reference, groupName="g", description="g")
    site.apply(group)
    site.box.advance(AN_HOUR)
    site.apply(platform(None), key="manifests/platform.yaml")
    site.client("ec2").delete_security_group(
        GroupId=site.record("red/SecurityGroup/g").instance.binding.identifier
    )
    site.cloud.faults.refuse("ec2", "CreateSecurityGroup", "UnauthorizedOperation", 403, times=None)
    site.sweep()
    site.lose_state()
    site.cloud.faults.clear()
    site.sweep()
    assert site.reason("red/SecurityGroup/g") == "Synced"


def test_a_recovered_resource_keeps_its_claim_on_its_name(site):
    def domain(name):
        spec = {"name": "shop.internal", "type": "PRIVATE_DNS", "vpcRef": {"name": "main"}}
        return manifest("CloudMapNamespace", name, **spec)

    site.apply(vpc(), domain("a"))
    site.lose_state()
    site.sweep()
    with site.writes() as writes:
        site.apply(domain("b"), key="manifests/b.yaml")
    assert (writes, "CloudMapNamespace/a" in site.message("CloudMapNamespace/b")) == ([], True)


def test_a_status_object_that_is_behind_is_not_taken_for_a_loss(site):
    site.apply(role("old"))
    site.remove()
    site.box.drain()
    behind = json.dumps(site.report())
    site.settle()
    site.upload(behind, key=status_key(STACK))
    site.sweep()
    site.apply(role("new", annotations={"konverge/moved-from": "old"}), key="manifests/new.yaml")
    kept = site.client("s3").list_objects_v2(Bucket=site.bucket, Prefix=UNCLAIMED)["KeyCount"]
    assert (site.reasons(), kept) == ({"IAMRole/new": "Synced"}, 0)
