"""What no name can find is not made twice, however far the state table and the status object are behind."""

import json

import pytest

from konverge.model.layout import NAMELESS, UNCLAIMED, status_key
from konverge.model.manifest import CLUSTER
from tests.engine.test_unknown_outcomes import SUBSCRIPTION, subscription
from tests.support.manifests import DISPOSABLE, manifest, role, vpc
from tests.support.site import STACK, operations

LABEL = "SNSSubscription/s"
BLUEPRINT = {
    "apiVersion": "konverge/v1",
    "kind": "Blueprint",
    "metadata": {"name": "hook-v1"},
    "spec": {"kind": "Hook", "version": "v1", "inputs": {"type": "object"}, "resources": [subscription()]},
}
INSTANCE = {"apiVersion": "blueprints.konverge/v1", "kind": "Hook", "metadata": {"name": "a"}, "spec": {}}


def made(site):
    return list(site.cloud.control.models(SUBSCRIPTION))


def lists(site):
    return site.client("s3").list_objects_v2(Bucket=site.bucket, Prefix=NAMELESS).get("Contents", [])


def status_object(site):
    return site.client("s3").get_object(Bucket=site.bucket, Key=status_key(STACK))["Body"].read()


def lose_state(site, status=None):
    """With the status object as it was earlier, or with none."""
    site.lose_state()
    if status:
        site.upload(status, key=status_key(STACK))
    else:
        site.remove(status_key(STACK))


def vanish(site):
    site.client("cloudcontrol").delete_resource(TypeName=SUBSCRIPTION, Identifier=made(site)[0])
    site.box.advance(600)


def resume(site):
    site.sweep()
    assert site.request(CLUSTER, "resume", {"deployment": True})["ok"]


@pytest.mark.parametrize("has_older_status", [False, True])
def test_a_create_that_status_does_not_show_yet_is_not_repeated(site, has_older_status):
    site.apply(role())
    older = status_object(site) if has_older_status else None
    site.apply(role(), subscription())
    lose_state(site, older)
    site.sweep()
    assert site.reasons() == {"IAMRole/worker": "Synced", LABEL: "ApprovalRequired"}
    [identifier] = made(site)
    site.apply(role(), subscription({"konverge/adopt": identifier}))
    assert (site.reason(LABEL), made(site)) == ("Synced", [identifier])


def test_one_that_was_never_created_goes_ahead_once_approved(site):
    site.apply(subscription({"konverge/paused": "true"}))
    lose_state(site)
    site.apply(subscription())
    site.approve(LABEL)
    assert (site.reason(LABEL), len(made(site))) == ("Synced", 1)


def test_one_that_is_first_declared_after_the_loss_needs_no_approval(site):
    site.apply(manifest("SQSQueue", "q"))
    site.lose_state()
    site.apply(manifest("SQSQueue", "q"), subscription())
    assert set(site.reasons().values()) == {"Synced"}


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_crash_is_no_loss_of_state_and_does_not_hide_one(site, when):
    site.box.crash("s3", "PutObject", when)
    site.apply(subscription())
    assert (site.box.crashes, site.reason(LABEL)) == ([], "Synced")
    lose_state(site)
    site.box.crash("s3", "PutObject", when)
    site.apply(subscription())
    assert (site.box.crashes, site.reason(LABEL), len(made(site))) == ([], "ApprovalRequired", 1)


def test_a_member_is_remembered_until_its_blueprint_is_read_again(site):
    site.upload(BLUEPRINT, key="manifests/blueprint.yaml")
    site.apply(INSTANCE, manifest("SQSQueue", "q"))
    lose_state(site)
    site.apply(INSTANCE, manifest("SQSQueue", "q"))
    site.sweep()
    assert (site.reason("SNSSubscription/a-s"), len(made(site))) == ("ApprovalRequired", 1)


@pytest.mark.parametrize("rest", [[""], [role()]])
def test_one_that_was_deleted_can_be_declared_again(site, rest):
    site.apply(subscription(DISPOSABLE))
    assert lists(site)
    site.apply(*rest)
    assert (made(site), lists(site)) == ([], [])
    site.apply(subscription(DISPOSABLE))
    assert site.reason(LABEL) == "Synced"


