"""An association's table changes in place, and `plan` and `explain` say so."""

import pytest

from tests.engine.test_subnet_moves import link, table, verbatim
from tests.support.manifests import role, subnet, vpc
from tests.support.planning import actions, changes


@pytest.mark.parametrize(
    ("form", "output"),
    [(link, "id"), (link, "identifier"), (verbatim, "properties.Id"), (verbatim, "identifier")],
)
def test_a_move_is_an_update_that_renews_the_id(site, konverge, plan, project, form, output):
    label = f"{form('one')['kind']}/link"
    rest = [vpc(), subnet(), table("one"), role(description=f"${{{{ {label}.{output} }}}}")]
    konverge("apply", project("a.yaml", *rest, form("one")), "--wait")
    result = plan(project("a.yaml", *rest, table("two"), form("two")), "-o", "json")
    planned = {label: action for label, action in actions(result).items() if action != "none"}
    assert planned == {"RouteTable/two": "create", label: "update", "IAMRole/worker": "update"}
    assert [each["knownAfterApply"] for each in changes(result)["IAMRole/worker"]["fields"]] == [True]
    konverge("apply", "a.yaml", "--wait")
    site.settle()
    assert plan("a.yaml", code=0).out.startswith("No changes.")


@pytest.mark.parametrize(("field", "replaces"), [("routeTableId", False), ("subnetId", True)])
def test_only_the_subnet_replaces_an_association(offline, field, replaces):
    assert (
        "replace" in offline("explain", f"EC2SubnetRouteTableAssociation.{field}").out.lower()
    ) == replaces


def test_the_plan_and_the_approval_say_that_a_role_cannot_move_a_subnet(site, konverge, plan, project):
    own = {"roleArn": f"arn:aws:iam::{site.cloud.account}:role/handler"}
    rest = [vpc(), subnet(), table("one"), table("two")]
    konverge("apply", project("a.yaml", *rest, verbatim("one", **own)), "--wait")
    warning = "on the VPC's main route table"
    assert warning in " ".join(plan(project("a.yaml", *rest, verbatim("two", **own))).out.split())
    konverge("apply", "a.yaml")
    site.settle()
    assert site.reason("CloudControlResource/link") == "ApprovalRequired"
    assert warning in site.message("CloudControlResource/link")


def test_the_plan_says_that_a_role_takes_no_part_in_a_handover(site, konverge, plan, project):
    own = verbatim("two", roleArn=f"arn:aws:iam::{site.cloud.account}:role/handler")
    rest = [vpc(), subnet(), table("one"), table("two")]
    for documents in ([*rest, own], rest):
        change = changes(plan(project("a.yaml", *documents), "-o", "json"))["CloudControlResource/link"]
        assert "on the VPC's main route table" in " ".join(change["notes"])
        if own in documents:
            konverge("apply", "a.yaml", "--wait")
