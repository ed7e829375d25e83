"""`konverge/share` lets other namespaces refer to a resource, and nothing more."""

import json

import pytest

from konverge.references.sharing import ANY_SHARE
from tests.engine.test_tenant_names import DOCUMENT, bucket_policy
from tests.engine.test_tenants import BLUE, PROVIDERS, RED, SHARED, provider, refusal
from tests.support.manifests import DISPOSABLE, manifest, role, security_group, subnet, vpc

PLATFORM = "manifests/platform.yaml"
MAIN = {"name": "main", "namespace": "platform"}
GROUP = "red/SecurityGroup/jobs"


def share(document, names="red, team-*", namespace="platform"):
    metadata = document["metadata"]
    annotations = metadata.get("annotations", {}) | ({"konverge/share": names} if names else {})
    return document | {"metadata": metadata | {"namespace": namespace, "annotations": annotations}}


@pytest.fixture
def platform(site):
    site.apply(provider(allowedNamespaces=["red", "blue", "platform", "green"]), key=PROVIDERS)
    return lambda *documents: site.apply(*documents, key=PLATFORM)


def spelt(site, how):
    vpc_id = site.status("platform/VPC/main")["vpcId"]
    return {"name": MAIN, "id": {"id": vpc_id}, "template": {"id": "${{ platform/VPC/main.vpcId }}"}}[how]


def test_a_refusal_is_the_same_whether_or_not_it_exists_and_a_share_ends_it(site, platform):
    def seen():
        return site.message(GROUP), site.record(GROUP).state.uses

    site.apply(security_group(vpcRef=MAIN), key=RED)
    absent = seen()
    platform(share(vpc(), "blue"))
    site.retry(GROUP)
    assert seen() == absent
    assert "add red to its annotation konverge/share" in absent[0]
    platform(share(vpc()))
    assert site.reason(GROUP) == "Synced"


@pytest.mark.parametrize("edit", [False, True])
def test_a_refused_id_goes_on_as_soon_as_it_is_shared(site, platform, edit):
    platform(share(vpc(), "red" if edit else "blue"), share(security_group(vpcRef=MAIN), "blue"))
    site.apply(security_group("own", vpcRef=spelt(site, "id")), key=RED)
    if edit:
        source = {"id": site.status("platform/SecurityGroup/jobs")["groupId"]}
        rules = [{"protocol": "-1", "sourceGroupRef": source}]
        site.apply(security_group("own", vpcRef=spelt(site, "id"), ingressRules=rules), key=RED)
    label = "red/SecurityGroup/own"
    assert "add red to its annotation" in site.message(label)
    assert edit or not any("platform" in key for key in site.record(label).state.uses)
    site.upload(share(vpc()), share(security_group(vpcRef=MAIN)), key=PLATFORM)
    site.settle(10)
    assert site.reason(label) == "Synced"
    assert ANY_SHARE not in site.record(label).state.uses


@pytest.mark.parametrize("how", ["name", "id", "template"])
def test_a_withdrawn_share_stops_only_new_uses_and_the_resource_outlasts_its_users(site, platform, how):
    platform(share(vpc()))
    reference = spelt(site, how)
    site.apply(security_group(vpcRef=reference), key=RED)
    assert site.reason(GROUP) == "Synced"

    platform(share(vpc(), None))
    edited = security_group(vpcRef=reference, tags={"a": "b"})
    site.apply(edited, subnet(vpcRef=reference), key=RED)
    assert site.reason(GROUP) == "Synced"
    assert "add red to its annotation konverge/share" in site.message("red/Subnet/a")

    first = site.status(GROUP)["groupId"]
    site.client("ec2", account=SHARED).delete_security_group(GroupId=first)
    site.sweep()
    assert site.reason(GROUP) == "Synced"
    assert site.status(GROUP)["groupId"] != first

    platform(share(role(), None))
    assert "SecurityGroup/jobs in red" in site.message("platform/VPC/main")
    assert "Subnet" not in site.message("platform/VPC/main")
    site.apply(subnet(vpcRef=reference), key=RED)
    site.sweep()
    assert site.record("platform/VPC/main") is None


@pytest.mark.parametrize("how", ["name", "id", "template"])
def test_the_users_of_a_withdrawn_share_are_remembered_through_a_loss_of_state(site, platform, how):
    platform(share(vpc()))
    reference = spelt(site, how)
    site.apply(security_group(vpcRef=reference), key=RED)
    platform(share(vpc(), None))
    site.apply(security_group(vpcRef=reference), subnet(vpcRef=reference), key=RED)

    site.lose_state()
    site.sweep()
    assert site.reason(GROUP) == "Synced"
    assert "add red to its annotation konverge/share" in site.message("red/Subnet/a")
    platform(share(role(), None))
    assert "SecurityGroup/jobs in red" in site.message("platform/VPC/main")


