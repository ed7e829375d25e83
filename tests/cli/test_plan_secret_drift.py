"""A plan has no key, so it goes by what the last drift check saw of a secret's value."""

from tests.engine.test_secret_drift import REPORT, ROLE, describe_as
from tests.engine.test_secrets import PASSWORD, secrets
from tests.support.manifests import role
from tests.support.planning import changes, fields

__all__ = ["secrets"]


def test_a_plan_shows_the_repair_of_reported_drift_without_values(plan, konverge, project, site, secrets):
    konverge("apply", project("a.yaml", role(description=PASSWORD, annotations=REPORT)))
    site.settle()
    plan("a.yaml", code=0)
    describe_as(site)
    site.sweep()
    with site.calls() as calls:
        result = plan(project("a.yaml", role(description=PASSWORD)), "-o", "json")
    assert fields(changes(result)[ROLE])["description"] == ("(secret)", "(secret)")
    assert [it["path"] for it in changes(result)[ROLE]["fields"] if it["drift"]] == ["description"]
    assert "marker-" not in result.out + plan("a.yaml").out
    assert "GetSecretValue" not in {call.operation for call in calls}
