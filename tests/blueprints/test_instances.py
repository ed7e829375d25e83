"""Blueprints and their instances in a running deployment."""

from unittest.mock import patch

import pytest

from konverge.ingest.instances import stored_catalog
from konverge.ingest.sources import ingest
from konverge.references.sharing import shared_with
from konverge.runtime.messages import Changed
from konverge.store.state import Store
from tests.support.blueprints import BLUEPRINTS, blueprint, instance, instance_status, network
from tests.support.manifests import ABANDON, DISPOSABLE, manifest, role, vpc
from tests.support.site import STACK

NET = instance("Network", "net")
MEMBERS = {"Network/net": "Synced", "VPC/net-main": "Synced", "Subnet/net-a": "Synced"}
ALL = MEMBERS | {"Blueprint/network-v1": "Synced"}


def group(name="jobs", **spec):
    return manifest("SecurityGroup", name, groupName=name, description="For tests", **spec)


def tags(site):
    return {tag["Key"]: tag["Value"] for tag in site.vpcs()[0]["Tags"]}


@pytest.mark.parametrize("order", ["blueprint first", "instance first", "one file"])
def test_an_instance_becomes_ready_in_any_order_and_stays_quiet(site, order):
    uploads = [([network()], BLUEPRINTS), ([NET], STACK)]
    orders = {"blueprint first": uploads, "instance first": uploads[::-1]}
    for documents, key in orders.get(order, [([NET, network()], STACK)]):
        site.apply(*documents, key=key)
    assert site.reasons() == ALL
    assert instance_status(site, "Network/net")["vpcId"] == site.vpcs()[0]["VpcId"]
    assert site.report()["ready"]
    with site.calls() as calls:
        site.sweep()
    assert not {call.caller for call in calls} & {"ingest", "reconcile"}


@pytest.mark.parametrize("events", ["delivered", "lost"])
def test_editing_a_blueprint_updates_its_instances(site, events):
    site.apply(network(), key=BLUEPRINTS)
    site.apply(NET)
    if events == "lost":
        site.start(network(tags={"tier": "gold"}), key=BLUEPRINTS)
        site.client("sqs").purge_queue(QueueUrl=site.box.settings.sources_queue)
        site.settle()
        assert "tier" not in tags(site)
        site.sweep()
    else:
        site.apply(network(tags={"tier": "gold"}), key=BLUEPRINTS)
    assert (tags(site)["tier"], site.reasons()) == ("gold", ALL)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("", "no blueprint defines Network v1"),
        (network(tags={"team": "${{ inputs.team }}"}), f"Blueprint/network-v1 at {BLUEPRINTS}:16"),
    ],
)
def test_an_instance_that_no_longer_expands_keeps_its_members_and_spares_its_source(site, change, why):
    site.apply(network(), key=BLUEPRINTS)
    site.apply(NET)
    with site.writes() as writes:
        site.apply(change, key=BLUEPRINTS)
        # It also moves to another file.
        site.apply(NET, key="manifests/other.yaml")
        site.apply("")
    status = instance_status(site, "Network/net")
    assert (writes, status["reason"], status["vpcId"]) == ([], "Error", site.vpcs()[0]["VpcId"])
    assert why in status["message"]
    site.apply(NET, vpc("other"), key="manifests/other.yaml")
    assert [site.reason(each) for each in ("VPC/other", "VPC/net-main", "Subnet/net-a")] == ["Synced"] * 3
    site.apply(network(), key=BLUEPRINTS)
    assert instance_status(site, "Network/net")["reason"] == "Synced"


def test_two_blueprints_for_one_version_change_nothing(site):
    site.apply(network(), NET)
    site.apply(network(name="another", tags={"tier": "gold"}), key=BLUEPRINTS)
    assert "both define Network v1" in instance_status(site, "Network/net")["message"]
    assert "both define" in site.report(BLUEPRINTS)["problems"][0]["message"]
    assert "tier" not in tags(site)


def test_removing_an_item_or_the_instance_deletes_those_members(site):
    site.apply(network(), key=BLUEPRINTS)
    site.apply(instance("Network", "net", zones={"a": "10.0.1.0/24", "b": "10.0.2.0/24"}))
    site.apply(NET)
    assert site.reasons() == ALL
    site.apply("")
    assert (site.reasons(), site.vpcs()) == ({"Blueprint/network-v1": "Synced"}, [])


