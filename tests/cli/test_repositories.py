"""Two repositories whose checkouts have the same name leave each other's files alone."""

import shutil
import subprocess
from pathlib import Path

import pytest

from konverge.client.files.git import repository_of
from tests.support.manifests import role

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

SHOP, BILLING = "https://git.invalid/acme/shop.git", "https://git.invalid/acme/billing.git"
SOURCE = "manifests/build/infra/a.yaml"
REFUSED = "another git repository uploaded these"


@pytest.fixture
def check_out(tmp_path_factory, monkeypatch, project):
    """Enters a new checkout named build. Its remote is only a name."""

    def enter(url):
        (folder := tmp_path_factory.mktemp("ci") / "build").mkdir()
        monkeypatch.chdir(folder)
        subprocess.run(["git", "init", "-q"], check=True)
        if url:
            subprocess.run(["git", "remote", "add", "origin", url], check=True)
        return folder

    return enter


@pytest.fixture
def shop(konverge, project, check_out):
    check_out(SHOP)
    project("infra/a.yaml", role("a"), role("spare"))
    project("infra/b.yaml", role("b"))
    konverge("apply", "infra", "--wait")


def metadata(site):
    return site.client("s3").head_object(Bucket=site.bucket, Key=SOURCE)["Metadata"]


@pytest.mark.parametrize(
    "urls",
    [
        (
            SHOP,
            "git@git.invalid:acme/shop.git",
            "git.invalid:/acme/shop",
            "ssh://git@ssh.git.invalid:443/acme/shop.git",
            "https://ci:p%40ss@GIT.invalid:8443/Acme/Shop/",
            "https://git.invalid/scm/acme/shop.git?token=x",
        ),
        ("git@ssh.dev.invalid:v3/acme/web/shop", "https://acme@dev.invalid/acme/web/_git/shop"),
    ],
)
def test_every_address_of_a_repository_means_the_same(check_out, urls):
    (identity,) = {repository_of(check_out(url)) for url in urls}
    others = (BILLING, "https://git.invalid/fork/shop.git", "https://other.invalid/acme/shop.git", None)
    assert identity not in {repository_of(check_out(url)) for url in others}


def test_the_address_is_not_stored(konverge, project, site, check_out):
    check_out("https://ci:hunter2@git.invalid/acme/shop.git")
    konverge("apply", project("infra/a.yaml", role()))
    assert metadata(site)["konverge-repository"] == repository_of(check_out(SHOP))
    assert "hunter2" not in str(metadata(site))


@pytest.mark.parametrize(
    ("file", "name", "command"),
    [
        ("infra/c.yaml", "c", ("apply", "infra", "--prune")),
        ("infra/a.yaml", "c", ("apply", "infra/a.yaml", "--prune")),
        ("infra/a.yaml", "a", ("delete", "infra", "--yes")),
    ],
    ids=["prune", "overwrite", "delete"],
)
def test_another_repositorys_files_are_refused(konverge, project, site, check_out, shop, file, name, command):
    check_out(BILLING)
    project(file, role(name))
    since = len(site.cloud.calls)
    said = konverge(*command, code=1).err
    assert all(words in said for words in (REFUSED, SOURCE, "its own --project", "--project build"))
    assert [call for call in site.cloud.calls[since:] if call.is_write] == []


def test_a_fork_can_plan_and_arrives_at_the_same_digest(konverge, project, check_out, shop):
    plans = []
    for url in (SHOP, "https://git.invalid/fork/shop.git"):
        check_out(url)
        project("infra/a.yaml", role("a", description="new"), role("spare"))
        plans.append(konverge("plan", "infra/a.yaml", "-o", "json", code=2).json)
    assert [each["foreignSources"] for each in plans] == [[], [SOURCE]]
    assert plans[0]["digest"] == plans[1]["digest"]
    assert "from another git repository" in konverge("plan", "infra/a.yaml", "-o", "markdown", code=2).out


def test_naming_the_project_once_takes_over_unchanged_files_too(konverge, project, shop):
    subprocess.run(["git", "remote", "set-url", "origin", BILLING], check=True)
    project("infra/a.yaml", role("a", description="new"), role("spare"))
    assert REFUSED in konverge("apply", "infra", code=1).err
    konverge("apply", "infra", "--project", "build", "--wait")
    project("infra/b.yaml", role("b", description="new"))
    assert "3 resources Ready" in konverge("apply", "infra", "--wait").err


@pytest.mark.parametrize(("first", "second"), [(None, SHOP), (SHOP, None)])
def test_without_a_remote_on_either_side_nothing_is_refused(
    konverge, project, site, check_out, first, second
):
    for number, url in enumerate((first, second)):
        check_out(url)
        konverge("apply", project("infra/a.yaml", role(description=str(number))), "--wait")
    assert metadata(site)["konverge-repository"] == repository_of(check_out(SHOP))


def test_a_rollback_and_a_delete_by_name_leave_the_owner(konverge, project, site, check_out, shop):
    owner = repository_of(check_out(BILLING))
    project("infra/a.yaml", role("a", description="new"), role("spare"))
    konverge("apply", "infra/a.yaml", "--project", "build", "--wait")
    check_out(SHOP)
    for command in (("rollback", SOURCE), ("delete", "iamrole", "spare", "--yes")):
        konverge(*command)
        assert metadata(site)["konverge-repository"] == owner


def test_the_check_reads_no_object_twice(konverge, project, site, shop):
    project("infra/a.yaml", role("a", description="new"), role("spare"))
    Path("infra/b.yaml").unlink()
    since = len(site.cloud.calls)
    konverge("apply", "infra", "--prune")
    reads = [call for call in site.cloud.calls[since:] if call.operation in ("GetObject", "HeadObject")]
    assert sorted(call.params["Key"] for call in reads) == [SOURCE, "manifests/build/infra/b.yaml"]
