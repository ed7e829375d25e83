"""A plan says when an update of a compute environment replaces its instances."""

import pytest

from tests.kinds.cases.batch_environment import EC2, FARGATE, environment
from tests.support.planning import changes

LARGER = EC2 | {"instanceTypes": ["r6i"]}


@pytest.mark.parametrize(
    ("before", "after", "policy", "jobs"),
    [
        (EC2, LARGER, None, "get 30 minutes to finish"),
        (EC2, LARGER, {"jobExecutionTimeoutMinutes": 90}, "get 90 minutes to finish"),
        (EC2, LARGER, {"terminateJobsOnUpdate": True}, "are terminated"),
        (EC2, EC2 | {"maxvCpus": 128}, None, None),
        (FARGATE, FARGATE | {"subnetRefs": [{"id": "subnet-2"}]}, None, None),
    ],
)
def test_it_says_what_becomes_of_running_jobs(konverge, plan, project, before, after, policy, jobs):
    konverge("apply", project("a.yaml", environment("pool", before)), "--wait")
    edited = environment("pool", after, **({"updatePolicy": policy} if policy else {}))
    change = changes(plan(project("a.yaml", edited), "-o", "json"))["BatchComputeEnvironment/pool"]
    notes = [f"It replaces the instances, and running jobs {jobs} (see updatePolicy)"] if jobs else []
    assert (change["action"], change["notes"]) == ("update", notes)
