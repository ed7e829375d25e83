"""What an upload says about itself in its object's metadata: how it came, from which commit, and by whom."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from konverge.client.files.declarations import FROM_FILE, FROM_STDIN
from konverge.client.files.git import git, git_root
from konverge.client.files.placement import File
from konverge.client.files.upload import Upload
from konverge.model.history import EDITED, Origin
from konverge.model.layout import WRITTEN_BY_APPLY

# Set on a version that `apply` writes halfway through moving documents between files.
INTERIM = "konverge-interim"
# For each CI system, the variables that hold the commit and who started the job.
_CI_VARIABLES = {
    "GITHUB_SHA": "GITHUB_ACTOR",
    "CI_COMMIT_SHA": "GITLAB_USER_LOGIN",
    "BUILDKITE_COMMIT": "BUILDKITE_BUILD_CREATOR",
    "CIRCLE_SHA1": "CIRCLE_USERNAME",
    "BUILD_SOURCEVERSION": "BUILD_REQUESTEDFOR",
    "BITBUCKET_COMMIT": "",
    "CODEBUILD_RESOLVED_SOURCE_VERSION": "CODEBUILD_INITIATOR",
    "GIT_COMMIT": "GIT_AUTHOR_NAME",
}


@dataclass(frozen=True, kw_only=True)
class Restored(File):
    """An earlier version of a source, which goes back with the metadata that it had."""

    metadata: dict[str, str]


def metadata_of(upload: Upload, origin_in: Callable[[Path], Origin | None]) -> dict[str, str]:
    """`origin_in` is a cached `origin_of`, so that one apply asks git once for each repository."""
    if not (file := upload.file):
        return {}
    if isinstance(file, Restored):
        return file.metadata
    origin = origin_in(git_root(file.folder) or file.folder)
    return {
        WRITTEN_BY_APPLY: FROM_FILE if file.path else FROM_STDIN,
        **({INTERIM: "true"} if upload.interim else {}),
        **(origin.to_metadata() if origin else {}),
    }


def origin_of(folder: Path) -> Origin | None:
    return (_from_git(folder) if git_root(folder) else None) or _from_ci()


def _from_git(root: Path) -> Origin | None:
    commit, _, author = git(root, "log", "-1", "--no-show-signature", "--format=%H %an").partition(" ")
    if not commit:
        return None
    if git(root, "status", "--porcelain", "--untracked-files=all", "--", "*.yaml", "*.yml", "*.json"):
        # The commit's author did not write what is being uploaded.
        ci = _from_ci()
        return Origin(commit=commit + EDITED, author=(ci and ci.author) or git(root, "config", "user.name"))
    return Origin(commit=commit, author=author)


def _from_ci() -> Origin | None:
    for commit, author in _CI_VARIABLES.items():
        if os.environ.get(commit):
            return Origin(commit=os.environ[commit], author=os.environ.get(author))
    return None