def test_a_repair_that_status_does_not_show_yet_is_not_repeated(site):
    site.apply(subscription(DISPOSABLE))
    older = status_object(site)
    vanish(site)
    site.sweep()
    repaired = made(site)
    lose_state(site, older)
    site.sweep()
    assert (site.reason(LABEL), made(site)) == ("ApprovalRequired", repaired)
    vanish(site)
    site.approve(LABEL)
    assert site.reason(LABEL) == "Synced"


def test_a_restored_table_finds_what_was_declared_after_its_backup(site):
    site.apply(role())
    site.sweep()
    backup = site.back_up_state()
    site.apply(role(), subscription())
    site.restore_state(backup)
    resume(site)
    assert (site.reason(LABEL), len(made(site))) == ("Synced", 1)


def test_a_restored_table_asks_about_what_it_had_not_created_yet(site):
    site.apply(subscription({"konverge/paused": "true"}))
    site.sweep()
    backup = site.back_up_state()
    site.apply(subscription())
    site.restore_state(backup)
    resume(site)
    assert (site.reason(LABEL), len(made(site))) == ("ApprovalRequired", 1)
    site.apply(subscription(), manifest("SQSQueue", "q"))
    assert site.reason("SQSQueue/q") == "Synced"


def test_a_guardrails_approval_does_not_undo_this_one(site):
    rules = [{"expression": "false", "message": "Ask first"}]
    guardrail = {"apiVersion": "konverge/v1", "kind": "Guardrail", "metadata": {"name": "ask"}}
    site.upload(guardrail | {"spec": {"action": "approve", "rules": rules}}, key="manifests/rules.yaml")
    site.apply(subscription())
    lose_state(site)
    site.sweep()
    site.approve(LABEL)
    site.approve(LABEL)
    assert (site.reason(LABEL), len(made(site))) == ("Synced", 1)


@pytest.mark.parametrize("others", [[], [subscription()]], ids=["moved", "copied"])
@pytest.mark.parametrize("new_file_first", [True, False])
def test_it_is_remembered_in_whichever_file_it_turns_up(site, others, new_file_first):
    site.apply(role(), subscription())
    site.lose_state()
    uploads = [("manifests/hooks.yaml", [subscription()]), (STACK, [role(), *others])]
    for key, documents in uploads if new_file_first else uploads[::-1]:
        site.apply(*documents, key=key)
    assert (site.reason(LABEL), len(made(site))) == ("Synced", 1)


def test_a_move_between_files_leaves_it_listed_once(site):
    site.apply(subscription(DISPOSABLE))
    site.upload(subscription(DISPOSABLE), key="manifests/hooks.yaml")
    site.apply("")
    assert lists(site)
    site.apply("", key="manifests/hooks.yaml")
    assert (made(site), lists(site)) == ([], [])


def test_it_can_be_declared_again_beside_an_instance_that_does_not_expand(site):
    site.apply(INSTANCE, subscription(DISPOSABLE))
    site.apply(INSTANCE)
    site.approve(LABEL)
    site.apply(INSTANCE, subscription(DISPOSABLE))
    assert site.reason(LABEL) == "Synced"


def test_a_backup_from_the_middle_of_an_ingest_is_not_taken_for_a_crash(site):
    site.apply(role())
    site.sweep()
    older = status_object(site)
    site.box.crash("s3", "PutObject", "after")
    site.start(role(), subscription())
    assert site.record(LABEL) is None
    backup = site.back_up_state()
    site.settle(3600)
    site.restore_state(backup)
    site.upload(older, key=status_key(STACK))
    resume(site)
    assert (site.reason(LABEL), len(made(site))) == ("ApprovalRequired", 1)


def test_a_backup_from_before_a_repair_asks(site):
    site.apply(subscription(DISPOSABLE))
    site.sweep()
    backup = site.back_up_state()
    vanish(site)
    site.sweep()
    site.restore_state(backup)
    resume(site)
    site.sweep()
    assert (site.reason(LABEL), len(made(site))) == ("ApprovalRequired", 1)
    vanish(site)
    site.approve(LABEL)
    assert site.reason(LABEL) == "Synced"