def test_a_repair_that_has_to_be_tried_again_keeps_a_withdrawn_share(site, platform):
    platform(share(vpc()))
    site.apply(security_group(vpcRef={"name": "main", "namespace": "platform"}), key=RED)
    platform(share(vpc(), None))
    ec2 = site.client("ec2", account=SHARED)
    ec2.delete_security_group(GroupId=site.status(GROUP)["groupId"])
    site.cloud.faults.read_lag(20)
    site.box.sweep()
    site.settle(15)
    binding = site.record(GROUP).instance.binding
    assert not binding.seen
    # The new one goes before any read has shown it.
    ec2.delete_security_group(GroupId=binding.identifier)
    site.settle()
    site.approve(GROUP)
    assert site.reason(GROUP) == "Synced"


def test_a_shared_resource_is_never_changed_adopted_or_observed(site, platform):
    table = manifest("RouteTable", "t", vpcRef={"name": "main"})
    bucket = manifest("S3Bucket", "data", bucketName="data")
    platform(*map(share, (vpc(), subnet(), security_group(), table, bucket, role())))
    group, vpc_id = "${{ platform/SecurityGroup/jobs.groupId }}", site.status("platform/VPC/main")["vpcId"]
    document = json.dumps({"Version": "2012-10-17"} | DOCUMENT)
    attempts = [
        bucket_policy(),
        manifest(
            "IAMRolePolicy",
            "p",
            roleRef={"arn": "${{ platform/IAMRole/worker.arn }}"},
            policyName="p",
            policyDocument=document,
        ),
        manifest("EC2SecurityGroupIngress", "i", groupId=group, ipProtocol="-1", cidrIp="0.0.0.0/0"),
        manifest(
            "EC2Route",
            "r",
            routeTableId="${{ platform/RouteTable/t.routeTableId }}",
            destinationCidrBlock="0.0.0.0/0",
        ),
        manifest("InternetGateway", "g", vpcRef=MAIN),
        manifest("RouteTable", "t", vpcRef=MAIN, subnetAssociations=[{"name": "a", "namespace": "platform"}]),
    ]
    assert refusal(site, *attempts).count("which no share allows") == len(attempts)
    takers = [vpc(verb, annotations={f"konverge/{verb}": vpc_id}) for verb in ("adopt", "observe")]
    assert refusal(site, *takers).count("refer to it if it is shared") == len(takers)
    attached = manifest(
        "IAMRolePolicy",
        "p",
        roleRef={"name": "worker", "namespace": "platform"},
        policyName="p",
        policyDocument=document,
    )
    assert "would change IAMRole/worker in platform" in refusal(site, attached)


def test_sharing_a_subnet_does_not_share_its_vpc(site, platform):
    platform(share(vpc(), None), share(subnet()))
    vpc_id = site.status("platform/VPC/main")["vpcId"]
    assert "add red to its annotation" in refusal(site, security_group(vpcRef={"id": vpc_id}))
    platform(share(vpc()), share(subnet()))
    site.retry(GROUP)
    assert site.reason(GROUP) == "Synced"


def test_what_is_already_in_a_shared_vpc_cannot_be_adopted(site, platform):
    platform(share(vpc()))
    made = site.client("ec2", account=SHARED).create_security_group(
        GroupName="jobs", Description="For tests", VpcId=site.status("platform/VPC/main")["vpcId"]
    )
    adopter = security_group(vpcRef=MAIN, annotations={"konverge/adopt": made["GroupId"]})
    assert "cannot be adopted" in refusal(site, adopter)


def test_a_tenant_that_shares_is_not_told_of_other_tenants(site, platform):
    site.apply(share(vpc(annotations=DISPOSABLE), "*", "blue"), key=BLUE)
    site.apply(security_group(vpcRef={"name": "main", "namespace": "blue"}), key=RED)
    site.apply(role(), key=BLUE)
    assert "1 resource in other namespaces" in site.message("blue/VPC/main")
    assert "jobs" not in json.dumps(site.report(BLUE))


def test_a_tenant_that_renames_what_it_shares_is_not_told_who_holds_that_up(site, platform):
    site.apply(share(vpc(), "*", "blue"), key=BLUE)
    site.apply(security_group(vpcRef={"name": "main", "namespace": "blue"}), key=RED)
    site.apply(share(vpc("new", annotations={"konverge/moved-from": "main"}), "*", "blue"), key=BLUE)
    assert "once 1 resource in other namespaces no longer refers" in site.message("blue/VPC/new")


