"""A plan shows what a rejected version of a source holds up."""

import pytest

from konverge.client.grants import GrantedStore
from konverge.model.source import Ledger
from tests.engine.test_providers import DEV, PROVIDERS, namespace, provider
from tests.engine.test_tenants import SHARED
from tests.engine.test_tenants import provider as shared_provider
from tests.support.manifests import manifest, role, subnet, vpc
from tests.support.planning import actions, changes

MISTAKEN = provider("prod", defualt=True)
ABANDONED = role(annotations={"aws.konfig.io/deletion-policy": "abandon"})


def test_a_rejected_provider_holds_a_new_namespace(site, konverge, plan, project):
    site.apply(MISTAKEN, key=PROVIDERS)
    result = plan(project("a.yaml", vpc(), subnet()), "-o", "json")
    assert actions(result) == {"VPC/main": "wait", "Subnet/a": "wait"}
    konverge("apply", "a.yaml")
    site.settle()
    assert changes(result)["VPC/main"]["notes"] == [site.message("VPC/main")]
    assert actions(plan("a.yaml", "-o", "json")) == actions(result)


def test_it_holds_only_the_new_namespaces_that_it_names(site, plan, project):
    site.apply(vpc(namespace="old"))
    site.apply(provider("dev", DEV), key="manifests/dev.yaml")
    site.apply(namespace("team", "dev"), namespace("old", "dev"), vpc(cidrBlok="x"), key=PROVIDERS)
    file = project("a.yaml", *(role(name, namespace=name) for name in ("team", "old", "free")))
    expected = {"IAMRole/team": "wait", "IAMRole/old": "create", "IAMRole/free": "create"}
    assert actions(plan(file, "-o", "json")) == expected


@pytest.mark.parametrize("is_waiting", [False, True])
@pytest.mark.parametrize(
    "corrected", [manifest("AWSProvider", "own"), role()], ids=["provider", "no provider"]
)
def test_a_plan_that_corrects_the_source_shows_no_hold(site, konverge, plan, project, corrected, is_waiting):
    konverge("apply", project("b.yaml", role("first", namespace="other")), "--wait")
    source = site.record("other/IAMRole/first").declared.current.source
    site.apply(MISTAKEN, key=source)
    files = [project("b.yaml", role("first", namespace="other"), corrected), project("a.yaml", vpc())]
    if is_waiting:
        konverge("apply", files.pop())
        site.settle()
    assert actions(plan(*files, "-o", "json"))["VPC/main"] == "create"
    konverge("apply", *files)
    site.settle()
    assert site.reason("VPC/main") == "Synced"


def test_a_tenant_sees_the_hold_once_its_namespace_waits_and_never_the_source(site, konverge, plan, project):
    site.apply(shared_provider(readRoleArn=f"arn:aws:iam::{SHARED}:role/konverge-red-read"), key=PROVIDERS)
    site.apply(MISTAKEN, key="manifests/private.yaml")
    arguments = (project("red.yaml", role()), "-n", "red", "-o", "json")
    assert actions(plan(*arguments, role="redplanner")) == {"IAMRole/worker": "create"}
    konverge("apply", "red.yaml", "-n", "red")
    site.settle()
    result = plan(*arguments, role="redplanner")
    assert changes(result)["IAMRole/worker"]["notes"] == [site.message("red/IAMRole/worker")]
    assert actions(result) == {"IAMRole/worker": "wait"}
    assert "private" not in result.out


@pytest.mark.parametrize("tenant", [False, True])
@pytest.mark.parametrize(
    ("rejected", "is_held"), [([ABANDONED], True), ([role()], False)], ids=["asks to keep", "does not"]
)
def test_a_rejected_version_holds_a_removal(
    site, konverge, plan, project, monkeypatch, rejected, is_held, tenant
):
    # A tenant's planner is denied the ledger and does without, which `site` would count as a fault.
    monkeypatch.setattr(GrantedStore, "visible_ledger", lambda _: Ledger())
    where, planner, label = (["-n", "red"], "redplanner", "red/") if tenant else ([], "planner", "")
    if tenant:
        site.apply(
            shared_provider(readRoleArn=f"arn:aws:iam::{SHARED}:role/konverge-red-read"), key=PROVIDERS
        )
    konverge("apply", project("a.yaml", role(), role("other")), *where, "--wait")
    source = site.record(f"{label}IAMRole/worker").declared.current.source
    site.apply(*rejected, vpc(cidrBlok="x"), key=source)
    result = plan(project("a.yaml", role("other")), *where, "-o", "json", role=planner)
    approval = changes(result)["IAMRole/worker"]["approval"]
    applied = konverge("apply", "a.yaml", *where, "--prune", "--yes")
    site.settle()
    assert bool(approval) == bool(site.record(f"{label}IAMRole/worker")) == is_held
    if is_held:
        assert approval in site.message(f"{label}IAMRole/worker")
        assert approval in " ".join((applied.out + applied.err).split())


def test_a_correction_that_is_not_ingested_yet_holds_no_removal(site, konverge, plan, project):
    konverge("apply", project("a.yaml", role(), role("other")), "--wait")
    source = site.record("IAMRole/worker").declared.current.source
    site.apply(ABANDONED, vpc(cidrBlok="x"), key=source)
    site.upload(role(), role("other", description="edited"), key=source)
    change = changes(plan(project("a.yaml", role("other")), "-o", "json"))["IAMRole/worker"]
    site.settle()
    konverge("apply", "a.yaml", "--prune", "--yes")
    site.settle()
    assert (change["action"], change["approval"], site.record("IAMRole/worker")) == ("delete", None, None)
