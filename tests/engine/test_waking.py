import pytest

from konverge.ingest import sources as ingest
from tests.support.manifests import subnet, vpc
from tests.support.site import operations


@pytest.mark.parametrize("labels", [{}, {"tier": "shared"}])
def test_an_edit_that_changes_no_output_costs_its_users_nothing(site, labels):
    def network(**spec):
        return vpc(**spec) | {"metadata": {"name": "main", "labels": labels}}

    subnets = [subnet(f"s{n}", cidrBlock=f"10.0.{n}.0/24") for n in range(3)]
    site.apply(network(), *subnets)
    with site.calls() as calls:
        site.apply(network(tags={"team": "a"}), *subnets)

    assert "CreateTags" in operations(calls)
    assert "DescribeSubnets" not in operations(calls)


def test_a_user_learns_that_its_target_is_declared_before_that_is_ready(site):
    site.apply(subnet(), key="manifests/subnet.yaml")
    assert "is not declared" in site.message("Subnet/a")

    site.cloud.faults.refuse("ec2", "CreateVpc", "VpcLimitExceeded", 400, times=None)
    site.start(vpc())
    assert site.message("Subnet/a") == "VPC/main is not Ready yet"


def test_of_two_sources_that_race_for_new_names_each_gets_what_it_wrote_first(site, monkeypatch):
    site.apply(vpc("b"), key="manifests/first.yaml")
    with monkeypatch.context() as patch:
        # As if the first source had been ingested just after the second looked.
        declare = ingest._declare_all
        patch.setattr(ingest, "_declare_all", lambda store, new, _, first: declare(store, new, {}, first))
        site.apply(vpc("a"), vpc("b"), vpc("c"), key="manifests/second.yaml")

    holders = [site.status(f"VPC/{name}")["source"] for name in "abc"]
    assert holders == ["manifests/second.yaml", "manifests/first.yaml", "manifests/second.yaml"]
    assert len(site.vpcs()) == 3


def test_what_is_declared_with_its_target_waits_for_it_at_no_cost(site):
    site.cloud.faults.refuse("ec2", "CreateVpc", "VpcLimitExceeded", 400, times=1)
    site.start(subnet(), vpc())
    assert (site.reason("Subnet/a"), site.record("Subnet/a").state.schedule.checked_at) == (
        "ReferenceNotReady",
        0,
    )

    site.settle()
    assert site.reasons() == {"VPC/main": "Synced", "Subnet/a": "Synced"}
