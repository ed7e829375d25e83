"""Asking git about a checkout."""

import hashlib
import re
import subprocess
from pathlib import Path

_SCHEME = re.compile(r"^[a-z0-9+:]+://")
# What differs between a repository's ssh and https addresses on GitHub, GitLab, Bitbucket and Azure DevOps.
_SSH_HOST = re.compile(r"^(alt)?ssh\.")
_FILLER = re.compile(r"^(scm|v3)/|_git/|\.git$")


def git_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def repository_of(root: Path) -> str | None:
    """A digest of the `origin` remote. The root commit would not do, since a shallow clone lacks it.

    It is None outside git, and empty in a checkout whose origin cannot be told.
    """
    if not git_root(root):
        return None
    # With --git-dir, git also reads a checkout that another user owns, as in a container. This runs no hook.
    url = git(root, "--git-dir=.git", "remote", "get-url", "origin")
    return url and hashlib.sha256(_normalised(url).encode()).hexdigest()[:32]


def _normalised(url: str) -> str:
    """Its host and path, with no credentials."""
    address, has_scheme = _SCHEME.subn("", url.lower())
    authority, _, path = address.partition("/" if has_scheme else ":")
    host = authority.rpartition("@")[2].partition(":")[0]
    return f"{_SSH_HOST.sub('', host)}/{_FILLER.sub('', path.partition('?')[0].strip('/'))}"


def git(root: Path, *arguments: str) -> str:
    """Empty if git is missing or fails."""
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command, cwd=root, capture_output=True, stdin=subprocess.DEVNULL, timeout=10, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