def test_once_it_has_been_seen_after_a_restore_it_is_repaired_unasked(site):
    site.apply(subscription(DISPOSABLE))
    site.sweep()
    site.restore_state(site.back_up_state())
    resume(site)
    site.sweep()
    vanish(site)
    site.sweep()
    assert (site.reason(LABEL), len(made(site))) == ("Synced", 1)


def test_a_backup_from_before_a_rename_moves_it_again(site):
    site.apply(subscription(DISPOSABLE))
    site.sweep()
    backup, first = site.back_up_state(), made(site)
    renamed = subscription(DISPOSABLE | {"konverge/moved-from": "s"})
    renamed["metadata"]["name"] = "t"
    site.apply(renamed)
    site.restore_state(backup)
    resume(site)
    site.sweep()
    assert (made(site), site.reasons()) == (first, {"SNSSubscription/t": "Synced"})


@pytest.mark.parametrize("document", [subscription, lambda: manifest("SQSQueue", "s"), lambda: vpc("s")])
def test_a_rename_that_is_uploaded_while_state_is_lost_keeps_the_resource(site, document):
    site.apply(document())
    site.lose_state()
    renamed = document() | {"metadata": {"name": "t", "annotations": {"konverge/moved-from": "s"}}}
    with site.writes() as writes:
        site.apply(renamed)
        site.sweep()
    assert site.reasons() == {f"{renamed['kind']}/t": "Synced"}
    assert not {"CreateResource", "CreateVpc"} & set(operations(writes))


def test_such_a_rename_asks_if_no_status_object_has_the_old_name(site):
    site.apply(subscription())
    lose_state(site)
    site.apply(subscription() | {"metadata": {"name": "t", "annotations": {"konverge/moved-from": "s"}}})
    assert (site.reason("SNSSubscription/t"), len(made(site))) == ("ApprovalRequired", 1)


def test_one_that_was_only_observed_at_first_is_listed_too(site):
    site.apply(role(), subscription({"konverge/observe": "nothing"}))
    older = status_object(site)
    site.apply(role(), subscription())
    lose_state(site, older)
    site.sweep()
    assert (site.reason(LABEL), len(made(site))) == ("ApprovalRequired", 1)


def test_a_crash_in_another_file_that_declares_it_is_no_loss(site):
    site.box.crash("s3", "PutObject", "after")
    site.start(subscription())
    site.start(subscription(), key="manifests/b.yaml")
    site.apply("")
    assert (site.box.crashes, site.reason(LABEL)) == ([], "Synced")


def named(document, name, old=None):
    annotations = DISPOSABLE | ({"konverge/moved-from": old} if old else {})
    return document | {"metadata": {"name": name, "annotations": annotations}}


def another(document):
    """SNS has only one subscription for each endpoint."""
    endpoint = {"endpoint": "https://example.com/other"} if "endpoint" in document["spec"] else {}
    return document | {"spec": document["spec"] | endpoint}


def identifiers(site):
    return {key.name: each.instance.identifier for key, each in site.store.snapshot().records.items()}


@pytest.mark.parametrize("document", [vpc(), subscription()])
@pytest.mark.parametrize("first", [0, 1])
def test_a_former_name_that_is_in_use_again_keeps_its_own_resource(site, document, first):
    uploads = [(STACK, named(document, "t", "s")), ("manifests/b.yaml", named(another(document), "s"))]
    site.apply(named(document, "s"))
    for key, each in uploads:
        site.apply(each, key=key)
    before = identifiers(site)
    site.lose_state()
    site.apply(uploads[first][1], key=uploads[first][0])
    site.sweep()
    assert (identifiers(site), set(site.reasons().values())) == (before, {"Synced"})


