"""Order needs no thought."""

from tests.support.manifests import security_group, subnet, vpc
from tests.support.site import operations


def test_a_dependent_waits_for_its_target_without_polling(site):
    site.apply(subnet())
    assert site.reason("Subnet/a") == "ReferenceNotReady"
    assert "VPC/main is not declared" in site.message("Subnet/a")
    with site.calls() as calls:
        site.sweep()
    assert {call.caller for call in calls} == {"sweep"}

    site.apply(vpc(), key="manifests/network.yaml")
    assert site.reason("Subnet/a") == "Synced"


def test_dependents_follow_a_target_that_is_made_again(site):
    site.apply(vpc(), subnet())
    ec2, old = site.client("ec2"), site.status("VPC/main")["vpcId"]
    ec2.delete_subnet(SubnetId=site.status("Subnet/a")["subnetId"])
    ec2.delete_vpc(VpcId=old)
    site.box.advance(600)
    site.sweep()
    (made,) = ec2.describe_subnets(SubnetIds=[site.status("Subnet/a")["subnetId"]])["Subnets"]
    assert made["VpcId"] == site.status("VPC/main")["vpcId"] != old
    assert site.record("Subnet/a").manifest.spec["vpcRef"] == {"name": "main"}


def test_an_edited_reference_is_resolved_again_and_frees_the_old_target(site):
    def allowing(peer):
        rule = {"protocol": "tcp", "fromPort": 443, "toPort": 443, "sourceGroupRef": peer}
        return security_group("web", ingressRules=[rule])

    site.apply(vpc(), security_group("old"), security_group("new"), allowing("old"))
    site.apply(vpc(), security_group("new"), allowing("new"))
    groups = site.client("ec2").describe_security_groups(
        GroupIds=[site.status("SecurityGroup/web")["groupId"]]
    )
    (rule,) = groups["SecurityGroups"][0]["IpPermissions"]
    assert [pair["GroupId"] for pair in rule["UserIdGroupPairs"]] == [
        site.status("SecurityGroup/new")["groupId"]
    ]
    assert site.record("SecurityGroup/old") is None


def test_a_failed_edit_of_a_target_leaves_its_dependents_ready(site):
    site.apply(vpc(), subnet())
    site.apply(vpc(cidrBlock="10.0.0.0/17"), subnet(), subnet("b", cidrBlock="10.0.2.0/24"))
    assert site.reasons() == {
        "VPC/main": "ApprovalRequired",
        "Subnet/a": "Synced",
        "Subnet/b": "ReferenceNotReady",
    }


def test_a_chain_removed_at_once_is_deleted_in_reverse(site):
    site.apply(vpc(), subnet())
    with site.writes() as writes:
        site.remove()
        site.settle()
    assert operations(writes) == ["DeleteSubnet", "DeleteVpc"]
    assert {item["pk"]["S"] for item in site.back_up_state()} == {"_arrivals", "_removals"}


def test_what_is_still_referred_to_is_not_deleted(site):
    site.apply(vpc(), subnet())
    with site.writes() as writes:
        site.apply(subnet())
        site.sweep()
    assert writes == []
    assert site.reasons() == {"VPC/main": "PendingDeletion", "Subnet/a": "Synced"}
    assert "Subnet/a" in site.message("VPC/main")


def test_an_old_target_stays_while_aws_still_uses_it(site):
    site.apply(vpc(), subnet())
    with site.writes() as writes:
        site.apply(vpc("other"), subnet(vpcRef={"name": "other"}))
    assert operations(writes) == ["CreateVpc"]
    assert site.reasons() == {
        "VPC/main": "PendingDeletion",
        "VPC/other": "Synced",
        "Subnet/a": "ApprovalRequired",
    }


def test_a_literal_id_wins_over_a_name(site):
    theirs = site.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    site.apply(subnet(vpcRef={"name": "undeclared", "id": theirs}))
    assert site.reason("Subnet/a") == "Synced"
