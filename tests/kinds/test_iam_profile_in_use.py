"""An instance profile is not deleted from under an instance."""

from collections import Counter

import pytest

from konverge_sandbox.wire import AwsError
from tests.support.manifests import manifest, role

PROFILE, LISTING = "IAMInstanceProfile/p", "DescribeIamInstanceProfileAssociations"
BY_SCP = "You are not authorized, with an explicit deny in a service control policy"


def profile(name="p", **spec):
    return manifest("IAMInstanceProfile", name, instanceProfileName=name, **spec)


def launch(site, region):
    arn = site.status(PROFILE)["arn"]
    made = site.client("ec2", region=region).run_instances(
        ImageId="ami-12345678", MinCount=1, MaxCount=1, IamInstanceProfile={"Arn": arn}
    )
    return made["Instances"][0]["InstanceId"]


def terminate(site, region, instance):
    site.client("ec2", region=region).terminate_instances(InstanceIds=[instance])
    site.settle()


@pytest.fixture
def refuse_ec2(site, monkeypatch):
    def refuse(where, error):
        def strike(ask):
            return error if ask.caller and ask.service == "ec2" and where(ask.region) else None

        monkeypatch.setattr(site.cloud.faults, "strike", strike)

    return refuse


@pytest.mark.parametrize("region", ["us-east-1", "ap-southeast-2"])
def test_its_deletion_waits_for_the_instances_that_use_it(site, region):
    site.apply(role(), profile(roleRef={"name": "worker"}))
    instance = launch(site, region)
    site.apply(role())
    assert f"{instance} in {region}" in site.message(PROFILE)
    assert site.client("iam").get_instance_profile(InstanceProfileName="p")["InstanceProfile"]["Roles"]
    terminate(site, region, instance)
    assert site.record(PROFILE) is None


def test_a_wait_asks_one_region_and_its_end_asks_them_all(site):
    site.apply(role(), profile())
    first = launch(site, "eu-west-1")
    site.apply(role())
    second = launch(site, "ap-southeast-2")
    with site.calls() as calls:
        site.settle()
    assert {(it.operation, it.region) for it in calls if it.service == "ec2"} == {(LISTING, "eu-west-1")}
    terminate(site, "eu-west-1", first)
    assert second in site.message(PROFILE)


def test_profiles_that_go_together_ask_each_region_once(site):
    site.apply(role(), *(profile(f"p{n}") for n in range(4)))
    with site.calls() as calls:
        site.apply(role())
    asked = Counter((it.operation, it.region) for it in calls if it.service == "ec2")
    assert (site.reasons().keys(), set(asked.values())) == ({"IAMRole/worker"}, {1})
    assert len(asked) == 1 + len(site.client("ec2").describe_regions()["Regions"])


@pytest.mark.parametrize("allowed", [("us-east-1", "eu-west-1"), ("eu-west-1",)])
def test_denied_regions_neither_block_it_nor_hide_the_others(site, refuse_ec2, allowed):
    site.apply(role(), profile())
    instance = launch(site, "eu-west-1")
    refuse_ec2(lambda region: region not in allowed, AwsError("UnauthorizedOperation", "Denied", 403))
    site.apply(role())
    assert instance in site.message(PROFILE)
    terminate(site, "eu-west-1", instance)
    assert site.record(PROFILE) is None


def test_a_role_that_may_look_nowhere_deletes_nothing_unless_an_scp_says_so(site, refuse_ec2):
    site.apply(role(), profile())
    refuse_ec2(lambda _: True, AwsError("UnauthorizedOperation", "No identity-based policy allows it", 403))
    site.apply(role())
    assert (site.reason(PROFILE), LISTING in site.message(PROFILE)) == ("Error", True)
    refuse_ec2(lambda _: True, AwsError("UnauthorizedOperation", BY_SCP, 403))
    site.settle(3600)
    assert site.record(PROFILE) is None


def test_a_region_that_fails_is_not_taken_for_empty(site, refuse_ec2):
    site.apply(role(), profile())
    refuse_ec2(lambda region: region == "eu-west-1", AwsError("Unavailable", "Try later", 503))
    site.apply(role())
    assert site.reason(PROFILE) == "Deleting"
    assert site.client("iam").get_instance_profile(InstanceProfileName="p")


def test_a_region_that_does_not_answer_is_named(site, refuse_ec2):
    site.apply(role(), profile())
    refuse_ec2(lambda region: region == "sa-east-1", AwsError("Unavailable", "down", 503))
    site.apply(role())
    assert "Cannot tell whether instances in sa-east-1 use it" in site.message(PROFILE)
    site.client("iam").delete_instance_profile(InstanceProfileName="p")
    site.settle()
    assert site.record(PROFILE) is None