def test_a_former_name_that_is_in_use_again_stays_listed(site):
    site.apply(named(subscription(), "t", "s"))
    site.apply(named(another(subscription()), "s"), key="manifests/b.yaml")
    site.lose_state()
    site.remove(status_key("manifests/b.yaml"))
    site.apply(named(subscription(), "t", "s"))
    site.sweep()
    assert (site.reason(LABEL), len(made(site))) == ("ApprovalRequired", 2)


def test_of_two_that_name_the_same_old_one_the_first_recovers_it(site):
    site.apply(vpc("s"))
    old = identifiers(site)["s"]
    site.lose_state()
    site.apply(named(vpc(), "t", "s"), named(vpc(), "u", "s"))
    assert (identifiers(site), site.reason("VPC/u")) == ({"t": old, "u": None}, "ApprovalRequired")
    site.approve("VPC/u")
    assert (set(site.reasons().values()), len(site.vpcs())) == ({"Synced"}, 2)


@pytest.mark.parametrize("document", [vpc(), subscription()])
@pytest.mark.parametrize("first", "st")
def test_a_rename_that_was_waiting_goes_on_after_a_loss(site, document, first):
    documents = {"s": named(document, "s"), "t": named(document, "t", "s")}
    for name, each in documents.items():
        site.apply(each, key=f"manifests/{name}.yaml")
    old = identifiers(site)["s"]
    site.lose_state()
    site.apply(documents[first], key=f"manifests/{first}.yaml")
    site.sweep()
    site.apply("", key="manifests/s.yaml")
    site.sweep()
    assert identifiers(site) == {"t": old}


def test_a_rename_that_was_waiting_goes_on_after_a_restore(site):
    site.apply(named(subscription(), "s"))
    site.sweep()
    backup, old = site.back_up_state(), identifiers(site)["s"]
    site.apply(named(subscription(), "t", "s"), key="manifests/b.yaml")
    site.restore_state(backup)
    resume(site)
    site.apply("")
    assert identifiers(site) == {"t": old}


@pytest.mark.parametrize("document", [vpc(), subscription(), manifest("SQSQueue", "s"), role("s")])
@pytest.mark.parametrize("old_file", ["deleted", "edited", "invalid"])
@pytest.mark.parametrize("new_file_first", [True, False])
def test_a_rename_into_another_file_while_state_is_lost_makes_no_second_resource(
    site, document, old_file, new_file_first
):
    label, old_key = f"{document['kind']}/t", "manifests/old.yaml"
    site.apply(named(document, "s"), role("other"), key=old_key)
    old = identifiers(site)["s"]
    site.lose_state()

    def drop_the_old_name():
        if old_file == "deleted":
            site.remove(old_key)
        else:
            site.upload(role("other") if old_file == "edited" else "kind: [", key=old_key)

    steps = [lambda: site.upload(named(document, "t", "s"), key="manifests/new.yaml"), drop_the_old_name]
    with site.writes() as writes:
        for step in steps if new_file_first else steps[::-1]:
            step()
            site.settle()
        site.sweep()
    assert (writes, site.reason(label)) == ([], "Conflict" if "Role" in label else "ApprovalRequired")
    assert "declare the old name again" in site.message(label)

    site.apply(named(document, "s"), key=old_key)
    site.sweep()
    site.apply("", key=old_key)
    site.sweep()
    assert (identifiers(site)["t"], site.reason(label)) == (old, "Synced")


def test_a_former_name_that_never_had_a_resource_asks_nothing_after_a_loss(site):
    site.apply(vpc("other"))
    site.lose_state()
    site.apply(named(vpc(), "t", "s"), key="manifests/new.yaml")
    assert site.reason("VPC/t") == "Synced"


def test_what_was_dropped_while_state_was_lost_stays_on_record(site):
    site.apply(role(), subscription())
    [identifier] = made(site)
    site.lose_state()
    site.apply(role())
    s3 = site.client("s3")
    [kept] = s3.list_objects_v2(Bucket=site.bucket, Prefix=UNCLAIMED)["Contents"]
    unclaimed = json.load(s3.get_object(Bucket=site.bucket, Key=kept["Key"])["Body"])
    assert {key: each["identifier"] for key, each in unclaimed.items()} == {site.key(LABEL): identifier}
