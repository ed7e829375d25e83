"""What a loss of the state table may cost the teams, and how they put that right."""

from contextlib import suppress

from botocore.exceptions import ClientError

from tests.proof.caretaker import MARK, TWINS
from tests.proof.teams import NETWORK, team_file
from tests.proof.user import file_of, ready_condition


class TeamsLoss:
    def __init__(self, lab, teams, notes):
        self.leftovers = set()
        """The ids of the VPCs and groups that may stay in AWS."""
        self._lab, self._teams, self._notes = lab, teams, notes
        self._unread = set()
        """The files whose members status has not listed since the loss."""

    def begin(self):
        teams = self._teams
        self._unread = set(teams.files)
        if teams.files:
            vpcs, groups = teams.census()
            if len(vpcs) > 1:
                # The old halves of a replacement were still to be removed.
                old = {it.id for it in vpcs if it.name != teams.cidr}
                self.leftovers |= old | {it.id for it in groups if it.raw["VpcId"] in old}
        self.look()

    def look(self):
        teams = self._teams
        if not self._unread:
            return
        vpcs, groups = teams.census()
        if NETWORK in self._unread and not teams.has_network:
            self.leftovers |= {it.id for it in vpcs}
        dropped = (it for it in groups if it.name not in teams.wanted)
        self.leftovers |= {it.id for it in dropped if team_file(it.name[0]) in self._unread}

    def follow(self, report):
        if any(it["kind"] in ("VPC", "SecurityGroup") for it in report["resources"]):
            self.look()
            self._unread.discard(file_of(report))

    def end(self):
        self.leftovers, self._unread = set(), set()

    def tidy(self):
        """By hand, as `Caretaker` does."""
        if not self.leftovers:
            return
        teams, ec2 = self._teams, self._lab.cloud.client("ec2")
        vpcs, groups = teams.census()
        said = " ".join(ready_condition(it)["message"] for it in teams.resources())
        old = {it.id for it in vpcs if it.name != teams.cidr and len(vpcs) > 1}
        unwanted = [it for it in groups if it.name not in teams.wanted or it.raw["VpcId"] in old]
        for group in (it for it in unwanted if it.id in self.leftovers):
            if group.name not in teams.wanted or sum(it.name == group.name for it in groups) > 1:
                ec2.delete_security_group(GroupId=group.id)
                self._notes["state lost: leftovers deleted by hand"] += 1
        for vpc in (it for it in vpcs if it.id in self.leftovers and (it.id in old or not teams.has_network)):
            if TWINS in said:
                ec2.delete_tags(Resources=[vpc.id], Tags=MARK)
            # AWS refuses while a group is in it.
            with suppress(ClientError):
                ec2.delete_vpc(VpcId=vpc.id)
                self._notes["state lost: leftovers deleted by hand"] += 1
