from tests.support.manifests import subnet, vpc


def test_approve_shows_what_waits_and_lets_it_go(konverge, site):
    site.apply(vpc(), vpc("other"))
    assert "not waiting" in konverge("approve", "vpc", "main", "--yes", code=1).err
    site.remove()
    site.box.drain()
    assert "PendingDeletion" in konverge("approve", "vpc", "main", code=1).err
    assert "VPC/main approved" in konverge("approve", "vpc", "main", terminal=True, stdin="yes\n").out
    site.settle(60)
    assert site.reasons() == {"VPC/other": "PendingDeletion"}


def test_approve_all_keeps_to_one_namespace_unless_told(konverge, site):
    site.apply(vpc(), vpc("x", namespace="x"), vpc("y", namespace="y"))
    site.upload("not: [yaml", key="manifests/typo.yaml")
    site.remove()
    site.settle()
    konverge("approve", "--yes", code=1)
    konverge("approve", "--all", "--yes")
    site.settle()
    assert site.reasons() == {"VPC/x": "ApprovalRequired", "VPC/y": "ApprovalRequired"}
    konverge("approve", "--all", "-A", "--yes")
    site.settle()
    assert site.vpcs() == []
    assert "Nothing is waiting" in konverge("approve", "--all").err


def test_an_approval_does_not_cover_what_changed_after_it_was_shown(konverge, site, monkeypatch):
    site.apply(vpc())
    site.remove()
    site.box.drain()

    def while_the_user_thinks(question):
        site.apply(vpc())
        site.remove()
        site.box.drain()
        return True

    monkeypatch.setattr("konverge_cli.commands.requests.confirm", while_the_user_thinks)
    assert "no longer waiting for that change" in konverge("approve", "--all", code=1).err
    assert site.reason("VPC/main") == "PendingDeletion"


def test_sync_waits_for_a_chain_of_repairs_and_reports_each_once(konverge, site):
    site.apply(vpc(), subnet())
    site.box.advance(600)
    site.client("ec2").delete_subnet(SubnetId=site.status("Subnet/a")["subnetId"])
    site.client("ec2").delete_vpc(VpcId=site.status("VPC/main")["vpcId"])
    out = konverge("sync", "--wait").out
    assert [line.partition(":")[0] for line in out.splitlines()] == ["Subnet/a", "VPC/main"]
    assert set(site.reasons().values()) == {"Synced"}
    result = konverge("sync", "--wait")
    assert (result.out, result.err) == ("", "Checked 2 resources, and repaired none.\n")


def test_sync_without_wait_still_repairs(konverge, site):
    site.apply(vpc(tags={"a": "b"}))
    site.client("ec2").delete_tags(Resources=[site.status("VPC/main")["vpcId"]], Tags=[{"Key": "a"}])
    konverge("sync")
    site.settle()
    assert {"Key": "a", "Value": "b"} in site.vpcs()[0]["Tags"]


def test_sync_fails_when_something_could_not_be_read(konverge, site):
    site.apply(vpc())
    site.cloud.faults.refuse("ec2", "DescribeVpcs", times=None)
    assert "UnauthorizedOperation" in konverge("sync", "--wait", code=1).err


def test_sync_fails_on_what_is_stuck_and_does_not_wait_for_its_users(konverge, site):
    site.cloud.faults.refuse("ec2", "CreateVpc", times=None)
    site.start(vpc(), subnet())
    assert "VPC/main: Error" in konverge("sync", "--wait", code=1).err
    site.cloud.faults.clear()
    konverge("sync", "--wait")
    assert site.reason("VPC/main") == "Synced"


def test_a_request_that_gets_no_answer_times_out(konverge, site):
    with site.box.lose_events():
        assert "no answer" in konverge("sync", "--wait", "--timeout", 5, code=1).err
