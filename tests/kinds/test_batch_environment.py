import pytest

from tests.kinds.cases.batch_environment import EC2, FARGATE, describe_environment, environment, without
from tests.kinds.cases.batch_queue import describe_queue, foreign_queue, queue
from tests.support.manifests import manifest, role, trust
from tests.support.site import operations

POOL = "BatchComputeEnvironment/pool"


def sent(write):
    return {name: value for name, value in write.params.items() if name != "computeEnvironment"}


def test_desired_vcpus_are_set_at_creation_and_then_left_to_batch(site):
    site.apply(environment("pool", EC2 | {"desiredvCpus": 4}))
    assert describe_environment(site)["computeResources"]["desiredvCpus"] == 4
    site.client("batch").update_compute_environment(
        computeEnvironment="pool", computeResources={"desiredvCpus": 32}
    )
    site.box.advance(60)
    with site.writes() as writes:
        site.sweep()
        site.apply(environment("pool", EC2 | {"desiredvCpus": 0, "maxvCpus": 128}))
    assert [sent(write) for write in writes] == [{"computeResources": {"maxvCpus": 128}}]
    assert describe_environment(site)["computeResources"]["desiredvCpus"] == 32


def test_ec2_fields_are_left_out_on_fargate_with_a_warning(site):
    mixed = EC2 | FARGATE | {"minvCpus": 1, "desiredvCpus": 1}
    site.apply(environment("pool", mixed))
    warned = {p["path"].split(".")[-1] for p in site.report()["problems"] if p["severity"] == "warning"}
    assert warned == mixed.keys() - FARGATE.keys()
    with site.writes() as writes:
        site.apply(environment("pool", mixed | {"maxvCpus": 32}))
    assert [sent(write) for write in writes] == [{"computeResources": {"maxvCpus": 32}}]
    assert site.reason(POOL) == "Synced"


def test_an_unmanaged_environment_is_made_without_compute_resources(site):
    site.apply(environment(type="UNMANAGED"))
    assert site.reason(POOL) == "Synced"
    assert "computeResources" not in describe_environment(site)


def test_spot_with_the_default_strategy_needs_a_fleet_role(site):
    spot = without(EC2, "allocationStrategy") | {"type": "SPOT"}
    site.apply(environment("pool", spot))
    assert "needs spotIamFleetRole" in site.report()["problems"][0]["message"]
    site.apply(role("fleet"), environment("pool", spot | {"spotIamFleetRoleRef": {"name": "fleet"}}))
    assert (site.reason(POOL), site.report()["problems"]) == ("Synced", [])
    assert describe_environment(site)["computeResources"]["spotIamFleetRole"].endswith(":role/fleet")


def test_removed_fields_go_back_to_their_defaults(site):
    site.apply(environment("pool", EC2 | {"minvCpus": 4}, state="DISABLED"))
    with site.writes() as writes:
        site.apply(environment("pool", EC2))
    assert [sent(write) for write in writes] == [{"state": "ENABLED", "computeResources": {"minvCpus": 0}}]


def test_a_name_and_its_arn_are_the_same_role_or_profile(site):
    profile = "arn:aws:iam::123456789012:instance-profile/batch/ecsInstanceRole"
    site.apply(role(), key="manifests/role.yaml")
    with site.writes() as writes:
        site.apply(environment("pool", EC2 | {"instanceRoleArn": profile}, serviceRole="worker"))
        site.apply(environment("pool", EC2, serviceRoleRef={"name": "worker"}))
    assert operations(writes) == ["CreateComputeEnvironment"]
    assert site.reason(POOL) == "Synced"


@pytest.mark.parametrize(
    ("strategy", "updates"), [("BEST_FIT_PROGRESSIVE", 0), ("BEST_FIT_PROGRESSIVE_ORDERED", 1)]
)
def test_the_order_of_instance_types_counts_only_where_it_is_a_preference(site, strategy, updates):
    resources = EC2 | {"allocationStrategy": strategy}
    site.apply(environment("pool", resources))
    with site.writes() as writes:
        site.apply(environment("pool", resources | {"instanceTypes": EC2["instanceTypes"][::-1]}))
    assert len(writes) == updates