@pytest.mark.parametrize("removed", ["the member", "the instance"])
def test_a_member_that_is_marked_abandon_and_removed_at_once_is_not_deleted(site, removed):
    site.apply(network(vpc("extra")), key=BLUEPRINTS)
    site.apply(NET)
    site.start(network(vpc("extra", annotations=ABANDON)), key=BLUEPRINTS)
    site.apply(network(), key=BLUEPRINTS) if removed == "the member" else site.apply("")
    assert "may have asked to keep it" in site.message("VPC/net-extra")


def test_a_blueprint_that_arrives_while_its_instance_is_being_ingested_is_not_missed(site, monkeypatch):
    def blueprint_arrives_after_the_read(running):
        monkeypatch.undo()
        catalog = stored_catalog(running)
        ingest(running, Changed(name=BLUEPRINTS))
        return catalog

    with site.box.lose_events():
        site.upload(network(), key=BLUEPRINTS)
    monkeypatch.setattr("konverge.ingest.instances.stored_catalog", blueprint_arrives_after_the_read)
    site.upload(NET)
    site.settle(60)
    assert site.reasons() == ALL


def test_an_instance_is_not_ready_while_a_member_is_stuck_or_is_another_manifests(site):
    site.apply(vpc("net-main"), key="manifests/first.yaml")
    site.apply(network(), NET)
    assert instance_status(site, "Network/net")["reason"] == "Conflict"
    site.remove("manifests/first.yaml")
    site.settle()
    assert site.reasons() == ALL
    site.apply(network(), instance("Network", "net", zones={"a": "192.168.0.0/24"}))
    status = instance_status(site, "Network/net")
    assert (status["status"], "Subnet/net-a" in status["message"]) == ("False", True)


def test_what_uses_an_output_follows_a_replaced_member_before_the_old_one_goes(site):
    user = group(vpcRef={"id": "${{ Network/net.vpcId }}"})
    user["metadata"]["annotations"] = allow = {"konverge/replace": "allow"}
    site.apply(network(), instance("Network", "net", annotations=allow, zones={}), user)
    with site.writes() as writes:
        site.apply(
            network(), instance("Network", "net", annotations=allow, zones={}, cidr="10.9.0.0/16"), user
        )
    assert set(site.reasons().values()) == {"Synced"}
    assert [each["CidrBlock"] for each in site.vpcs()] == ["10.9.0.0/16"]
    operations = [call.operation for call in writes]
    assert operations.index("DeleteSecurityGroup") < operations.index("DeleteVpc")


def test_a_member_may_be_an_instance_and_an_input_may_hold_a_reference(site):
    guard = blueprint("Guard", group(vpcRef={"id": "${{ inputs.vpc }}"}), inputs={"vpc": {"type": "string"}})
    outer = blueprint(
        "Site",
        instance("Network", "net"),
        instance("Guard", "guard", vpc="${{ Network/net.vpcId }}"),
        outputs={"vpc": "${{ Network/net.vpcId }}"},
    )
    site.apply(instance("Site", "shop"))
    site.apply(outer, key=BLUEPRINTS)
    site.apply(network(), guard, key="manifests/inner.yaml")
    assert set(site.reasons().values()) == {"Synced"}
    assert site.reason("SecurityGroup/shop-guard-jobs") == "Synced"
    assert instance_status(site, "Site/shop")["vpc"] == site.vpcs()[0]["VpcId"]


def test_after_a_loss_of_state_members_are_found_again_though_the_blueprint_comes_last(site):
    logs = blueprint("Logs", manifest("SQSQueue", "jobs", queueName="${{ instance.name }}"))
    site.apply(logs, key=BLUEPRINTS)
    site.apply(instance("Logs", "app"))
    uid = site.record("SQSQueue/app-jobs").declared.uid
    site.lose_state()
    with site.writes() as writes:
        site.apply(instance("Logs", "app"))
        site.sweep()
    assert (writes, set(site.reasons().values())) == ([], {"Synced"})
    assert site.record("SQSQueue/app-jobs").declared.uid == uid


