"""A plan has no key, and still approves a change beside text that was typed into AWS."""

from tests.engine.test_guesses import TASK, WORD, task_of_any_type


def test_apply_approves_the_replacement_that_it_planned(konverge, project, site):
    def read(it):
        return it | {"ContainerDefinitions": [it["ContainerDefinitions"][0] | {"Command": [WORD]}]}

    konverge("apply", project("a.yaml", task_of_any_type("one")), "--wait")
    site.cloud.control.rewrite(TASK, read)
    path = project("a.yaml", task_of_any_type("two"))
    planned = konverge("plan", path, "-o", "json", code=2).json
    assert "'replace'" in str(planned)
    assert WORD not in str(planned)
    konverge("apply", path, "--plan", planned["digest"], "--approve", "--yes", "--wait")
    assert site.reason("CloudControlResource/t") == "Synced"