@pytest.mark.parametrize(
    ("resources", "spec", "condition"),
    [
        (without(EC2, "allocationStrategy"), {}, "has the BEST_FIT allocation strategy"),
        (EC2, {"serviceRoleRef": {"name": "worker"}}, "has a service role other than"),
    ],
)
def test_a_barred_infrastructure_update_says_what_bars_it(site, resources, spec, condition):
    site.apply(role(), environment("pool", resources, **spec))
    site.apply(role(), environment("pool", resources | {"instanceTypes": ["r6i"]}, **spec))
    assert site.reason(POOL) == "ApprovalRequired"
    assert condition in site.message(POOL)
    site.apply(role(), environment("pool", resources | {"maxvCpus": 8}, **spec))
    assert site.reason(POOL) == "Synced"


def test_a_new_tag_is_only_a_tag_call_even_where_little_can_be_updated(site):
    resources = without(EC2, "allocationStrategy")
    site.apply(environment("pool", resources))
    with site.writes() as writes:
        site.apply(environment("pool", resources, tags={"team": "data"}))
    assert operations(writes) == ["TagResource"]
    assert describe_environment(site)["tags"]["team"] == "data"
    assert not describe_environment(site)["computeResources"]["tags"]


def test_an_invalid_environment_holds_its_queue_until_an_update_mends_it(site):
    site.apply(role(), environment(serviceRole="service-role/worker"), queue())
    assert (site.reason(POOL), site.status(POOL)["status"]) == ("Error", "INVALID")
    assert describe_environment(site)["statusReason"] in site.message(POOL)
    assert site.reason("BatchJobQueue/work") == "ReferenceNotReady"
    site.apply(role(), environment(serviceRole="worker"), queue())
    assert set(site.reasons().values()) == {"Synced"}


def test_an_invalid_environment_can_be_deleted(site):
    site.apply(environment(serviceRole="mistyped"))
    assert describe_environment(site)["status"] == "INVALID"
    site.remove()
    site.settle()
    assert (describe_environment(site), site.record(POOL)) == (None, None)


def test_the_service_role_outlives_the_environment(site):
    site.apply(role(), environment(serviceRoleRef={"name": "worker"}), queue())
    seen = set()

    def look():
        roles = [each["RoleName"] for each in site.client("iam").list_roles()["Roles"]]
        seen.add((bool(describe_queue(site)), bool(describe_environment(site)), "worker" in roles))

    site.remove()
    site.box.settle(on_step=look)
    assert seen == {(True, True, True), (False, True, True), (False, False, True), (False, False, False)}


def test_a_deletion_that_is_stuck_names_the_role_to_restore(site):
    iam = site.client("iam")
    arn = iam.create_role(RoleName="theirs", AssumeRolePolicyDocument=trust())["Role"]["Arn"]
    site.apply(environment(serviceRole=arn))
    iam.delete_role(RoleName="theirs")
    site.remove()
    site.settle()
    assert f"restore the role {arn}" in site.message(POOL)
    iam.create_role(RoleName="theirs", AssumeRolePolicyDocument=trust())
    site.settle()
    assert site.record(POOL) is None


def test_a_foreign_queue_that_blocks_the_deletion_is_named_and_left_alone(site):
    site.apply(environment())
    foreign_queue(site, "theirs")
    with site.writes() as writes:
        site.remove()
        site.settle()
    assert writes == []
    assert "Job queues still list it: theirs" in site.message(POOL)


def test_a_disabled_environment_names_the_queue_that_holds_it(site):
    site.apply(environment())
    foreign_queue(site, "theirs")
    site.apply(environment(state="DISABLED"))
    site.remove()
    site.settle()
    assert "Job queues still list it: theirs" in site.message(POOL)
    assert describe_environment(site)["status"] == "VALID"


