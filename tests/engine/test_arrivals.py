"""The first resources of a namespace wait for the providers and guardrails that are uploaded with them."""

import pytest
import yaml

from konverge.ingest.arrivals import review
from tests.engine.test_providers import DEV, PROD, PROVIDERS, namespace, provider
from tests.support.manifests import manifest, role, subnet, vpc

BY_APPLY = {"konverge-apply": "file"}
NO_VPCS = {
    "apiVersion": "konverge/v1",
    "kind": "Guardrail",
    "metadata": {"name": "no-vpcs"},
    "spec": {
        "match": {"kinds": ["VPC"]},
        "rules": [{"expression": "false", "message": "Use the shared one"}],
    },
}
PLACING = {
    "default provider": [provider("prod", default=True)],
    "namespace": [provider("prod"), namespace("default", "prod")],
}


def placed(site):
    return {account: len(site.vpcs(account=account)) for account in (site.cloud.account, PROD, DEV)}


def only_in(site, account, count=1):
    return placed(site) == dict.fromkeys(placed(site), 0) | {account: count}


def put(site, key, documents, **params):
    site.client("s3").put_object(Bucket=site.bucket, Key=key, Body=yaml.safe_dump_all(documents), **params)


@pytest.mark.parametrize("late", PLACING.values(), ids=PLACING)
def test_what_places_a_resource_may_be_uploaded_just_after_it(site, late):
    site.upload(vpc(), subnet())
    site.settle(2)
    assert "other uploads" in site.message("VPC/main")
    site.apply(*late, key=PROVIDERS)
    assert only_in(site, PROD)
    assert set(site.reasons().values()) == {"Synced"}


def test_the_wait_lasts_while_uploads_keep_coming(site):
    site.upload(vpc())
    for number in range(20):
        site.settle(1.5)
        site.upload(role(f"r{number}"), key=f"manifests/{number}.yaml")
    site.apply(provider("prod", default=True), key=PROVIDERS)
    assert only_in(site, PROD)
    assert not site.client("iam").list_roles()["Roles"]


def test_uploads_that_never_pause_hold_it_for_about_a_minute(site):
    site.upload(vpc())
    for number in range(45):
        site.settle(1.5)
        site.upload("", key=f"manifests/{number}.yaml")
    assert site.reason("VPC/main") == "Synced"


def test_an_inbox_item_waits_too(site):
    def put_item(path, document):
        item = {"path": {"S": path}, "manifest": {"S": yaml.safe_dump(document)}}
        site.client("dynamodb").put_item(TableName=site.box.settings.inbox_table, Item=item)

    put_item("network", vpc())
    site.settle(2)
    put_item("providers", provider("prod", default=True))
    site.settle()
    assert only_in(site, PROD)


@pytest.mark.parametrize("metadata", [{}, BY_APPLY])
def test_a_provider_whose_event_is_lost_still_counts(site, metadata):
    with site.box.lose_events():
        site.upload(provider("prod", default=True), key=PROVIDERS)
    put(site, "manifests/stack.yaml", [vpc()], Metadata=metadata)
    site.settle(240)
    assert not any(placed(site).values())
    site.sweep()
    assert only_in(site, PROD)


def test_an_unread_source_that_cannot_matter_does_not_hold_it(site):
    with site.box.lose_events():
        site.upload(role(), key="manifests/other.yaml")
    site.upload(vpc())
    site.settle(120)
    assert site.reason("VPC/main") == "Synced"


def test_a_guardrail_that_follows_applies(site):
    site.upload(vpc())
    site.settle(2)
    site.apply(NO_VPCS, key="manifests/rules.yaml")
    assert "Denied by Guardrail/no-vpcs" in site.message("VPC/main")
    assert site.vpcs() == []


def test_apply_and_a_namespace_with_resources_do_not_wait(site):
    put(site, "manifests/first.yaml", [vpc()], Metadata=BY_APPLY)
    site.box.drain()
    assert len(site.vpcs()) == 1
    site.upload(vpc("second"), key="manifests/second.yaml")
    site.box.drain()
    assert len(site.vpcs()) == 2


@pytest.mark.parametrize(
    "mistaken",
    [
        yaml.safe_dump(provider("prod", defualt=True)),
        yaml.safe_dump(provider("prod", default=True) | {"kind": "AWSProvder"}),
        yaml.safe_dump(provider("prod", default=True)) + "  : [",
        yaml.safe_dump(provider("prod", defualt=True)).encode("utf-16"),
    ],
    ids=["field", "kind", "syntax", "utf-16"],
)
def test_a_rejected_provider_holds_a_new_namespace_until_it_is_corrected(site, mistaken):
    site.upload(vpc())
    site.apply(mistaken, key=PROVIDERS)
    site.sweep()
    assert site.message("VPC/main").startswith("A rejected source may declare the provider")
    site.upload(provider("prod", default=True), key=PROVIDERS)
    site.settle(10)
    assert only_in(site, PROD)


def test_deleting_the_rejected_source_ends_the_hold(site):
    site.upload(vpc())
    site.apply(provider("prod", defualt=True), key=PROVIDERS)
    site.remove(PROVIDERS)
    site.settle(10)
    assert only_in(site, site.cloud.account)