@pytest.mark.parametrize("old", ["net-main", "legacy"])
def test_a_resource_moves_into_an_instance_whose_blueprint_comes_late(site, old):
    site.apply(vpc(old))
    before = site.vpcs()[0]["VpcId"]
    site.apply(instance("Network", "net", old="" if old == "net-main" else old))
    assert site.reason(f"VPC/{old}") == "ApprovalRequired"
    site.apply(adopting_network(), key=BLUEPRINTS)
    assert ([each["VpcId"] for each in site.vpcs()], site.reasons()) == ([before], ALL)


def test_renaming_an_instance_keeps_its_members(site):
    site.apply(network(), instance("Network", "old"))
    before = site.vpcs()[0]["VpcId"]
    site.apply(network(), instance("Network", "net", annotations={"konverge/moved-from": "old"}))
    assert ([each["VpcId"] for each in site.vpcs()], site.reasons()) == ([before], ALL)


def test_members_have_the_rights_of_the_instances_source(site):
    site.apply(network(), key=BLUEPRINTS)
    site.apply(NET, key="namespaces/red/net.yaml")
    assert "cannot use the deployment's own credentials" in site.message("red/VPC/net-main")
    assert not site.vpcs()
    site.apply(network(name="mine", version="v2"), key="namespaces/red/mine.yaml")
    assert not site.report("namespaces/red/mine.yaml")["valid"]


def test_aws_is_where_the_provider_leads_in_a_blueprint_and_in_an_ordinary_manifest(site):
    where = {"where": "${{ aws.partition }}:${{ aws.region }}:${{ aws.accountId }}"}
    west = {"providerRef": {"name": "west"}, "cidrBlock": "10.0.0.0/16", "tags": where}
    site.apply(
        blueprint("Far", manifest("VPC", "main", **west)), instance("Far", "far"), vpc("plain", **west)
    )
    site.apply(manifest("AWSProvider", "west", region="us-west-2"), key="manifests/providers.yaml")
    found = [
        tag["Value"]
        for each in site.vpcs(region="us-west-2")
        for tag in each["Tags"]
        if tag["Key"] == "where"
    ]
    assert found == [f"aws:us-west-2:{site.box.settings.account}"] * 2


@pytest.mark.parametrize(("image", "end"), [("nginx:2", "Synced"), ("nginx:broken", "ReferenceNotReady")])
def test_an_instance_is_never_ready_before_a_member_has_taken_up_a_siblings_new_value(
    site, monkeypatch, image, end
):
    container = {"name": "web", "image": "${{ inputs.image }}", "memory": 512}
    service = {
        "clusterRef": {"name": "main"},
        "taskDefinitionRef": {"name": "web"},
        "networkConfiguration": {"subnetRefs": [{"name": "a"}]},
    }
    web = network(
        manifest("ECSCluster", "main", clusterName="shop"),
        manifest(
            "ECSTaskDefinition",
            "web",
            family="web",
            cpu="256",
            memory="512",
            containerDefinitions=[container],
        ),
        manifest("ECSService", "web", serviceName="web", desiredCount=1, launchType="FARGATE", **service),
    )
    web["spec"]["inputs"]["properties"]["image"] = {"type": "string"}
    site.apply(web, instance("Network", "net", image="nginx:1"))
    assert set(site.reasons().values()) == {"Synced"}
    service_when_ready, save = [], Store.save_and_release

    def watched(store, given):
        saves = list(given)
        if any(each.record.key.kind == "Network" and each.record.ready for each in saves):
            service_when_ready.append(site.reason("ECSService/net-web"))
        return save(store, saves)

    monkeypatch.setattr(Store, "save_and_release", watched)
    site.apply(web, instance("Network", "net", image=image))
    assert instance_status(site, "Network/net")["reason"] == end
    assert set(service_when_ready) == ({"Synced"} if end == "Synced" else set())


