"""`konverge leftovers`."""

from konverge import Client
from konverge_sandbox.wire import AwsError
from tests.support.manifests import ABANDON, manifest, role, vpc

SPOKE = "222222222222"


def test_only_what_has_our_mark_and_no_manifest_is_a_leftover(konverge, site):
    site.apply(vpc("lost"), vpc("kept"), role(annotations=ABANDON))
    lost = site.status("VPC/lost")["vpcId"]
    site.apply(vpc("lost"), vpc("kept"))
    tags = [{"Key": "konverge:deployment", "Value": "123456789012/us-east-1/another"}]
    site.client("ec2").create_vpc(
        CidrBlock="10.9.0.0/16", TagSpecifications=[{"ResourceType": "vpc", "Tags": tags}]
    )
    assert "No leftovers" in konverge("leftovers").err

    site.lose_state()
    site.apply(vpc("kept"))
    _, row = konverge("leftovers", "--kinds", "vpc,iamrole", code=1).out.splitlines()
    assert row.split() == ["VPC", lost, "default/aws.konfig.io/VPC/lost"]


def test_a_provider_leads_to_another_account(konverge, site):
    provider = manifest("AWSProvider", "staging", roleArn=f"arn:aws:iam::{SPOKE}:role/konverge")
    site.apply(provider, vpc(providerRef={"name": "staging"}))
    site.start(provider)
    konverge("leftovers", "--kinds", "vpc")
    result = konverge("leftovers", "--kinds", "vpc", "--provider", "staging", code=1)
    assert f"{SPOKE} in us-east-1 has 1 leftover" in result.err
    assert "AWSProvider/typo is not declared" in konverge("leftovers", "--provider", "typo", code=1).err


def test_what_cannot_be_read_is_not_taken_for_absent(konverge, site, monkeypatch):
    denial = AwsError("UnauthorizedOperation", "Denied", 403)
    monkeypatch.setattr(site.cloud.faults, "strike", lambda ask: denial if ask.service == "ec2" else None)
    assert "incomplete" in konverge("leftovers", "--kinds", "vpc", code=1).err


def test_any_tagged_kind_is_found_by_default_and_a_deleted_one_is_not(konverge, site):
    site.apply(manifest("S3Bucket", "logs", bucketName="shop-logs"), manifest("SNSTopic", "gone"))
    site.apply(manifest("S3Bucket", "logs", bucketName="shop-logs"))
    konverge("approve", "--all", "--yes")
    site.settle()
    assert "Not checked" in konverge("leftovers").err
    site.lose_state()
    site.remove()
    _, row = konverge("leftovers", code=1).out.splitlines()
    assert row.split()[:2] == ["S3Bucket", "shop-logs"]


def test_the_client_returns_leftovers_and_does_not_raise_them(konverge, site):
    site.apply(vpc("lost"), vpc("kept"))
    lost = site.status("VPC/lost")["vpcId"]
    site.lose_state()
    site.apply(vpc("kept"))
    found = Client().leftovers("vpc")
    assert found.resources == [("VPC", lost, "default/aws.konfig.io/VPC/lost")]
    assert (found.kinds, found.region, found.unlisted, found.unread) == (["VPC"], "us-east-1", [], {})