def test_calling_off_a_deletion_enables_the_environment_again(site):
    site.apply(environment())
    busy = "Cannot delete, found existing JobQueue relationship"
    site.cloud.faults.refuse(
        "batch", "DeleteComputeEnvironment", "ClientException", 400, times=99, message=busy
    )
    site.remove()
    site.settle()
    disabled = describe_environment(site)
    site.apply(environment())
    enabled = describe_environment(site)
    assert (disabled["state"], enabled["state"]) == ("DISABLED", "ENABLED")
    assert (enabled["uuid"], site.reason(POOL)) == (disabled["uuid"], "Synced")


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        ("CreateComputeEnvironment", "Object already exists"),
        ("CreateJobQueue", "Compute Environment pool is not valid. It must be valid before attaching it"),
        ("UpdateComputeEnvironment", "Cannot update, resource is being modified"),
        ("DeleteComputeEnvironment", "Cannot delete, found existing JobQueue relationship"),
    ],
)
def test_a_refusal_that_passes_by_itself_is_never_an_error(site, operation, message):
    site.cloud.faults.refuse("batch", operation, "ClientException", 400, times=2, message=message)
    reasons = set()
    with site.writes() as writes:
        for step in (lambda: site.upload(environment(), queue()), site.remove):
            step()
            site.box.settle(on_step=lambda: reasons.update(site.reasons().values()))
    assert operations(writes).count(operation) >= 3
    assert "Error" not in reasons
    assert site.reasons() == {}


@pytest.mark.parametrize(
    "strategy",
    [
        "BEST_FIT_PROGRESSIVE",
        "BEST_FIT_PROGRESSIVE_ORDERED",
        "SPOT_CAPACITY_OPTIMIZED",
        "SPOT_PRICE_CAPACITY_OPTIMIZED",
        "SPOT_CAPACITY_OPTIMIZED_PRIORITIZED",
    ],
)
def test_every_strategy_but_best_fit_takes_a_new_subnet_in_place(site, strategy):
    resources = EC2 | {"type": "SPOT", "allocationStrategy": strategy}
    site.apply(environment("pool", resources))
    with site.writes() as writes:
        site.apply(environment("pool", resources | {"subnetRefs": [{"id": "subnet-2"}]}))
    assert [sent(write) for write in writes] == [{"computeResources": {"subnets": ["subnet-2"]}}]


def test_removed_infrastructure_is_cleared(site):
    extras = {
        "ec2KeyPair": "ops",
        "imageId": "ami-1",
        "placementGroup": "close",
        "tags": {"Name": "node"},
        "launchTemplate": {"launchTemplateName": "nodes", "version": "3"},
        "ec2Configuration": [{"imageType": "ECS_AL2023", "imageIdOverride": "ami-2"}],
    }
    site.apply(environment("pool", EC2 | extras))
    with site.writes() as writes:
        site.apply(environment("pool", EC2))
    left = describe_environment(site)["computeResources"]
    assert {field: left[field] for field in extras if left.get(field)} == {
        "ec2Configuration": [{"imageType": "ECS_AL2023"}]
    }
    assert (len(writes), site.reason(POOL)) == (1, "Synced")


@pytest.mark.parametrize(
    ("version", "warnings"),
    [({"version": "$Latest"}, 1), ({"version": "$Default"}, 1), ({}, 1), ({"version": "3"}, 0)],
)
def test_a_launch_template_version_that_moves_gets_a_warning(site, version, warnings):
    site.apply(environment("pool", EC2 | {"launchTemplate": {"launchTemplateName": "nodes", **version}}))
    problems = site.report()["problems"]
    assert ["instances keep the old one" in problem["message"] for problem in problems] == [True] * warnings
    assert site.reason(POOL) == "Synced"


def test_the_latest_image_is_asked_for_once_and_then_with_each_infrastructure_update(site):
    latest = EC2 | {"updateToLatestImageVersion": True}
    site.apply(environment("pool", EC2))
    with site.writes() as writes:
        site.apply(environment("pool", latest))
        site.sweep()
        site.apply(environment("pool", latest | {"maxvCpus": 8}))
        site.apply(environment("pool", latest | {"maxvCpus": 8, "ec2KeyPair": "ops"}))
        site.apply(environment("pool", EC2 | {"maxvCpus": 8, "ec2KeyPair": "ops"}))
    assert [sent(write)["computeResources"] for write in writes] == [
        {"updateToLatestImageVersion": True},
        {"maxvCpus": 8},
        {"ec2KeyPair": "ops", "updateToLatestImageVersion": True},
    ]
    assert site.reason(POOL) == "Synced"


