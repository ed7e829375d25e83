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


def test_an_object_without_a_digest_gets_one(konverge, project, site, check_out):
    for number, url in enumerate((None, None, SHOP)):
        check_out(url)
        konverge("apply", project("infra/a.yaml", role(description=str(number))), "--wait")
    assert metadata(site)["konverge-repository"] == repository_of(check_out(SHOP))


@pytest.mark.parametrize("lacking", ["git", "origin"])
@pytest.mark.parametrize("command", [("apply", "infra", "--prune"), ("delete", "infra", "--yes")])
def test_a_checkout_of_unknown_origin_must_name_the_project(
    konverge, project, site, check_out, shop, monkeypatch, lacking, command
):
    check_out(BILLING if lacking == "git" else None)
    project("infra/a.yaml", role("a"), role("spare"))
    if lacking == "git":
        monkeypatch.setenv("PATH", "")
    since = len(site.cloud.calls)
    said = konverge(*command, code=1).err
    assert all(words in said for words in ("cannot tell which git repository", "origin", "--project build"))
    assert [call for call in site.cloud.calls[since:] if call.is_write] == []
    konverge(*command, "--project", "build")


def test_a_checkout_of_unknown_origin_leaves_the_digests(konverge, project, site, check_out, shop):
    before = metadata(site)["konverge-repository"]
    check_out(None)
    project("infra/a.yaml", role("a", description="new"), role("spare"))
    konverge("apply", "infra/a.yaml", "--project", "build", "--wait")
    assert metadata(site)["konverge-repository"] == before
    since = len(site.cloud.calls)
    konverge("apply", "infra/a.yaml", "--project", "build")
    assert "PutObject" not in [call.operation for call in site.cloud.calls[since:]]


def test_a_linked_worktree_and_another_users_checkout_are_known(check_out, monkeypatch):
    identity = repository_of(main := check_out(SHOP))
    author = ["-c", "user.name=a", "-c", "user.email=a@git.invalid"]
    subprocess.run(["git", *author, "commit", "-qm", "a", "--allow-empty"], check=True)
    subprocess.run(["git", "worktree", "add", "-q", "../linked"], check=True)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert identity
    assert repository_of(main) == repository_of(main.with_name("linked")) == identity


def test_naming_the_project_locks_nobody_out(konverge, project, site, check_out, shop):
    for url, options in (("git@alias:acme/shop.git", ("--project", "build")), (SHOP, ())):
        check_out(url)
        project("infra/a.yaml", role("a", description=url), role("spare"))
        project("infra/new.yaml", role("new", description=url))
        konverge("apply", "infra/a.yaml", "infra/new.yaml", *options, "--wait")
    assert len(metadata(site)["konverge-repository"].split(",")) == 2
    check_out(BILLING)
    assert REFUSED in konverge("apply", project("infra/new.yaml", role("new")), code=1).err


def test_a_full_list_keeps_the_first_repositories_and_the_latest(konverge, project, site, check_out, shop):
    digests = [metadata(site)["konverge-repository"]]
    for number in range(8):
        digests.append(repository_of(check_out(f"git@alias{number}:acme/shop.git")))
        konverge("apply", project("infra/a.yaml", role("a"), role("spare")), "--project", "build")
    assert metadata(site)["konverge-repository"].split(",") == [*digests[:7], digests[-1]]


def test_a_rollback_and_a_delete_by_name_leave_the_digests(konverge, project, site, check_out, shop):
    digests = ",".join(repository_of(check_out(url)) for url in (SHOP, BILLING))
    project("infra/a.yaml", role("a", description="new"), role("spare"))
    konverge("apply", "infra/a.yaml", "--project", "build", "--wait")
    check_out(None)
    for command in (("rollback", SOURCE), ("delete", "iamrole", "spare", "--yes")):
        konverge(*command)
        assert metadata(site)["konverge-repository"] == digests


def test_the_check_reads_no_object_twice(konverge, project, site, shop):
    project("infra/a.yaml", role("a", description="new"), role("spare"))
    Path("infra/b.yaml").unlink()
    since = len(site.cloud.calls)
    konverge("apply", "infra", "--prune")
    reads = [call for call in site.cloud.calls[since:] if call.operation in ("GetObject", "HeadObject")]
    assert sorted(call.params["Key"] for call in reads) == [SOURCE, "manifests/build/infra/b.yaml"]
