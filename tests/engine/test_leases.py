"""A worker that dies keeps its leases until they run out."""

from tests.support.manifests import vpc


def test_waiting_for_a_dead_workers_lease_takes_few_tries(site):
    site.box.crash("ec2", "DescribeVpcs")
    site.start(vpc())
    with site.calls() as calls:
        site.upload(vpc(tags={"edited": "yes"}))
        site.settle(170)
    assert site.reason("VPC/main") == "Synced"
    assert 1 < sum(call.error == "ConditionalCheckFailedException" for call in calls) < 12
