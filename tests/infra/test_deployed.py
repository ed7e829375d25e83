"""A deploy cannot drop a setting that the stack was deployed with."""

import json

import pytest
from aws_cdk import DefaultStackSynthesizer

from konverge_infra.deployed import check_none_forgotten
from konverge_infra.options import options_in
from konverge_sandbox.callers import acting_as

ACCOUNT, REGION = "123456789012", "us-east-1"
FAR = "111122223333"
SPOKE = {"hubAccount": FAR}
BOUNDED = {"ChosenSettings": {"Value": "permissionsBoundary"}}
# The sandbox's faults strike only a named caller. It has no role, so its calls are cleared afterwards.
DEPLOYER = "deployer"


def check(account=ACCOUNT, **settings):
    options = options_in({f"konverge:{name}": value for name, value in settings.items()})
    role = DefaultStackSynthesizer.DEFAULT_LOOKUP_ROLE_ARN.replace("${Qualifier}", "hnb659fds")
    check_none_forgotten(options, account, REGION, role)


def deploy(site, name, outputs):
    template = {"Resources": {"Queue": {"Type": "AWS::SQS::Queue"}}, "Outputs": outputs}
    site.client("cloudformation").create_stack(StackName=name, TemplateBody=json.dumps(template))


def test_a_stack_records_the_names_of_the_settings_that_are_not_the_default(
    default, spoke, strict, forwarder
):
    assert "ChosenSettings" not in default.raw["Outputs"]
    assert (spoke.output("ChosenSettings"), forwarder.output("ChosenSettings")) == ("hubAccount", "forwardTo")
    assert {"externalId", "permissionsBoundary"} < set(strict.output("ChosenSettings").split(","))


@pytest.mark.parametrize(("stack", "its"), [("konverge-default", {}), ("konverge-default-spoke", SPOKE)])
def test_a_setting_must_be_given_again_or_reset(site, stack, its):
    check(**its)
    deploy(site, stack, {"ChosenSettings": {"Value": "graceSeconds,logRetentionDays"}})
    with pytest.raises(ValueError, match=r"left out: graceSeconds,logRetentionDays\. "):
        check(**its)
    with pytest.raises(ValueError, match=r"konverge:reset=logRetentionDays$"):
        check(**its, graceSeconds="60")
    check(**its, graceSeconds="300", logRetentionDays="365")
    check(**its, graceSeconds="60", reset="logRetentionDays")
    check(**its, deployment="other")


def test_credentials_that_may_not_read_the_stack_use_the_lookup_role(site):
    site.cloud.faults.refuse("cloudformation", "DescribeStacks", "AccessDenied")
    with acting_as(DEPLOYER):
        check()
    deploy(site, "konverge-default", BOUNDED)
    site.cloud.faults.refuse("cloudformation", "DescribeStacks", "AccessDenied")
    with acting_as(DEPLOYER), pytest.raises(ValueError, match="left out: permissionsBoundary"):
        check()
    assert site.cloud.calls[-1].role == f"cdk-hnb659fds-lookup-role-{ACCOUNT}-{REGION}"
    site.cloud.calls.clear()


def test_credentials_for_another_account_read_the_stack_in_cdks(site):
    deploy(site, "konverge-default", BOUNDED)
    check(account=FAR)
    assert (site.cloud.calls[-1].operation, site.cloud.calls[-1].account) == ("DescribeStacks", FAR)


@pytest.mark.parametrize(
    ("account", "refused", "cause"),
    [
        (ACCOUNT, ["cloudformation DescribeStacks", "sts AssumeRole"], "DescribeStacks.*AssumeRole op"),
        (ACCOUNT, ["cloudformation DescribeStacks"], "DescribeStacks.*lookup-role.*DescribeStacks op"),
        (ACCOUNT, ["sts GetCallerIdentity"], "GetCallerIdentity"),
        (FAR, ["sts AssumeRole"], "in another account"),
    ],
)
def test_a_stack_that_cannot_be_read_stops_the_deploy_unless_all_is_reset(site, account, refused, cause):
    for call in refused:
        site.cloud.faults.refuse(*call.split(), "AccessDenied", times=None, message="It does not exist")
    with acting_as(DEPLOYER):
        with pytest.raises(ValueError, match=rf"(?s){cause}.*AWS_PROFILE.*konverge:reset=all$"):
            check(account)
        with pytest.raises(ValueError, match="Cannot read"):
            check(account, reset="graceSeconds")
        check(account, reset="all")
    site.cloud.calls.clear()