@pytest.mark.parametrize("nested", [False, True])
def test_an_instance_that_does_not_expand_still_passes_its_annotations_down(site, nested):
    queue = manifest("SQSQueue", "jobs", queueName="jobs", annotations=DISPOSABLE)
    outer = blueprint("Site", instance("Network", "in"), outputs={"vpcId": "${{ Network/in.vpcId }}"})
    kind, prefix = ("Site", "net-in") if nested else ("Network", "net")
    site.apply(network(queue), outer, key=BLUEPRINTS)
    site.apply(instance(kind, "net", annotations={"konverge/share": "red"}))
    assert shared_with(site.record(f"VPC/{prefix}-main").manifest) == ("red",)
    site.apply("", key=BLUEPRINTS)
    site.apply(instance(kind, "net", annotations={"konverge/paused": "true"}))
    assert site.reason(f"Subnet/{prefix}-a") == "Paused"
    assert not shared_with(site.record(f"VPC/{prefix}-main").manifest)
    site.apply(instance(kind, "net", annotations=ABANDON))
    assert site.record(f"SQSQueue/{prefix}-jobs").manifest.policy.on_removal == "delete"
    site.apply("")
    assert (site.record(f"VPC/{prefix}-main"), len(site.vpcs())) == (None, 1)


def adopting_network():
    moving = network()
    moving["spec"]["resources"][0]["metadata"]["annotations"] = {"konverge/moved-from": "${{ inputs.old }}"}
    return moving


def test_a_resource_on_its_way_into_an_instance_that_no_longer_expands_is_not_deleted(site):
    site.apply(adopting_network(), key=BLUEPRINTS)
    site.apply(NET, vpc("legacy", cidrBlock="10.7.0.0/16"))
    site.apply(instance("Network", "net", old="legacy", misspelt=1))
    assert "Network/net does not expand" in site.message("VPC/legacy")


def test_an_instance_that_moves_to_another_namespace_and_does_not_expand_loses_nothing(site):
    site.apply(network(), key=BLUEPRINTS)
    site.apply(NET)
    before, moved = site.vpcs()[0]["VpcId"], {"konverge/moved-from": "default/net"}
    with site.writes() as writes:
        site.apply(instance("Network", "net", namespace="prod", annotations=moved, misspelt=1))
    assert not writes
    site.apply(instance("Network", "net", namespace="prod", annotations=moved))
    assert ([each["VpcId"] for each in site.vpcs()], site.reasons()) == ([before], ALL)


def test_a_blueprint_renames_a_member_by_the_name_that_it_used_to_give_it(site):
    site.apply(blueprint("Network", vpc("old")), key=BLUEPRINTS)
    site.apply(NET)
    before = site.vpcs()[0]["VpcId"]
    site.apply(blueprint("Network", vpc("new", annotations={"konverge/moved-from": "old"})), key=BLUEPRINTS)
    assert ([each["VpcId"] for each in site.vpcs()], site.reason("VPC/net-new")) == ([before], "Synced")


def test_a_removal_waits_for_the_instances_that_have_not_taken_up_their_blueprints_edit(site):
    site.apply(blueprint("Network", role()), key=BLUEPRINTS)
    site.apply(NET)
    site.apply(vpc("net-main"), key="manifests/old.yaml")
    before = site.vpcs()[0]["VpcId"]
    site.start(blueprint("Network", role(), vpc()), key=BLUEPRINTS)
    site.client("sqs").purge_queue(QueueUrl=site.box.settings.sources_queue)
    site.apply("", key="manifests/old.yaml")
    assert ([each["VpcId"] for each in site.vpcs()], site.reason("VPC/net-main")) == ([before], "Synced")


@pytest.mark.parametrize("version", ["passed over", "does not expand", "rejected", None])
def test_an_input_that_asks_to_keep_a_member_is_not_lost_with_its_version(site, version):
    policy = {"aws.konfig.io/deletion-policy": "${{ inputs.keep ? 'abandon' : 'delete' }}"}
    inputs = {"keep": {"type": "boolean", "default": False}}
    site.apply(blueprint("Network", vpc(annotations=policy), inputs=inputs), key=BLUEPRINTS)
    site.apply(NET)
    if version == "passed over":
        site.upload(instance("Network", "net", keep=True))
    elif version == "does not expand":
        site.apply(instance("Network", "net", keep=True, misspelt=1))
    elif version == "rejected":
        site.apply(instance("Network", "net", keep=True), vpc("bad", misspelt=1))
    site.apply("")
    assert len(site.vpcs()) == bool(version)