def test_a_rejected_version_holds_only_if_it_adds_something(site):
    site.apply(provider("prod", default=True), provider("dev", DEV), key=PROVIDERS)
    mistaken = [provider("prod", default=True, regoin="x"), provider("dev", DEV)]
    site.apply(*mistaken, key=PROVIDERS)
    site.apply(vpc())
    assert only_in(site, PROD)

    site.upload(*mistaken, namespace("team", "dev"), key=PROVIDERS)
    site.apply(vpc(namespace="team"), key="manifests/team.yaml")
    assert site.reason("team/VPC/main") == "ReferenceNotReady"
    assert only_in(site, PROD)


def test_a_tenant_holds_no_other_namespace_and_learns_no_admins_source(site):
    site.upload(provider("mine", default=True), key="namespaces/red/rejected.yaml")
    site.apply(vpc())
    assert site.reason("VPC/main") == "Synced"
    site.upload(provider("prod", defualt=True), key=PROVIDERS)
    site.apply(vpc(), key="namespaces/red/stack.yaml")
    assert site.message("red/VPC/main").startswith("A rejected source")
    # A tenant's planner may read this partition.
    assert ".yaml" not in str([it for it in site.back_up_state() if it["pk"]["S"] == "_cluster#resources"])


def test_a_tenant_whose_ingest_has_crashed_delays_no_other_namespace(site):
    site.box.crash("dynamodb", "PutItem", "after")
    site.upload(vpc(), key="namespaces/red/stack.yaml")
    site.settle(240)
    put(site, "manifests/one.yaml", [role("one", namespace="one")], Metadata=BY_APPLY)
    site.settle(1)
    put(site, "manifests/blue.yaml", [vpc(namespace="blue")], Metadata=BY_APPLY)
    site.settle(3)
    assert (list(site.store.cluster().controls.arrivals), len(site.vpcs())) == (["red"], 1)


@pytest.mark.parametrize(
    ("good", "rejected"),
    [
        ([provider("prod")], [provider("prod", defualt=True)]),
        (
            [provider("prod")],
            [provider("prod"), manifest("Namespace", "default", annotations={"konverge/provider": "prod"})],
        ),
        ([provider("prod")], [provider("default"), vpc("other", cidrBlok="")]),
        (
            [NO_VPCS | {"metadata": {"name": "old"}, "spec": NO_VPCS["spec"] | {"action": "warn"}}],
            [NO_VPCS, vpc("other", cidrBlok="")],
        ),
        ([provider("prod")], [provider("prod", default=True), vpc("other", cidrBlok="")]),
        (
            [provider("dev", DEV), namespace("old", "dev")],
            [provider("dev", DEV, regoin="x"), namespace("default", "dev")],
        ),
    ],
)
def test_a_rejected_edit_that_chooses_a_provider_or_a_guardrail_holds_too(site, good, rejected):
    site.apply(*good, key=PROVIDERS)
    site.upload(*rejected, key=PROVIDERS)
    site.apply(vpc())
    assert (site.reason("VPC/main"), site.vpcs()) == ("ReferenceNotReady", [])


@pytest.mark.parametrize(
    "beside",
    [
        yaml.safe_dump(provider("dev", DEV)),
        yaml.safe_dump(namespace("blue", "dev")),
        "# Needs kind: AWSProvider\n",
    ],
)
def test_a_rejected_source_that_cannot_matter_holds_nothing(site, beside):
    site.apply(f"{beside}---\n{yaml.safe_dump(vpc('other', cidrBlok=''))}", key=PROVIDERS)
    site.apply(vpc())
    assert (site.report(PROVIDERS)["valid"], site.reason("VPC/main")) == (False, "Synced")


def test_apply_cannot_order_two_files_that_each_have_a_provider_and_a_resource(site):
    put(site, "manifests/a.yaml", [provider("dev", DEV), vpc()], Metadata=BY_APPLY)
    site.settle(2)
    put(site, "manifests/b.yaml", [provider("prod", default=True), role()], Metadata=BY_APPLY)
    site.settle()
    assert only_in(site, PROD)


def test_reviews_are_further_apart_the_more_sources_they_list(site, monkeypatch):
    monkeypatch.setattr(review, "_SOURCES_A_SECOND", 0.5)
    with site.calls() as calls:
        for number in range(20):
            put(
                site,
                f"manifests/{number}.yaml",
                [role(f"r{number}", namespace=f"n{number}")],
                Metadata=BY_APPLY,
            )
            site.settle(1)
        site.settle()
    assert list(site.reasons().values()) == ["Synced"] * 20
    assert sum(call.params.get("Prefix") == "manifests/" for call in calls) <= 6


def test_a_held_resource_can_be_removed(site):
    site.upload(vpc())
    site.apply(provider("prod", defualt=True), key=PROVIDERS)
    site.apply("")
    assert site.reasons() == {}


def test_after_a_loss_of_state_nothing_is_made_in_the_home_account(site):
    site.upload(provider("prod", default=True), key=PROVIDERS)
    put(site, "manifests/a.yaml", [vpc()], Metadata=BY_APPLY)
    site.settle()
    site.lose_state()
    # Only the resources' file is read at first.
    put(site, "manifests/a.yaml", [vpc()], Metadata=BY_APPLY)
    site.settle(60)
    site.sweep()
    assert only_in(site, PROD)
    assert set(site.reasons().values()) == {"Synced"}


def test_many_new_namespaces_share_their_reviews(site):
    with site.calls() as calls:
        for number in range(30):
            site.upload(role(f"r{number}", namespace=f"n{number}"), key=f"manifests/{number}.yaml")
        site.settle()
    assert list(site.reasons().values()) == ["Synced"] * 30
    assert sum(call.params.get("Prefix") == "manifests/" for call in calls) <= 2
    assert not site.store.cluster().controls.arrivals
