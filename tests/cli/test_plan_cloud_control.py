"""What a plan foresees of Cloud Control's creates and updates."""

import pytest

from tests.kinds.test_required_values import KEY, C, connection
from tests.kinds.test_slots import IT, POLICY, ours, theirs
from tests.support.manifests import manifest, role
from tests.support.planning import actions, changes

DATABASE, USER = "RDSDBInstance/db", "IAMRole/worker"


def database(**spec):
    return manifest(*DATABASE.split("/"), dbInstanceIdentifier="db", engine="postgres", **spec)


def queue(**state):
    return manifest("CloudControlResource", "q", typeName="AWS::SQS::Queue", desiredState=state)


def user(label, output):
    return role(description=f"is ${{{{ {label}.{output} }}}}")


@pytest.fixture
def edit(konverge, plan, project):
    """Plans an edit of one file, with a user of the resource in another."""

    def run(before, after, output):
        label = f"{before['kind']}/{before['metadata']['name']}"
        konverge("apply", project("a.yaml", before), project("b.yaml", user(label, output)), "--wait")
        result = plan(project("a.yaml", after), "-o", "json")
        notes = [note for note in changes(result)[label]["notes"] if "may change too" in note]
        return actions(result).get(USER, "none"), notes

    return run


def test_an_update_that_would_resend_a_credential_needs_approval(konverge, plan, project):
    konverge("apply", project("a.yaml", connection()), "--wait")
    change = changes(plan(project("a.yaml", connection(description="new")), "-o", "json"))[C]
    assert change["losesData"]
    assert KEY in change["approval"]


def test_a_slot_that_is_taken_is_a_conflict(site, plan, project):
    theirs(site, POLICY)
    change = changes(plan(project("a.yaml", ours(POLICY)), "-o", "json", code=1))[IT]
    assert change["action"] == "conflict"
    assert "konverge/adopt" in change["notes"][-1]


@pytest.mark.parametrize(
    ("output", "action", "is_noted"),
    [
        ("endpoint.port", "update", False),
        ("endpoint.address", "none", False),
        ("dbiResourceId", "none", False),
        ("arn", "none", False),
        ("dbInstanceStatus", "none", True),
    ],
)
def test_users_of_a_database_whose_port_changes(edit, output, action, is_noted):
    note = f"Its status field {output} may change too, and with it {USER}"
    assert edit(database(port="5432"), database(port="5433"), output) == (action, [note] * is_noted)


@pytest.mark.parametrize(
    ("change", "output", "action"),
    [
        ({"DelaySeconds": 2}, "properties.DelaySeconds", "update"),
        ({"VisibilityTimeout": 2}, "properties.DelaySeconds", "none"),
        ({"Tags": [{"Key": "a", "Value": "2"}]}, "properties.Tags.0.Value", "update"),
    ],
)
def test_users_of_a_cloud_control_resources_properties(edit, change, output, action):
    state = {"DelaySeconds": 1, "Tags": [{"Key": "a", "Value": "1"}]}
    assert edit(queue(**state), queue(**state | change), output) == (action, [])


def test_another_resources_arn_in_the_spec_does_not_renew_its_own(edit):
    def bus(name):
        queue = {"arn": f"arn:aws:sqs:us-east-1:123456789012:{name}"}
        return manifest("EventBridgeEventBus", "b", name="b", deadLetterConfig=queue)

    assert edit(bus("one"), bus("two"), "arn") == ("none", [])


def test_adopting_another_manifests_slot_is_a_conflict(site, plan, project):
    site.apply(ours(POLICY))
    rival = ours(POLICY, "rival", {"konverge/adopt": site.status(IT)["identifier"]})
    change = changes(plan(project("b.yaml", rival), "-o", "json", code=1))["CloudControlResource/rival"]
    assert change["action"] == "conflict"
