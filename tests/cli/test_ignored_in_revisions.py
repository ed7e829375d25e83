"""A new revision takes ignored values from the family's newest, whoever registered that."""

import pytest

from tests.cli.test_export_withheld import (  # noqa: F401
    VARIABLES,
    adopted,
    as_map,
    container,
    estate,
    newest,
    register,
)
from tests.engine.test_secret_outputs import leaks
from tests.engine.test_secrets import FIRST, PASSWORD, job, newest_revision, secrets  # noqa: F401
from tests.kinds.cases.ecs import definition, revisions

# ruff: noqa: F811
ROTATED = VARIABLES | {"DB_PASSWORD": "marker-rotated"}
THEIRS = pytest.mark.parametrize("theirs", [ROTATED, {"MODE": "slow"}], ids=["rotated", "removed"])
JOB = "BatchJobDefinition/job"


def variables(site):
    return as_map(newest_revision(site)["containerProperties"]["environment"])


def ignoring(path, document):
    return document | {"metadata": document["metadata"] | {"annotations": {"konverge/ignore": path}}}


@THEIRS
def test_a_repair_of_a_job_definition_keeps_their_value(site, estate, adopted, konverge, theirs):
    estate.job_definition("job", VARIABLES)
    adopted("BatchJobDefinition")
    estate.job_definition("job", theirs | {"MODE": "theirs"})
    assert "marker-" not in konverge("plan", "a.yaml", "-o", "json", code=2).out
    site.sweep()
    site.sweep()
    assert (newest_revision(site)["revision"], variables(site)) == (3, theirs)
    assert (site.reason(JOB), leaks(site)) == ("Synced", [])


@THEIRS
@pytest.mark.parametrize("state_is_lost", [False, True])
def test_a_task_definition_is_quiet_until_an_edit_keeps_their_value(
    site, estate, adopted, konverge, project, theirs, state_is_lost
):
    register(estate, container("web"))
    document = adopted("ECSTaskDefinition")
    status = site.status("ECSTaskDefinition/web")
    register(estate, container("web", theirs | {"MODE": "theirs"}))
    with site.calls() as calls:
        site.sweep()
    assert [(it.caller, it.operation) for it in calls if it.service == "ecs"] == [
        ("sweep", "DescribeTaskDefinition")
    ] * 2
    assert site.status("ECSTaskDefinition/web")["specHash"] == status["specHash"]
    document["spec"]["containerDefinitions"][0]["image"] = "nginx:1.28"
    assert "marker-" not in konverge("plan", project("a.yaml", document), "-o", "json", code=2).out
    if state_is_lost:
        site.lose_state()
    konverge("apply", "a.yaml", "--wait")
    assert (revisions(site), as_map(newest(estate)["web"]["environment"])) == ([1, 2, 3], theirs)
    assert leaks(site) == []


def test_a_container_that_their_revision_lacks_keeps_our_value(site, estate, adopted, konverge, project):
    register(estate, container("web"), container("side"))
    document = adopted("ECSTaskDefinition")
    register(estate, container("web", ROTATED))
    document["spec"]["memory"] = "512"
    konverge("apply", project("a.yaml", document), "--wait")
    found = {name: as_map(each["environment"]) for name, each in newest(estate).items()}
    assert found == {"web": ROTATED, "side": VARIABLES}


def test_a_refusal_does_not_quote_their_value(site, estate, adopted):
    estate.job_definition("job", VARIABLES)
    adopted("BatchJobDefinition")
    estate.job_definition("job", ROTATED)
    refusal = {"times": None, "message": "marker-rotated is invalid"}
    site.cloud.faults.refuse("batch", "RegisterJobDefinition", "ClientException", 400, **refusal)
    site.sweep()
    assert "is invalid" in site.message(JOB)
    assert leaks(site) == []


def test_a_reference_that_they_typed_stays_text(site, estate, secrets):
    site.apply(ignoring("containerProperties.environment.MODE", job()))
    estate.job_definition("job", {"MODE": PASSWORD})
    site.sweep()
    assert variables(site) == {"PASSWORD": FIRST, "MODE": PASSWORD}
    assert (site.reason(JOB), leaks(site)) == ("Synced", [])


def test_a_copy_of_our_pinned_reference_stops_the_write(site, estate, secrets):
    site.apply(ignoring("containerProperties.environment.MODE", job()))
    pinned = site.record(JOB).instance.applied.fields["containerProperties.environment"]["PASSWORD"]
    estate.job_definition("job", {"MODE": pinned})
    site.sweep()
    assert "holds the text of one of its secret references" in site.message(JOB)
    assert variables(site) == {"MODE": pinned}


def test_their_value_takes_the_place_of_an_ignored_secret(site, estate, secrets):
    def deploy(image):
        made = definition(image=image, container={"environment": {"PASSWORD": PASSWORD}})
        site.apply(ignoring("containerDefinitions[app].environment.PASSWORD", made))

    deploy("app:1")
    register(estate, container("app", {"PASSWORD": "marker-rotated"}))
    for image in ("app:2", "app:3"):
        deploy(image)
        app = newest(estate)["app"]
        assert (app["image"], as_map(app["environment"])) == (image, {"PASSWORD": "marker-rotated"})
    assert (site.reason("ECSTaskDefinition/web"), leaks(site)) == ("Synced", [])


def register_only(site, name, image):
    containers = [{"name": name, "image": image, "memory": 128}]
    site.client("ecs").register_task_definition(family="web", containerDefinitions=containers)


def only_container(site):
    found = site.client("ecs").describe_task_definition(taskDefinition="web")["taskDefinition"]
    (only,) = found["containerDefinitions"]
    return found["revision"], only["name"], only["image"], only.get("environment") or None


def test_a_containers_only_variable_can_be_removed(site):
    path, variables = "containerDefinitions[app].environment.DB", {"environment": {"DB": "pw"}}
    site.apply(ignoring(path, definition(container=variables)))
    register_only(site, "app", "app:1")
    site.apply(ignoring(path, definition(container=variables, image="app:2")))
    site.sweep()
    assert only_container(site) == (3, "app", "app:2", None)
    assert site.reason("ECSTaskDefinition/web") == "Synced"


@pytest.mark.parametrize("path", ["containerDefinitions[app].image", "containerDefinitions.image"])
def test_nothing_is_taken_from_a_container_of_another_name(site, path):
    site.apply(ignoring(path, definition(image="app:1")))
    register_only(site, "migrate", "flyway:9")
    site.apply(ignoring(path, definition(image="app:1", memory="1024")))
    assert only_container(site) == (3, "app", "app:1", None)
