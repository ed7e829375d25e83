"""A plan names the revisions that `keepRevisions` deregisters."""

import pytest

from tests.kinds.cases.batch_definition import active, definition, foreign_revision
from tests.support.planning import changes

ETL = "BatchJobDefinition/etl"


@pytest.fixture
def release(konverge, project, site):
    def apply(version, **spec):
        konverge("apply", project("a.yaml", definition(image=f"app:{version}", **spec)))
        site.settle()

    apply(1)
    foreign_revision(site)
    apply(3)
    apply(4)
    return apply


@pytest.mark.parametrize(
    ("version", "keep", "notes", "left"),
    [
        (4, 2, ["It deregisters 1 revision: etl:1"], {2, 3, 4}),
        (5, 2, ["It deregisters 2 revisions: etl:1, etl:3"], {2, 4, 5}),
        (5, 1, ["It deregisters 3 revisions: etl:1, etl:3, etl:4"], {2, 5}),
        (5, 9, [], {1, 2, 3, 4, 5}),
    ],
)
def test_it_names_what_the_apply_deregisters(plan, project, site, release, version, keep, notes, left):
    project("a.yaml", definition(image=f"app:{version}", keepRevisions=keep))
    assert changes(plan("a.yaml", "-o", "json"))[ETL]["notes"] == notes
    release(version, keepRevisions=keep)
    assert active(site).keys() == left


def test_the_digest_covers_them(plan, project, site, release):
    project("a.yaml", definition(image="app:5", keepRevisions=2))
    before = plan("a.yaml", "-o", "json").json["digest"]
    site.client("batch").deregister_job_definition(jobDefinition="etl:1")
    assert plan("a.yaml", "-o", "json").json["digest"] != before


@pytest.mark.parametrize("version", [4, 5])
def test_more_than_a_pass_takes_are_all_deregistered(plan, project, site, release, monkeypatch, version):
    monkeypatch.setattr("konverge.kinds.batch.job_definition._REVISIONS_PER_PASS", 1)
    project("a.yaml", definition(image=f"app:{version}", keepRevisions=1))
    (note,) = changes(plan("a.yaml", "-o", "json"))[ETL]["notes"]
    release(version, keepRevisions=1)
    assert (note.split()[2], active(site).keys()) == (str(version - 2), {2, version})