@pytest.mark.parametrize(
    ("policy", "fate"),
    [
        ({}, "get 30 minutes"),
        ({"jobExecutionTimeoutMinutes": 120}, "get 120 minutes"),
        ({"terminateJobsOnUpdate": True}, "are terminated"),
    ],
)
def test_status_says_what_an_infrastructure_update_does_to_running_jobs(site, policy, fate):
    site.apply(environment("pool", EC2, updatePolicy=policy))
    site.start(environment("pool", EC2 | {"ec2KeyPair": "ops"}, updatePolicy=policy))
    assert f"running jobs {fate}" in site.message(POOL)


def test_status_gives_the_cluster_and_batchs_reason(site):
    site.apply(environment())
    shown = ("computeEnvironmentName", "ecsClusterArn", "statusReason")
    assert [site.status(POOL)[field] for field in shown] == [describe_environment(site)[f] for f in shown]


@pytest.mark.parametrize("names", [{}, {"name": "pool", "namePrefix": "pool-"}])
def test_an_environment_takes_a_name_or_a_prefix(site, names):
    site.apply(manifest("BatchComputeEnvironment", "pool", type="UNMANAGED", **names))
    assert [problem["severity"] for problem in site.report()["problems"]] == ["error"]


def test_environments_may_share_a_prefix_with_each_other_and_with_a_name(site):
    prefixed = [manifest("BatchComputeEnvironment", n, namePrefix="pool-", type="UNMANAGED") for n in "ab"]
    site.apply(*prefixed, environment())
    names = {site.status(label)["computeEnvironmentName"] for label in site.reasons()}
    assert sorted(name[:7] for name in names) == ["pool", "pool-kv", "pool-kv"]
    assert set(site.reasons().values()) == {"Synced"}


def test_an_environment_that_iam_lag_made_invalid_is_validated_again(site):
    site.cloud.faults.read_lag(40)
    site.client("iam").create_role(RoleName="new", AssumeRolePolicyDocument=trust())
    reasons = set()
    with site.writes() as writes:
        site.upload(environment(serviceRole="new"))
        site.box.settle(on_step=lambda: site.record(POOL) and reasons.add(site.reason(POOL)))
    assert set(operations(writes)) == {"CreateComputeEnvironment", "UpdateComputeEnvironment"}
    assert (site.reason(POOL), "Error" in reasons) == ("Synced", False)


def test_an_environment_that_stays_invalid_is_left_alone_until_a_retry(site):
    site.apply(environment(serviceRole="late"))
    assert site.reason(POOL) == "Error"
    assert "konverge retry" in site.message(POOL)
    site.client("iam").create_role(RoleName="late", AssumeRolePolicyDocument=trust())
    with site.writes() as writes:
        site.box.advance(3600)
        site.sweep()
    assert not writes
    site.retry(POOL)
    assert site.reason(POOL) == "Synced"


def test_the_maximum_follows_the_vcpus_in_use_down_and_holds_up_nothing_else(site):
    site.apply(environment("pool", EC2 | {"desiredvCpus": 48}))
    lower = EC2 | {"maxvCpus": 16}
    with site.writes() as writes:
        site.apply(environment("pool", lower | {"minvCpus": 2}))
    assert [sent(write) for write in writes] == [{"computeResources": {"minvCpus": 2, "maxvCpus": 48}}]
    assert site.reason(POOL) == "Updating"
    assert "48 vCPUs are in use" in site.message(POOL)

    site.apply(environment("pool", lower, state="DISABLED"))
    assert (site.reason(POOL), describe_environment(site)["computeResources"]["maxvCpus"]) == ("Synced", 16)


def test_letter_case_in_an_enum_is_no_change(site):
    allowed = {"annotations": {"konverge/replace": "allow"}}
    site.apply(environment("pool", FARGATE | {"type": "fargate"}, type="managed", state="Enabled", **allowed))
    assert (site.reason(POOL), site.report()["problems"]) == ("Synced", [])
    with site.writes() as writes:
        site.apply(environment(**allowed))
    assert (site.reason(POOL), writes) == ("Synced", [])