@pytest.mark.parametrize("how", ["template", "depends-on"])
def test_an_instance_is_ready_if_its_member_took_up_a_share_just_before_it_was_withdrawn(site, how):
    def platform(shared_with):
        shared = manifest("VPC", "main", "platform", {"konverge/share": shared_with}, cidrBlock="10.0.0.0/16")
        site.apply(shared, key="manifests/platform.yaml")

    member = manifest("IAMRole", "worker", **role()["spec"], description="${{ inputs.note }}")
    site.apply(blueprint("Job", member, inputs={"note": {"type": "string"}}), key=BLUEPRINTS)
    platform("default")
    given = {
        "template": {"note": "${{ platform/VPC/main.vpcId }}"},
        "depends-on": {"note": "None", "annotations": {"konverge/depends-on": "platform/VPC/main"}},
    }
    site.upload(job := instance("Job", "job", **given[how]))
    lease_records = Store.lease_records

    def without_the_instance(store, keys, seconds):
        return lease_records(store, [key for key in keys if key.kind != job["kind"]], seconds)

    with patch.object(Store, "lease_records", without_the_instance):
        site.settle()
        platform("other")
    site.box.advance(3600)
    site.sweep()
    assert set(site.reasons().values()) == {"Synced"}


def test_an_instance_of_observed_members_waits_for_what_it_depends_on(site):
    vpc_id = site.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    observed = manifest("VPC", "v", annotations={"konverge/observe": vpc_id})
    site.apply(blueprint("App", observed), key=BLUEPRINTS)
    site.apply(instance("App", "app", annotations={"konverge/depends-on": "IAMRole/missing"}))
    assert site.reasons()["App/app"] == "ReferenceNotReady"


def test_a_reference_that_is_written_over_two_lines_reaches_an_output_and_its_user(site):
    note = "${{ inputs.note }}"
    app = blueprint(
        "App", role("w", description=note), inputs={"note": {"type": "string"}}, outputs={"o": note}
    )
    site.apply(app, key=BLUEPRINTS)
    user = role("user", description="${{ App/app.o }}")
    site.apply(vpc(), instance("App", "app", note="${{\nVPC/main.vpcId }}"), user)
    vpc_id = site.vpcs()[0]["VpcId"]
    assert instance_status(site, "App/app")["o"] == vpc_id
    assert site.client("iam").get_role(RoleName="user")["Role"]["Description"] == vpc_id


def test_a_user_that_goes_during_its_replacement_holds_back_its_old_target(site):
    def stack(target):
        spec = {"vpcRef": {"name": target}, "cidrBlock": "10.0.1.0/24"}
        user = manifest("Subnet", "s", tags={"role": "${{ App/app.arn }}"}, **spec)
        return vpc("a"), vpc("b"), instance("App", "app"), user

    site.apply(blueprint("App", role(), outputs={"arn": "${{ IAMRole/worker.arn }}"}), key=BLUEPRINTS)
    site.apply(*stack("a"))
    site.client("ec2").create_network_interface(SubnetId=site.record("Subnet/s").instance.identifier)
    site.apply(*stack("b"))
    site.approve("Subnet/s")
    assert site.record("Subnet/s").retiring
    site.apply("")
    assert site.message("VPC/a") == "Waiting for what needs it to go: Subnet/s"


def test_an_output_follows_a_member_that_is_replaced_with_no_edit_of_its_instance(site):
    allow = {"konverge/replace": "allow"}
    member = group(vpcRef={"id": "${{ inputs.vpc }}"}, annotations=allow)
    outputs, inputs = {"id": "${{ SecurityGroup/jobs.groupId }}"}, {"vpc": {"type": "string"}}
    site.apply(blueprint("App", member, inputs=inputs, outputs=outputs), key=BLUEPRINTS)
    seen = []
    for cidr in "10.0.0.0/16", "10.1.0.0/16":
        app = instance("App", "app", vpc="${{ VPC/main.vpcId }}")
        site.apply(vpc(cidrBlock=cidr, annotations=allow | DISPOSABLE), app)
        seen.append(site.record("SecurityGroup/app-jobs").instance.identifier)
        assert instance_status(site, "App/app")["id"] == seen[-1]
    assert seen[0] != seen[1]
