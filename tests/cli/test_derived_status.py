"""The commands tell that a manifest's part is stuck."""

from tests.dialects.test_konfig import allowing, queue
from tests.engine.test_derived_status import PART, REFUSED, refuse
from tests.support.planning import actions


def test_get_and_plan_agree_with_status(konverge, plan, project, site):
    refuse(site, "CREATE")
    failed = konverge("apply", project("a.yaml", queue(policy=allowing("*"))), "--wait", code=1)
    assert PART in failed.err
    site.settle(30)
    row = konverge("get", "SQSQueue", "--not-ready", code=1).out
    assert all(word in row for word in ("False", "PartNotReady", REFUSED))
    assert actions(plan("a.yaml", "-o", "json")) == {PART: "create"}


def test_a_wait_ends_once_the_whole_manifest_is_ready(konverge, project):
    konverge("apply", project("a.yaml", queue(policy=allowing("*"))), "--wait")
    konverge("get", "--not-ready")


def test_a_wait_does_not_outlast_a_paused_part(konverge, project):
    konverge("apply", project("a.yaml", queue(policy=allowing("*"))), "--wait")
    konverge("pause", *PART.split("/"), "--reason", "incident")
    result = konverge("apply", project("a.yaml", queue(policy=allowing("new"))), "--wait", code=1)
    assert f"Waiting for {PART}, which is paused" in result.err
