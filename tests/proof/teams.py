"""A platform that offers two blueprints and shares its network, and two teams that use both."""

import json
import time
from contextlib import suppress

from botocore.exceptions import ClientError

from tests.proof.census import TEAMS_BLOCK, TEAMS_PREFIX, teams_census
from tests.proof.lab import OURS
from tests.proof.user import User
from tests.support.blueprints import blueprint, instance
from tests.support.manifests import manifest

TEAMS = ("red", "blue")
BLUEPRINTS, NETWORK = f"{TEAMS_PREFIX}blueprints", f"{TEAMS_PREFIX}network"
FLAWS = ("invalid", "failing", "withdrawn")
"""The blueprints' file is rejected, no instance expands, or the file is deleted."""

_REPLACE = {"konverge/replace": "allow"}
# One team uses the instance's output, and the other the member behind it.
_VPC_REFS = {
    "red": {"id": "${{ platform/Network/net.vpcId }}"},
    "blue": {"name": "net-main", "namespace": "platform"},
}


def team_file(team):
    return f"{TEAMS_PREFIX}{team}"


class Teams(User):
    """A `Network` is a VPC. A `Service` is a security group for each name in its spec, and maybe one more.

    A group is known by its team and that name. konverge may miss any upload but the latest, so this remembers
    all that was asked for since it was last seen to be up to date.
    """

    def __init__(self, lab):
        self._found, self._read_at = None, 0
        super().__init__(lab, trusting=False)
        self.flaw, self.port, self.extra, self.block = "withdrawn", 8000, False, 0
        self.has_network, self.shared_with = False, set(TEAMS)
        self.groups = dict.fromkeys(TEAMS, ())
        self.seen = {}
        """Every VPC and group that a census has found, by id."""
        self.catch_up(set())

    def catch_up(self, existing):
        """konverge has acted on everything, and has made the `existing` groups."""
        self.at_last_rest, self.kept = set(existing), set(existing)
        """The groups that existed then, and those of them that have been wanted ever since."""
        self.ever_wanted, self.ever_admitted, self.ports = self.wanted, self.admitted, {self.port}
        self.removed_at = {} if self.has_network else {NETWORK: 0}
        """When each group, or the network, was first not wanted."""
        self.renumbered = self.meddled = False
        self.expands = not self.flaw
        """konverge is sure to hold a good blueprint, since a rejected file leaves the last one."""

    @property
    def cidr(self):
        return f"{TEAMS_BLOCK}{self.block}.0/24"

    @property
    def wanted(self):
        extra = ("extra",) * self.extra
        return {(team, name) for team, names in self.groups.items() if names for name in (*names, *extra)}

    @property
    def admitted(self):
        """The teams that may begin to use the network."""
        return set(self.shared_with) if self.has_network else set()

    # The platform

    def publish(self):
        self.flaw = None
        self._upload(BLUEPRINTS, True)

    def change_port(self):
        self.port += 1
        self.publish()

    def add_or_drop_extra(self):
        self.extra = not self.extra
        self.publish()

    def renumber(self):
        """Replaces the VPC, and so every group."""
        self.block, self.renumbered = self.block + 1, True
        self.publish()

    def spoil(self, flaw):
        self.flaw = flaw
        self.expands &= flaw == "invalid"
        self._upload(BLUEPRINTS, flaw != "withdrawn")

    def share(self, *teams):
        """Declares the network, for these teams alone."""
        self.has_network, self.shared_with = True, set(teams)
        self._upload(NETWORK, True)

    def remove_network(self):
        self.has_network = False
        self.removed_at.setdefault(NETWORK, time.time())
        self._upload(NETWORK, False)

    def mend(self):
        if self.flaw:
            self.publish()
        if self.admitted != set(TEAMS):
            self.share(*TEAMS)

    def declare_what_was_lost(self):
        """Only the state table held the last good blueprint, and a removed network that is still in use."""
        if self.files and self.flaw:
            self.publish()
        if self.wanted and not self.has_network:
            self.share(*self.shared_with)

    # A team

    def ask_for(self, team, *names):
        """With no names, its instance is removed."""
        self.groups[team] = names
        self._upload(team_file(team), bool(names))

    # An outsider

    def destroy_group(self, team):
        self.meddled = True
        for group in [it for it in self.census()[1] if it.name[0] == team][:1]:
            with suppress(ClientError):
                self._lab.cloud.client("ec2").delete_security_group(GroupId=group.id)

    def census(self):
        """Read again only after a write to a managed service."""
        cloud = self._lab.cloud
        if not self._found or any(
            it.is_write and it.service not in OURS for it in cloud.calls[self._read_at :]
        ):
            self._found = teams_census(cloud)
        self._read_at = len(cloud.calls)
        vpcs, groups = self._found
        self.seen |= {it.id: it for it in (*vpcs, *groups)}
        return vpcs, groups

    def _upload(self, file, exists):
        # The latest instance may be expanded with an earlier blueprint, or the reverse.
        if self.extra or any(name == "extra" for _, name in self.ever_wanted):
            self.ever_wanted |= {(team, "extra") for team, names in self.groups.items() if names}
        for group in self.ever_wanted - self.wanted:
            self.removed_at.setdefault(group, time.time())
        self.kept &= self.wanted
        self.ever_wanted |= self.wanted
        self.ever_admitted |= self.admitted
        self.ports.add(self.port)
        self.write(file, [file] * exists)

    def _text(self, file):
        if file == BLUEPRINTS:
            documents = self._blueprints()
        elif file == NETWORK:
            share = {"konverge/share": ", ".join(sorted(self.shared_with))} if self.shared_with else {}
            documents = [instance("Network", "net", namespace="platform", annotations=_REPLACE | share)]
        else:
            team = file.removeprefix(TEAMS_PREFIX)
            spec = {"names": self.groups[team], "vpc": _VPC_REFS[team]}
            documents = [instance("Service", "app", namespace=team, annotations=_REPLACE, **spec)]
        return f"# {next(self._uploads)}\n" + "\n---\n".join(map(json.dumps, documents))

    def _blueprints(self):
        # No instance gives the input `owner`.
        tags = {"owner": "${{ inputs.owner }}" if self.flaw == "failing" else "platform"}
        owner = {"owner": {"type": "string"}}
        rule = {"protocol": "tcp", "fromPort": self.port, "toPort": self.port, "cidrIpv4": "10.0.0.0/8"}

        def group(name):
            return manifest(
                "SecurityGroup",
                name,
                groupName=TEAMS_PREFIX + "${{ instance.namespace }}-" + name,
                description="A service",
                vpcRef="${{ inputs.vpc }}",
                ingressRules=[rule],
                tags=tags,
            )

        network = blueprint(
            "Network",
            manifest("VPC", "main", cidrBlock=self.cidr, tags=tags),
            inputs=owner,
            outputs={"vpcId": "${{ VPC/main.vpcId }}"},
        )
        service = blueprint(
            "Service",
            {"forEach": "${{ inputs.names }}"} | group("${{ each }}"),
            *[group("extra")] * self.extra,
            inputs=owner
            | {"names": {"type": "array", "items": {"type": "string"}}, "vpc": {"type": "object"}},
        )
        if self.flaw == "invalid":
            service["spce"] = service.pop("spec")
        return [network, service]
