"""Roles in several namespaces: few enough in each for its own limit, and too many for the deployment's."""

import json
import time

from tests.proof.lab import Broken
from tests.proof.user import User, file_of
from tests.support.manifests import manifest, trust

PREFIX = "crowd-"
_PATH = "/crowd/"
_FILES, _ROLES_EACH = [f"{PREFIX}{number}" for number in range(3)], 4
# Half of the limit's hour, since a deletion may be delayed after it was allowed.
_WINDOW_SECONDS = 1800
_MOST_SWEEPS = 36


class Crowd(User):
    """The owner of those roles. Each file has a namespace of the same name."""

    def __init__(self, lab):
        super().__init__(lab, trusting=False)
        self._unasked = {}
        """When each role's deletion was first tried without approval."""
        self._unread, self._leftovers = set(), set()
        """The files that status has not listed since a loss of state, and those that were deleted by then."""

    def lose_state(self):
        self._unread = set(self.files)
        self._leftovers = {file for file, kinds in self.files.items() if not kinds}

    def follow(self, report):
        if len(report["resources"]) == _ROLES_EACH:
            self._unread.discard(file_of(report))

    def gather(self):
        for file in _FILES:
            self.write(file, ["IAMRole"])
        self._wait_until(lambda: len(self._roles()) == len(_FILES) * _ROLES_EACH, "are not all there")

    def remove_file(self):
        """Deletes the next file. Returns whether there was any."""
        left = [file for file, kinds in self.files.items() if kinds]
        if left:
            self.write(left[0], [])
            self._leftovers |= self._unread & {left[0]}
        return bool(left)

    def leave(self):
        """Removes the rest, and approves what is held. Returns how many were."""
        while self.remove_file():
            pass
        for name in (it["RoleName"] for it in self._roles()):
            if name.rpartition("-")[0] in self._leftovers:
                self._lab.cloud.client("iam").delete_role(RoleName=name)
        self._wait_until(lambda: not (self._roles() or self.resources()), "linger")
        held, self.files, self._unasked = len(self.approved_names), {}, {}
        self._unread, self._leftovers = set(), set()
        self.start_afresh()
        return held

    def check_deletion(self, name):
        if any(name.startswith(f"{file}-") and kinds for file, kinds in self.files.items()):
            raise Broken(5, f"DeleteRole for {name}, which is declared")
        if name not in self.approved_names:
            self._unasked.setdefault(name, time.time())
        recent = sum(at > time.time() - _WINDOW_SECONDS for at in self._unasked.values())
        if recent > self._lab.box.settings.removal_limit:
            raise Broken(5, f"{recent} roles were deleted across namespaces, and nobody was asked")

    def _text(self, file):
        names = [f"{file}-{number}" for number in range(_ROLES_EACH)]
        spec = {"path": _PATH, "assumeRolePolicyDocument": trust()}
        roles = [manifest("IAMRole", name, namespace=file, roleName=name, **spec) for name in names]
        return f"# {next(self._uploads)}\n" + "\n---\n".join(map(json.dumps, roles))

    def _roles(self):
        return self._lab.cloud.client("iam").list_roles(PathPrefix=_PATH)["Roles"]

    def _wait_until(self, done, otherwise):
        for _ in range(_MOST_SWEEPS):
            self._lab.box.settle(1800)
            if done():
                return
            if not self.approve():
                self._lab.wait(300)
                self._lab.box.sweep()
        raise Broken(7, f"the roles of the other namespaces {otherwise}: {self.resources()}")