def test_an_admin_needs_a_share_too_except_for_roles_and_policies(site):
    site.apply(share(vpc(), None), share(role(), None), key=PLATFORM)
    reference = {"name": "worker", "namespace": "platform"}
    site.apply(
        security_group(vpcRef=MAIN),
        manifest("IAMInstanceProfile", "p", instanceProfileName="p", roleRef=reference),
    )
    assert site.reason("IAMInstanceProfile/p") == "Synced"
    assert "is not shared with default" in site.message("SecurityGroup/jobs")


def labelled(document):
    return document | {"metadata": document["metadata"] | {"labels": {"tier": "main"}}}


def test_a_selector_sees_only_what_is_shared(site, platform):
    selected = security_group(vpcRef={"namespace": "platform", "selector": {"matchLabels": {"tier": "main"}}})
    private = labelled(share(vpc("private"), None))
    platform(private)
    assert "private" not in refusal(site, selected)
    platform(private, labelled(share(vpc())))
    assert site.record(GROUP).instance.applied.fields["vpcRef"] == site.status("platform/VPC/main")["vpcId"]


def test_a_secret_status_field_is_not_shared(site):
    pool = manifest("CognitoUserPool", "p")
    client = manifest(
        "CognitoUserPoolClient", "c", userPoolId="${{ CognitoUserPool/p.userPoolId }}", generateSecret=True
    )
    site.apply(share(pool, None), share(client, "default"), key=PLATFORM)
    site.apply(
        manifest(
            "SSMParameter", "s", type="String", value="${{ platform/CognitoUserPoolClient/c.clientSecret }}"
        )
    )
    assert "a secret is never shared" in site.message("SSMParameter/s")


def test_a_replacement_keeps_the_old_one_for_a_user_that_gives_its_id(site, platform):
    platform(share(vpc()))
    old = spelt(site, "id")
    site.apply(security_group(vpcRef=old), key=RED)
    platform(share(vpc(cidrBlock="10.1.0.0/16", annotations={"konverge/replace": "allow"})))
    site.sweep()
    assert "Waiting for SecurityGroup/jobs in red" in site.message("platform/VPC/main")
    assert site.reason(GROUP) == "Synced"
    site.apply(security_group("next", vpcRef=MAIN), key=RED)
    assert site.reason("platform/VPC/main") == "Synced"


def test_a_service_runs_in_a_shared_cluster_and_subnet_and_a_drift_check_is_quiet(site, platform):
    container = {"name": "web", "image": "web", "memory": 512}
    definition = manifest(
        "ECSTaskDefinition", "web", family="web", networkMode="awsvpc", containerDefinitions=[container]
    )
    platform(*map(share, (vpc(), subnet(), manifest("ECSCluster", "shop", clusterName="shop"), definition)))
    network = {"subnetRefs": [{"id": site.status("platform/Subnet/a")["subnetId"]}]}
    site.apply(
        manifest(
            "ECSService",
            "pay",
            serviceName="pay",
            clusterName="shop",
            taskDefinitionArn="web",
            desiredCount=0,
            networkConfiguration=network,
        ),
        key=RED,
    )
    assert site.reason("red/ECSService/pay") == "Synced"
    used = {key.kind for key in site.record("red/ECSService/pay").state.uses if key.namespace == "platform"}
    assert used == {"Subnet", "ECSCluster", "ECSTaskDefinition"}
    revision = site.record("red/ECSService/pay").state
    with site.writes() as writes:
        site.sweep()
    assert (writes, site.record("red/ECSService/pay").state) == ([], revision)


def test_a_shared_instance_gives_its_outputs_and_not_its_other_members(site, platform):
    spec = {"kind": "Network", "version": "v1", "resources": [vpc("open"), vpc("closed")]}
    spec["outputs"] = {"vpcId": "${{ VPC/open.vpcId }}"}
    blueprint = {"apiVersion": "konverge/v1", "kind": "Blueprint", "metadata": {"name": "net"}, "spec": spec}
    network = {
        "apiVersion": "blueprints.konverge/v1",
        "kind": "Network",
        "metadata": {"name": "n"},
        "spec": {},
    }
    user = security_group(vpcRef={"id": "${{ platform/Network/n.vpcId }}"})
    platform(blueprint, share(network, None))
    assert "Network/n in platform is not shared with red" in refusal(site, user)
    platform(blueprint, share(network))
    site.apply(user, subnet(vpcRef={"name": "n-closed", "namespace": "platform"}), key=RED)
    assert site.reason(GROUP) == "Synced"
    assert "is not shared with red" in site.message("red/Subnet/a")
    platform(blueprint, share(network, None))
    assert site.reason(GROUP) == "Synced"
